"""`use`, the offer, and what `doctor` says. Every server's address is one that the test opened."""

import json
import socket

import pytest

from tests.authors.model.local_server import LocalServer
from tests.authors.model.samples import NEW, OLD, QUESTIONS
from tests.support.claude_server import FAULTS

READY = {"ready": "yes"}
OWN = ".config/knowledge-check/config.yaml"


def program(sandbox, name, script="exit 1"):
    path = sandbox.folder / "bin" / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'#!/bin/sh\necho "$*" >> "$0.calls"\n{script}\n')
    path.chmod(0o755)
    sandbox.env["PATH"] = f"{path.parent}:{sandbox.env['PATH']}"
    return path.with_suffix(".calls")


def write_own(sandbox, text):
    (sandbox.home / OWN).parent.mkdir(parents=True, exist_ok=True)
    (sandbox.home / OWN).write_text(text)


def own(sandbox):
    return (sandbox.home / OWN).read_text() if (sandbox.home / OWN).exists() else None


@pytest.fixture
def shop(sandbox):
    sandbox.commit(OLD)
    sandbox.stage(NEW)
    return sandbox


def test_the_list_says_what_is_there_and_picks_nothing(sandbox):
    program(sandbox, "claude", """echo '{"loggedIn": false}'; exit 1""")
    program(sandbox, "copilot")
    with LocalServer() as server, socket.create_server(("127.0.0.1", 0)) as silent:
        env = {"OLLAMA_HOST": server.url, "OPENAI_BASE_URL": f"127.0.0.1:{silent.getsockname()[1]}"}
        done = sandbox.cli("use", env=env, cwd=sandbox.home)
    assert done.returncode == 0
    for line in ("Claude Code, signed out", "Copilot CLI: code would go to GitHub", "Ollama, smol:latest"):
        assert line in done.stdout
    assert "server, not answering" in done.stdout and "use codex" not in done.stdout
    assert not server.requests and own(sandbox) is None


def test_a_choice_is_tried_without_code_then_saved_and_used(shop):
    write_own(shop, "# mine\nauthor: builtin\nmodel: claude-opus-5-6\ndifficulty: hard  # always\n")
    with LocalServer(READY, QUESTIONS) as server:
        done = shop.cli("use", "openai", "--base-url", server.url)
        assert shop.json("preview", "--staged")["author"] == "openai"
    trial, real = server.requests
    assert "refund" not in json.dumps(trial.body) and "refund" in real.user
    assert f"go to the server at {server.url[7:]}" in done.stdout
    rest = f"provider: openai\nbase_url: {server.url}/v1\n"
    assert own(shop) == f"# mine\nmodel: model.gguf\ndifficulty: hard  # always\n{rest}"


def test_a_failed_trial_saves_nothing(sandbox):
    with LocalServer(FAULTS["unauthorized"]) as server:
        done = sandbox.cli("use", "openai", "--base-url", server.url, cwd=sandbox.home)
    assert (done.returncode, own(sandbox)) == (3, None)
    assert "OPENAI_API_KEY" in done.stderr and done.stderr.count("\n") == 1


def test_one_providers_settings_stay_with_it(sandbox):
    with LocalServer(READY) as first, LocalServer(READY) as second:
        sandbox.cli("use", "openai", "--base-url", first.url, "--model", "big")
        sandbox.cli("use", "builtin")
        assert sandbox.json("status", "--json")["author"] == "builtin"
        sandbox.cli("use", "openai")
        sandbox.cli("use", "ollama", env={"OLLAMA_HOST": second.url})
    assert [request.body["model"] for request in first.requests] == ["big", "big"]
    assert own(sandbox) == f"provider: ollama\nmodel: smol:latest\nbase_url: {second.url}\n"


