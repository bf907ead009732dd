"""Build the parts that the features are handed. Light enough for the hooks."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from knowledge_check.change.git import Repository
from knowledge_check.learner.history import History, HistoryError
from knowledge_check.settings import locations
from knowledge_check.settings.schema import Settings
from knowledge_check.settings.sources import load_settings
from knowledge_check.text.escaping import one_line
from knowledge_check.workspace import Workspace

if TYPE_CHECKING:
    from knowledge_check.terminal.screen import Screen


UNATTENDED = "Unattended run (--auto): the check is skipped, and nothing is settled."


def say(message: str) -> None:
    """One line on stderr."""
    with contextlib.suppress(OSError):  # the terminal may be gone
        print(f"knowledge-check: {one_line(message)}", file=sys.stderr)


def find_repository() -> Repository:
    return Repository(os.getcwd(), os.environ)


@contextlib.contextmanager
def open_workspace(
    flags: Mapping[str, Any] | None = None, *, only_looking: bool = False
) -> Iterator[Workspace]:
    """For commands. `only_looking` ones create no history file, and work without one."""
    repository = find_repository()
    settings = load_settings(repository.root, os.environ, flags)
    path = locations.history_file(os.environ)
    path = ":memory:" if only_looking and not os.path.exists(path) else path
    try:
        history = History(path, str(repository.common_dir))
    except HistoryError as error:
        if not only_looking:
            raise
        say(str(error))
        history = History(":memory:", str(repository.common_dir))
    with history:
        yield workspace_for(repository, settings, history)


def workspace_for(repository: Repository, settings: Settings, history: History) -> Workspace:
    for notice in history.notices:
        say(notice)
    return Workspace(repository, settings, history, os.environ)


def persons_screen(workspace: Workspace, what_to_run: str) -> Screen | None:
    """None, with the reason said, if nobody is there."""
    from knowledge_check.terminal.presence import Absence, find_person
    from knowledge_check.terminal.screen import Screen

    person = find_person(os.environ, wait=workspace.settings.wait)
    if isinstance(person, Absence):
        say(f"Cannot ask: {person.cause}. {person.who_runs} {what_to_run}.")
        return None
    return Screen.on(person, os.environ)


def program_path() -> str:
    """This program, by a path that works under a GUI client's bare PATH."""
    import shutil

    started_as = os.path.abspath(sys.argv[0])
    if os.path.basename(started_as).startswith("knowledge-check"):
        return shutil.which(started_as) or started_as
    beside_python = shutil.which("knowledge-check", path=os.path.dirname(sys.executable))
    return beside_python or shutil.which("knowledge-check") or ""
