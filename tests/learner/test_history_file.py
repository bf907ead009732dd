"""Trouble with our own files never blocks a commit or loses a history."""

import json
import resource
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.quizzes import SCHEMA, choice, letter, save_questions
from tests.support.sandbox import UNMEASURED


@pytest.fixture
def box(native):
    box = native("strict")
    box.stage(SCHEMA)
    box.history = box.home / ".local/share/knowledge-check/history.sqlite3"
    return box


def test_a_damaged_history_is_set_aside(box):
    box.history.write_bytes(b"not a database" * 500)
    done = box.run("git", "commit", "-m", "add")
    (aside,) = box.history.parent.glob("*.damaged-*")
    assert aside.name in done.stderr
    assert aside.read_bytes() == b"not a database" * 500
    assert "check is due" in done.stderr


def test_damage_found_in_mid_check_is_set_aside_too(box):
    sound = box.history.read_bytes()
    box.history.write_bytes(sound[:12288] + b"\xff" * (len(sound) - 12288))
    assert "damaged" in box.cli("doctor").stdout
    done = box.run("git", "commit", "-qm", "add")
    assert "damaged" in done.stderr
    assert "Traceback" not in done.stderr
    assert box.cli("status").stderr == ""


def test_a_newer_history_is_left_untouched(box):
    with sqlite3.connect(box.history) as db:
        db.execute("PRAGMA user_version = 99")
    before = box.history.read_bytes()
    assert box.cli("override").returncode == 0
    done = box.run("git", "commit", "-qm", "add")
    assert (done.returncode, done.stderr.count("\n")) == (0, 1)
    assert "newer" in done.stderr
    assert box.history.read_bytes() == before


def test_a_home_that_cannot_be_written(box):
    # Permissions do not stop root, but nobody can make a folder inside a file.
    done = box.run("git", "commit", "-qm", "add", env={"XDG_DATA_HOME": str(box.root / "README.md")})
    assert (done.returncode, done.stderr.count("\n")) == (0, 1)
    assert "XDG_DATA_HOME" in done.stderr


def test_a_disk_that_takes_no_more(box):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))

    done = subprocess.run(
        ["knowledge-check", "hook", "pre-commit"],
        cwd=box.root,
        env=box.env | UNMEASURED,
        preexec_fn=no_room,
        capture_output=True,
        text=True,
        start_new_session=True,
    )
    assert (done.returncode, done.stderr.count("\n")) == (0, 1)
    assert box.json("status", "--json")["unsettled_lines"] == 12


def test_eight_checks_at_once_on_a_new_history(box):
    box.history.unlink()
    box.write({".knowledge-check.yaml": "mode: on\n"})
    questions = save_questions(box, *map(choice, range(3)))

    def answer(quiz):
        sheet = {question["id"]: letter(question["options"]) for question in quiz["questions"]}
        return box.json("answer", quiz["quiz"], stdin=json.dumps(sheet))

    with ThreadPoolExecutor(8) as pool:
        quizzes = list(pool.map(lambda _: box.json("ask", "--staged", "--questions", questions), range(8)))
        results = list(pool.map(answer, quizzes))
    assert {result["result"] for result in results} == {"pass"}
    assert len({result["log"] for result in results}) == len(box.logs()) == 8
