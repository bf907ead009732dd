"""However a check ends, the client, what it started and its folder end with it."""

import os
import signal
import sys

import pytest

from knowledge_check.authors.model import connect
from knowledge_check.isolation import Child
from knowledge_check.settings.schema import Settings
from tests.authors.model.clients.support import (
    REQUEST,
    built_path,
    eventually,
    leftovers,
    put,
    ready_to_commit,
)
from tests.practice.support import shop

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc")

# It ignores polite signals, and one of its children leaves its session and is orphaned.
STUBBORN = "#!/bin/sh\ntrap '' TERM INT HUP\n(setsid sleep 600 &)\nsleep 600 &\ntouch \"$HOME/up\"\nwait\n"
ENDINGS = {
    "ctrl-c": lambda child: child.sendintr(),
    "closed terminal": lambda child: child.ptyproc.fileobj.close(),
    "killed": lambda child: os.killpg(child.pid, signal.SIGKILL),
}


@pytest.fixture
def temporary(sandbox):
    (folder := sandbox.folder / "tmp").mkdir()
    put(sandbox.folder / "bin/claude", STUBBORN, 0o755)
    sandbox.env |= {"PATH": built_path(sandbox.folder / "bin", "setsid"), "TMPDIR": str(folder)}
    sandbox.env |= {"KNOWLEDGE_CHECK_PROVIDER": "claude-code", "KNOWLEDGE_CHECK_TIMEOUT": "600"}
    return folder


def end(sandbox, temporary, how):
    eventually((sandbox.home / "up").exists)
    assert len(leftovers(temporary)) >= 3
    how()
    eventually(lambda: not leftovers(temporary))


@pytest.mark.parametrize("ending", ENDINGS)
def test_in_a_hook(sandbox, temporary, ending):
    ready_to_commit(sandbox)
    session = sandbox.terminal("git", "commit", "-m", "gifts")
    end(sandbox, temporary, lambda: ENDINGS[ending](session.child))


@pytest.mark.parametrize("ending", ["ctrl-c", "closed terminal"])
def test_in_practice(sandbox, temporary, ending):
    sandbox.commit(shop("pay", "tax"))
    session = sandbox.terminal("knowledge-check", "practice")
    session.expect("to choose")
    session.type("1")
    end(sandbox, temporary, lambda: ENDINGS[ending](session.child))


def test_when_the_worker_of_a_command_is_killed(sandbox, temporary, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    connection = connect(Settings(author="command", command="claude -p"), sandbox.env)
    end(sandbox, temporary, Child(connection.send, REQUEST, 600, seconds=600).result_if_ready)


def test_a_command_that_finishes_may_leave_its_server_running(sandbox, temporary):
    asked, served = sandbox.home / "asked", sandbox.home / "served"
    command = f"sh -c '(until [ -e {asked} ]; do sleep 0.05; done; touch {served}) & echo done'"
    reply = connect(Settings(author="command", command=command), sandbox.env).send(REQUEST, 60)
    asked.touch()
    assert reply.text == "done\n"
    eventually(served.exists)
