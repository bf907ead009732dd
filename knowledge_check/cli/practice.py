"""`practice`: questions about the code as it stands, with XP."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

import click

from knowledge_check.cli.parts import open_workspace, persons_screen, say
from knowledge_check.settings.schema import AUTHORS

if TYPE_CHECKING:
    from knowledge_check.practice.survey import Survey
    from knowledge_check.workspace import Workspace

author_option = click.option("--author", type=click.Choice(AUTHORS), help="Who writes the questions.")


@click.command("practice")
@click.argument(
    "mode", required=False, type=click.Choice(("quick", "standard", "deep", "boss"), case_sensitive=False)
)
@click.option("--module", metavar="DIR", help="Keep to this module, mastered or not.")
@click.option("--list", "only_list", is_flag=True, help="List the components worth knowing, and ask nothing.")
@author_option
def practice_command(mode: str | None, module: str | None, only_list: bool, author: str | None) -> int:
    """Practise on the code that you know least.

    quick asks 3 questions, standard 7 and deep 15; boss takes on the most complex module.
    With none of these, you choose from a menu.
    """
    from knowledge_check.practice.survey import module_named, survey
    from knowledge_check.terminal.practice.practice import PracticeScreen

    with open_workspace({"author": author}, only_looking=only_list) as workspace:
        found = survey(workspace.repository, workspace.settings)
        if module:
            found = found._replace(chosen=module_named(module, found.modules))
        if not found.modules:
            say("Nothing to practise: there is no source code outside tests, vendored and generated files.")
        elif only_list:
            _list_components(workspace, found)
        elif screen := persons_screen(workspace, "`knowledge-check practice` in a terminal"):
            PracticeScreen(screen, workspace, found).run(mode)
        else:
            return 1
    return 0


def _list_components(workspace: Workspace, found: Survey) -> None:
    from knowledge_check.practice.drill import featured_components
    from knowledge_check.terminal.practice.practice import show_component
    from knowledge_check.terminal.screen import Screen

    screen, components = Screen(sys.stdout, os.environ), featured_components(workspace, found)
    for component in components:
        show_component(screen, component)
    if not components:
        say("Nothing is open for practice: every module is mastered, or its language needs a model.")
