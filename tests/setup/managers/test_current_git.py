"""Hooks in git's configuration, reftable, and jj."""

import sys

import pytest

from tests.support.quizzes import SCHEMA, knows, play
from tests.support.team_hooks import (
    RECORD,
    add_hook,
    blocks,
    blocks_push,
    files,
    install,
    problems,
    runs,
    start,
)


def test_a_tracked_hook_in_another_language_gets_a_neighbour_in_the_configuration(current):
    body = "fs = require('fs'); fs.appendFileSync(`${process.env.HOME}/ran`, `ran ${fs.readFileSync(0)}`)"
    for stage in ("pre-commit", "pre-push"):
        add_hook(current, f".githooks/{stage}", f"#!/usr/bin/env node\n{body}\n")
    start(current).git("config", "core.hooksPath", ".githooks")
    current.stage(SCHEMA)
    before = files(current)
    install(current)
    assert (problems(current), blocks(current), runs(current)) == ("", True, ["ran"])
    for switch in ("hook.pre-commit.enabled", "hook.knowledge-check-pre-commit.enabled"):
        current.git("config", switch, "false")
        assert "turned off" in problems(current)
        current.git("config", "--unset", switch)
    current.git("config", "--global", switch, "false")
    said = install(current)
    assert ("Installed the pre-commit" in said, "turned off" in said) == (False, True)
    current.git("config", "--global", "--unset", switch)
    current.git("config", switch, "false")
    install(current)
    assert (problems(current), blocks(current)) == ("", True)
    current.cli("uninstall")
    assert files(current) == before

    install(current)
    current.commit(SCHEMA)
    assert (blocks_push(current), "refs/heads/work" in "".join(runs(current))) == (True, True)
    assert play(current.terminal("git", "push", "origin", "HEAD"), knows) == 0
    assert current.run("git", "push", "-q", "origin", "HEAD").stderr == ""


def test_other_hooks_in_the_configuration_still_run(current):
    add_hook(current, "lint", f"#!/bin/sh\n{RECORD}\n")
    start(current).git("config", "hook.lint.event", "pre-commit")
    current.git("config", "hook.lint.command", "./lint")
    install(current)
    assert (problems(current), blocks(current), runs(current)) == ("", True, ["ran"])


def test_wired_by_hand_in_the_configuration(box):
    for stage in ("pre-commit", "pre-push"):
        box.git("config", "--global", f"hook.my-{stage}.event", stage)
        box.git(
            "config",
            "--global",
            f"hook.my-{stage}.command",
            f"{sys.executable} -m knowledge_check hook {stage}",
        )
    complaint = problems(start(box))
    assert blocks(box) == (complaint == "") != ("This git ignores" in complaint)
    box.git("reset", "-q", "main")
    install(box)
    assert (problems(box), blocks(box)) == ("", True)


@pytest.mark.parametrize("storage", ["files", "reftable"])
def test_a_trunk_with_an_unusual_name_and_no_remote(make_box, storage):
    box = make_box("current git", f"--ref-format={storage}")
    box.commit({"README.md": "Shop\n"})
    box.git("branch", "-m", "stable/one")
    box.git("checkout", "-qb", "feature")
    box.commit(SCHEMA)
    assert box.json("status", "--json")["unsettled_lines"] == 12


def test_jj_goes_round_the_hooks_and_we_say_so(current):
    current.env |= {"JJ_USER": "Test Developer", "JJ_EMAIL": "dev@example.invalid"}
    assert start(current).run("jj", "git", "init", "--colocate").returncode == 0
    assert "jj commit" in install(current)
    assert "jj commit" in problems(current)
    current.write(SCHEMA)
    assert current.run("jj", "commit", "-m", "add").returncode == 0
    assert "db/orders.sql" in current.git("show", "--name-only")
    assert current.json("status", "--json")["unsettled_lines"] == 12
