import pytest

from knowledge_check.github import action
from tests.support.github_server import GitHubServer
from tests.support.pull_request import PullRequestFixture


@pytest.fixture
def plain(sandbox, monkeypatch):
    """A pull request whose model is whatever the environment sets up: by default, none."""
    for name in ("SSL_CERT_FILE", "HTTP_PROXY", "ALL_PROXY", "http_proxy", "all_proxy"):
        monkeypatch.delenv(name, raising=False)  # no proxy for loopback, and no bundle to load at each run
    bare = sandbox.folder / "github.git"
    sandbox.git("init", "-q", "--bare", "--template=", "-b", "main", bare)
    with GitHubServer(bare, sandbox.env) as server:
        yield PullRequestFixture(sandbox, server)


@pytest.fixture
def pr(plain, monkeypatch):
    """With the scripted model."""
    monkeypatch.setattr(action, "choose_model", lambda *_: plain.model)
    return plain
