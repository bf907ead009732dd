"""Each client's row, with a stand-in that prints what the real one did."""

import json
import os

import pytest

from knowledge_check.authors.model import choose_model
from knowledge_check.authors.model.providers import PROVIDERS
from knowledge_check.authors.port import AuthorError, Material, Unavailable
from knowledge_check.quiz.question import Tokens
from knowledge_check.settings.schema import Settings
from knowledge_check.terminal.presence import find_person
from tests.authors.model.clients.scripted_model import RECEIVED, SENT
from tests.authors.model.clients.support import (
    AGENTS,
    EXPLANATION,
    REPLY,
    REQUEST,
    STREAMING,
    built_path,
    commit_with_a_quiz,
    connect,
    how_it_starts,
    put,
    ready_to_commit,
    recording,
    stand_in,
    starts,
)
from tests.authors.model.samples import CHOICE, NEW, OLD
from tests.support.sandbox import Sandbox

each_client = pytest.mark.parametrize("name", AGENTS)


@pytest.fixture(scope="module")
def material(tmp_path_factory):
    return Material(Sandbox(tmp_path_factory.mktemp("shop")).change(OLD, NEW))


@pytest.fixture
def send(tmp_path):
    def send(name, scene, listener=None, seconds=60, env=None, **settings):
        env = {"PATH": stand_in(tmp_path, name, scene), "HOME": str(tmp_path), **(env or {})}
        return connect(name, env, **settings).send(REQUEST, seconds, listener)

    return send


@each_client
def test_the_options_are_those_that_the_real_client_was_run_with(name, send, tmp_path):
    recorded = recording(name)["start"]
    assert how_it_starts(name) == recorded, "run `make test-agents record-agents`"
    send(name, "reply", env={"GIT_INDEX_FILE": "index", "PWD": "/repository"})
    [start] = starts(tmp_path)
    seen = json.loads(json.dumps(start).replace(os.path.dirname(start["cwd"]), "/run"))
    assert seen["arguments"] == recorded["arguments"]
    assert seen["env"].items() >= {**recorded["env"], "PWD": seen["cwd"], "TMPDIR": "/run/tmp"}.items()
    assert "GIT_INDEX_FILE" not in seen["env"] and REQUEST.user in seen["stdin"]
    assert {f"knowledge-check/{path}" for path in seen["files"]} == {
        path for path in recorded["files"] if path.startswith("knowledge-check/")
    }


@each_client
def test_it_writes_grades_reconsiders_and_discusses(name, material, tmp_path):
    env = {"PATH": stand_in(tmp_path, name, "reply"), "HOME": str(tmp_path)}
    model = choose_model(Settings(provider=name, model="-chosen"), env)
    written = model.write(material)
    choice, open_ = written.questions
    assert (choice.prompt, choice.author, written.tokens) == (CHOICE["prompt"], name, Tokens(SENT, RECEIVED))
    assert len(model.grade(material, [(open_, EXPLANATION)]).credits[0]) == 3
    assert model.reconsider(material, choice, "B", "Surely not.").outcome == "stands"
    assert model.discuss(material, choice, "B", "Why?")[0] == json.loads(REPLY)["reply"]
    assert all("--model=-chosen" in start["arguments"] for start in starts(tmp_path))


@pytest.mark.parametrize("name", STREAMING)
def test_pieces_arrive_while_the_client_runs(name, send):
    scene, pieces = recording(name)["scenes"]["reply"], []
    unfinished = [line for line in scene["stdout"] if '"type":"result"' not in line]

    def listener(piece):
        pieces.append(piece)
        if "".join(pieces) == REPLY:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        send(name, {"stdout": unfinished, "status": None}, listener)
    assert len(pieces) == 3


def test_a_reply_that_starts_over_says_so(send):
    lines, pieces = recording("claude-code")["scenes"]["reply"]["stdout"], []
    cut = next(number for number, line in enumerate(lines) if "text_delta" in line) + 1
    assert send("claude-code", {"stdout": lines[:cut] + lines, "status": 0}, pieces.append).text == REPLY
    assert pieces[1] == "" and "".join(pieces[2:]) == REPLY


@each_client
def test_a_refused_tool_costs_only_tokens(name, send):
    reply = send(name, "tool")
    assert (reply.text, reply.tokens) == (REPLY, Tokens(2 * SENT, 2 * RECEIVED))


