"""The real tools that `make test-managers` installs, with the machine's git and a current one."""

import os
from pathlib import Path

import pytest

from tests.support.quizzes import scripted_author
from tests.support.sandbox import Sandbox


@pytest.fixture
def tools():
    if not os.environ.get("MANAGER_TOOLS"):
        pytest.skip("needs the hook managers: run `make test-managers`")
    return Path(os.environ["MANAGER_TOOLS"])


@pytest.fixture
def make_box(tools, tmp_path):
    def make(git, *init):
        programs = [tools / "conda/bin" / name for name in ("node", "jj", *["git"] * (git == "current git"))]
        programs += [tools / "python/bin/prek", tools / "node_modules/.bin/lint-staged"]
        programs += tools.glob("node_modules/lefthook-*/bin/lefthook")
        links = {program.name: program for program in programs}
        links["husky8"] = tools / "node_modules/husky8/lib/bin.js"
        links["husky9"] = tools / "node_modules/husky9/bin.js"
        (tmp_path / "bin").mkdir()
        for name, program in links.items():
            (tmp_path / "bin" / name).symlink_to(program)
        box = Sandbox(tmp_path, "my shop", init=None)
        box.env["PATH"] = f"{tmp_path / 'bin'}{os.pathsep}{box.env['PATH']}"
        box.git("init", "-q", "-b", "main", *init)
        scripted_author(box)
        return box

    return make


@pytest.fixture(params=["system git", "current git"])
def box(request, make_box):
    return make_box(request.param)


@pytest.fixture
def current(make_box):
    return make_box("current git")
