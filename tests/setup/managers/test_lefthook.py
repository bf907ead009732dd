"""lefthook, with the recipe taken from the documentation."""

import re

from knowledge_check.setup import lefthook
from tests.support.quizzes import MORE_SCHEMA, SCHEMA, knows, play
from tests.support.sandbox import PROJECT
from tests.support.team_hooks import RECORD, add_hook, blocks, blocks_push, install, problems, runs, start

RECIPE = re.search(r"(?s)## lefthook.*?```yaml\n(.*?)```", (PROJECT / "docs/install.md").read_text())[1]
TEAMS = "".join(
    f"{stage}:\n  commands:\n    lint:\n      run: ./lint\n      use_stdin: true\n"
    for stage in ("pre-commit", "pre-push")
)


def sync(box, local=""):
    add_hook(box, "lint", f"#!/bin/sh\n{RECORD}\n")
    box.write({"lefthook.yml": TEAMS, **({"lefthook-local.yml": local} if local else {})})
    done = box.run("lefthook", "install")
    assert done.returncode == 0, done.stdout
    return box


def test_install_prints_the_documented_recipe():
    assert "".join(f"{lefthook.recipe(stage)}\n" for stage in ("pre-commit", "pre-push")) == RECIPE


def test_the_recipe_with_no_terminal(box):
    start(sync(box, RECIPE))
    assert "already called by lefthook" in install(box)
    assert (problems(box), blocks(box), runs(box)) == ("", True, ["ran"])
    box.commit(SCHEMA)
    assert (blocks_push(box), len(runs(box))) == (True, 1)
    box.git("checkout", "-q", "main")
    assert blocks_push(box, "origin", "work")
    assert box.run("git", "push", "origin", "main").returncode == 0


def test_the_recipe_at_a_terminal(box):
    start(sync(box, RECIPE)).stage(SCHEMA)
    session = box.terminal("git", "commit", "-m", "add")
    assert (play(session, knows), "100%" in session.seen) == (0, True)
    assert "docs/knowledge-checks" in box.git("show", "--name-only")
    box.commit({"db/more.sql": SCHEMA["db/orders.sql"].replace("orders", "items")})
    questions = box.folder / "questions.json"
    questions.write_text(
        questions.read_text().replace("orders.sql", "more.sql").replace("What ", "And what ")
    )
    box.git("checkout", "-q", "main")
    session = box.terminal("git", "push", "origin", "work")
    assert (play(session, knows), "100%" in session.seen) == (0, True)
    again = box.terminal("git", "push", "origin", "work")
    assert (again.finish(), "knowledge-check:" in again.seen) == (0, False)


def test_no_quiz_is_held_while_work_is_set_aside(box):
    start(sync(box, RECIPE)).git("worktree", "add", "-q", "../tree")
    for box.root in (box.root, box.folder / "tree"):  # noqa: B020
        box.stage(SCHEMA)
        box.write({"db/orders.sql": SCHEMA["db/orders.sql"] + MORE_SCHEMA["db/users.sql"]})
        session = box.terminal("git", "commit", "-m", "add")
        assert (session.finish(), "set your unstaged work aside" in session.seen) == (1, True)


def test_a_job_that_is_not_interactive_is_reported(box):
    start(sync(box, RECIPE.replace("      interactive: true\n", "")))
    assert "nobody can see" in problems(box)


def test_a_job_that_cannot_refuse_is_reported(box):
    start(sync(box, RECIPE.replace("hook pre-commit", "hook pre-commit || true")))
    assert (blocks(box), problems(box).count("its refusal")) == (False, 1)


def test_doctor_is_right_before_and_after_lefthook_takes_the_hooks(box):
    add_hook(box, ".git/hooks/pre-commit", "#!/bin/sh\n# mine\n")
    install(start(box))
    sync(box)
    assert (blocks(box), "lefthook owns" in problems(box)) == (False, True)
    box.git("reset", "-q", "main")
    said = install(box)
    assert (box.root / ".git/hooks/pre-commit.old").read_text() == "#!/bin/sh\n# mine\n"
    assert blocks(box) == (problems(box) == "") == ("interactive: true" not in said)


def test_current_git_runs_us_beside_lefthook(current):
    install(start(sync(current)))
    sync(current, "# edited\n")
    assert (problems(current), blocks(current), runs(current)) == ("", True, ["ran"])
    assert play(current.terminal("git", "commit", "-m", "add"), knows) == 0
    assert "docs/knowledge-checks" in current.git("show", "--name-only")
