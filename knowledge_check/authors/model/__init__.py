"""The author and grader that asks a model: one of the providers, or the person's own command.

Choosing one is cheap. Prompts, parsers and the SDK are imported only when they are used.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from knowledge_check.authors.model import access
from knowledge_check.authors.model.providers import PROVIDERS
from knowledge_check.settings.schema import Settings

if TYPE_CHECKING:
    from knowledge_check.authors.model.exchange import Connection
    from knowledge_check.authors.port import Material, Model


def choose_model(settings: Settings, env: Mapping[str, str], *, remember: bool = False) -> Model | None:
    """None means the built-in author. A model that cannot be reached says so when it is called.

    With `remember`, a hard failure is kept in the person's data folder, and not tried again for a while.
    """
    if not wants_model(settings, env):
        return None
    from knowledge_check.authors.model.author import PromptedModel
    from knowledge_check.authors.model.outages import Outages

    return PromptedModel(connect(settings, env), settings, Outages(settings, dict(env)) if remember else None)


def wants_model(settings: Settings, env: Mapping[str, str]) -> bool:
    return settings.author != "builtin" and (settings.author != "auto" or access.is_set_up(settings, env))


def connect(settings: Settings, env: Mapping[str, str]) -> Connection:
    if settings.author != "command":
        return PROVIDERS[settings.provider].connect(settings, env)
    from knowledge_check.authors.model.command import CommandConnection

    return CommandConnection(settings, dict(env))


def destination(settings: Settings, env: Mapping[str, str]) -> str:
    """Where code would be sent, in a few words, or "" if nowhere."""
    if settings.author == "command":
        return f"your command `{access.program(settings)}`" if settings.command else ""
    if settings.author == "builtin" or not access.is_set_up(settings, env):
        return ""
    return access.server(settings, env)


def writing_prompt(material: Material, settings: Settings) -> str:
    """Everything that a model would be sent to write questions."""
    from knowledge_check.authors.model.writing import writing_request

    return writing_request(material, settings)[0].text
