"""Who will write the questions, and where code goes. This goes by PATH and variables, and calls nobody."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from knowledge_check.authors.model import access, destination, wants_model
from knowledge_check.authors.model.outages import Outages
from knowledge_check.authors.model.suggesting import better_option
from knowledge_check.settings.schema import Settings
from knowledge_check.setup.diagnosis import Diagnosis


def examine_author(settings: Settings, env: Mapping[str, str]) -> Iterator[Diagnosis]:
    is_provider = wants_model(settings, env) and settings.author != "command"
    if settings.author == "command" and not settings.command:
        yield Diagnosis(
            False, "author is command, but no command is set.", "Set `command` in your own config.yaml."
        )
    elif is_provider and (lack := access.lack(settings, env)):
        remedy = f"{lack.remedy[0].upper()}{lack.remedy[1:]}, or see `knowledge-check use`."
        yield Diagnosis(False, f"{settings.provider} cannot be used: {lack.what}.", remedy)
    else:
        yield Diagnosis(True, what_leaves(settings, env))
    if wants_model(settings, env) and (cause := Outages(settings, env).current()):
        remedy = "Mend that, then run `knowledge-check use` to have it tried at once."
        yield Diagnosis(False, f"The model's last call failed: {cause}.", remedy)
    if better := better_option(settings, env):
        yield Diagnosis(True, better)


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
