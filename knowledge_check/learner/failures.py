"""Which lines have had a failed or disputed attempt."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection

from knowledge_check.learner.history import History

Marked = Collection[tuple[str, str]]  # marks, each with its path


def record(history: History, marks: Marked) -> None:
    """A row holds the mark, a space and the path. Rows from fingerprint 1 have no path."""
    rows = ((history.repository, f"{mark} {path}") for mark, path in marks)
    history.write_many("INSERT OR IGNORE INTO failed VALUES (?, ?)", rows)


def forget(history: History, marks: Marked) -> None:
    done = {mark for mark, _ in marks}
    rows = [(history.repository, row) for row in _rows(history) if row.partition(" ")[0] in done]
    history.write_many("DELETE FROM failed WHERE repository = ? AND mark = ?", rows)


def any_among(history: History, marks: Marked) -> bool:
    """A failure stays with its file, and follows the whole of it to a new name. Boilerplate carries none."""
    failed: dict[str, set[str]] = defaultdict(set)
    for row in _rows(history):
        mark, _, path = row.partition(" ")
        failed[path].add(mark)
    if any(mark in failed.get(path, ()) for mark, path in marks):
        return True
    here, sizes = {mark for mark, _ in marks}, Counter(path for _, path in marks)
    # With no path on record, it cannot be known how much of the failed file is here.
    moved = set().union(
        *(old for path, old in failed.items() if not path or len(old & here) >= 0.9 * len(old))
    )
    shares = Counter(path for mark, path in marks if mark in moved)
    return any(3 * share > sizes[path] for path, share in shares.items())


def _rows(history: History) -> list[str]:
    return [
        row for (row,) in history.rows("SELECT mark FROM failed WHERE repository = ?", history.repository)
    ]
