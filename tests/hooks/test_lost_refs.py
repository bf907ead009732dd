"""A push hook whose input was taken by something before it."""

import os
import shutil
import sys

import pytest

from knowledge_check.change.push_command import push_arguments, updates_for
from knowledge_check.terminal import callers
from tests.support.quizzes import SCHEMA
from tests.support.team_hooks import add_hook, blocks_push, start

CHECK = "knowledge-check hook pre-push"
ON_A_TERMINAL = f"import os, subprocess\nexit(subprocess.call({CHECK.split()}, stdin=os.openpty()[1]))\n"


@pytest.mark.parametrize(
    "hook",
    [
        f"#!/bin/sh\ncat >/dev/null\ncd .git/..\n{CHECK}\n",
        f"#!/bin/sh\nread -r first\n{CHECK}\n",
        f"#!/bin/sh\n{CHECK} <&-\n",
        f"#!{sys.executable}\n{ON_A_TERMINAL}",
    ],
    ids=["all read", "one line read", "closed", "a terminal"],
)
def test_the_pushed_branches_are_worked_out(sandbox, hook):
    start(sandbox).commit(SCHEMA)
    add_hook(sandbox, ".git/hooks/pre-push", hook)
    sandbox.git("tag", "v1", "main")
    assert sandbox.run("git", "push", "-q", "origin", "v1", "main:other").stderr == ""
    sandbox.git("checkout", "-q", "main")
    assert blocks_push(sandbox, "origin", "work", "main:third")
    sandbox.git("push", "--no-verify", "origin", "work")
    again = sandbox.run("git", "push", "-q", "origin", "work")
    assert (again.returncode, again.stderr) == (0, "")


def test_through_an_alias(sandbox):
    start(sandbox).commit(SCHEMA)
    add_hook(sandbox, ".git/hooks/pre-push", f"#!/bin/sh\n{CHECK} </dev/null\n")
    sandbox.git("checkout", "-q", "main")
    done = sandbox.run("git", "-C", ".", "-c", "alias.up=push origin", "up", "work")
    assert "due on 12 lines" in done.stderr
    assert "no refs" not in done.stderr


def test_pre_commit_shows_one_branch_and_the_others_are_found(managed):
    box = managed("strict")
    box.commit(SCHEMA)
    box.git("checkout", "-qb", "clean", "main")
    box.commit({"README.md": "More words\n"})
    assert blocks_push(box, "origin", "clean", "feat/SHOP-7")
    box.git("checkout", "-q", "feat/SHOP-7")
    assert box.run("pre-commit", "run", "--hook-stage", "pre-push", "--all-files").returncode == 0


def test_with_no_push_in_sight_it_says_so_and_takes_the_current_branch(sandbox):
    start(sandbox).commit(SCHEMA)
    done = sandbox.cli("hook", "pre-push")
    assert done.returncode == 1
    assert "no refs" in done.stderr
    assert "due on 12 lines" in done.stderr


@pytest.mark.parametrize(
    "command",
    [
        "push -u origin HEAD",
        "push -o ci.skip --force-with-lease origin +work:elsewhere other",
        "push origin work~1:refs/heads/part :gone",
        "push origin tag v1 main",
        "push --all",
        "push --tags",
        "push --delete origin gone",
        "push origin :",
        "push origin refs/heads/*:refs/heads/mine/*",
        "push origin refs/heads/* ^refs/heads/other",
        "push origin HEAD:refs/for/main",
        "push ADDRESS main work",
        "-c push.default=current push",
        "-c push.default=upstream push",
        "-c push.default=matching push --repo origin",
        "-c remote.origin.push=refs/heads/other push",
    ],
)
def test_the_command_line_gives_the_branches_that_git_names(sandbox, command):
    start(sandbox).git("push", "origin", "main:gone", "main:other")
    sandbox.git("branch", "-u", "origin/gone")
    sandbox.git("-C", "../remote.git", "config", "receive.advertisePushOptions", "true")
    sandbox.commit({"a": "1"})
    sandbox.git("branch", "other")
    sandbox.git("tag", "v1")
    sandbox.commit({"a": "2"})
    words = ["git", *command.replace("ADDRESS", str(sandbox.folder / "remote.git")).split()]
    if words[1] == "-c":
        sandbox.git("config", *words[2].split("="))
        del words[1:3]
    worked_out = updates_for(sandbox.repository, push_arguments(words))
    worked_out = {(item.local_id, item.remote_ref) for item in worked_out}
    add_hook(sandbox, ".git/hooks/pre-push", '#!/bin/sh\ncat > "$HOME/refs"\n')
    sandbox.git(*words[1:])
    named = {tuple(line.split()[1:3]) for line in (sandbox.home / "refs").read_text().splitlines()}
    assert _branches(worked_out) == _branches(named)


def _branches(updates):
    return {(tip, ref) for tip, ref in updates if tip.strip("0") and not ref.startswith("refs/tags/")}


@pytest.mark.skipif(not shutil.which("ps") or not os.path.isdir("/proc/self"), reason="needs ps and /proc")
def test_ps_gives_what_proc_gives():
    parent, words = callers._from_proc(os.getpid())
    assert callers._from_ps(os.getpid()) == (parent, " ".join(words).split())
