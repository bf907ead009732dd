"""Bring in the history that the quiz-me plugin kept."""

from __future__ import annotations

import datetime
import hashlib
import os
import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from knowledge_check.learner import memory
from knowledge_check.learner.history import History
from knowledge_check.settings import locations
from knowledge_check.settings.sources import read_text
from knowledge_check.text.escaping import one_line, plural
from knowledge_check.text.redaction import redact
from knowledge_check.workspace import Workspace

_ENTRY = r"(?s)[-*\s]*(\d{4}-\d\d-\d\d)\s*(?:—|\s(?:–|--?)\s)\s*(.+)"
_DAY = 86400


class MissLine(NamedTuple):
    at: float
    concept: str
    detail: str

    @property
    def resolved(self) -> bool:
        return self.detail.startswith("RESOLVED") or self.detail.lower() == "resolved"


def import_quiz_me(workspace: Workspace, env: Mapping[str, str]) -> list[str]:
    """Lines to tell the person; none if there is no such history."""
    lines = []
    for stem in history_stems(workspace, env):
        if (misses := read_text(f"{stem}.misses.md")) is not None:
            lines += _import_misses(workspace, misses, f"{stem}.misses.md")
        if streak := (read_text(f"{stem}.streak") or "").strip():
            lines.append(_import_streak(workspace.history, streak, f"{stem}.streak"))
    return lines


def history_stems(workspace: Workspace, env: Mapping[str, str]) -> list[str]:
    """quiz-me names its files after the path that it was started in, which may be another way here."""
    repository = workspace.repository
    roots = [str(repository.worktree)]
    if repository.common_dir.name == ".git":
        roots.append(str(repository.common_dir.parent))
    if os.path.realpath(shell_path := env.get("PWD", "/")) == roots[0]:
        roots.append(shell_path)
    folders = (locations.claude_dir(env), os.path.join(locations.home(env), ".claude"))
    names = [root.replace(os.sep, "/").replace("/", "_") for root in roots]
    return list(dict.fromkeys(os.path.join(folder, "quiz-me", name) for folder in folders for name in names))


def _import_misses(workspace: Workspace, text: str, path: str) -> list[str]:
    """Each line counts once, however often it is imported."""
    history, files = workspace.history, workspace.repository.text("ls-files", "-z").split("\0")
    rows = enumerate(text.split("\n"), 1)
    entries = {number: _entry(row) for number, row in rows if row.strip() and not row.startswith("#")}
    new, copies = 0, Counter[MissLine]()
    with history.transaction():
        known = memory.last_answered(history)
        for entry in filter(None, entries.values()):
            copies[entry] += 1
            day = datetime.date.fromtimestamp(entry.at)
            if entry.concept.lower() != "override" and _is_new(history, (day, *entry[1:], copies[entry])):
                new += 1
                if known.get(entry.concept.casefold(), 0) < entry.at + _DAY:  # else we know better by now
                    _apply(history, entry, files)
    still_open = plural(len(memory.open_misses(history)), "concept")
    lines = [f"quiz-me: {plural(new, 'new line')} from {path}; {still_open} open."]
    if skipped := [number for number, entry in entries.items() if entry is None]:
        numbers = ", ".join(map(str, skipped[:10]))
        lines.append(f"quiz-me: left out {plural(len(skipped), 'line')} with no date or concept ({numbers}).")
    return lines


def _import_streak(history: History, text: str, path: str) -> str:
    if not text.isdecimal() or len(text) > 9:
        return f"quiz-me: {path} does not hold a whole number, so the streak was left alone."
    with history.transaction():
        if raised := _is_new(history, ("streak", int(text))) and int(text) > memory.streak(history):
            memory.set_streak(history, int(text))
    return f"quiz-me: the streak {'is now' if raised else 'stays'} {memory.streak(history)}."


def _entry(line: str) -> MissLine | None:
    if not (found := re.fullmatch(_ENTRY, one_line(redact(line)))):
        return None
    concept, *detail = re.split(r"\s*—\s*" if "—" in found[2] else r"\s(?:–|--?)\s", found[2], maxsplit=1)
    try:
        at = datetime.datetime.fromisoformat(found[1]).timestamp()
    except (ValueError, OverflowError, OSError):
        return None
    return MissLine(at, concept, "".join(detail)) if concept and concept != "RESOLVED" else None


def _apply(history: History, entry: MissLine, files: Collection[str]) -> None:
    if entry.resolved:
        memory.resolve_miss(history, entry.concept, entry.at)
        return
    names = [
        name.rstrip(".")
        for name in re.findall(r"(?<![\w./-])[\w./-]+\.\w+", f"{entry.concept} {entry.detail}")
    ]
    paths = [path for path in files if any(f"/{path}".endswith(f"/{name}") for name in names)]
    memory.record_miss(history, entry.concept, entry.detail, paths, entry.at)


def _is_new(history: History, facts: tuple[object, ...]) -> bool:
    digest = hashlib.sha256("\0".join(map(str, facts)).encode(errors="replace")).hexdigest()[:32]
    return history.write("INSERT OR IGNORE INTO quiz_me_lines VALUES (?, ?)", history.repository, digest) > 0
