"""`prepare`: have the model write the next quiz ahead of time."""

from __future__ import annotations

import click

from knowledge_check.check import preparing
from knowledge_check.check.authoring import Authoring
from knowledge_check.check.check import due_check
from knowledge_check.check.standalone import Request, find_scope
from knowledge_check.cli.options import why_nothing
from knowledge_check.cli.parts import open_workspace, say
from knowledge_check.hooks.commit import staged_tree


@click.command("prepare")
@click.option("--wait", is_flag=True, help="Stay until the quiz is written, and report failures.")
def prepare_command(wait: bool) -> int:
    """Write the next quiz in the background, for what is staged or else the working tree. Spends tokens."""
    with open_workspace() as workspace:
        if not (model := workspace.model):
            say("Nothing to prepare: the built-in author needs no head start.")
            return 0
        scope = find_scope(workspace, Request(staged=bool(staged_tree(workspace.repository))))
        check = due_check(workspace, scope, "pr")
        if not scope.unsettled.files:
            say("Nothing to prepare: every line is settled." if scope.whole.files else why_nothing(check))
            return 0
        if not wait and preparing.start(workspace.history, preparing.WritingJob.of(workspace, model, check)):
            say(f"{model.name} is writing the next quiz in the background.")
            return 0
        authoring = Authoring(workspace, check)
        quiz = authoring.quiz()
        if not authoring.is_kept:
            say(" ".join(quiz.notices))
            return 3
    say(f"The next quiz is ready, and is kept until its lines change ({quiz.tokens}).")
    return 0
