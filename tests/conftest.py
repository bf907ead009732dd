import os

import pytest
from hypothesis import settings

from tests.support.sandbox import Sandbox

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
)


@pytest.fixture(autouse=True)
def away_from_this_machine(tmp_path_factory, monkeypatch):
    for name in [name for name in os.environ if name.startswith(FOREIGN)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def sandbox(tmp_path):
    return Sandbox(tmp_path)
