"""Comparisons of blob pairs, kept so that a file is parsed once."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from typing import Any

from knowledge_check.change.edits import Edit
from knowledge_check.change.fingerprint import Comparison
from knowledge_check.change.renames import Rename, Swap
from knowledge_check.learner.history import History

KEPT = 5000


class StoredComparisons:
    def __init__(self, history: History) -> None:
        self._history = history

    def get(self, keys: Collection[str]) -> dict[str, Comparison]:
        rows = self._history.rows_among("SELECT key, comparison FROM comparisons WHERE key IN", keys)
        return {key: _comparison(text) for key, text in rows}

    def put(self, comparisons: Mapping[str, Comparison]) -> None:
        rows = ((key, json.dumps(value, separators=(",", ":"))) for key, value in comparisons.items())
        with self._history.transaction():
            self._history.write_many("INSERT OR REPLACE INTO comparisons VALUES (?, ?)", rows)
            self._history.write("DELETE FROM comparisons WHERE rowid <= last_insert_rowid() - ?", KEPT)


def _comparison(text: str) -> Comparison:
    edits, mechanical, renames, variables, followed, released = json.loads(text)
    return Comparison(
        _edits(edits),
        mechanical,
        tuple(Rename(Swap(*swap), reach, _edits(headers)) for swap, reach, headers in renames),
        tuple(Swap(*swap) for swap in variables),
        tuple(followed),
        None if released is None else _edits(released),
    )


def _edits(stored: list[Any]) -> tuple[Edit, ...]:
    return tuple(Edit(mark, symbol, tuple(lines), defines) for mark, symbol, lines, defines in stored)
