"""Graded answers, and what each is worth in confidence and XP."""

from __future__ import annotations

from collections import Counter
from datetime import date
from typing import Literal, NamedTuple

from knowledge_check.learner import mastery, progress
from knowledge_check.learner.history import History
from knowledge_check.learner.mastery import Mastery

Source = Literal["check", "practice", "spot-check", "boss", "review"]
Kind = Literal["explain", "what-happens", "connect"]
Result = Literal["correct", "partial", "incorrect"]

KIND_XP: dict[Kind, int] = {"explain": 10, "what-happens": 20, "connect": 30}
PARTIAL_XP = 5
CHALLENGE_XP = 25  # a spot check, or a question of a boss fight
RECENT = 20  # answers shown per module

_STEPS: dict[Result, int] = {"correct": 15, "partial": 5, "incorrect": -10}
_SPOT_PASSED, _SPOT_FAILED = 20, -15


class Answer(NamedTuple):
    at: float
    source: Source
    module: str
    path: str
    symbol: str
    concept: str
    kind: Kind
    result: Result

    @property
    def step(self) -> int:
        """In hundredths of confidence."""
        if self.source == "spot-check":
            return _SPOT_PASSED if self.result == "correct" else _SPOT_FAILED
        return _STEPS[self.result]

    @property
    def xp(self) -> int:
        if self.result == "correct":
            return CHALLENGE_XP if self.source in ("spot-check", "boss") else KIND_XP[self.kind]
        return PARTIAL_XP if self.result == "partial" and self.source != "spot-check" else 0


class Receipt(NamedTuple):
    id: int
    answer: Answer
    before: Mastery
    after: Mastery


def record(history: History, answer: Answer, tree: str) -> Receipt:
    """`tree` is the code that was asked about."""
    with history.transaction():
        row = (history.repository, *answer, answer.xp)
        history.write("INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", *row)
        number = history.rows("SELECT last_insert_rowid()")[0][0]
        before = mastery.of(history, answer.module)
        after = before.moved(answer.step, answer.at, tree)
        mastery.save(history, after)
        totals = progress.load(history).plus(answer.xp, answered=1, correct=answer.result == "correct")
        progress.save(history, totals.active_on(date.fromtimestamp(answer.at)))
    return Receipt(number, answer, before, after)


def withdraw(history: History, receipt: Receipt) -> None:
    """Undo `record` after a dispute. The day still counts towards the streak."""
    number, answer, before, after = receipt
    with history.transaction():
        history.write("DELETE FROM answers WHERE id = ?", number)
        current = mastery.of(history, answer.module)
        if current != after:  # another terminal has moved it since
            before = current.moved(before.confidence - after.confidence, current.last_asked, current.tree)
        mastery.save(history, before)
        totals = progress.load(history).plus(-answer.xp, answered=-1, correct=-(answer.result == "correct"))
        progress.save(history, totals)


_SELECT = f"SELECT {', '.join(Answer._fields)} FROM answers WHERE repository = ? AND module = ?"


def recent(history: History, module: str) -> list[Answer]:
    """Oldest first."""
    rows = history.rows(f"{_SELECT} ORDER BY id DESC LIMIT ?", history.repository, module, RECENT)
    return [Answer(*row) for row in reversed(rows)]


def since(history: History, module: str, moment: float) -> list[Answer]:
    rows = history.rows(f"{_SELECT} AND at > ? ORDER BY id", history.repository, module, moment)
    return [Answer(*row) for row in rows]


def correct_by_kind(history: History) -> Counter[Kind]:
    sql = "SELECT kind, count(*) FROM answers WHERE repository = ? AND result = 'correct' GROUP BY kind"
    return Counter(dict(history.rows(sql, history.repository)))


def times_asked(history: History) -> Counter[tuple[str, str]]:
    """By path and symbol."""
    sql = "SELECT path, symbol, count(*) FROM answers WHERE repository = ? GROUP BY path, symbol"
    return Counter({(path, symbol): count for path, symbol, count in history.rows(sql, history.repository)})


def last_reviewed(history: History) -> dict[str, float]:
    """When `review` last asked about each file."""
    sql = "SELECT path, max(at) FROM answers WHERE repository = ? AND source = 'review' GROUP BY path"
    return dict(history.rows(sql, history.repository))
