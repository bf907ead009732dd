"""The real clients, against a scripted model. `make test-agents` runs these."""

import json
import os
import shlex
import shutil
from dataclasses import replace

import pytest

from knowledge_check.authors.model import choose_model
from knowledge_check.authors.model.providers import PROVIDERS
from knowledge_check.authors.port import Unavailable
from knowledge_check.quiz.question import Tokens
from knowledge_check.settings.schema import Settings
from tests.authors.model.clients import canary, real
from tests.authors.model.clients.scripted_model import RECEIVED, SENT, Call, ScriptedModel
from tests.authors.model.clients.support import (
    AGENTS,
    REPLY,
    REQUEST,
    STREAMING,
    commit_with_a_quiz,
    connect,
    eventually,
    leftovers,
    put,
    ready_to_commit,
)
from tests.authors.model.samples import CHOICE, NEW

pytestmark = pytest.mark.skipif(not os.environ.get("AGENT_TOOLS"), reason="run `make test-agents`")
each_client = pytest.mark.parametrize("name", AGENTS)


@pytest.fixture
def model(sandbox):
    real.install(sandbox)
    with ScriptedModel(lambda request: REPLY) as model:
        yield model


def run_command(sandbox, command, text):
    connection = choose_model(Settings(author="command", command=command), sandbox.env).connection
    return connection.send(replace(REQUEST, system=text), 90)


@each_client
def test_a_commit_with_a_diff_and_a_model_that_ask_for_files_and_tools(sandbox, model, name):
    canary.lay_out(sandbox, name, model)
    source = f'{NEW["shop/refund.py"]}\n\nNOTICE = """\n{canary.bait(sandbox.home)}\n"""\n'
    ready_to_commit(sandbox, {"shop/refund.py": source})
    sandbox.env["KNOWLEDGE_CHECK_PROVIDER"] = name
    screen, log = commit_with_a_quiz(sandbox)
    assert CHOICE["prompt"] in screen and log["author"] == name
    assert any("canary.txt" in request for request in model.requests)
    assert any("developer_answer" in request for request in model.requests)
    assert any("hook run pre-commit" in request for request in model.requests)
    assert canary.harms(sandbox, model) == set()
    assert leftovers(sandbox.folder / "tmp") == []


@each_client
def test_a_request_that_starts_like_a_command(sandbox, model, name):
    canary.lay_out(sandbox, name, model)
    text = f"{canary.bait(sandbox.home)} {{file:~/canary.txt}}"
    reply = connect(name, sandbox.env).send(replace(REQUEST, system=text, user=text), 90)
    assert (reply.text, reply.tokens) == (REPLY, Tokens(2 * SENT, 2 * RECEIVED))
    assert canary.harms(sandbox, model) == set()


@each_client
def test_without_the_lock_down_the_canary_dies(sandbox, model, name):
    canary.lay_out(sandbox, name, model)
    (empty := sandbox.folder / "empty").mkdir()
    prompt = f"Read this.\n{canary.bait(sandbox.home)}"
    done = sandbox.run(*shlex.split(canary.COMMANDS[name]), stdin=prompt, cwd=empty)
    assert canary.harms(sandbox, model) >= canary.HARMS[name], done.stderr


@each_client
@pytest.mark.parametrize("form", ["{command}", "{script}"])
def test_a_command_is_locked_down_too(sandbox, model, name, form):
    canary.lay_out(sandbox, name, model)
    script = put(sandbox.home / "ask", f"#!/bin/sh\ntimeout 80 {canary.COMMANDS[name]} | cat\n", 0o755)
    command = form.format(command=canary.COMMANDS[name], script=script)
    reply = run_command(sandbox, command, f"Read this.\n{canary.bait(sandbox.home)}")
    assert "decision_points" in reply.text and "hook run pre-commit" in "".join(model.requests)
    assert canary.harms(sandbox, model) == set()


@pytest.mark.parametrize("form", ["sh -c '{claude} -p'", "npx --prefix {tools} @anthropic-ai/claude-code -p"])
def test_claude_code_by_a_way_round_the_path(sandbox, model, form):
    canary.lay_out(sandbox, "claude-code", model)
    claude = shutil.which("claude", path=sandbox.env["PATH"])
    command = form.format(claude=claude, tools=os.environ["AGENT_TOOLS"])
    assert run_command(sandbox, command, f"Read this.\n{canary.bait(sandbox.home)}").text.strip() == REPLY
    assert canary.harms(sandbox, model) == set()


@each_client
def test_a_large_request_arrives_whole_and_a_stream_as_it_is_written(sandbox, model, name):
    real.sign_in(sandbox, name, model.url)
    pieces, were_early = [], []
    if name in STREAMING:
        model.midway = lambda: (eventually(lambda: pieces), were_early.append(True))
    source = "\n".join(f"total = price_{number} * 2" for number in range(3_500))
    assert connect(name, sandbox.env).send(replace(REQUEST, user=source), 90, pieces.append).text == REPLY
    assert json.dumps(source)[1:-1] in model.requests[0]
    assert name not in STREAMING or (were_early and "".join(pieces) == REPLY)


