"""Bring in the history that the quiz-me plugin kept."""

from __future__ import annotations

import datetime
import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from knowledge_check.learner import memory
from knowledge_check.learner.history import History
from knowledge_check.text.escaping import one_line
from knowledge_check.text.redaction import redact

_ENTRY = r"(?s)[-*\s]*(\d{4}-\d\d-\d\d)\s*(?:—|\s(?:–|--?)\s)\s*(.+)"
_DAY = 86400


class MissLine(NamedTuple):
    at: float
    concept: str
    detail: str

    @property
    def resolved(self) -> bool:
        return self.detail.startswith("RESOLVED") or self.detail.lower() == "resolved"


class Imported(NamedTuple):
    new: int
    unreadable: list[int]  # line numbers


def import_misses(history: History, text: str, files: Collection[str]) -> Imported:
    """Each line counts once, however often it is imported. `files` are the repository's paths."""
    new, unreadable, copies = 0, [], Counter[MissLine]()
    with history.transaction():
        known = memory.last_answered(history)
        for number, entry in _entries(text):
            if entry is None:
                unreadable.append(number)
                continue
            copies[entry] += 1
            day = datetime.date.fromtimestamp(entry.at)
            if entry.concept.lower() != "override" and _is_new(history, (day, *entry[1:], copies[entry])):
                new += 1
                if known.get(entry.concept.casefold(), 0) < entry.at + _DAY:  # else we know better by now
                    _apply(history, entry, files)
    return Imported(new, unreadable)


def import_streak(history: History, streak: int) -> bool:
    with history.transaction():
        raised = _is_new(history, ("streak", streak)) and streak > memory.streak(history)
        if raised:
            memory.set_streak(history, streak)
    return raised


def _entries(text: str) -> Iterator[tuple[int, MissLine | None]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.startswith("#"):
            yield number, _entry(line)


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
