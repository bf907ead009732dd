"""Badges: what earns each one, and which have been earned. None is ever taken away."""

from __future__ import annotations

from collections.abc import Iterable

from knowledge_check.learner import answers, mastery, progress
from knowledge_check.learner.history import History

BADGES = {
    "first_blood": "a first correct answer",
    "edge_lord": "5 correct what-happens-when answers",
    "architect": "5 correct connect-the-dots answers",
    "streak_3": "3 days in a row",
    "streak_7": "7 days in a row",
    "streak_30": "30 days in a row",
    "full_stack": "5 or more modules, all familiar or better",
    "deep_diver": "reaching expert in a module",
    "boss_slayer": "a flawless boss fight",
    "centurion": "100 questions answered",
    "perfectionist": "10 correct in a row in one session",
}


def earned(history: History) -> list[str]:
    held = {
        row[0] for row in history.rows("SELECT badge FROM badges WHERE repository = ?", history.repository)
    }
    return [badge for badge in BADGES if badge in held]


def grant(history: History, badges: Iterable[str], now: float) -> list[str]:
    """Returns those that are new."""
    sql = "INSERT OR IGNORE INTO badges VALUES (?, ?, ?)"
    return [badge for badge in badges if history.write(sql, history.repository, badge, now)]


def award(history: History, now: float, in_a_row: int = 0) -> list[str]:
    """Grant what the history now merits. `in_a_row` is this session's run of correct answers."""
    totals, kinds = progress.load(history), answers.correct_by_kind(history)
    levels = [grasp.level for grasp in mastery.by_module(history).values()]
    merited = {
        "first_blood": totals.correct >= 1,
        "edge_lord": kinds["what-happens"] >= 5,
        "architect": kinds["connect"] >= 5,
        **{f"streak_{days}": totals.best_streak >= days for days in (3, 7, 30)},
        "full_stack": len(levels) >= 5 and min(levels) >= mastery.FAMILIAR,
        "deep_diver": mastery.EXPERT in levels,
        "centurion": totals.answered >= 100,
        "perfectionist": in_a_row >= 10,
    }
    return grant(history, (badge for badge, is_merited in merited.items() if is_merited), now)
