"""Who will write the questions, and where code goes. This goes by PATH and variables, and calls nobody."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from knowledge_check.authors.model import access, destination, reach, wants_model
from knowledge_check.authors.model.outages import Outages
from knowledge_check.authors.model.reach import Option
from knowledge_check.flows.setup.finding import Finding
from knowledge_check.settings.schema import Settings


def examine_author(settings: Settings, env: Mapping[str, str]) -> Iterator[Finding]:
    is_provider = wants_model(settings, env) and settings.author != "command"
    if settings.author == "command" and not settings.command:
        yield Finding(
            False, "author is command, but no command is set.", "Set `command` in your own config.yaml."
        )
    elif is_provider and (lack := access.lack(settings, env)):
        remedy = f"{lack.remedy[0].upper()}{lack.remedy[1:]}, or see `knowledge-check use`."
        yield Finding(False, f"{settings.provider} cannot be used: {lack.what}.", remedy)
    else:
        yield Finding(True, what_leaves(settings, env))
    if wants_model(settings, env) and (cause := Outages(settings, env).current()):
        remedy = "Mend that, then run `knowledge-check use` to have it tried at once."
        yield Finding(False, f"The model's last call failed: {cause}.", remedy)
    if better := better_option(settings, env):
        yield Finding(True, better)


def what_leaves(settings: Settings, env: Mapping[str, str]) -> str:
    if place := destination(settings, env):
        return (
            f"The change, the code around it, its plan and your written answers go to {place}, with secrets "
            "removed. `knowledge-check prompt` shows the text; `knowledge-check use builtin` sends nothing."
        )
    later = (
        " If you set up Claude credentials, changes will go to Anthropic."
        if settings.author == "auto"
        else ""
    )
    return f"Nothing leaves this machine: the built-in author writes the questions.{later}"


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


def command_for(option: Option) -> str:
    return f"knowledge-check use {option.provider}" + (
        f" --base-url {option.base_url}" if option.base_url else ""
    )
