"""husky 8 and 9, and lint-staged."""

import json

import pytest

from tests.support.quizzes import SCHEMA, knows, play
from tests.support.team_hooks import (
    RECORD,
    add_hook,
    blocks,
    blocks_push,
    commit,
    install,
    problems,
    runs,
    start,
)

HEADERS = {8: '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n\n', 9: ""}


def set_up(box, version, folder=".husky"):
    done = box.run(*(["husky8", "install"] if version == 8 else ["husky9"]), folder)
    assert done.returncode == 0, done.stderr


@pytest.fixture(params=[8, 9])
def version(request):
    return request.param


def test_the_teams_hooks_run_once_and_can_refuse(box, version):
    set_up(box, version, "front/.husky")
    for stage in ("pre-commit", "pre-push"):
        script = f'cd front\n{RECORD}\n[ -z "$EARLY" ]\n[ -z "$LATE" ] && true\n'
        add_hook(box, f"front/.husky/{stage}", HEADERS[version] + script)
    install(start(box))
    set_up(box, version, "front/.husky")  # as every `npm install` does
    assert (problems(box), blocks(box), runs(box)) == ("", True, ["ran"])
    for failure in ("EARLY", "LATE"):
        refused = commit(box, env={failure: "1", "SKIP": "knowledge-check"})
        assert (refused.returncode, runs(box)) == (1, ["ran"])
    assert (commit(box, env={"HUSKY": "0"}).returncode, runs(box)) == (0, [])
    assert blocks_push(box)
    assert runs(box) == [f"ran origin HEAD {box.git('rev-parse', 'HEAD')} refs/heads/work {'0' * 40}"]
    assert play(box.terminal("git", "push", "origin", "HEAD"), knows) == 0
    box.cli("uninstall")
    assert box.git("status", "--porcelain", "front") == ""


def test_a_guard_that_reads_its_grandparent_still_refuses(box, version):
    set_up(box, version)
    guard = "case $(ps -o args= -p $(ps -o ppid= -p $PPID)) in *--force*) exit 1 ;; esac\n"
    add_hook(box, ".husky/pre-push", HEADERS[version] + guard)
    install(start(box))
    assert box.run("git", "push", "--force", "origin", "work").returncode == 1
    assert box.run("git", "push", "origin", "work").returncode == 0


def test_lint_staged_formats_first_and_unstaged_work_survives_the_quiz(box, version):
    set_up(box, version)
    add_hook(box, "format", '#!/bin/sh\nsed -i.bak s/integer/bigint/ "$1" && rm "$1.bak"\n')
    box.write({".lintstagedrc": json.dumps({"*.sql": "./format"}), "README.md": "Shop\n"})
    add_hook(box, ".husky/pre-commit", HEADERS[version] + "lint-staged\n")
    install(box)
    start(box).stage({path: text.replace("integer", "integer integer") for path, text in SCHEMA.items()})
    box.write({"README.md": "Unstaged\n"})
    questions = box.folder / "questions.json"
    questions.write_text(questions.read_text().replace("integer", "bigint"))
    session = box.terminal("git", "commit", "-m", "add")
    assert play(session, knows) == 0
    assert "100%" in session.seen
    assert "docs/knowledge-checks" in box.git("show", "--name-only")
    assert box.git("status", "--porcelain") == "M README.md"
    assert box.run("git", "push", "origin", "HEAD").returncode == 0


def test_a_new_worktree_is_reported_until_husky_is_set_up_there(box, version):
    set_up(box, version)
    add_hook(box, ".husky/pre-commit", HEADERS[version] + "true\n")
    install(box)
    start(box).git("worktree", "add", "-q", "../tree")
    box.root = box.folder / "tree"
    assert not blocks(box)
    assert "husky is not set up" in problems(box)
    box.git("reset", "-q", "main")
    set_up(box, version)
    assert (problems(box), blocks(box)) == ("", True)


def test_moving_from_8_to_9_keeps_the_line_working(box):
    set_up(box, 8)
    add_hook(box, ".husky/pre-commit", f'{HEADERS[8]}{RECORD}\n[ -z "$LINT" ]\ntrue\n')
    install(start(box))
    hook = box.root / ".husky/pre-commit"
    hook.write_text(hook.read_text().split("\n", 2)[2])
    hook.chmod(0o644)
    set_up(box, 9)
    assert (blocks(box), runs(box)) == (True, ["ran"])
    assert commit(box, env={"LINT": "fails", "SKIP": "knowledge-check"}).returncode == 1
