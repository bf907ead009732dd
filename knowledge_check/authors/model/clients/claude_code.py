"""Claude Code, as `claude -p`."""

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
    Whole,
    model_option,
)
from knowledge_check.authors.model.clients.connection import ask_login
from knowledge_check.authors.model.clients.running import WORK
from knowledge_check.authors.model.exchange import ModelRequest, count
from knowledge_check.quiz.question import Tokens


def _signed_in(env: Mapping[str, str]) -> bool | None:
    # A version without this command refuses the flag. It would take the bare words for a prompt.
    return ask_login(CLIENT, env, ["auth", "status", "--json"], no='"loggedIn"')


def _lock(folder: Path, env: Mapping[str, str]) -> LaunchOptions:
    return LaunchOptions(
        ["--tools=", "--strict-mcp-config", "--disable-slash-commands"],
        {"CLAUDE_CODE_SAFE_MODE": "1", "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"},
        # For a wrapper that gets round the arguments.
        {f"{WORK}/.claude/settings.json": json.dumps({"permissions": {"deny": ["*"]}})},
    )


def _call(folder: Path, request: ModelRequest, model: str) -> LaunchOptions:
    # No --json-schema: it makes the reply a tool call, which the client may ask for five times over.
    arguments = [
        *("-p", "--safe-mode", "--no-session-persistence", "--system-prompt-file", str(folder / SYSTEM_FILE)),
        *("--output-format", "stream-json", "--verbose", "--include-partial-messages"),
        *("--effort", "low", *model_option(model or "sonnet")),
    ]
    return LaunchOptions(arguments, {"DISABLE_AUTOUPDATER": "1"})


def _read(record: Any) -> Iterator[Event]:
    match record:
        case {"type": "stream_event", "event": {"type": "message_start"}}:
            yield Piece("")
        case {"type": "stream_event", "event": {"delta": {"type": "text_delta", "text": str(text)}}} if text:
            yield Piece(text)
        case {"subtype": "api_retry", "retry_delay_ms": int(pause) | float(pause)}:
            status = record.get("error_status")
            said = f"{record.get('error')} ({status})" if status else "it cannot reach its server"
            yield Fault(said, status, pause / 1000)
        # After an error, `subtype` still says "success".
        case {"type": "result", "is_error": True}:
            said = record.get("result") or record.get("errors") or record.get("subtype")
            yield from (Fault(str(said), record.get("api_error_status")), End())
        case {"type": "result", "result": str(text), "usage": dict(usage)}:
            sent = count(usage, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
            yield from (Whole(text), Tokens(sent, count(usage, "output_tokens")), End())


CLIENT = Client(
    "claude-code",
    "@anthropic-ai/claude-code",
    "run `claude auth login`",
    _lock,
    _call,
    _read,
    _signed_in,
    # Should the variable be lost on the way. A name with no slash can only be in the empty folder.
    mentions=r'@(?="|[^\s/\\]{0,255}+\S)',
)
