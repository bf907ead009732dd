"""XP, the level that it buys, and the daily streak."""

from __future__ import annotations

import bisect
from datetime import date
from typing import NamedTuple

from knowledge_check.learner.history import History

RANKS = (
    (0, "Beginner"),
    (50, "Getting Started"),
    (150, "Warming Up"),
    (300, "Building Knowledge"),
    (500, "Competent"),
    (800, "Proficient"),
    (1200, "Advanced"),
    (1800, "Expert"),
    (2500, "Master"),
    (3500, "Codebase Wizard"),
)


class Rank(NamedTuple):
    """A level of XP. "Level" alone is taken by modules."""

    number: int
    title: str
    floor: int
    ceiling: int | None  # where the next one starts


class Progress(NamedTuple):
    xp: int = 0
    sessions: int = 0
    answered: int = 0
    correct: int = 0
    streak: int = 0  # as of `last_day`
    best_streak: int = 0
    last_day: date = date.min

    @property
    def rank(self) -> Rank:
        number = bisect.bisect_right(RANKS, self.xp, key=lambda rank: rank[0])
        floor, title = RANKS[number - 1]
        return Rank(number, title, floor, RANKS[number][0] if number < len(RANKS) else None)

    def streak_on(self, today: date) -> int:
        """A streak lives until a whole day has passed without an answer."""
        return self.streak if (today - self.last_day).days <= 1 else 0

    def active_on(self, today: date) -> Progress:
        if today <= self.last_day:  # earlier, after a flight west
            return self
        streak = self.streak_on(today) + 1
        return self._replace(streak=streak, best_streak=max(self.best_streak, streak), last_day=today)

    def plus(self, xp: int = 0, sessions: int = 0, answered: int = 0, correct: int = 0) -> Progress:
        return self._replace(
            xp=self.xp + xp,
            sessions=self.sessions + sessions,
            answered=self.answered + answered,
            correct=self.correct + correct,
        )


def load(history: History) -> Progress:
    for row in history.rows("SELECT * FROM progress WHERE repository = ?", history.repository):
        return Progress(*row[1:-1])._replace(last_day=date.fromisoformat(row[-1]))
    return Progress()


def save(history: History, progress: Progress) -> None:
    row = (history.repository, *progress[:-1], progress.last_day.isoformat())
    history.write("INSERT OR REPLACE INTO progress VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *row)


def add(history: History, *, xp: int = 0, sessions: int = 0) -> None:
    with history.transaction():
        save(history, load(history).plus(xp, sessions))
