"""Every way to reach a model. A row's module is imported only on use, and offers `connect(settings, env)`."""

from __future__ import annotations

import importlib
from collections.abc import Mapping
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from knowledge_check.settings.schema import Settings

if TYPE_CHECKING:
    from knowledge_check.authors.model.exchange import Connection


class Provider(NamedTuple):
    name: str
    module: str  # in this package
    title: str
    vendor: str = ""  # where an agent sends what it is given
    program: str = ""  # on PATH if the provider is installed
    is_agent: bool = False  # the person's own coding agent; its module also offers `signed_in(env)`

    def load(self) -> ModuleType:
        return importlib.import_module(f"{__package__}.{self.module}")

    def connect(self, settings: Settings, env: Mapping[str, str]) -> Connection:
        connection: Connection = self.load().connect(settings, dict(env))
        return connection


_ROWS = (
    Provider("claude-code", "clients.claude_code", "Claude Code", "Anthropic", "claude", is_agent=True),
    Provider("codex", "clients.codex", "Codex", "OpenAI", "codex", is_agent=True),
    Provider("copilot", "clients.copilot", "Copilot CLI", "GitHub", "copilot", is_agent=True),
    Provider("gemini", "clients.gemini", "Gemini CLI", "Google", "gemini", is_agent=True),
    Provider("opencode", "clients.opencode", "OpenCode", "its model's provider", "opencode", is_agent=True),
    Provider("ollama", "servers.ollama", "Ollama", program="ollama"),
    Provider("openai", "servers.openai", "OpenAI's API"),
    Provider("anthropic", "claude", "Anthropic's API"),
    Provider("bedrock", "claude", "Amazon Bedrock"),
    Provider("vertex", "claude", "Google Vertex AI"),
    Provider("foundry", "claude", "Microsoft Foundry"),
)
PROVIDERS = {row.name: row for row in _ROWS}
