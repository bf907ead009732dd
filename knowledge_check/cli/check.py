"""`check`: the standalone check."""

from __future__ import annotations

import os

import click

from knowledge_check.check.advice import nothing_new
from knowledge_check.check.authoring import Authoring
from knowledge_check.check.standalone import is_empty, standalone_check
from knowledge_check.cli.options import CheckOptions, check_options, why_nothing
from knowledge_check.cli.parts import UNATTENDED, open_workspace, say
from knowledge_check.terminal.check import CheckScreen
from knowledge_check.terminal.presence import Absence, find_person
from knowledge_check.terminal.screen import Screen
from knowledge_check.terminal.tty import Left


@click.command("check")
@check_options
@click.option("--verbose", is_flag=True, help="Show the key concepts before an open question is answered.")
def check_command(options: CheckOptions, verbose: bool) -> int:
    """Ask about the current work, a plan or a feature."""
    with open_workspace(options.flags) as workspace:
        if workspace.settings.auto:
            say(UNATTENDED)
            return 0
        given = options.question_set()
        check = standalone_check(workspace, options.request(workspace))
        if is_empty(check) and given is None:
            say(why_nothing(check))
            return 0
        person = find_person(os.environ, wait=workspace.settings.wait)
        if isinstance(person, Absence):
            who = "Ask your user to run" if person.agent else "Run"
            say(f"Cannot ask: {person.cause}. {who} `knowledge-check` in a terminal, or see `ask`.")
            return 1
        strict = workspace.settings.mode == "strict" and not check.repeat
        try:
            screen = CheckScreen(Screen.on(person, os.environ), workspace, check, verbose=verbose)
            outcome = screen.run(Authoring(workspace, check, given))
        except Left:
            say("Left before the end, so nothing was logged or settled.")
            return int(strict)
        if outcome is None:
            say(nothing_new(workspace))
        return int(outcome.blocked if outcome else strict)
