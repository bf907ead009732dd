"""A hook file that a team shares keeps its effect, and gains one line with no local path."""

import sys

import pytest

from tests.support.quizzes import SCHEMA
from tests.support.sandbox import BIN, Sandbox
from tests.support.team_hooks import (
    RECORD,
    add_hook,
    blocks,
    blocks_push,
    commit,
    files,
    imitate_husky,
    install,
    problems,
    runs,
    start,
)

LINT = '[ -z "${LINT-}" ]'


def use_folder(box, folder):
    imitate_husky(box, folder) if "husky" in folder else box.git("config", "core.hooksPath", folder)


@pytest.mark.parametrize(
    ("folder", "script"),
    [
        (".husky", f"{RECORD}\n{LINT} && echo tests"),
        (".husky", f"{RECORD}\n{LINT}\ntrue\n"),
        (".husky", f"{RECORD} #\r\n{LINT} #\r\n"),
        ("front end/.husky", f"cd 'front end'\n{RECORD}\nif {LINT}; then\n  exit 0\nfi\nexit 1\n"),
        (".githooks", f"#!/bin/sh\nfalse\n{RECORD}\nexec {LINT}\n"),
        (".githooks", f"#!/usr/bin/env bash\nset -euo pipefail\ntrap '{RECORD}' EXIT\n[{LINT}]\n"),
    ],
    ids=["and", "errexit", "crlf", "cd and exit", "exec", "bash"],
)
def test_the_teams_hook_runs_once_with_its_input_and_can_refuse(tmp_path, folder, script):
    box = Sandbox(tmp_path, "my shop")
    for stage in ("pre-commit", "pre-push"):
        add_hook(box, f"{folder}/{stage}", script.encode())
    use_folder(box, folder)
    original = files(start(box))
    install(box)
    installed = files(box)
    install(box)
    assert (files(box), problems(box)) == (installed, "")
    added = [line for line in box.git("diff", "-U0").splitlines() if line[0] in "+-" and line[1] != line[0]]
    assert len(added) == 2
    assert all(line.endswith("# added by knowledge-check") and str(BIN) not in line for line in added)

    assert (blocks(box), runs(box)) == (True, ["ran"])
    refused = commit(box, env={"LINT": "fails"})
    assert (refused.returncode, refused.stderr, runs(box)) == (1, "", ["ran"])
    tip = box.commit(SCHEMA)
    assert blocks_push(box)
    assert runs(box) == [f"ran origin HEAD {tip} refs/heads/work {'0' * 40}"]

    box.cli("uninstall")
    in_tree = {path: file for path, file in original.items() if ".git" not in path.parts}
    assert in_tree.items() <= files(box).items()
    assert box.git("status", "--porcelain") == ""


@pytest.mark.parametrize("script", [b"", b"#!/bin/sh", b"#!/bin/sh\n# nothing yet"])
def test_a_hook_with_no_command(sandbox, script):
    add_hook(sandbox, ".githooks/pre-commit", script)
    use_folder(start(sandbox), ".githooks")
    install(sandbox)
    assert blocks(sandbox)
    sandbox.cli("uninstall")
    assert sandbox.git("status", "--porcelain", ".githooks") == ""


def test_a_teammate_who_has_not_installed_notices_nothing(sandbox):
    add_hook(sandbox, ".githooks/pre-commit", f"#!/bin/sh\n{RECORD}\n")
    use_folder(start(sandbox), ".githooks")
    install(sandbox)
    sandbox.git("add", "-A")
    sandbox.git("commit", "-qnm", "hooks")
    assert sandbox.run("git", "grep", "-F", BIN).returncode == 1
    sandbox.git("clone", "-q", ".", "../mate")
    mate = Sandbox(sandbox.folder, "mate", init=None)
    use_folder(mate, ".githooks")
    assert (commit(mate).stderr, runs(mate)) == ("", ["ran"])
    assert mate.run("git", "push", "-q", "origin", "HEAD:mate").stderr == ""
    assert "not installed" in problems(mate)
    install(mate)
    assert (mate.git("status", "--porcelain"), problems(mate)) == ("", "")


