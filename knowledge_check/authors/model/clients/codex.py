"""Codex, as `codex exec`. It prints a reply only once that is whole."""

from __future__ import annotations

import json
import re
import tomllib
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
    Whole,
    model_option,
)
from knowledge_check.authors.model.clients.connection import ask_login
from knowledge_check.authors.model.exchange import ModelRequest, count
from knowledge_check.quiz.question import Tokens
from knowledge_check.settings.locations import home

_FEATURES = (
    *("shell_tool", "unified_exec", "view_image", "apps", "plugins", "hooks", "goals", "image_generation"),
    *("sleep_tool", "browser_use", "computer_use", "tool_suggest", "memories"),
)


def _signed_in(env: Mapping[str, str]) -> bool | None:
    if env.get("CODEX_API_KEY") or _config(env).get("model_provider", "openai") != "openai":
        return None  # it needs no login
    return ask_login(CLIENT, env, ["login", "status"], no="Not logged in")


def _lock(folder: Path, env: Mapping[str, str]) -> LaunchOptions:
    # The person's config.toml stays in force, as it may name their company's server in place of OpenAI's.
    settings = [f"features.{name}=false" for name in _FEATURES]
    settings += ["web_search=disabled", "agents.enabled=false", "notify=[]", *_without_servers(env)]
    # With nowhere to act, even apply_patch, which no setting removes, cannot look at a file.
    return LaunchOptions(_overrides(*settings), {"CODEX_EXEC_SERVER_URL": "none"})


def _without_servers(env: Mapping[str, str]) -> list[str]:
    """MCP servers go only by name. Each entry is whole, so that it is valid without config.toml too."""
    servers = _config(env).get("mcp_servers")
    entries = [
        f'{_quoted(name)}={{enabled=false,{"url" if "url" in server else "command"}="none"}}'
        for name, server in (servers.items() if isinstance(servers, dict) else ())
        if isinstance(server, dict)
    ]
    return [f"mcp_servers={{{','.join(entries)}}}"] if entries else []


def _call(folder: Path, request: ModelRequest, model: str) -> LaunchOptions:
    overrides = _overrides(
        f"model_instructions_file={_quoted(str(folder / SYSTEM_FILE))}",
        *("model_reasoning_effort=low", "approval_policy=never", "project_doc_max_bytes=0"),
        *("skills.include_instructions=false", "tools.experimental_request_user_input.enabled=false"),
        *("features.unbounded_connection_retries=false", "analytics.enabled=false"),
        *("include_environment_context=false", "include_permissions_instructions=false"),
    )
    arguments = [
        *(*overrides, "exec", "--ephemeral", "--skip-git-repo-check", "--ignore-rules", "-s", "read-only"),
        *("--output-schema", str(folder / "schema.json"), "--json", *model_option(model), "-"),
    ]
    return LaunchOptions(arguments, files={"schema.json": json.dumps(request.schema)})


def _read(record: Any) -> Iterator[Event]:
    match record:
        case {"type": "item.completed", "item": {"type": "agent_message", "text": str(text)}}:
            yield Whole(text)
        case {"type": "turn.completed", "usage": dict(usage)}:
            yield from (Tokens(count(usage, "input_tokens"), count(usage, "output_tokens")), End())
        case {"type": "error", "message": str(said)} if said.startswith("Reconnecting"):
            # Where WebSockets are blocked, it tries five times and then succeeds without them.
            if "status 401" in said or not re.search(r"(?i)websocket|wss?://|timed out", said):
                yield Fault(said.partition("(")[2].removesuffix(")") or said, pause=0)
        case {"type": "turn.failed", "error": {"message": str(said)}}:
            yield from (Fault(said), End())


def _config(env: Mapping[str, str]) -> dict[str, Any]:
    try:
        path = Path(env.get("CODEX_HOME") or Path(home(env), ".codex"), "config.toml")
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return {}


def _overrides(*settings: str) -> list[str]:
    return [word for setting in settings for word in ("-c", setting)]


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # which is TOML too


CLIENT = Client(
    "codex", "@openai/codex", "run `codex login`", _lock, _call, _read, _signed_in, mentions=r"\$(?=[\w:-])"
)
