import pytest

from knowledge_check.github import action
from tests.support.github_scene import Scene
from tests.support.github_server import GitHubServer


@pytest.fixture
def plain(sandbox, monkeypatch):
    """A scene whose model is whatever the environment sets up: by default, none."""
    for name in ("SSL_CERT_FILE", "HTTP_PROXY", "ALL_PROXY", "http_proxy", "all_proxy"):
        monkeypatch.delenv(name, raising=False)  # no proxy for loopback, and no bundle to load at each run
    bare = sandbox.folder / "github.git"
    sandbox.git("init", "-q", "--bare", "--template=", "-b", "main", bare)
    with GitHubServer(bare, sandbox.env) as server:
        yield Scene(sandbox, server)


@pytest.fixture
def scene(plain, monkeypatch):
    """With the scripted model."""
    monkeypatch.setattr(action, "choose_model", lambda *_: plain.model)
    return plain
