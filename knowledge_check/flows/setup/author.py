"""Who will write the questions, and where code goes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from knowledge_check.authors.model import choose_model, destination
from knowledge_check.flows.setup.finding import Finding
from knowledge_check.settings.schema import Settings


def examine_author(settings: Settings, env: Mapping[str, str]) -> Iterator[Finding]:
    yield _author(settings, env)


def _author(settings: Settings, env: Mapping[str, str]) -> Finding:
    if settings.author == "command" and not settings.command:
        return Finding(
            False, "author is command, but no command is set.", "Set `command` in your own config.yaml."
        )
    if settings.author == "claude" and not choose_model(settings._replace(author="auto"), env):
        return Finding(False, "author is claude, but there are no credentials.", "Set ANTHROPIC_API_KEY.")
    return Finding(True, what_leaves(settings, env))


def what_leaves(settings: Settings, env: Mapping[str, str]) -> str:
    if place := destination(settings, env):
        return (
            f"The change, the code around it, its plan and your written answers go to {place}, "
            "with secrets removed. `knowledge-check prompt` shows the text; `author: builtin` sends nothing."
        )
    later = (
        " If you set up Claude credentials, changes will go to Anthropic."
        if settings.author == "auto"
        else ""
    )
    return f"Nothing leaves this machine: the built-in author writes the questions.{later}"
