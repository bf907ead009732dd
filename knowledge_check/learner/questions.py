"""Questions that have been asked, and quizzes that are waiting."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from knowledge_check.learner.history import History
from knowledge_check.quiz.question import Question

WAITING_DAYS = 14  # after which git may have collected the trees that a quiz was written from
MOST_PROMPTS = 30


def record_asked(history: History, questions: Iterable[Question], now: float) -> None:
    rows = ((history.repository, q.identity, next(iter(q.paths), ""), q.prompt, now) for q in questions)
    history.write_many("INSERT OR REPLACE INTO asked VALUES (?, ?, ?, ?, ?)", rows)


def asked_identities(history: History) -> set[str]:
    return {
        row[0] for row in history.rows("SELECT identity FROM asked WHERE repository = ?", history.repository)
    }


def asked_prompts(history: History, paths: Iterable[str]) -> tuple[str, ...]:
    """The latest prompts about these files."""
    sql = "SELECT at, prompt FROM asked WHERE repository = ? AND path IN"
    return tuple(
        prompt for _, prompt in sorted(history.rows_among(sql, paths, history.repository))[-MOST_PROMPTS:]
    )


def keep(history: History, key: str, content: Any, now: float) -> None:
    with history.transaction():
        history.write("DELETE FROM waiting WHERE at < ?", now - WAITING_DAYS * 86400)
        row = (history.repository, key, json.dumps(content), now)
        history.write("INSERT OR REPLACE INTO waiting VALUES (?, ?, ?, ?)", *row)


def kept(history: History, key: str) -> Any:
    rows = history.rows(
        "SELECT content FROM waiting WHERE repository = ? AND key = ?", history.repository, key
    )
    return json.loads(rows[0][0]) if rows else None


def discard(history: History, key: str) -> bool:
    """True for exactly one caller, however many try at once."""
    return history.write("DELETE FROM waiting WHERE repository = ? AND key = ?", history.repository, key) > 0


def shown_since(history: History, questions: Iterable[Question], key: str) -> bool:
    """Whether any of the questions was taught after the entry `key` was kept."""
    sql = (
        "SELECT 1 FROM asked JOIN waiting USING (repository) "
        "WHERE repository = ? AND key = ? AND asked.at > waiting.at AND identity IN"
    )
    return bool(
        history.rows_among(sql, (question.identity for question in questions), history.repository, key)
    )
