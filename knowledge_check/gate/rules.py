"""What each difficulty and each kind of work asks for."""

from __future__ import annotations

from typing import NamedTuple


class Level(NamedTuple):
    rungs: tuple[int, ...]  # of its questions, where the author names none
    options: int
    wrong_options: str
    preview_lines: tuple[int, int]  # the fewest and the most
    after_a_miss: str

    @property
    def questions(self) -> int:
        return len(self.rungs)


class Rung(NamedTuple):
    label: str  # at most 8 characters, for the chip
    about: str


LEVELS = {
    "easy": Level(
        (1, 2), 3, "one is plainly wrong", (5, 6), "one re-ask, with a follow-up if it is right, then go on"
    ),
    "normal": Level((1, 2, 3), 4, "all plausible", (3, 4), "re-ask until right"),
    "hard": Level(
        (1, 2, 2, 3, 3),
        4,
        "each off by one detail",
        (2, 2),
        "re-ask until right; any further miss starts the rung over",
    ),
}

LADDERS = {
    "bug": (
        Rung("Cause", "the real cause"),
        Rung("Line", "the line and its mechanism"),
        Rung("Fix", "the fix and its blast radius"),
    ),
    "feature": (
        Rung("Design", "the constraint that forces the design"),
        Rung("Tradeoff", "the trade-off"),
        Rung("Risk", "what could break"),
    ),
    "refactor": (
        Rung("Keep", "what must not change"),
        Rung("Proof", "what proves it"),
        Rung("Callers", "the call sites reached"),
    ),
}


def level_for(level: str, *, is_open: bool, is_boss: bool) -> str:
    """An open concept comes back one notch harder, and a boss at hard."""
    if is_boss or (is_open and level != "easy"):
        return "hard"
    return "normal" if is_open else level
