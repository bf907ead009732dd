"""Claude, at Anthropic or in a cloud. The SDK is slow to import, so it stays out of this module."""

from __future__ import annotations

from knowledge_check.authors.model.remote import ServerConnection
from knowledge_check.settings.schema import Settings


def connect(settings: Settings, env: dict[str, str]) -> ServerConnection:
    # A server named by `base_url` may run anything, whatever model it is asked for.
    is_unknown = settings.provider == "anthropic" and settings.base_url and "claude" not in settings.model
    return ServerConnection("model" if is_unknown else "claude", f"{__package__}.sdk", settings, env)
