"""The installed commands, on a real pseudo-terminal."""

import json
import re
import signal

import pytest

from tests.practice.support import CONCEPTS, RIGHT, WRONG, function, shop
from tests.support.claude_server import ClaudeServer, by_purpose


@pytest.fixture(autouse=True)
def repository(sandbox):
    sandbox.commit(shop("pay", "tax"))


def open_question(request):
    path = re.search(r'<file path="(.*?)"', request.user)[1]
    line = re.search(r"(?m)^\+ +(ledger.*)", request.user)[1]
    question = {"type": "open", "topic": "patterns", "concept": line, "prompt": f"Why `{line}`?"}
    evidence = [{"path": path, "quote": line}]
    return {
        "questions": [question | {"concepts": CONCEPTS, "explanation": "To audit.", "evidence": evidence}]
    }


def test_free_text_with_claude(sandbox):
    with ClaudeServer(by_purpose(write=open_question, discuss={"reply": "Look at the ledger."})) as server:
        session = sandbox.terminal("knowledge-check", "practice", env=server.env)
        for expected, line in [
            ("to choose", "1"), ("own words", RIGHT), (r"(?s)\+10 XP.*go on", ""), ("own words", WRONG),
            ("d discuss", "d"), ("Ask away", "why?"), ("(?s)the ledger.*Ask away", ""), ("go on", "q"),
        ]:  # fmt: skip
            session.expect(expected + r"[^\n]*\n[^\n]*›")
            session.type(line)
        assert session.finish() == 0
    assert "1 correct, 1 incorrect" in session.seen and "Overall mastery" in session.seen
    assert "explain this" in server.requests[0].user
    assert sandbox.json("map", "--json")["xp"] == 10
    assert sandbox.git("status", "--porcelain") == ""


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGKILL, 137), (signal.SIGINT, 130)])
def test_a_kill_loses_no_answer(sandbox, sent, code):
    session = sandbox.terminal("knowledge-check", "practice", "quick")
    session.expect("›")
    session.type("idk")
    session.expect("No problem")
    session.child.kill(sent)
    assert session.finish() == code
    assert sandbox.json("map", "--json")["answered"] == 1


def test_a_narrow_ascii_terminal_and_a_hostile_file(sandbox):
    hostile = function("pay").replace("    ledger", "    # \x1b]0;title\x07 [bold]é\n    ledger")
    sandbox.commit({"shop/pay/rules.py": None, "shop/tax/rules.py": None, "shop/[red]\x1b[2J/a.py": hostile})
    env = {"PYTHONIOENCODING": "ascii"}
    session = sandbox.terminal("knowledge-check", "practice", "quick", env=env, columns=40)
    for line in ("idk", "q"):
        session.expect("\n> ")
        session.type(line)
    assert session.finish() == 0
    assert session.seen.isascii() and "\x07" not in session.seen and "[red]\\x1b[2J" in session.seen
    lines = [line for line in session.seen.split("\n") if "Reading the code" not in line]  # redrawn in place
    assert max(map(len, lines)) <= 40


def test_a_damaged_history_is_set_aside(sandbox):
    folder = sandbox.home / ".local/share/knowledge-check"
    folder.mkdir(parents=True)
    (folder / "history.sqlite3").write_bytes(b"not a database" * 100)
    session = sandbox.terminal("knowledge-check", "practice")
    assert "damaged" in session.expect("›")
    session.child.sendeof()
    assert session.finish() == 0
    assert [file.read_bytes()[:14] for file in folder.glob("*.damaged-2*")] == [b"not a database"]


def test_a_check_feeds_the_map_and_shows_no_xp(sandbox):
    sandbox.write(shop("mail"))
    quiz = sandbox.json("ask")
    done = sandbox.cli("answer", quiz["quiz"], stdin=json.dumps({q["id"]: "idk" for q in quiz["questions"]}))
    assert "XP" not in done.stdout + done.stderr
    sandbox.commit(shop("mail"))
    mail = sandbox.json("map", "--json")["modules"][0]
    assert (mail["module"], mail["recent"][0]["source"], mail["changed"]) == ("shop/mail", "check", False)
    assert "(check, rules.py)" in sandbox.cli("map", "shop/mail/").stdout


def test_the_map_needs_no_terminal_and_leaves_no_history(sandbox):
    shown = sandbox.cli("map").stdout
    assert re.search(r"shop/pay +░{12} 0.00 novice", shown) and "\x1b" not in shown
    assert not (sandbox.home / ".local").exists()


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        ("practice", 1, "in a terminal"),
        ("review", 1, "in a terminal"),
        ("review 0", 2, "[N]"),
        ("practice forever", 2, "quick"),
        ("practice --module shop", 2, "no module 'shop'"),
        ("map nowhere", 2, "no module 'nowhere'"),
    ],
)
def test_what_cannot_be_done_gets_one_line(sandbox, arguments, code, said):
    done = sandbox.cli(*arguments.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (code, "", 1)
    assert said in done.stderr


def test_one_module_can_be_chosen_from_any_folder(sandbox):
    listed = sandbox.cli(
        "practice", "--list", "--module", "./shop/tax/", cwd=sandbox.root / "shop/pay"
    ).stdout
    assert listed.count("shop/tax/rules.py") == 3 and "pay" not in listed


def test_an_empty_repository(sandbox):
    sandbox.root = sandbox.folder / "empty"
    sandbox.git("init", "-q", sandbox.root, cwd=sandbox.folder)
    assert "Nothing to practise" in sandbox.cli("practice").stderr
    assert "Nothing to review" in sandbox.cli("review").stderr
    assert sandbox.json("map", "--json")["modules"] == []
