import pytest

from tests.authors.model.clients.support import AGENTS


@pytest.mark.parametrize("name", AGENTS)
def test_a_coding_agent_never_reads_a_pull_request(pr, name):
    pr.env["KNOWLEDGE_CHECK_PROVIDER"] = name
    done = pr.open().run(code=2)
    assert f"{name} is refused in the Action" in done.console and "KNOWLEDGE_CHECK_PROVIDER" in done.console
    assert not pr.posted("quiz") and not pr.status().startswith("success")
