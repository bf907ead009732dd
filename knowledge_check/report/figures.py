"""Every figure of the report. The terminal, the tables and the page only present these."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from knowledge_check.logbook.reading import LogSummary
from knowledge_check.report import checks, exposure
from knowledge_check.report.checks import Gaps, Period, Tally, Unit
from knowledge_check.report.exposure import ASKED, ChangedFile, ModuleFigures, Share
from knowledge_check.report.sources import RepositoryLogs, Selection, SkippedLog
from knowledge_check.text.escaping import plural


class RepositoryFigures(NamedTuple):
    name: str
    tally: Tally
    files: list[ChangedFile]

    @property
    def asked(self) -> Share:
        return exposure.share(self.files, *ASKED)


class PersonFigures(NamedTuple):
    name: str
    tally: Tally
    gap_topics: tuple[str, ...]  # most missed first


@dataclass(frozen=True)
class Report:
    selection: Selection
    first_check: date | None
    repositories: list[RepositoryFigures]
    totals: Tally
    unit: Unit
    periods: list[Period]
    topics: list[Gaps]
    features: list[Gaps]
    modules: list[ModuleFigures]  # most unchecked lines first
    files: list[ChangedFile]  # likewise
    people: list[PersonFigures] | None  # None unless asked for; then no output may name anyone
    names_files: bool  # false where no log says what it asked about
    skipped: list[SkippedLog]
    notes: list[str]

    @property
    def asked(self) -> Share:
        return exposure.share(self.files, *ASKED)

    @property
    def exposed_modules(self) -> list[ModuleFigures]:
        return [module for module in self.modules if module.unchecked_lines]

    @property
    def modules_with_gaps(self) -> list[ModuleFigures]:
        found = (module for module in self.modules if module.gaps.gaps)
        return sorted(found, key=lambda module: (-module.gaps.gaps, module.gaps.asked))

    def modules_passed_by(self, fewest: int, most: int | None = None) -> list[ModuleFigures]:
        """Those with code today, most changed first."""
        found = (
            module
            for module in self.modules
            if module.files
            and fewest <= len(module.passed_by)
            and (most is None or len(module.passed_by) <= most)
        )
        return sorted(found, key=lambda module: (-module.changed_lines, -module.files))

    def place(self, repository: str, path: str) -> str:
        return f"{repository}: {path}" if len(self.repositories) > 1 else path


def build_report(
    sources: Sequence[RepositoryLogs], selection: Selection, *, with_people: bool = False
) -> Report:
    entries = [entry for source in sources for entry in source.entries.values()]
    person = _namer(sources)
    repositories, modules, files = [], [], []
    for source in sources:
        changed = exposure.changed_files(source, selection.recent)
        tally = checks.tally(source.entries.values())
        repositories.append(RepositoryFigures(source.name, tally, changed))
        modules += exposure.modules(source, changed, person)
        files += changed
    unit, periods = checks.over_time(entries, selection.today)
    return Report(
        selection=selection,
        first_check=min((entry.date for entry in entries), default=None),
        repositories=repositories,
        totals=checks.tally(entries),
        unit=unit,
        periods=periods,
        topics=checks.gaps_by_topic(entries),
        features=checks.gaps_by_feature(entries),
        modules=sorted(modules, key=lambda m: (-m.unchecked_lines, -m.changed_lines, m.repository, m.name)),
        files=sorted(files, key=lambda f: (-f.unchecked_lines, -f.changed_lines, f.repository, f.path)),
        people=_people(entries, person) if with_people else None,
        names_files=not entries or any(entry.files or entry.in_scope for entry in entries),
        skipped=[log for source in sources for log in source.skipped],
        notes=[
            f"{source.name}: {note}" if len(sources) > 1 else note
            for source in sources
            for note in _notes(source, selection)
        ],
    )


def _namer(sources: Sequence[RepositoryLogs]) -> Callable[[LogSummary], str]:
    """One name for each person, however the logs spell it."""
    aliases = {alias: name for source in sources for alias, name in source.aliases.items()}
    spellings: dict[str, str] = {}

    def name(entry: LogSummary) -> str:
        written = unicodedata.normalize("NFC", entry.developer).partition(" <")[0].removeprefix("@")
        known = aliases.get(written.casefold(), written)
        known = aliases.get(known.casefold(), known)  # a login gives a name, which the mailmap may correct
        return spellings.setdefault(known.casefold(), known)

    return name


def _people(entries: Sequence[LogSummary], person: Callable[[LogSummary], str]) -> list[PersonFigures]:
    """By name: this is not a league table."""
    groups = defaultdict(list)
    for entry in entries:
        groups[person(entry)].append(entry)
    return [
        PersonFigures(
            name, checks.tally(own), tuple(row.name for row in checks.gaps_by_topic(own) if row.gaps)
        )
        for name, own in sorted(groups.items(), key=lambda group: group[0].casefold())
    ]


def _notes(source: RepositoryLogs, selection: Selection) -> Iterator[str]:
    if not source.entries and not source.skipped and not source.left_uncommitted:
        yield (
            f"No log in {source.log_dir} is dated {selection.since} or later."
            if selection.since
            else f"There are no logs in {source.log_dir}. If they are elsewhere, give --log-dir."
        )
    if source.left_uncommitted:
        count = plural(source.left_uncommitted, "log")
        yield f"Left out: {count} not committed yet. To include such logs, add --uncommitted."
    if basic := sum(not (entry.quiz or entry.files or entry.in_scope) for entry in source.entries.values()):
        yield f"Left out of the figures for modules and files: {plural(basic, 'log')} with no list of files."
    if source.is_shallow:
        yield "This clone is shallow, so recent changes may be missing. Run `git fetch --unshallow`."