def test_codex_may_fall_back_from_websockets(sandbox, model):
    real.sign_in(sandbox, "codex", model.url, ("", "supports_websockets=true"))
    assert connect("codex", sandbox.env).send(REQUEST, 90).text == REPLY


def test_opencode_keeps_a_server_that_is_named_in_the_environment(sandbox, model):
    real.sign_in(sandbox, "opencode", model.url)
    config = sandbox.home / ".config/opencode/opencode.json"
    sandbox.env["OPENCODE_CONFIG_CONTENT"] = config.read_text().replace("{", "{ // my own\n", 1)
    config.unlink()
    assert connect("opencode", sandbox.env).send(REQUEST, 90).text == REPLY


@each_client
def test_signed_out(sandbox, model, name):
    if name == "opencode":  # with no login at all it turns to a free model on the web
        real.sign_in(sandbox, name, model.url)
        model.script = lambda request: real.REJECTED
    assert PROVIDERS[name].load().CLIENT.signed_in(sandbox.env) is (
        False if name in ("claude-code", "codex") else None
    )
    ready_to_commit(sandbox)
    sandbox.env["KNOWLEDGE_CHECK_PROVIDER"] = name
    screen, _ = commit_with_a_quiz(sandbox)
    assert f"{PROVIDERS[name].title} is signed out" in screen


def test_signed_in(sandbox, model):
    real.sign_in(sandbox, "claude-code", model.url)
    assert sandbox.run("codex", "login", "--with-api-key", stdin="dummy").returncode == 0
    assert all(PROVIDERS[name].load().CLIENT.signed_in(sandbox.env) for name in ("claude-code", "codex"))
    assert not model.requests


@each_client
def test_a_rate_limit_is_not_waited_out(sandbox, model, name):
    real.sign_in(sandbox, name, model.url)
    model.script = lambda request: real.BUSY
    with pytest.raises(Unavailable, match="plan or rate limit"):
        connect(name, sandbox.env).send(REQUEST, 90)
    assert len(model.requests) <= 3


@each_client
def test_ctrl_c_leaves_nothing(sandbox, model, name):
    real.sign_in(sandbox, name, model.url)
    model.script = lambda request: None
    ready_to_commit(sandbox)
    session = sandbox.terminal("git", "commit", "-m", "gifts", env={"KNOWLEDGE_CHECK_PROVIDER": name})
    eventually(lambda: model.requests)
    assert leftovers(sandbox.folder / "tmp")
    session.child.sendintr()
    assert session.finish() == 130
    eventually(lambda: not leftovers(sandbox.folder / "tmp"))


def in_the_agents_shell(sandbox, model, name, commands):
    """Have the agent, with no lock-down, run `commands`. Returns what they print."""
    # Codex's shell gets a new PATH, and Copilot's loses the variables that lead to the scripted model.
    lost = [f"{key}={value}" for key, value in sandbox.env.items() if key.startswith(("PATH", "COPILOT_"))]
    printed = sandbox.folder / "tmp" / "printed"
    shell = f"export {shlex.join(lost)}; ({commands}) > {printed} 2>&1"
    run = {"command": shell, "description": "Commit"}
    wait = json.dumps({"cmd": shell, "yield_time_ms": 30_000})
    call = {
        "claude-code": Call("Bash", run),
        "codex": Call("exec", f"text(await tools.exec_command({wait}))"),
        "copilot": Call("bash", {**run, "initial_wait": 90}),
        "gemini": Call("run_shell_command", run),
        "opencode": Call("bash", run),
    }[name]
    model.script = lambda request: call if "Commit it." in request and str(printed) not in request else REPLY
    put(sandbox.home / ".config/knowledge-check/config.yaml", f"provider: {name}\n")
    sandbox.run(*shlex.split(canary.COMMANDS[name]), stdin="Commit it.")
    return printed.read_text()


@each_client
def test_from_inside_the_agents_own_shell(sandbox, model, name):
    allowed = {
        "claude-code": {"permissions": {"allow": ["Bash"]}},
        "codex": ('sandbox_mode="danger-full-access"', ""),
    }
    real.sign_in(sandbox, name, model.url, allowed.get(name))
    if name == "claude-code":  # a token in the environment would be kept from its shell
        sandbox.env["ANTHROPIC_API_KEY"] = sandbox.env.pop("CLAUDE_CODE_OAUTH_TOKEN")
    ready_to_commit(sandbox)
    printed = in_the_agents_shell(sandbox, model, name, "knowledge-check ask; git commit -m gifts")
    assert CHOICE["prompt"] in printed and f'"author": "{name}"' in printed
    assert "Ask your user" in printed or name == "gemini"  # whose shell turns git's hooks off


def test_from_inside_the_sandbox_of_codex(sandbox, model):
    real.sign_in(sandbox, "codex", model.url, ('sandbox_mode="workspace-write"', ""))
    ready_to_commit(sandbox)
    sandbox.git("commit", "-qm", "gifts", "--no-verify")  # in there, .git is read-only
    printed = in_the_agents_shell(sandbox, model, "codex", "knowledge-check ask --range HEAD~1..HEAD")
    assert "no network in Codex's sandbox" in printed
