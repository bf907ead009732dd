"""Which lines and trees a check has settled."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping

from knowledge_check import __version__
from knowledge_check.learner.history import History
from knowledge_check.settings.schema import Settings

MarkCounts = Mapping[tuple[str, str], int]


def settled_marks(history: History, wanted: MarkCounts) -> Counter[tuple[str, str]]:
    sql = "SELECT mark, path, count FROM settled WHERE repository = ? AND mark IN"
    rows = history.rows_among(sql, {mark for mark, _ in wanted}, history.repository)
    return Counter({(mark, path): count for mark, path, count in rows})


def settle(history: History, marks: MarkCounts) -> None:
    history.write_many(
        "INSERT INTO settled VALUES (?, ?, ?, ?) "
        "ON CONFLICT (repository, mark, path) DO UPDATE SET count = max(count, excluded.count)",
        ((history.repository, mark, path, count) for (mark, path), count in marks.items()),
    )


def settled_trees(history: History, trees: Iterable[str], settings: Settings) -> set[str]:
    sql = "SELECT tree FROM settled_trees WHERE repository = ? AND rules = ? AND tree IN"
    return {tree for (tree,) in history.rows_among(sql, trees, history.repository, _rules(settings))}


def settle_tree(history: History, tree: str, settings: Settings) -> None:
    history.write(
        "INSERT OR IGNORE INTO settled_trees VALUES (?, ?, ?)", history.repository, tree, _rules(settings)
    )


def _rules(settings: Settings) -> str:
    """What decides which of a tree's lines count."""
    return repr((__version__, settings.base, settings.ignore, settings.include, settings.plans))
