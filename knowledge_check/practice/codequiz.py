"""Bring in the progress that codequiz keeps for this repository."""

from __future__ import annotations

import json
import math
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

from knowledge_check.change.modules import module_of
from knowledge_check.errors import UsageError
from knowledge_check.learner import answers, badges, mastery, progress
from knowledge_check.learner.history import History
from knowledge_check.learner.mastery import Mastery
from knowledge_check.learner.progress import Progress
from knowledge_check.settings.sources import read_text
from knowledge_check.syntax.languages import grammar_for
from knowledge_check.text.escaping import one_line, plural
from knowledge_check.workspace import Workspace

_TOTALS = ("xp", "total_sessions", "total_questions", "total_correct")  # in the order of `Progress.plus`
_LARGEST = 10**9


def import_codequiz(workspace: Workspace, home: Path) -> list[str]:
    """Lines to tell the person; none if there is no such file. Raises UsageError if it cannot be read."""
    file = _find(workspace, home)
    if file is None:
        return []
    data, history = _Fields(_read(file)), workspace.history
    with history.transaction():
        before = progress.load(history)
        after = _with_streak(_with_totals(before, data, history), data.part("streak"), workspace.today)
        progress.save(history, after)
        modules = _import_modules(workspace, data.part("modules"))
        new_badges = badges.grant(history, data.names("badges", badges.BADGES), workspace.clock())
    gains = {
        f"{after.xp - before.xp:,} XP": after.xp > before.xp,
        plural(after.answered - before.answered, "answer"): after.answered > before.answered,
        plural(modules, "module"): modules,
        plural(len(new_badges), "badge"): new_badges,
        f"a best streak of {plural(after.best_streak, 'day')}": after.best_streak > before.best_streak,
    }
    news = ", ".join(text for text, gained in gains.items() if gained) or "your totals" * (after != before)
    lines = [f"Imported from {file}: {news}." if news else f"Nothing new in {file}."]
    return lines + [f"Left out of {file.name}, as unreadable: {', '.join(data.unread)}."] * bool(data.unread)


class _Fields:
    """A JSON object that a model wrote by hand: anything may be missing, null or of another type."""

    def __init__(self, values: dict[str, Any], prefix: str = "", unread: list[str] | None = None) -> None:
        self.values, self._prefix = values, prefix
        self.unread = [] if unread is None else unread

    def part(self, name: str) -> _Fields:
        value = self.values.get(name)
        if not isinstance(value, dict):
            self._note(name)
            value = {}
        return _Fields(value, f"{self._prefix}{name}.", self.unread)

    def number(self, name: str) -> float:
        try:
            number = float(self.values[name])
        except (KeyError, TypeError, ValueError, OverflowError):
            number = math.nan
        if abs(number) <= _LARGEST:
            return max(0, number)
        self._note(name)
        return 0

    def moment(self, name: str, latest: date = date(9000, 1, 1)) -> datetime | None:
        """In local time."""
        try:
            moment = datetime.fromisoformat(self.values[name]).astimezone()
            if date(2000, 1, 1) <= moment.date() <= latest:
                return moment
        except (KeyError, TypeError, ValueError, OverflowError, OSError):
            pass
        self._note(name)
        return None

    def names(self, name: str, known: dict[str, str]) -> list[str]:
        value = self.values.get(name)
        if not isinstance(value, list):
            self._note(name)
            return []
        self.unread += [f"the badge {one_line(str(item))[:40]}" for item in value if str(item) not in known]
        return [item for item in known if item in value]

    def _note(self, name: str) -> None:
        if self.values.get(name) not in (None, "", []):
            self.unread.append(one_line(self._prefix + name))


def _find(workspace: Workspace, home: Path) -> Path | None:
    """codequiz goes by the folder's name, so from a linked worktree the main one's is tried too."""
    root, common = workspace.repository.root, workspace.repository.common_dir
    main = common.parent.name if common.name == ".git" else common.name.removesuffix(".git")
    files = (home / ".codequiz" / name / "mastery.json" for name in (root.name if root else main, main))
    return next((file for file in files if file.is_file()), None)


def _read(file: Path) -> dict[str, Any]:
    try:
        data = json.loads(read_text(file) or "")
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{file} is not valid JSON ({error}). Correct it and import again.") from None
    if not isinstance(data, dict):
        raise UsageError(f"{file} does not hold a JSON object. Correct it and import again.")
    return data


def _with_totals(ours: Progress, data: _Fields, history: History) -> Progress:
    """Only what has been earned there since the last import is added."""
    gains = []
    for name in _TOTALS:
        imported, total = int(history.state(f"codequiz {name}") or 0), int(data.number(name))
        history.set_state(f"codequiz {name}", max(imported, total))
        gains.append(max(0, total - imported))
    return ours.plus(*gains)


def _with_streak(ours: Progress, theirs: _Fields, today: date) -> Progress:
    """Two runs of days that touch or overlap become one; otherwise the later one is current."""
    current, last = int(theirs.number("current")), theirs.moment("last_date", latest=today)
    streak, last_day = ours.streak, ours.last_day
    if last and current:
        runs = sorted([(last_day, streak), (last.date(), current)])
        (earlier_day, earlier), (last_day, streak) = runs
        if (gap := (last_day - earlier_day).days) <= streak:
            streak = max(streak, earlier + gap)
    best = max(ours.best_streak, int(theirs.number("best")), current, streak)
    return ours._replace(streak=streak, best_streak=best, last_day=last_day)


def _import_modules(workspace: Workspace, modules: _Fields) -> int:
    """Answers given here since codequiz last asked are replayed on top of its confidence."""
    history, imported = workspace.history, 0
    read = [_mastery(_module(key), modules.part(key), workspace.today) for key in modules.values]
    for merged in {item.module: item for item in sorted(read, key=lambda item: item.last_asked)}.values():
        ours = mastery.of(history, merged.module)
        for answer in answers.since(history, merged.module, merged.last_asked):
            merged = merged.moved(answer.step, answer.at, ours.tree)
        is_same = (merged.confidence, merged.last_asked) == (ours.confidence, ours.last_asked)
        if ours.next_review is None or not is_same:
            mastery.save(history, merged)
            imported += 1
    return imported


def _mastery(module: str, fields: _Fields, today: date) -> Mastery:
    grasp = Mastery(module, round(100 * min(1, fields.number("confidence"))))
    seen, review = fields.moment("last_seen", latest=today), fields.moment("next_review")
    if seen:
        grasp = grasp._replace(last_asked=seen.timestamp())
        review = review or seen + timedelta(grasp.level.review_days)
    return grasp._replace(next_review=review.date() if review else today)


def _module(key: str) -> str:
    """Their key is a directory, or now and then a file."""
    path = "/".join(part for part in one_line(key).replace("\\", "/").split("/") if part not in ("", "."))
    return module_of(path if grammar_for(path) or not path else f"{path}/")
