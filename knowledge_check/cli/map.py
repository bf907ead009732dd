"""`map`: how well each module is known."""

from __future__ import annotations

import json
import os
import sys

import click

from knowledge_check.cli.parts import open_workspace
from knowledge_check.errors import UsageError


@click.command("map")
@click.argument("module", required=False)
@click.option("--all", "everything", is_flag=True, help="List every module that was never asked about.")
@click.option("--json", "as_data", is_flag=True, help="Print the whole map as JSON.")
def map_command(module: str | None, everything: bool, as_data: bool) -> int:
    """Show how well you know each module, and where to focus.

    With MODULE, list its last 20 answers.
    """
    from knowledge_check.practice.risk import as_json, risk_map
    from knowledge_check.practice.survey import survey

    if module and as_data:
        raise UsageError("--json holds every module's answers, so leave out the module's name.")
    with open_workspace(only_looking=True) as workspace:
        risks = risk_map(workspace, survey(workspace.repository, workspace.settings))
    if as_data:
        click.echo(json.dumps(as_json(risks), indent=2))
        return 0
    from knowledge_check.terminal.practice.risk_map import MOST_UNASKED, show_answers, show_risk_map
    from knowledge_check.terminal.practice.scores import show_totals
    from knowledge_check.terminal.screen import Screen

    screen = Screen(sys.stdout, os.environ)
    if module:
        show_answers(screen, risks.module(module), risks.today)
    else:
        if risks.progress.answered or risks.progress.xp:
            screen.heading("Progress")
            show_totals(screen, risks.progress, risks.badges, risks.today)
        show_risk_map(screen, risks, None if everything else MOST_UNASKED)
    screen.show()
    return 0
