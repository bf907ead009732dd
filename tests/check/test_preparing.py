"""With `prepare`, a hook that finds nobody has the quiz written for later."""

import os
import signal
import sys
from pathlib import Path

import pytest

from tests.support.quizzes import MORE_SCHEMA, PROMPT, SCHEMA, choice, knows, play
from tests.support.streaming_server import StreamingServer, opening, rest, until

REPLY = opening(*map(choice, range(3))) + rest()


@pytest.fixture
def server(box):
    box.cli("install")
    with StreamingServer() as server:
        box.env |= server.env("openai") | {"KNOWLEDGE_CHECK_PREPARE": "true"}
        yield server


def commit(box, *options):
    """It returns only once nothing holds git's pipes."""
    return box.run("git", "commit", "-m", "More", *options)


def columns(table):
    return {f"db/{table}.sql": "".join(f"ALTER TABLE {table} ADD {table}_{n} text;\n" for n in range(12))}


def writers(box):
    """The background processes of this sandbox: each leads a session in its repository."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if (folder / "cwd").readlink() == box.root and os.getsid(int(folder.name)) == int(folder.name):
                found += [int(folder.name)] * (b"isolation" in (folder / "cmdline").read_bytes())
        except OSError:
            continue
    return found


needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="finds processes in /proc")


def test_a_later_check_reads_along_with_the_writer(box, server):
    box.stage(SCHEMA)
    done = commit(box)
    assert done.returncode == 0
    assert "openai is writing its questions" in done.stderr
    call = server.next_call()
    call.send(opening(choice(0)))
    session = box.terminal("knowledge-check")
    session.type(knows(session.expect(PROMPT)))
    call.end(rest(choice(1), choice(2)))
    assert play(session, knows) == 0
    assert all(choice(n)["prompt"] in session.seen for n in range(3))
    assert len(server.calls) == 1


@pytest.mark.parametrize("options", [["-a"], ["db/orders.sql"]])
def test_the_quiz_is_for_the_lines_of_the_blocked_commit(box, server, options):
    box.env["KNOWLEDGE_CHECK_MODE"] = "strict"
    box.commit({"db/orders.sql": ""})
    box.write(SCHEMA | MORE_SCHEMA)
    assert [commit(box, *options).returncode for _ in range(2)] == [1, 1]
    call = server.next_call()
    assert "field_3" in call.body and "note_3" not in call.body
    call.end(REPLY)
    until(lambda: "Its questions are ready" in commit(box, *options).stderr)
    assert play(box.terminal("git", "commit", "-m", "More", *options), knows) == 0
    assert len(server.calls) == 1


def test_at_a_push_the_quiz_is_for_the_pushed_lines(box, server):
    box.git("init", "-q", "--bare", box.folder / "remote")
    box.commit(SCHEMA)
    box.git("checkout", "-q", "main")
    box.write(MORE_SCHEMA)
    push = ("git", "push", box.folder / "remote", "columns")
    assert box.run(*push, env={"KNOWLEDGE_CHECK_MODE": "strict"}).returncode == 1
    call = server.next_call()
    assert "field_3" in call.body and "note_3" not in call.body
    call.end(REPLY)
    assert play(box.terminal(*push), knows) == 0
    assert len(box.logs()) == len(server.calls) == 1


@needs_proc
def test_commits_in_a_row_wait_and_only_the_newest_is_written(box, server):
    box.stage(SCHEMA)
    commit(box)
    first = server.next_call()
    for table in ("carts", "bills", "stock"):
        box.stage(columns(table))
        commit(box)
    until(lambda: len(writers(box)) == 2)
    assert len(server.calls) == 1
    first.end(REPLY)
    second = server.next_call()
    assert "stock_3" in second.body
    second.end(REPLY)
    until(lambda: not writers(box))
    assert len(box.json("ask")["questions"]) == 3
    assert len(server.calls) == 2


@needs_proc
def test_a_check_does_not_wait_behind_a_writer_of_other_lines(box, server):
    box.stage(SCHEMA)
    commit(box)
    first = server.next_call()
    box.stage(columns("carts"))
    commit(box)
    session = box.terminal("knowledge-check")
    server.next_call().end(REPLY)
    assert play(session, knows) == 0
    first.end(REPLY)
    until(lambda: not writers(box))
    assert len(server.calls) == 2


@needs_proc
def test_a_check_takes_over_from_a_writer_that_was_killed(box, server):
    box.stage(SCHEMA)
    commit(box)
    server.next_call().send(opening(choice(5)))
    session = box.terminal("knowledge-check")
    session.type(knows(session.expect(PROMPT)))
    os.kill(*writers(box), signal.SIGKILL)
    server.next_call().end(REPLY)
    assert play(session, knows) == 0
    assert "100%" in session.seen and choice(1)["prompt"] in session.seen


def test_the_writers_failure_reaches_the_check_that_reads_along(box, server):
    box.stage(SCHEMA)
    commit(box)
    call = server.next_call()
    call.send(opening(choice(0)))
    session = box.terminal("knowledge-check")
    session.type(knows(session.expect(PROMPT)))
    call.end(", oops")
    assert play(session, knows) == 0
    assert "not valid JSON" in " ".join(session.seen.split())
    assert len(server.calls) == 1


def test_a_terminal_that_nobody_reads_counts_as_nobody(box, server):
    box.stage(SCHEMA)
    session = box.terminal("git", "commit", "-m", "More", env={"KNOWLEDGE_CHECK_WAIT": "1"})
    server.next_call().send(opening(choice(0)))
    assert session.finish() == 0
    server.next_call().end(REPLY)
    assert len(box.json("ask")["questions"]) == 3
    assert len(server.calls) == 2


def test_nothing_is_prepared_unless_the_person_chose_it(box, server):
    del box.env["KNOWLEDGE_CHECK_PREPARE"]
    box.stage(SCHEMA)
    assert "there is no terminal. Run" in commit(box).stderr


def test_a_quiz_that_one_provider_wrote_is_not_passed_off_as_anothers(box, server):
    assert "in the background" in box.cli("prepare").stderr
    server.next_call().end(REPLY)
    assert box.cli("prepare", "--wait").returncode == 0
    other = {"KNOWLEDGE_CHECK_PROVIDER": "anthropic"}
    assert "in the background" in box.cli("prepare", env=other).stderr
    server.next_call().end(REPLY)
    assert box.json("ask", env=other)["author"] != box.json("ask")["author"]
    assert len(server.calls) == 2
