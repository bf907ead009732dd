"""prek, which writes hook files for an older git and configuration for a current one."""

import pytest
import yaml

from tests.support.quizzes import SCHEMA, knows, play
from tests.support.sandbox import PROJECT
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

LINT = {"id": "lint", "name": "lint", "entry": "./lint", "stages": ["pre-commit"], "pass_filenames": False}


def configure(box, hooks):
    add_hook(box, "lint", f'#!/bin/sh\n{RECORD}\n[ -z "$LINT" ]\n')
    config = {"repos": [{"repo": "local", "hooks": [{**hook, "language": "system"} for hook in hooks]}]}
    box.write({".pre-commit-config.yaml": yaml.safe_dump(config)})
    start(box)


def install_prek(box):
    done = box.run("prek", "install", "-t", "pre-commit", "-t", "pre-push")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("steps", [(install, install_prek), (install_prek, install)], ids=["after", "before"])
def test_prek_installed_before_or_after_us(box, steps):
    configure(box, [LINT])
    for step in steps:
        step(box)
    assert (problems(box), blocks(box), runs(box)) == ("", True, ["ran"])
    assert commit(box, env={"LINT": "fails", "SKIP": "knowledge-check"}).returncode == 1
    box.commit(SCHEMA)
    assert blocks_push(box)
    assert play(box.terminal("git", "push", "origin", "HEAD"), knows) == 0
    box.cli("uninstall")
    box.stage({"more.sql": SCHEMA["db/orders.sql"]})
    runs(box)
    assert (box.run("git", "commit", "-m", "more").returncode, runs(box)) == (0, ["ran"])


@pytest.mark.parametrize("count", [1, 2])
def test_our_manifest_through_prek(box, count):
    configure(box, yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())[:count])
    install_prek(box)
    assert blocks(box)
    box.commit(SCHEMA)
    assert blocks_push(box) == (problems(box) == "") == (count == 2)
