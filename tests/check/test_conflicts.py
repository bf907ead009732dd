"""Commands while files are still in conflict."""

import pytest

from tests.support.quizzes import SCHEMA, scripted_author


def conflict(box, *command):
    """Both sides changed a.py, and one deleted what the other changed in b.py and c.py."""
    box.commit(
        {".knowledge-check.yaml": "mode: strict\n"} | {f"{name}.py": f"{name} = 0\n" for name in "abc"}
    )
    box.git("checkout", "-qb", "work")
    box.commit({"a.py": "a = 1\n", "b.py": None, "c.py": "c = 1\n", **SCHEMA})
    box.git("checkout", "-q", "main")
    box.commit({"a.py": "a = 2\n", "b.py": "b = 2\n", "c.py": None})
    box.git("checkout", "-q", "work")
    assert box.run("git", *command, "main").returncode == 1
    return box.git("ls-files", "--unmerged")


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
def test_staged_is_a_usage_error_until_the_conflicts_are_resolved(sandbox, operation):
    conflict(sandbox, operation)
    done = sandbox.cli("ask", "--staged")
    assert (done.returncode, done.stdout) == (2, "")
    assert "unresolved conflicts" in done.stderr
    assert "leave out --staged" in done.stderr
    sandbox.stage({"a.py": "a = 3\n", "b.py": None, "c.py": "c = 1\n"})
    assert sandbox.json("ask", "--staged")["questions"]


def test_conflicts_that_git_does_not_list_as_modified_or_that_are_never_read(sandbox):
    sandbox.commit({".env": "A=0\n"})
    sandbox.git("checkout", "-qb", "work")
    sandbox.commit({".env": "A=1\n", "db": "x = 1\n"})
    sandbox.git("checkout", "-q", "main")
    sandbox.commit({".env": "A=2\n", **SCHEMA})
    sandbox.git("checkout", "-q", "work")
    assert sandbox.run("git", "merge", "main").returncode == 1
    assert {"path": ".env", "reason": "may hold secrets"} in sandbox.json("status", "--json")["not_quizzed"]
    assert sandbox.cli("override").returncode == 0


def test_other_commands_go_on_and_leave_the_conflicts_alone(sandbox):
    unmerged = conflict(sandbox, "merge")
    scripted_author(sandbox)
    for command in ("status", "ask", "prepare --wait", "hook pre-commit", "override"):
        done = sandbox.cli(*command.split())
        assert (command, done.returncode) == (command, 0), done.stderr
        assert "failed" not in done.stderr
    assert sandbox.git("ls-files", "--unmerged") == unmerged
