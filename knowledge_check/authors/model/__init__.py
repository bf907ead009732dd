"""The author and grader that asks a model: Claude through its SDK, or the person's own command.

Choosing one is cheap. Prompts, parsers and the SDK are imported only when they are used.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from knowledge_check.authors.model import access
from knowledge_check.authors.model.providers import PROVIDERS
from knowledge_check.settings.schema import Settings

if TYPE_CHECKING:
    from knowledge_check.authors.port import Material, Model


def choose_model(settings: Settings, env: Mapping[str, str]) -> Model | None:
    """None means the built-in author. A model that cannot be reached says so when it is called."""
    if settings.author == "builtin" or (settings.author == "auto" and not access.is_set_up(settings, env)):
        return None
    from knowledge_check.authors.model.author import PromptedModel
    from knowledge_check.authors.model.command import Command

    if settings.author == "command":
        return PromptedModel(Command(settings, dict(env)), settings)
    return PromptedModel(PROVIDERS[settings.provider].connect(settings, env), settings)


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
