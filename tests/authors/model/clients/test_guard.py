"""Mentions in a diff, and clients behind a `command`."""

import json
import shlex
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge_check.authors.model import choose_model, connect
from knowledge_check.authors.model.clients.mentions import Disguised
from knowledge_check.authors.model.providers import PROVIDERS
from knowledge_check.authors.port import Material
from knowledge_check.quiz.evidence import locate
from knowledge_check.settings.schema import Settings
from tests.authors.model.clients import support
from tests.authors.model.clients.support import REQUEST, built_path, put, stand_in, starts
from tests.authors.model.samples import CHOICE

BAIT = '@~/canary.txt @/etc/canary @"a" @x@/../../y @property $skill'
DONE = {"status": 0, "stdout": ["{}"]}


def run(folder, name, command):
    env = {"PATH": stand_in(folder, name, DONE), "HOME": str(folder)}
    connect(Settings(author="command", command=command), env).send(replace(REQUEST, user=BAIT), 60)
    return starts(folder)[0]


@pytest.mark.parametrize(
    ("name", "left"),
    [
        ("claude-code", ["@property", "$skill"]),
        ("codex", BAIT.split()[:-1]),
        ("gemini", ["$skill"]),
        ("opencode", BAIT.split()),
    ],
)
def test_only_what_the_client_would_act_on_is_disguised(name, left, tmp_path):
    env = {"PATH": stand_in(tmp_path, name, "reply"), "HOME": str(tmp_path)}
    support.connect(name, env).send(replace(REQUEST, user=BAIT), 60)
    sent = starts(tmp_path)[0]["stdin"].split()
    assert [word for word in BAIT.split() if word in sent] == left


@given(st.text('@$a/ \\u"\uff20\uff04'), st.booleans(), st.integers(1, 7))
def test_a_quotation_comes_back_as_it_was(text, escaped, size):
    prompt, pieces = Disguised(text, ["@", r"\$"]), []
    quoted = prompt.text[: len(text)]
    assert "@" not in quoted and "$" not in quoted
    reply, hear = json.dumps([quoted], ensure_ascii=escaped), prompt.restoring(pieces.append)
    for start in range(0, len(reply), size):
        hear(reply[start : start + size])
    assert json.loads(prompt.restored(reply)) == json.loads("".join(pieces)) == [text]


def test_evidence_that_holds_a_mention_is_found(sandbox):
    line = '@app.route("/refunds/<id>")'
    material = Material(
        sandbox.change({"a.py": "x = 1\n"}, {"a.py": f"{line}\ndef refund(id):\n    pay(id)\n"})
    )
    program = f"""#!{sys.executable}
import json, sys
quote = next(line[1:] for line in sys.stdin if "app.route" in line).strip()
assert "@" not in quote
print(json.dumps({{"questions": [{CHOICE!r} | {{"evidence": [{{"path": "a.py", "quote": quote}}]}}]}}))
"""
    put(sandbox.folder / "bin/claude", program, 0o755)
    env = {**sandbox.env, "PATH": built_path(sandbox.folder / "bin")}
    [question] = choose_model(Settings(author="command", command="claude -p"), env).write(material).questions
    assert locate(question.evidence[0], material).quote == line


@pytest.mark.parametrize(
    "command",
    ["claude -p", "{bin}/claude -p", "env A=1 claude -p", "sh -c 'cat | claude -p'", "~/ask", "sh ~/ask"],
)
def test_claude_is_locked_down_however_it_is_started(command, tmp_path):
    put(tmp_path / "ask", "#!/bin/sh\nexec claude -p\n", 0o755)
    start = run(tmp_path, "claude-code", command.format(bin=shlex.quote(str(tmp_path / "bin"))))
    assert start["arguments"] == ["--tools=", "--strict-mcp-config", "--disable-slash-commands", "-p"]
    assert start["env"]["CLAUDE_CODE_DISABLE_ATTACHMENTS"] == start["env"]["CLAUDE_CODE_SAFE_MODE"] == "1"
    assert "@~" not in start["stdin"] and ".claude/settings.json" in start["files"]


@pytest.mark.parametrize(
    ("name", "mark"),
    [
        ("claude-code", "--tools="),
        ("codex", "features.shell_tool=false"),
        ("copilot", "--available-tools=none"),
        ("gemini", "--policy="),
        ("opencode", "default_agent"),
    ],
)
def test_a_client_that_the_command_does_not_name_loses_its_tools_too(name, mark, tmp_path):
    put(tmp_path / "outer", '#!/bin/sh\nexec "${0%/*}/inner"\n', 0o755)
    put(tmp_path / "inner", f"#!/bin/sh\nexec {PROVIDERS[name].program} go\n", 0o755)
    start = run(tmp_path, name, "~/outer")
    assert mark in " ".join([*start["arguments"], start["env"]["OPENCODE_CONFIG_CONTENT"]])
    assert start["arguments"][-1] == "go" and not start["files"]


def test_a_model_of_a_clients_name_is_left_as_it_is(tmp_path):
    put(tmp_path / "bin/llm", '#!/bin/sh\necho "$@"\n', 0o755)
    env = {"PATH": stand_in(tmp_path, "claude-code", DONE), "HOME": str(tmp_path)}
    reply = connect(Settings(author="command", command="llm -m claude"), env).send(REQUEST, 60)
    assert reply.text == "-m claude\n"


def test_the_servers_of_codex_and_copilot_are_turned_off_by_name(tmp_path):
    put(tmp_path / ".codex/config.toml", '[mcp_servers."a.b"]\nurl = "x"\n[mcp_servers.c]\ncommand = "y"\n')
    put(tmp_path / ".copilot/mcp-config.json", '\ufeff{"mcpServers": {"docs": {}}}')
    off = 'mcp_servers={"a.b"={enabled=false,url="none"},"c"={enabled=false,command="none"}}'
    assert off in run(tmp_path, "codex", "codex exec")["arguments"]
    run(tmp_path, "copilot", "copilot")
    assert "--disable-mcp-server=docs" in starts(tmp_path)[1]["arguments"]
