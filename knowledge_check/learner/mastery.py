"""Confidence in each module, and when it is next due."""

from __future__ import annotations

from datetime import date, timedelta
from typing import NamedTuple

from knowledge_check.learner.history import History


class Level(NamedTuple):
    floor: int  # first, so that levels compare in order
    name: str
    review_days: int


NOVICE = Level(0, "novice", 1)
FAMILIAR = Level(30, "familiar", 3)
PROFICIENT = Level(60, "proficient", 7)
EXPERT = Level(85, "expert", 14)


class Mastery(NamedTuple):
    module: str
    confidence: int = 0  # hundredths
    last_asked: float = 0
    next_review: date | None = None  # None: never asked about
    tree: str = ""

    @property
    def level(self) -> Level:
        return max(
            level for level in (NOVICE, FAMILIAR, PROFICIENT, EXPERT) if level.floor <= self.confidence
        )

    def is_due(self, today: date) -> bool:
        return self.next_review is not None and self.next_review <= today

    def is_mastered(self, today: date) -> bool:
        return self.level == EXPERT and not self.is_due(today)

    def moved(self, step: int, now: float, tree: str) -> Mastery:
        after = self._replace(confidence=max(0, min(100, self.confidence + step)), last_asked=now, tree=tree)
        return after._replace(next_review=date.fromtimestamp(now) + timedelta(after.level.review_days))


_SELECT = "SELECT module, confidence, last_asked, next_review, tree FROM modules WHERE repository = ?"


def by_module(history: History) -> dict[str, Mastery]:
    """Of the modules that have been asked about."""
    return {row[0]: _from_row(*row) for row in history.rows(_SELECT, history.repository)}


def of(history: History, module: str) -> Mastery:
    rows = history.rows(f"{_SELECT} AND module = ?", history.repository, module)
    return _from_row(*rows[0]) if rows else Mastery(module)


def save(history: History, grasp: Mastery) -> None:
    module, confidence, last_asked, next_review, tree = grasp
    if next_review is None:
        history.write("DELETE FROM modules WHERE repository = ? AND module = ?", history.repository, module)
    else:
        row = (history.repository, module, confidence, last_asked, next_review.isoformat(), tree)
        history.write("INSERT OR REPLACE INTO modules VALUES (?, ?, ?, ?, ?, ?)", *row)


def _from_row(module: str, confidence: int, last_asked: float, next_review: str, tree: str) -> Mastery:
    return Mastery(module, confidence, last_asked, date.fromisoformat(next_review), tree)
