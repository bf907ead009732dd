"""What `install` and `demo` say about who writes the questions, and their offer of a model."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection, Iterator, Mapping

from knowledge_check.authors.model import destination, reach
from knowledge_check.authors.model.reach import AvailableModel
from knowledge_check.authors.model.suggesting import better_option, is_undecided
from knowledge_check.cli.use import choose
from knowledge_check.errors import Failure
from knowledge_check.settings.schema import Settings
from knowledge_check.setup.author import what_leaves
from knowledge_check.terminal.keys import read_key
from knowledge_check.terminal.presence import Absence, find_person
from knowledge_check.terminal.screen import Screen

PATIENCE = 60  # seconds; a script may be running `install` at a terminal that nobody watches


def offer_model(settings: Settings) -> Iterator[str]:
    """Lines to print. At a terminal it may first ask for a key, and save the choice."""
    env = os.environ
    if not is_undecided(settings, env) or not _is_attended():
        yield what_leaves(settings, env)
        yield better_option(settings, env)
        return
    screen = Screen(sys.stderr, env)
    usable = (option for option in reach.within_reach(env) if not option.obstacle)
    if ready := dict(zip("123456789", usable, strict=False)):
        _show(screen, ready)
    while ready and (picked := ready.pop(_pressed(screen, ready), None)):
        try:
            yield what_leaves(choose(screen, picked.provider, picked.model, picked.base_url), env)
            return
        except Failure as error:
            screen.say(str(error), "red")
    yield what_leaves(settings, env)
    yield "A model writes better questions and grades your answers. `knowledge-check use` shows the choices."


def _is_attended() -> bool:
    is_terminal = sys.stdin.isatty() and sys.stderr.isatty()
    return is_terminal and not isinstance(find_person(os.environ, hook=True), Absence)


def _show(screen: Screen, options: Mapping[str, AvailableModel]) -> None:
    screen.heading("Who should write your questions?")
    screen.say(
        "A model writes better ones and grades your answers. It is sent each change, the code around it, "
        "its plan and your written answers, with secrets removed."
    )
    screen.show()
    for key, option in options.items():
        title = f"{option.title}, with {option.model}" if option.model else option.title
        place = destination(option.settings, os.environ)
        screen.say(f"{title}: code goes to {place}", label=f"{key}  ", indent=2)
    screen.show()


def _pressed(screen: Screen, keys: Collection[str]) -> str:
    hint = f"Press {' or '.join(keys)} to choose, or Enter to keep the built-in author, which sends nothing."
    key = read_key(lambda: screen.say(hint, "bold"), PATIENCE)
    return next(iter(keys)) if key.lower() == "y" and len(keys) == 1 else key
