"""What release 0.1.0 wrote keeps working, and `install` repairs it."""

import shlex
from pathlib import Path

import pytest

from tests.support.quizzes import SCHEMA
from tests.support.sandbox import BIN
from tests.support.team_hooks import (
    RECORD,
    add_hook,
    blocks,
    blocks_push,
    commit,
    imitate_husky,
    imitate_lefthook,
    install,
    problems,
    runs,
    start,
)

TEAMS = f"#!/bin/sh\n{RECORD}\n"


def install_format_1(box, path, stage="pre-commit"):
    if (hook := box.root / path).exists():
        hook.rename(f"{hook}.before-knowledge-check")
    script = Path(__file__).with_name("format_1.sh").read_text()
    values = {"STAGE": stage, "PROGRAM": str(BIN / "knowledge-check"), "EARLIER_SHELL": ""}
    for name, value in values.items():
        script = script.replace(f"@{name}@", shlex.quote(value))
    add_hook(box, path, script)


def old_line(stage):
    hook = f'"$(git rev-parse --git-common-dir)/knowledge-check/{stage}"'
    return f"if [ -x {hook} ]; then {hook} || exit; fi\n"


def test_format_1_blocks_and_is_quiet_when_nothing_is_pushed(sandbox):
    for stage in ("pre-commit", "pre-push"):
        install_format_1(sandbox, f".git/hooks/{stage}", stage)
    assert (problems(start(sandbox)), blocks(sandbox)) == ("", True)
    sandbox.commit(SCHEMA)
    assert blocks_push(sandbox, "../remote.git", "work")
    sandbox.git("push", "--no-verify", "../remote.git", "work")
    again = sandbox.run("git", "push", "-q", "../remote.git", "work")
    assert (again.returncode, again.stderr) == (0, "")


def test_the_appended_husky_line(sandbox):
    imitate_husky(sandbox)
    lint = 'cd .husky\n[ -z "$LINT" ] && true\n'
    sandbox.write({".husky/pre-commit": lint + old_line("pre-commit")})
    sandbox.write({".husky/pre-push": "cat >/dev/null\n" + old_line("pre-push")})
    for stage in ("pre-commit", "pre-push"):
        install_format_1(sandbox, f".git/knowledge-check/{stage}", stage)
    assert "outdated" in problems(start(sandbox))
    assert blocks(sandbox)
    sandbox.commit(SCHEMA)
    assert blocks_push(sandbox)

    install(sandbox)
    assert problems(sandbox) == ""
    assert sandbox.run("git", "commit", "--allow-empty", "-m", "x", env={"LINT": "fails"}).returncode == 1
    # A teammate gets the new line by pulling, and still has the old script.
    (sandbox.root / ".git/knowledge-check/pre-push").unlink()
    install_format_1(sandbox, ".git/knowledge-check/pre-push", "pre-push")
    assert blocks_push(sandbox)
    sandbox.cli("uninstall")
    assert (sandbox.root / ".husky/pre-commit").read_text() == lint


@pytest.mark.parametrize("since", ["nothing", "add -A", "commit -a and clean", "checkout"])
def test_a_replaced_tracked_hook_comes_back(sandbox, since):
    add_hook(sandbox, ".githooks/pre-commit", TEAMS)
    start(sandbox).git("config", "core.hooksPath", ".githooks")
    install_format_1(sandbox, ".githooks/pre-commit")
    install_format_1(sandbox, ".githooks/pre-push", "pre-push")
    assert "a path of one machine" in problems(sandbox)
    if since == "add -A":
        sandbox.git("add", "-A")
    if since == "checkout":
        sandbox.git("checkout", ".githooks/pre-commit")
    elif since != "nothing":
        sandbox.git("commit", "-qnam", "hooks")
        sandbox.git("clean", "-fq")
    install(sandbox)
    hooks = {hook.name: hook.read_text() for hook in (sandbox.root / ".githooks").iterdir()}
    assert sorted(hooks) == ["pre-commit", "pre-push"]
    assert not any(str(BIN) in text for text in hooks.values())
    sandbox.git("reset", "-q", "main")
    assert (blocks(sandbox), runs(sandbox), problems(sandbox)) == (True, ["ran"], "")
    sandbox.cli("uninstall")
    assert sandbox.git("status", "--porcelain", ".githooks") == ""


@pytest.mark.parametrize("call", [".git/hooks/pre-commit-user", ".git/hooks/pre-commit?user"])
def test_a_loop_is_undone(sandbox, call):
    install_format_1(start(sandbox), ".git/hooks/pre-commit-user")
    add_hook(sandbox, ".git/hooks/pre-commit", f'{TEAMS}[ "$DEPTH" != xxx ] && DEPTH=x$DEPTH {call}\n')
    install_format_1(sandbox, ".git/hooks/pre-commit")
    install(sandbox)
    assert (blocks(sandbox), runs(sandbox)) == (True, ["ran"])


def test_what_lefthook_evicted_is_cleared_away(sandbox):
    imitate_lefthook(sandbox)
    install_format_1(start(sandbox), ".git/hooks/pre-commit")
    assert "lefthook will replace" in problems(sandbox)
    (sandbox.root / ".git/hooks/pre-commit").rename(sandbox.root / ".git/hooks/pre-commit.old")
    imitate_lefthook(sandbox)
    assert "lefthook owns" in problems(sandbox)
    install(sandbox)
    assert [hook.name for hook in sandbox.root.glob(".git/hooks/pre-commit.*")] == ["pre-commit.sample"]
    commit(sandbox)
    assert runs(sandbox) == ["ran"]
