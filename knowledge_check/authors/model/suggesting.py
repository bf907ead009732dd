"""Name a model that is at hand, to someone who has chosen none. This calls nobody."""

from __future__ import annotations

from collections.abc import Mapping

from knowledge_check.authors.model import access, destination, reach
from knowledge_check.authors.model.reach import AvailableModel
from knowledge_check.settings.schema import Settings


def is_undecided(settings: Settings, env: Mapping[str, str]) -> bool:
    """Whether the built-in author asks only for want of a choice."""
    return settings.author in ("auto", "claude") and not access.is_set_up(settings, env)


def better_option(settings: Settings, env: Mapping[str, str]) -> str:
    """One line that names a model at hand, or ""."""
    options = list(reach.at_hand(env)) if is_undecided(settings, env) else []
    if not options:
        return ""
    best, others = options[0], " `knowledge-check use` lists the others." if options[1:] else ""
    return (
        f"{best.title} could write better questions and grade your answers: `{command_for(best)}` "
        f"would send your changes to {destination(best.settings, env)}.{others}"
    )


def command_for(option: AvailableModel) -> str:
    return f"knowledge-check use {option.provider}" + (
        f" --base-url {option.base_url}" if option.base_url else ""
    )
