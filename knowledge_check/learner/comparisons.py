"""Comparisons of blob pairs, kept so that a file is parsed once."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping

from knowledge_check.change.fingerprint import Comparison, Edit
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
    edits, mechanical, renames, declared = json.loads(text)
    read = tuple(Edit(mark, symbol, tuple(lines), defines) for mark, symbol, lines, defines in edits)
    return Comparison(read, mechanical, tuple(renames), tuple(declared))
