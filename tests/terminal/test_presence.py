"""A hook never waits for, or spends tokens on, a person who is not there."""

import os
import random
import signal
import time

import pytest

from tests.support.claude_server import ClaudeServer
from tests.support.quizzes import PROMPT, SCHEMA, knows, play


@pytest.mark.parametrize(("mode", "code"), [("on", 0), ("strict", 1)])
def test_no_terminal_is_one_line_and_no_model_call(native, mode, code):
    box = native(mode)
    box.stage(SCHEMA)
    with ClaudeServer() as server:
        done = box.run("git", "commit", "-qm", "add", env={**server.env, "KNOWLEDGE_CHECK_AUTHOR": "claude"})
    assert (done.returncode, done.stderr.count("\n"), server.requests) == (code, 1, [])
    assert "Run `knowledge-check`" in done.stderr


def test_an_agent_is_told_to_ask_its_user_and_then_the_same_commit_goes_through(native):
    box = native("strict")
    box.stage(SCHEMA)
    box.write({"db/orders.sql": "SELECT 'the working tree has moved on';\n"})
    session = box.terminal("git", "commit", "-m", "add", env={"CLAUDE_CODE_CHILD_SESSION": "1"})
    assert session.finish() == 1
    assert "Ask your user" in session.seen
    assert play(box.terminal("knowledge-check"), knows) == 0
    assert box.run("git", "commit", "-m", "add").returncode == 0
    assert "docs/knowledge-checks" in box.git("show", "--name-only")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("set -m; git commit -qm add & wait $!", "background job"),
        ("stty raw; git commit -qm add", "another program"),
        ("CI=true git commit -qm add", "CI"),
        ("PRE_COMMIT=1 PREK_HOOK_STAGE=pre-commit git commit -qm add", "prek"),
        ("KNOWLEDGE_CHECK_WAIT=1 git commit -qm add", "nobody answered"),
    ],
)
def test_terminals_that_nobody_can_answer_on(native, script, cause):
    box = native("on")
    box.stage(SCHEMA)
    session = box.terminal("bash", "-c", script)
    assert session.finish() == 0
    assert cause in session.seen
    assert box.git("status", "--porcelain") == ""


def test_text_typed_ahead_is_not_an_answer(native):
    box = native("strict")
    box.stage(SCHEMA)
    session = box.terminal("git", "commit", "-m", "add")
    session.type("?\n?\n?")
    assert play(session, knows) == 0
    assert "100%" in session.seen


@pytest.mark.parametrize(("mode", "code"), [("on", 0), ("strict", 1)])
def test_ctrl_d_leaves_without_a_result(native, mode, code):
    box = native(mode)
    box.stage(SCHEMA)
    session = box.terminal("git", "commit", "-m", "add")
    session.expect(PROMPT)
    session.child.sendeof()
    assert (session.finish(), box.logs()) == (code, [])


def test_closing_the_terminal_loses_nothing(native):
    box = native("on")
    box.commit({"db/orders.sql": "-- soon\n"})
    box.write(SCHEMA)
    session = box.terminal("git", "commit", "-am", "add")
    session.expect(PROMPT)
    session.child.ptyproc.fileobj.close()
    _, status = os.waitpid(session.child.pid, 0)
    assert os.WTERMSIG(status) == signal.SIGHUP
    assert box.git("status", "--porcelain") == "M db/orders.sql"
    assert play(box.terminal("git", "commit", "-am", "add"), knows) == 0


def test_kill_9_at_any_point_leaves_a_working_history(native):
    box, rng = native("strict"), random.Random(9)
    box.stage(SCHEMA)
    for answers in (0, 0, 1, 2, 3, 3):
        box.env["XDG_DATA_HOME"] = str(box.folder / f"data-{rng.random()}")
        session = box.terminal("knowledge-check", "hook", "pre-commit")
        for _ in range(answers):
            session.type(knows(session.expect(PROMPT)))
        time.sleep(rng.random() * (0.02 if answers else 0.3))
        session.child.kill(signal.SIGKILL)
        session.finish()
        done = box.cli("status", "--json")
        assert (done.returncode, done.stderr) == (0, "")
        assert box.git("diff", "--cached", "--name-only") == "db/orders.sql"
