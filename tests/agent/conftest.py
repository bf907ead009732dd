import pytest

from tests.agent.claude_code import BEFORE, ClaudeCode


@pytest.fixture
def unarmed(sandbox):
    sandbox.commit({"shop/refund.py": BEFORE})
    return ClaudeCode(sandbox)


@pytest.fixture
def claude(sandbox):
    """Armed, at the level with the shortest rounds."""
    sandbox.commit({"shop/refund.py": BEFORE, ".knowledge-check.yaml": "enforce: true\ndifficulty: easy\n"})
    return ClaudeCode(sandbox)
