"""GitHub Copilot CLI. Its plain output is rendered Markdown, which corrupts JSON, so we read its events."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from knowledge_check.authors.model.clients.client import (
    Client,
    End,
    Event,
    Fault,
    LaunchOptions,
    Piece,
    Whole,
    model_option,
)
from knowledge_check.authors.model.clients.running import WORK
from knowledge_check.authors.model.exchange import ModelRequest, count
from knowledge_check.quiz.question import Tokens
from knowledge_check.settings.locations import home


def _lock(folder: Path, env: Mapping[str, str]) -> LaunchOptions:
    arguments = [
        "--available-tools=none",  # the name of no tool: an empty list would leave them all on
        *(f"--disable-mcp-server={name}" for name in _servers(env)),
        *("--disable-builtin-mcps", "--no-custom-instructions", "--no-ask-user", "--no-remote-export"),
        *("-C", str(folder / WORK), "--trust-folder"),  # only a trusted folder can turn the user's hooks off
    ]
    files = {f"{WORK}/.github/copilot/settings.json": json.dumps({"disableAllHooks": True})}
    return LaunchOptions(arguments, {"COPILOT_PLUGIN_DIR_ONLY": "true"}, files)


def _servers(env: Mapping[str, str]) -> list[str]:
    try:
        path = Path(env.get("COPILOT_HOME") or Path(home(env), ".copilot"), "mcp-config.json")
        return list(json.loads(path.read_bytes())["mcpServers"])
    except (OSError, ValueError, KeyError, TypeError):
        return []


def _call(folder: Path, request: ModelRequest, model: str) -> LaunchOptions:
    arguments = [
        *("--silent", "--no-auto-update", "--disable-client-telemetry", "--log-dir", str(folder / "tmp")),
        *("--stream", "on", "--output-format", "json", "--usage-output-file", str(folder / "report")),
    ]
    return LaunchOptions([*arguments, *model_option(model)])


def _read(record: Any) -> Iterator[Event]:
    match record:
        case {"type": "assistant.message_start"}:
            yield Piece("")
        case {"type": "assistant.message_delta", "data": {"deltaContent": str(text)}} if text:
            yield Piece(text)
        case {"type": "assistant.message", "data": {"content": str(text)}}:
            yield Whole(text)
        case {"type": "model.call_failure", "data": {"errorMessage": str(said)} as data}:
            yield Fault(_message(said), data.get("statusCode"), pause=0)
        case {"type": "session.error", "data": {"message": str(said)} as data}:
            yield Fault(said, data.get("statusCode"))
        case {"type": "result", "exitCode": 0}:
            yield End(linger=2)  # it writes its report on the way out
        case {"report": {"modelMetrics": dict(models)}}:
            for model in models.values():
                match model:
                    case {"usage": dict(usage)}:
                        yield Tokens(count(usage, "inputTokens"), count(usage, "outputTokens"))


def _message(body: str) -> str:
    try:
        return str(json.loads(body)["message"])
    except (ValueError, KeyError, TypeError):
        return body.strip('"')


CLIENT = Client(
    "copilot", "@github/copilot", "run `copilot login`", _lock, _call, _read, takes_system_file=False
)
