"""A log that waits for a commit joins one on its own branch, or the one that takes its work over."""

import sqlite3

import pytest

from tests.support.quizzes import SCHEMA

NOTE = {"NOTES.md": "Unrelated\n"}
OTHER_NOTE = {"MORE.md": "Also unrelated\n"}


@pytest.fixture
def box(sandbox):
    sandbox.commit({"db/orders.sql": "-- soon\n", ".knowledge-check.yaml": "mode: on\n"})
    hook = sandbox.root / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\nexec knowledge-check hook pre-commit\n")
    hook.chmod(0o755)
    sandbox.git("checkout", "-qb", "work")
    return sandbox


def check(box, *, committed=True):
    box.commit(SCHEMA) if committed else box.write(SCHEMA)
    assert box.cli("override").returncode == 0


def logs_in_commit(box, files, *options):
    box.stage(files)
    box.git("commit", "-qm", "next", *options)
    return box.git("show", "--name-only", "--format=").count("docs/knowledge-checks/")


def forget_origins(box):
    """As the first release left its history."""
    with sqlite3.connect(next(box.home.rglob("history.sqlite3"))) as db:
        assert db.execute("DELETE FROM state WHERE name LIKE 'log origin %'").rowcount


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("away", [["main"], ["-b", "stacked"], ["--detach"]])
def test_switching_away_and_back(box, away, released):
    check(box)
    if released:
        forget_origins(box)
    box.git("checkout", "-q", *away)
    assert logs_in_commit(box, NOTE) == 0
    box.git("checkout", "-q", "work")
    assert logs_in_commit(box, OTHER_NOTE) == 1


@pytest.mark.parametrize("released", [False, True])
def test_a_log_follows_uncommitted_work_to_a_new_branch(box, released):
    check(box, committed=False)
    if released:
        forget_origins(box)
    box.git("checkout", "-qb", "better-name")
    assert logs_in_commit(box, NOTE if not released else SCHEMA) == released
    edited = {"db/orders.sql": SCHEMA["db/orders.sql"] + "DROP TABLE old_orders;\n"}
    assert logs_in_commit(box, edited) == (not released)


def test_other_work_on_the_same_file_does_not_take_a_stashed_log(box):
    check(box, committed=False)
    box.git("stash", "-q")
    box.git("checkout", "-qb", "hotfix")
    assert logs_in_commit(box, {"db/orders.sql": "-- soon\nDROP TABLE old_orders;\n"}) == 0


def test_a_log_in_a_stash_is_not_forgotten(box):
    check(box, committed=False)
    box.git("stash", "-qu")
    box.git("checkout", "-q", "main")
    assert logs_in_commit(box, NOTE) == 0
    box.git("checkout", "-q", "work")
    box.git("stash", "pop")
    assert logs_in_commit(box, SCHEMA) == 1


def test_a_renamed_branch_keeps_its_log_and_a_deleted_one_gives_it_to_nobody(box):
    check(box)
    box.git("branch", "-m", "first")
    box.git("branch", "-m", "second")
    box.git("checkout", "-q", "main")
    assert logs_in_commit(box, NOTE) == 0
    box.git("checkout", "-q", "second")
    assert logs_in_commit(box, OTHER_NOTE) == 1
    box.cli("override")
    box.git("checkout", "-q", "main")
    box.git("branch", "-D", "second")
    assert logs_in_commit(box, OTHER_NOTE) == 0


@pytest.mark.parametrize("back", [["--detach"], ["-b", "rescued"]])
def test_a_detached_head_keeps_its_log(box, back):
    box.git("checkout", "-q", "--detach")
    check(box)
    commit = box.git("rev-parse", "HEAD")
    box.git("checkout", "-q", "main")
    assert logs_in_commit(box, NOTE) == 0
    box.git("checkout", "-q", *back, commit)
    assert logs_in_commit(box, OTHER_NOTE) == 1


def test_a_check_during_a_rebase_belongs_to_the_branch(box):
    box.commit(SCHEMA)
    box.git("rebase", "-i", "main", env={"GIT_SEQUENCE_EDITOR": "sed -i.old s/^pick/edit/"})
    box.cli("override")
    assert logs_in_commit(box, NOTE, "--amend") == 0
    box.git("rebase", "--continue")
    assert logs_in_commit(box, OTHER_NOTE) == 1


def test_a_log_that_an_abandoned_commit_left_staged_stays_behind(box):
    check(box)
    box.stage(NOTE)
    assert box.run("git", "commit", "-m", "").returncode == 1
    assert "A  docs/knowledge-checks/" in box.git("status", "--porcelain")
    box.git("checkout", "-q", "main")
    assert logs_in_commit(box, NOTE) == 0
    box.git("checkout", "-q", "work")
    assert logs_in_commit(box, OTHER_NOTE) == 1


@pytest.mark.parametrize("options", [[], ["-a"], ["."]])
def test_adding_everything_does_not_sweep_up_another_branchs_log(box, options):
    check(box)
    box.git("checkout", "-q", "main")
    box.git("add", "-A")
    assert logs_in_commit(box, NOTE, *options) == 0
    assert len(box.logs()) == 1


def test_a_log_can_be_committed_anywhere_on_its_own(box):
    check(box)
    box.git("checkout", "-q", "main")
    box.git("add", "docs")
    box.git("commit", "-qm", "keep the log")
    assert box.git("status", "--porcelain") == ""


def test_a_log_waits_in_its_own_worktree(box):
    check(box)
    first, box.root = box.root, box.folder / "second"
    box.git("worktree", "add", "-q", box.root, "main", cwd=first)
    assert logs_in_commit(box, NOTE) == 0
    box.root = first
    assert logs_in_commit(box, OTHER_NOTE) == 1


def test_a_log_that_its_branch_has_committed_leaves_nothing_in_the_history(box):
    check(box)
    assert logs_in_commit(box, NOTE) == 1
    box.git("checkout", "-q", "main")
    assert logs_in_commit(box, NOTE) == 0
    with sqlite3.connect(next(box.home.rglob("history.sqlite3"))) as db:
        assert not db.execute("SELECT * FROM pending_logs").fetchall()
        assert not db.execute("SELECT * FROM state WHERE name LIKE 'log origin %'").fetchall()
