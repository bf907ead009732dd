"""Questions that the person asked to see again on a later day."""

from __future__ import annotations

import json
from datetime import date
from typing import Any

from knowledge_check.learner.history import History


def postpone(history: History, identity: str, content: Any, day: date) -> None:
    row = (history.repository, identity, day.isoformat(), json.dumps(content))
    history.write("INSERT OR REPLACE INTO postponed VALUES (?, ?, ?, ?)", *row)


def due(history: History, today: date) -> dict[str, Any]:
    """By identity, longest waiting first."""
    sql = "SELECT identity, content FROM postponed WHERE repository = ? AND day <= ? ORDER BY day, rowid"
    rows = history.rows(sql, history.repository, today.isoformat())
    return {identity: json.loads(content) for identity, content in rows}


def forget(history: History, identity: str) -> None:
    history.write("DELETE FROM postponed WHERE repository = ? AND identity = ?", history.repository, identity)
