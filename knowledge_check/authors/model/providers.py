"""Every way to reach a model. A row's module is imported only on use.

An agent's module offers `CLIENT`, and any other `connect(settings, env)`.
"""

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
    is_agent: bool = False  # the person's own coding agent
    url: str = ""  # a plain server's usual address; its module also offers `default_model(settings, env)`
    url_variable: str = ""
    key_variable: str = ""
    start: str = ""  # what to do when nothing answers at the address

    def load(self) -> ModuleType:
        return importlib.import_module(f"{__package__}.{self.module}")

    def connect(self, settings: Settings, env: Mapping[str, str]) -> Connection:
        if self.is_agent:
            from knowledge_check.authors.model.clients.connection import ClientConnection

            return ClientConnection(self.load().CLIENT, settings, dict(env))
        connection: Connection = self.load().connect(settings, dict(env))
        return connection

    def is_signed_out(self, env: Mapping[str, str]) -> bool:
        return self.is_agent and self.load().CLIENT.signed_in(env) is False


_ROWS = (
    Provider("claude-code", "clients.claude_code", "Claude Code", "Anthropic", "claude", is_agent=True),
    Provider("codex", "clients.codex", "Codex", "OpenAI", "codex", is_agent=True),
    Provider("copilot", "clients.copilot", "Copilot CLI", "GitHub", "copilot", is_agent=True),
    Provider("gemini", "clients.gemini", "Gemini CLI", "Google", "gemini", is_agent=True),
    Provider("opencode", "clients.opencode", "OpenCode", "its model's provider", "opencode", is_agent=True),
    Provider(
        "ollama",
        "servers.ollama",
        "Ollama",
        program="ollama",
        url="http://localhost:11434",
        url_variable="OLLAMA_HOST",
        key_variable="OLLAMA_API_KEY",
        start="start it with `ollama serve`",
    ),
    Provider(
        "openai",
        "servers.openai",
        "OpenAI's API",
        url="https://api.openai.com/v1",
        url_variable="OPENAI_BASE_URL",
        key_variable="OPENAI_API_KEY",
        start="check that it is running, and `base_url`",
    ),
    Provider(
        "anthropic",
        "claude",
        "Anthropic's API",
        url_variable="ANTHROPIC_BASE_URL",
        key_variable="ANTHROPIC_API_KEY",
    ),
    Provider("bedrock", "claude", "Amazon Bedrock", url_variable="ANTHROPIC_BEDROCK_BASE_URL"),
    Provider("vertex", "claude", "Google Vertex AI", url_variable="ANTHROPIC_VERTEX_BASE_URL"),
    Provider("foundry", "claude", "Microsoft Foundry", url_variable="ANTHROPIC_FOUNDRY_BASE_URL"),
)
PROVIDERS = {row.name: row for row in _ROWS}
