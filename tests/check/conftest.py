import pytest

from tests.support.quizzes import SCHEMA


@pytest.fixture
def box(sandbox):
    """A feature branch with an untracked change."""
    sandbox.commit({"README.md": "Shop\n"})
    sandbox.git("checkout", "-qb", "columns")
    sandbox.write(SCHEMA)
    return sandbox
