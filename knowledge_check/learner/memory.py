"""Missed concepts and the streak, which every local check shares."""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from knowledge_check.learner.history import History

BOSS_MISSES = 2


class Miss(NamedTuple):
    concept: str
    detail: str
    paths: tuple[str, ...]
    in_a_row: int
    at: float

    @property
    def is_boss(self) -> bool:
        return self.in_a_row >= BOSS_MISSES


def open_misses(history: History, paths: Collection[str] | None = None) -> list[Miss]:
    """The most stubborn first; with `paths`, only those about one of these files."""
    rows = history.rows(
        "SELECT concept, detail, paths, in_a_row, at FROM misses WHERE repository = ? AND in_a_row > 0 "
        "ORDER BY in_a_row DESC, at DESC",
        history.repository,
    )
    misses = [
        Miss(concept, detail, tuple(json.loads(files)), run, at) for concept, detail, files, run, at in rows
    ]
    return [miss for miss in misses if paths is None or any(path in paths for path in miss.paths)]


def record_miss(history: History, concept: str, detail: str, paths: Sequence[str], now: float) -> None:
    history.write(
        "INSERT INTO misses VALUES (?, ?, ?, ?, 1, ?) ON CONFLICT (repository, concept) DO UPDATE SET "
        "detail = excluded.detail, paths = coalesce(nullif(excluded.paths, '[]'), paths), "
        "in_a_row = in_a_row + 1, at = excluded.at",
        *(history.repository, concept, detail, json.dumps(list(paths)), now),
    )


def widen_miss(history: History, concept: str, paths: Sequence[str]) -> None:
    """Let a change to any of these files touch the concept too."""
    key = (history.repository, concept)
    for (known,) in history.rows("SELECT paths FROM misses WHERE repository = ? AND concept = ?", *key):
        joined = json.dumps(list(dict.fromkeys([*json.loads(known), *paths])))
        history.write("UPDATE misses SET paths = ? WHERE repository = ? AND concept = ?", joined, *key)


def resolve_miss(history: History, concept: str, now: float) -> None:
    sql = "UPDATE misses SET in_a_row = 0, at = ? WHERE repository = ? AND concept = ?"
    history.write(sql, now, history.repository, concept)


def withdraw_miss(history: History, concept: str) -> None:
    """Undo one `record_miss`. Earlier misses of the concept stay open."""
    sql = "UPDATE misses SET in_a_row = max(0, in_a_row - 1) WHERE repository = ? AND concept = ?"
    history.write(sql, history.repository, concept)


def last_answered(history: History) -> dict[str, float]:
    """When each concept, open or not, was last missed or resolved; by its folded name."""
    rows = history.rows("SELECT concept, at FROM misses WHERE repository = ?", history.repository)
    return {concept.casefold(): at for concept, at in rows}


def streak(history: History) -> int:
    """Batches in a row that were wholly right at the first try."""
    return int(history.state("streak") or 0)


def set_streak(history: History, batches: int) -> None:
    history.set_state("streak", batches)


def end_batch(history: History, *, flawless: bool) -> None:
    set_streak(history, streak(history) + 1 if flawless else 0)
