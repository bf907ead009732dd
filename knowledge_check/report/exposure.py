"""Set the logs against the code: what changed lately, what was asked about, and who knows each module."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from datetime import date, timedelta
from functools import cache
from typing import Literal, NamedTuple, get_args

from knowledge_check.change.modules import module_of
from knowledge_check.logbook.reading import UNKNOWN, LogSummary
from knowledge_check.report.checks import Gaps, count_gaps, percent
from knowledge_check.report.file_history import FileRevision
from knowledge_check.report.sources import RepositoryLogs

# The best that any recent check shows for a file, best first.
Status = Literal["passed", "gaps", "relayed", "ungraded", "overridden", "unasked"]
STATUSES: tuple[Status, ...] = get_args(Status)
ASKED: tuple[Status, ...] = ("passed", "gaps")

# A log committed later than this after its check did not ride with the change that it checked.
_LONGEST_RIDE = timedelta(14)


class ChangedFile(NamedTuple):
    repository: str
    path: str
    module: str
    status: Status
    commits: int
    changed_lines: int
    unchecked_lines: int  # changed since the last passed check that asked about the file


class Share(NamedTuple):
    files: int
    changed_lines: int
    file_share: float | None
    line_share: float | None


class ModuleFigures(NamedTuple):
    repository: str
    gaps: Gaps
    files: int  # of code, today
    passed_by: tuple[str, ...]
    last_passed: date | None
    changed: tuple[ChangedFile, ...]

    @property
    def name(self) -> str:
        return self.gaps.name

    @property
    def changed_lines(self) -> int:
        return sum(file.changed_lines for file in self.changed)

    @property
    def unchecked_lines(self) -> int:
        return sum(file.unchecked_lines for file in self.changed)


def changed_files(source: RepositoryLogs, start: date) -> list[ChangedFile]:
    found: dict[str, set[Status]] = defaultdict(set)
    # A file's last pass: the age of the commit that its log rode in, or failing that its day.
    passed_at: dict[str, int] = {}
    passed_on: dict[str, date] = {}
    for log, entry in source.entries.items():
        commit = _ridden_in(source, log, entry)
        if entry.checkpoint == "plan" or not (commit or entry.date >= start):
            continue
        status = _status(entry)
        for path in source.today(entry.in_scope if status == "overridden" else entry.files, entry.date):
            found[path].add(status)
            if status == "passed" and commit:
                passed_at[path] = min(commit.age, passed_at.get(path, commit.age))
            elif status == "passed":
                passed_on[path] = max(entry.date, passed_on.get(path, entry.date))
    return [
        ChangedFile(
            repository=source.name,
            path=path,
            module=module_of(path),
            status=min(found[path], key=STATUSES.index, default="unasked"),
            commits=len(edits),
            changed_lines=sum(edit.lines for edit in edits),
            unchecked_lines=_lines_after(edits, passed_at.get(path), passed_on.get(path)),
        )
        for path, edits in source.history.edits.items()
        if path in source.code
    ]


def share(files: Collection[ChangedFile], *statuses: Status) -> Share:
    lines = [file.changed_lines for file in files if file.status in statuses]
    all_lines = sum(file.changed_lines for file in files)
    return Share(len(lines), sum(lines), percent(len(lines), len(files)), percent(sum(lines), all_lines))


def modules(
    source: RepositoryLogs, files: Iterable[ChangedFile], person: Callable[[LogSummary], str]
) -> list[ModuleFigures]:
    """Every module that has code today, or that a check asked about."""
    module = cache(module_of)

    def about(entry: LogSummary, paths: Iterable[str]) -> set[str]:
        return set(map(module, source.today(paths, entry.date)))

    entries = source.entries.values()
    counted = count_gaps(entries, lambda entry: (about(entry, entry.files), about(entry, entry.gap_files)))
    gaps = {row.name: row for row in counted}
    sizes = Counter(map(module, source.code))
    passes: dict[str, list[LogSummary]] = defaultdict(list)
    for entry in entries:
        if _status(entry) == "passed" and entry.checkpoint != "plan":
            for name in about(entry, entry.files):
                passes[name].append(entry)
    changed = defaultdict(list)
    for file in files:
        changed[file.module].append(file)
    return [
        ModuleFigures(
            repository=source.name,
            gaps=gaps.get(name, Gaps(name, 0, 0)),
            files=sizes[name],
            passed_by=_distinct_people(map(person, passes[name])),
            last_passed=max((entry.date for entry in passes[name]), default=None),
            changed=tuple(changed[name]),
        )
        for name in sizes.keys() | gaps.keys()
    ]


def _status(entry: LogSummary) -> Status:
    if not entry.graded:
        return "overridden" if entry.result == "override" else "ungraded"
    return "relayed" if entry.relayed else "passed" if entry.result == "pass" else "gaps"


def _ridden_in(source: RepositoryLogs, log: str, entry: LogSummary) -> FileRevision | None:
    edits = source.history.edits.get(log)
    return edits[-1] if edits and edits[-1].day - entry.date <= _LONGEST_RIDE else None


def _lines_after(edits: list[FileRevision], age: int | None, day: date | None) -> int:
    return sum(e.lines for e in edits if (age is None or e.age < age) and (day is None or e.day > day))


def _distinct_people(names: Iterable[str]) -> tuple[str, ...]:
    """An unknown developer may be any of the others, so counts only alone."""
    found = set(names)
    return tuple(sorted(found - {UNKNOWN} or found))
