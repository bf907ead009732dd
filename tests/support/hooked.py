import pytest
import yaml

from tests.support.quizzes import scripted_author
from tests.support.sandbox import PROJECT


def wire_native(sandbox):
    assert sandbox.cli("install").returncode == 0


def wire_pre_commit(sandbox):
    """Our own manifest, run from the environment that is already installed."""
    hooks = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    config = {"repos": [{"repo": "local", "hooks": [{**hook, "language": "system"} for hook in hooks]}]}
    sandbox.commit({".pre-commit-config.yaml": yaml.safe_dump(config)})
    done = sandbox.run("pre-commit", "install", "-t", "pre-commit", "-t", "pre-push")
    assert done.returncode == 0, done.stdout


def start_branch(sandbox, wire, mode):
    sandbox.commit({"README.md": "Shop\n", ".knowledge-check.yaml": f"mode: {mode}\n" if mode else "\n"})
    wire(sandbox)
    sandbox.git("init", "-q", "--bare", sandbox.folder / "remote.git")
    sandbox.git("remote", "add", "origin", sandbox.folder / "remote.git")
    sandbox.git("push", "-q", "--no-verify", "-u", "origin", "main")
    sandbox.git("checkout", "-qb", "feat/SHOP-7")
    scripted_author(sandbox)
    return sandbox


@pytest.fixture(params=[wire_native, wire_pre_commit], ids=["native", "pre-commit"])
def hooked(request, sandbox):
    """Call it with a mode to get a feature branch with hooks, a remote and a scripted author."""
    return lambda mode: start_branch(sandbox, request.param, mode)


@pytest.fixture
def native(sandbox):
    return lambda mode: start_branch(sandbox, wire_native, mode)


@pytest.fixture
def managed(sandbox):
    return lambda mode: start_branch(sandbox, wire_pre_commit, mode)
