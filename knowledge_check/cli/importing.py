"""`import`: bring in what other quiz tools remember."""

from __future__ import annotations

import os
from pathlib import Path

import click

from knowledge_check.cli.parts import open_workspace, say
from knowledge_check.gate.quiz_me import history_stems, import_quiz_me
from knowledge_check.practice.codequiz import import_codequiz
from knowledge_check.settings import locations


@click.command("import")
def import_command() -> None:
    """Bring in a quiz-me or codequiz history. Importing twice changes nothing."""
    with open_workspace() as workspace:
        for line in (from_quiz_me := import_quiz_me(workspace, os.environ)):
            say(line)
        for line in (from_codequiz := import_codequiz(workspace, Path(locations.home(os.environ)))):
            say(line)
        if not from_quiz_me and not from_codequiz:
            expected = f"{history_stems(workspace, os.environ)[0]}.misses.md"
            say(f"Nothing to import: there is no {expected}, and no codequiz file for this repository.")
