import atexit
import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from knowledge_check.authors.model.providers import PROVIDERS
from tests.support.claude_code import BEFORE, ClaudeCode
from tests.support.quizzes import SCHEMA
from tests.support.sandbox import Sandbox

pytest_plugins = ["tests.support.hooked", "tests.support.team"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

FOREIGN = (
    "ANTHROPIC_",
    "CLAUDE",
    "GITHUB_",
    "GIT_",
    "KNOWLEDGE_CHECK_",
    "QUIZ_ME_",
    "XDG_",
    "AWS_",
    "GOOGLE_",
    "OPENAI_",
    "OLLAMA_",
)
MODEL_PROGRAMS = {row.program for row in PROVIDERS.values() if row.program} | {"lms", "llama-server"}


def without_models(folder):
    """The product offers the agents and servers that it finds on PATH, and must not find this machine's."""
    if not any(shutil.which(program, path=folder) for program in MODEL_PROGRAMS):
        return folder
    mirror = tempfile.mkdtemp(prefix="knowledge-check-path-")
    atexit.register(shutil.rmtree, mirror, ignore_errors=True)
    for program in Path(folder).absolute().iterdir():
        if program.stem not in MODEL_PROGRAMS:
            Path(mirror, program.name).symlink_to(program)
    return mirror


os.environ["PATH"] = os.pathsep.join(map(without_models, os.get_exec_path()))
# Under nohup or `&` these are ignored, which every program that a test starts would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture(autouse=True)
def away_from_this_machine(tmp_path_factory, monkeypatch):
    for name in [name for name in os.environ if name.startswith(FOREIGN)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def sandbox(tmp_path):
    return Sandbox(tmp_path)


@pytest.fixture
def box(sandbox):
    """A feature branch with an untracked change."""
    sandbox.commit({"README.md": "Shop\n"})
    sandbox.git("checkout", "-qb", "columns")
    sandbox.write(SCHEMA)
    return sandbox


@pytest.fixture
def unarmed(sandbox):
    sandbox.commit({"shop/refund.py": BEFORE})
    return ClaudeCode(sandbox)


@pytest.fixture
def claude(sandbox):
    """Armed, at the level with the shortest rounds."""
    sandbox.commit({"shop/refund.py": BEFORE, ".knowledge-check.yaml": "enforce: true\ndifficulty: easy\n"})
    return ClaudeCode(sandbox)