def test_links_stay_links(sandbox):
    add_hook(sandbox, "tools/dispatch", '#!/bin/sh\necho "${0##*/}" >> "$HOME/ran"\n')
    (sandbox.root / "hooks").mkdir()
    for name in ("pre-commit", "commit-msg", "pre-push"):
        (sandbox.root / "hooks" / name).symlink_to("../tools/dispatch")
    (sandbox.root / ".git/hooks").rename(sandbox.folder / "samples")
    (sandbox.root / ".git/hooks").symlink_to("../hooks")
    install(start(sandbox))
    assert (sandbox.git("status", "--porcelain"), problems(sandbox)) == ("M tools/dispatch", "")
    assert (blocks(sandbox), runs(sandbox)) == (True, ["pre-commit"])
    noted = commit(sandbox, env={"KNOWLEDGE_CHECK_MODE": "on"})
    assert (noted.stderr.count("is due"), runs(sandbox)) == (1, ["pre-commit", "commit-msg"])
    assert (blocks_push(sandbox), runs(sandbox)) == (True, ["pre-push"])
    sandbox.cli("uninstall")
    assert sandbox.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("script", "mode"),
    [
        (f"#!{sys.executable}\nprint('lint')\n", 0o755),
        (f"#!/bin/sh\n''''exec {sys.executable} \"$0\" \"$@\" #'''\nprint('lint')\n", 0o755),
        (f'#!/bin/sh\n"exec" "{sys.executable}" "$0" "$@"\nprint("lint")\n', 0o755),
        ("#!/bin/sh\nexit 1\n", 0o644),
    ],
    ids=["python", "python behind sh", "quoted exec", "switched off"],
)
def test_a_file_that_cannot_take_a_line_is_untouched_and_doctor_is_right(sandbox, script, mode):
    sandbox.write({".githooks/pre-commit": script})
    (sandbox.root / ".githooks/pre-commit").chmod(mode)
    use_folder(start(sandbox), ".githooks")
    assert ".githooks/pre-commit" in install(sandbox)
    assert sandbox.git("diff") == ""
    assert blocks(sandbox) != (".githooks/pre-commit" in problems(sandbox))  # by git's version


def test_our_line_leaves_a_husky_hook_that_became_python(sandbox):
    imitate_husky(sandbox)
    install(start(sandbox))
    with (sandbox.root / ".husky/pre-commit").open("a") as hook:
        hook.write(f'"exec" "{sys.executable}" "$0" "$@"\nprint("lint")\n')
    assert "not a shell script" in install(sandbox)
    assert "lint" in commit(sandbox, env={"SKIP": "knowledge-check"}).stderr.split()


def test_hooks_tracked_in_another_repository(sandbox):
    dotfiles = Sandbox(sandbox.folder, "dotfiles")
    add_hook(dotfiles, "hooks/pre-commit", f"#!/bin/sh\n{RECORD}\n")
    dotfiles.git("add", "-A")
    start(sandbox).git("config", "--global", "core.hooksPath", dotfiles.root / "hooks")
    install(sandbox)
    assert (blocks(sandbox), runs(sandbox)) == (True, ["ran"])
    assert not any(str(BIN) in hook.read_text() for hook in (dotfiles.root / "hooks").iterdir())


def test_a_worktree_without_huskys_folder_is_reported(sandbox):
    imitate_husky(sandbox)
    install(sandbox)
    start(sandbox).git("worktree", "add", "-q", "../tree")
    assert "HUSKY=0" in problems(sandbox, env={"HUSKY": "0"})
    sandbox.root = sandbox.folder / "tree"
    assert "husky is not set up in this worktree" in install(sandbox)
    assert "husky is not set up in this worktree" in problems(sandbox)
    imitate_husky(sandbox)
    assert (problems(sandbox), blocks(sandbox)) == ("", True)


def test_commands_added_later_survive_install_and_uninstall(sandbox):
    imitate_husky(sandbox)
    install(start(sandbox))
    hook = sandbox.root / ".husky/pre-commit"
    hook.write_text(hook.read_text().replace("case ", "cd .husky\ncase ") + f"{RECORD}\n")
    assert "not the first command" in problems(sandbox)
    install(sandbox)
    assert (blocks(sandbox), runs(sandbox)) == (True, ["ran"])
    sandbox.cli("uninstall")
    assert hook.read_text() == f"#!/bin/sh\ncd .husky\n{RECORD}\n"
