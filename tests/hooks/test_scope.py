"""What the hook counts as due, in repositories of every shape."""

import re

import pytest

from tests.support.quizzes import MORE_SCHEMA, SCHEMA
from tests.support.sandbox import Sandbox

STRICT = {"KNOWLEDGE_CHECK_MODE": "strict", "KNOWLEDGE_CHECK_MIN_LINES": "1"}
TEAMMATE = ("--author", "Teammate <teammate@example.invalid>")


def due(box, cwd=None):
    done = box.cli("hook", "pre-commit", env=STRICT, cwd=cwd)
    found = re.search(r"due on ([\d,]+) line", done.stderr)
    assert found or done.stderr == ""
    assert done.returncode == bool(found)
    return int(found[1].replace(",", "")) if found else 0


def with_branch(box):
    box.commit({"README.md": "Shop\n"})
    box.git("checkout", "-qb", "work")
    return box


@pytest.mark.parametrize("init", [("-b", "main"), ("-b", "main", "--object-format=sha256")])
def test_the_first_commit(tmp_path, init):
    box = Sandbox(tmp_path, init=init)
    box.stage(SCHEMA)
    assert due(box) == 12


@pytest.mark.parametrize("name", ["main", "master", "production"])
def test_a_branch_counts_from_the_default_branch_whatever_its_name(tmp_path, name):
    box = Sandbox(tmp_path, init=("-b", name))
    with_branch(box).commit(SCHEMA)
    box.stage(MORE_SCHEMA)
    assert due(box) == 24


def test_a_detached_head(sandbox):
    with_branch(sandbox).commit(SCHEMA)
    sandbox.git("checkout", "-q", "--detach")
    sandbox.stage(MORE_SCHEMA)
    assert due(sandbox) == 24


def test_with_no_upstream_lines_add_up_from_the_last_settled_commit(sandbox):
    sandbox.commit({"old.sql": "SELECT 'before we came';\n"})
    sandbox.stage(SCHEMA)
    assert due(sandbox) == 12
    sandbox.commit(SCHEMA)
    sandbox.stage(MORE_SCHEMA)
    assert due(sandbox) == 24
    sandbox.cli("override")
    assert due(sandbox) == 0
    settled = sandbox.commit(MORE_SCHEMA)
    sandbox.stage({"new.sql": "SELECT 1;\n"})
    assert due(sandbox) == 1
    assert sandbox.json("status", "--json")["base"] == settled


def test_a_shallow_clone(sandbox):
    sandbox.commit({"a.sql": "SELECT 1;\n"})
    with_branch(sandbox).commit(MORE_SCHEMA)
    clone = Sandbox(sandbox.folder, "clone", init=None)
    clone.git("clone", "-q", "--depth=1", f"file://{sandbox.root}", ".")
    clone.stage(SCHEMA)
    assert due(clone) == 12


def test_worktrees_share_what_is_settled(sandbox):
    with_branch(sandbox).stage(SCHEMA)
    other = Sandbox(sandbox.folder, "other", init=None)
    sandbox.git("worktree", "add", "-q", "-b", "twin", other.root, "main")
    other.stage(SCHEMA)
    other.cli("install")
    assert other.run("git", "commit", "-m", "add", env=STRICT).returncode == 1
    sandbox.cli("override")
    assert other.run("git", "commit", "-m", "add", env=STRICT).returncode == 0


def test_a_sparse_checkout_still_takes_the_log(sandbox):
    sandbox.commit({"docs/guide.md": "Guide\n", "lib/a.sql": "SELECT 1;\n"})
    sandbox.git("sparse-checkout", "set", "--sparse-index", "db")
    sandbox.cli("install")
    sandbox.stage(SCHEMA)
    assert due(sandbox) == 12
    assert sandbox.json("status", "--json")["unsettled"] == {"db/orders.sql": 12}
    sandbox.cli("override")
    assert sandbox.run("git", "commit", "-qm", "add", env=STRICT).stderr == ""
    assert "docs/knowledge-checks" in sandbox.git("show", "--name-only")


def test_teammates_are_left_out_but_agents_are_not(sandbox):
    with_branch(sandbox).commit(SCHEMA, "theirs", *TEAMMATE)
    sandbox.commit(MORE_SCHEMA, "the agent's", "--author", "Claude <noreply@anthropic.com>")
    sandbox.stage({"mine.sql": "SELECT 1;\n"})
    assert due(sandbox) == 13


@pytest.mark.parametrize("operation", ["merge", "cherry-pick"])
@pytest.mark.parametrize("other", ["main", "sibling"])
def test_a_conflict_counts_only_its_resolution(sandbox, operation, other):
    sandbox.commit({"a.sql": "SELECT 0;\n"})
    sandbox.git("branch", "work")
    sandbox.git("checkout", "-qB", other)
    sandbox.commit({"a.sql": "SELECT 1;\n", **SCHEMA})
    sandbox.git("checkout", "-q", "work")
    sandbox.commit({"a.sql": "SELECT 2;\n"})
    sandbox.cli("override")
    assert sandbox.run("git", operation, other).returncode == 1
    sandbox.stage({"a.sql": "SELECT 1;\nSELECT 2;\nSELECT 3;\n"})
    assert due(sandbox) == 1


def test_nothing_is_asked_in_the_middle_of_a_rebase(sandbox):
    with_branch(sandbox).commit(SCHEMA)
    sandbox.git("rebase", "-i", "main", env={"GIT_SEQUENCE_EDITOR": "sed -i.bak s/^pick/edit/"})
    sandbox.stage(MORE_SCHEMA)
    assert due(sandbox) == 0


def test_the_same_lines_in_another_file_are_still_asked_about(sandbox):
    with_branch(sandbox).stage(SCHEMA)
    sandbox.cli("override")
    sandbox.commit(SCHEMA)
    sandbox.git("branch", "-f", "main")
    sandbox.stage({"db/copy.sql": SCHEMA["db/orders.sql"]})
    assert due(sandbox) == 12


def test_a_parser_killer_is_counted_by_its_lines(sandbox):
    deep = "".join(f"{' ' * level}if x{level}:\n" for level in range(520)) + " " * 520 + "pass\n"
    with_branch(sandbox).stage({"deep.py": deep})
    assert due(sandbox) == 521
    assert sandbox.json("preview")["questions"]
