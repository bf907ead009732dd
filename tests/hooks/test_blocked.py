"""What a strict hook blocked is asked about next, from the base that the work has by then."""

import sqlite3

import pytest

from tests.support.quizzes import MORE_SCHEMA, SCHEMA


@pytest.fixture
def box(sandbox):
    """A branch cut from develop, which holds twelve lines of the person's own older work."""
    sandbox.commit({".knowledge-check.yaml": "mode: strict\n"})
    for remote in ("origin", "mirror"):
        sandbox.git("init", "-q", "--bare", sandbox.folder / remote)
        sandbox.git("remote", "add", remote, sandbox.folder / remote)
        sandbox.git("push", "-q", remote, "main")
    sandbox.git("checkout", "-qb", "develop")
    sandbox.commit(MORE_SCHEMA)
    sandbox.git("checkout", "-qb", "work")
    assert sandbox.cli("install").returncode == 0
    return sandbox


def block_commit(box):
    box.stage(SCHEMA)
    assert box.run("git", "commit", "-m", "add").returncode == 1
    box.write(dict.fromkeys(SCHEMA))  # now only the index has it


def block_push(box):
    box.commit(SCHEMA)
    box.git("checkout", "-q", "main")
    assert box.run("git", "push", "origin", "work").returncode == 1


def due(box):
    return sorted(box.json("status", "--json")["unsettled"])


def set_base(box):
    box.env["KNOWLEDGE_CHECK_BASE"] = "develop"


def fetch_the_merge(box):
    box.git("fetch", "-q", box.root, "develop:main", cwd=box.folder / "origin")
    box.git("fetch", "-q", "origin")


def move_main(box):
    box.git("branch", "-f", "main", "develop")


@pytest.mark.parametrize(
    ("block", "event"),
    [
        (block_commit, set_base),
        (block_commit, fetch_the_merge),
        (block_commit, move_main),
        (block_push, set_base),
        (block_push, fetch_the_merge),
    ],
)
def test_the_blocked_scope_follows_the_base(box, block, event):
    block(box)
    assert due(box) == ["db/orders.sql", "db/users.sql"]
    event(box)
    assert due(box) == ["db/orders.sql"]


def test_a_push_to_a_remote_that_is_behind_keeps_its_own_start(box):
    box.git("checkout", "-qB", "main")
    box.git("push", "-q", "--no-verify", "origin", "main")
    assert box.run("git", "push", "mirror", "main").returncode == 1
    assert due(box) == ["db/users.sql"]
    assert box.cli("override").returncode == 0
    box.git("push", "-q", "mirror", "main")


def test_a_record_of_the_first_release_opens(box):
    block_push(box)
    base, tip = box.git("rev-parse", "main", "work").split()
    with sqlite3.connect(next(box.home.rglob("history.sqlite3"))) as db:
        db.execute("DELETE FROM state WHERE name LIKE 'usual base %'")
        record = f'["{tip}", "{base}", "{tip}", "work", "{tip}", true]'
        assert db.execute("UPDATE state SET value = ? WHERE name = 'blocked .git'", [record]).rowcount
    assert due(box) == ["db/orders.sql", "db/users.sql"]
    set_base(box)
    assert due(box) == ["db/orders.sql"]
