"""Gemini CLI, as `gemini -p`."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from knowledge_check.authors.model.clients.client import (
    SYSTEM_FILE,
    Client,
    End,
    Event,
    Fault,
    LaunchOptions,
    Piece,
    model_option,
)
from knowledge_check.authors.model.clients.running import WORK
from knowledge_check.authors.model.exchange import ModelRequest, count
from knowledge_check.quiz.question import Tokens

_SETTINGS = {
    "tools": {"core": [], "discoveryCommand": ""},
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "ide": {"enabled": False},
    "experimental": {"enableAgents": False},
    "context": {"fileName": "none.none", "includeDirectoryTree": False},
    "general": {"maxAttempts": 1},
}
_DENY_ALL = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'


def _lock(folder: Path, env: Mapping[str, str]) -> LaunchOptions:
    # The policy holds even where the settings are passed over, which happens without a word.
    arguments = ["--extensions=none", "--allowed-mcp-server-names=none", f"--policy={folder / 'deny.toml'}"]
    return LaunchOptions(
        arguments, {}, {"deny.toml": _DENY_ALL, f"{WORK}/.gemini/settings.json": json.dumps(_SETTINGS)}
    )


def _call(folder: Path, request: ModelRequest, model: str) -> LaunchOptions:
    # Inside its own shell it refuses to start unless -p has words. They are added to stdin.
    arguments = ["--output-format", "stream-json", *model_option(model or "flash"), "-p", "Reply now."]
    env = {"GEMINI_SYSTEM_MD": str(folder / SYSTEM_FILE), "GEMINI_SANDBOX": "false", "NO_BROWSER": "true"}
    return LaunchOptions(arguments, env)


def _read(record: Any) -> Iterator[Event]:
    match record:
        case {"type": "message", "role": "assistant", "content": str(text)} if text:
            yield Piece(text)
        case {"type": "tool_result"}:
            yield Piece("")
        case {"type": "result", "status": "success", "stats": dict(usage)}:
            yield from (Tokens(count(usage, "input_tokens"), count(usage, "output_tokens")), End())
        case {"type": "result", "error": {"message": str(said)}}:
            yield Fault(said.partition("\n")[0].removeprefix("[API Error: ").removesuffix("]"))
            yield End(linger=5)  # its exit code tells the cause


CLIENT = Client(
    "gemini",
    "@google/gemini-cli",
    "run `gemini` and sign in",
    _lock,
    _call,
    _read,
    # Even a bare name is looked up, in every folder that the person's settings include.
    mentions=r"@(?![ \t\r\n])",
    trust={"GEMINI_CLI_TRUST_WORKSPACE": "true"},
    statuses={41: 401, 401 % 256: 401, 429 % 256: 429},
)