def test_whatever_overrules_the_choice_is_named(sandbox):
    sandbox.write({".knowledge-check.yaml": "author: builtin\n"})
    with LocalServer(READY) as server:
        done = sandbox.cli(
            "use", "ollama", "--base-url", server.url, env={"KNOWLEDGE_CHECK_PROVIDER": "codex"}
        )
    assert ".knowledge-check.yaml sets `author`" in done.stdout
    assert "KNOWLEDGE_CHECK_PROVIDER sets `provider`" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["claude"], 2, "Did you mean 'claude-code'?"),
        (["--model", "x"], 2, "go with a provider"),
        (["codex", "--base-url", "x"], 2, "Leave out --base-url"),
        (["codex"], 3, "`codex` is not on PATH"),
        (["openai"], 3, "set OPENAI_API_KEY"),
        (["anthropic"], 3, "set ANTHROPIC_API_KEY"),
    ],
)
def test_a_choice_that_cannot_work(sandbox, arguments, status, said):
    done = sandbox.cli("use", *arguments)
    assert (done.returncode, own(sandbox)) == (status, None)
    assert said in done.stderr


@pytest.mark.parametrize("command", ["install", "demo", "doctor"])
def test_with_no_terminal_one_line_names_the_option_and_nothing_is_called(sandbox, command):
    calls = program(sandbox, "claude")
    with LocalServer() as server:
        done = sandbox.cli(command, env={"OLLAMA_HOST": server.url})
    (line,) = (line for line in (done.stdout + done.stderr).split("\n") if "use claude-code" in line)
    assert "to Anthropic" in line
    assert not calls.exists() and not server.lookups and own(sandbox) is None


def test_somebody_who_chose_the_built_in_author_is_offered_nothing(sandbox):
    program(sandbox, "claude")
    sandbox.cli("use", "builtin")
    session = sandbox.terminal("knowledge-check", "install")
    assert session.finish() == 0
    assert "Claude Code" not in session.seen


@pytest.mark.parametrize(("key", "status"), [("1", 0), ("\r", 0), ("7", 0), ("\x04", 0), ("\x03", 130)])
def test_at_a_terminal_one_key_chooses(sandbox, key, status):
    with LocalServer(READY) as server:
        session = sandbox.terminal("knowledge-check", "install", env={"OLLAMA_HOST": server.url})
        assert f"1  Ollama, with smol:latest: code goes to Ollama at {server.url[7:]}" in session.expect(
            "Press 1"
        )
        assert not server.requests
        session.child.send(key)
        assert session.finish() == status
    assert ("provider: ollama" in (own(sandbox) or "")) == (key == "1")


def test_a_choice_that_fails_leaves_the_others_on_offer(sandbox):
    program(sandbox, "copilot")
    with LocalServer(READY) as server:
        session = sandbox.terminal("knowledge-check", "install", env={"OLLAMA_HOST": server.url})
        session.expect("Press 1 or 2")
        session.child.send("1")
        assert "Could not use copilot" in session.expect("Press 2 ")
        session.child.send("2")
        assert session.finish() == 0
    assert "provider: ollama" in own(sandbox)


def test_a_hard_failure_is_said_but_not_tried_again_until_use(shop):
    with LocalServer(FAULTS["unauthorized"], READY, QUESTIONS) as server:
        write_own(shop, f"provider: openai\nbase_url: {server.url}\n")
        first, second = (shop.cli("preview", "--staged").stderr for _ in range(2))
        assert len(server.requests) == 1
        assert "(401)" in first and "(401)" in second and "not tried again for 15 minutes" in second
        assert "(401)" in shop.cli("doctor").stdout
        shop.cli("use", "openai")
        assert "(401)" not in shop.cli("doctor").stdout
        assert shop.json("preview", "--staged")["author"] == "openai"


def test_doctor_names_a_chosen_agent_that_is_gone(sandbox):
    write_own(sandbox, "provider: codex\n")
    assert "codex cannot be used: `codex` is not on PATH" in sandbox.cli("doctor").stdout