def test_banners_and_a_slow_exit_do_no_harm(send):
    lines = recording("codex")["scenes"]["reply"]["stdout"]
    noisy = [
        "Update available!",
        "[1]",
        "null",
        '{"type": "item.completed"}',
        *(f"{line}\r" for line in lines),
    ]
    assert send("codex", {"stdout": noisy, "status": None}, seconds=600).text == REPLY


CAUSES = {
    "signed out": r"is signed out, .* \(run `",
    "rejected": r"is signed out, .* \(run `",
    "busy": "plan or rate limit: .*knowledge-check use",
    "spent": r"plan or rate limit: .*(2030|Jan 1|quota).*knowledge-check use",
    "offline": "cannot reach its server",
    "unknown flag": "does not accept our options: .*update",
    "broken": "failed: .*(500|out of order|high demand).*works by itself",
}


@pytest.mark.parametrize(
    ("name", "scene"),
    [(name, scene) for name in AGENTS for scene in recording(name)["scenes"] if scene in CAUSES],
)
def test_a_failure_is_one_line_and_no_retry_is_waited_out(name, scene, send):
    with pytest.raises(AuthorError, match=CAUSES[scene]) as raised:
        send(name, scene)
    assert isinstance(raised.value, Unavailable) == (scene != "broken")
    assert PROVIDERS[name].title in str(raised.value) and "\n" not in str(raised.value)


def test_one_passing_fault_is_retried(send):
    scenes = recording("claude-code")["scenes"]
    retry = next(line for line in scenes["busy"]["stdout"] if "api_retry" in line)
    assert send("claude-code", {"stdout": [retry, *scenes["reply"]["stdout"]], "status": 0}).text == REPLY


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        ({"status": None}, "did not answer within"),
        ({"status": 0, "stdout": ["Hello"]}, "exited with 0 and no reply"),
        (
            {"status": 3, "stderr": ["Error: bad open-sesame", "  at main", "See the manual"]},
            r"bad \[REDACTED\]",
        ),
    ],
)
def test_a_client_that_does_something_else(send, scene, cause):
    with pytest.raises(AuthorError, match=cause):
        send("codex", scene, seconds=60 if scene["status"] is not None else 0.3, env={"A_KEY": "open-sesame"})


def test_the_sandbox_of_codex_is_not_held_against_the_client(send):
    with pytest.raises(AuthorError, match="Codex's sandbox") as raised:
        send("codex", "offline", env={"CODEX_SANDBOX_NETWORK_DISABLED": "1"})
    assert not isinstance(raised.value, Unavailable)


def test_a_program_in_the_repository_is_not_the_client(tmp_path, monkeypatch):
    put(tmp_path / "claude", "#!/bin/sh\n", 0o755)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Unavailable, match="`claude` is not on PATH"):
        connect("claude-code", {"PATH": f".::{built_path(tmp_path / 'bin')}"}).send(REQUEST, 60)


def test_a_broken_installation(tmp_path):
    put(tmp_path / "claude", "#!/no/such/node\n", 0o755)
    with pytest.raises(Unavailable, match=r"cannot run `claude`.*reinstall"):
        connect("claude-code", {"PATH": str(tmp_path)}).send(REQUEST, 60)


@pytest.mark.parametrize(
    ("name", "scene", "verdict"),
    [
        ("claude-code", {"status": 0, "stdout": ['{"loggedIn": true}']}, True),
        ("claude-code", {"status": 1, "stdout": ['{"loggedIn": false}']}, False),
        ("claude-code", "unknown flag", None),
        ("codex", {"status": 1, "stderr": ["Not logged in"]}, False),
    ],
)
def test_signed_in(name, scene, verdict, tmp_path):
    env = {"PATH": stand_in(tmp_path, name, scene), "HOME": str(tmp_path)}
    assert PROVIDERS[name].load().CLIENT.signed_in(env) is verdict


def test_a_commit_at_a_terminal(sandbox):
    sandbox.env["PATH"] = stand_in(sandbox.folder, "claude-code", "reply")
    sandbox.env["KNOWLEDGE_CHECK_PROVIDER"] = "claude-code"
    ready_to_commit(sandbox)
    screen, log = commit_with_a_quiz(sandbox)
    assert CHOICE["prompt"] in screen and log["author"] == "claude-code"


def test_the_shell_of_opencode_is_an_agents():
    assert find_person({"OPENCODE": "1", "GIT_TERMINAL_PROMPT": "0"}, hook=True).agent
