"""The team report, at the terminal."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from rich.table import Table
from rich.text import Text

from knowledge_check.report import labels
from knowledge_check.report.checks import Gaps, Tally
from knowledge_check.report.exposure import STATUSES, ModuleFigures, share
from knowledge_check.report.figures import Report
from knowledge_check.report.labels import percentage
from knowledge_check.terminal.screen import Screen
from knowledge_check.text.escaping import plural

T = TypeVar("T")
Cell = str | int | Text

_MOST_ROWS = 8
_NARROW = 72  # columns
_DROPPED_WHEN_NARROW = ("", "Last pass", "Changed", "Most missed", "Files asked")
_TALLY = ("Checks", "Pass rate", "Overrides")
_STYLES = {"passed": "green", "gaps": "yellow", "overridden": "red", "unasked": ""}


def show_report(screen: Screen, report: Report) -> None:
    names = [repository.name for repository in report.repositories]
    screen.heading("Knowledge report", names[0] if len(names) == 1 else f"{len(names)} repositories")
    if not report.totals.checks:
        screen.say(
            "No checks to report yet. Each check writes a log, which counts here once it is committed."
        )
    else:
        _overview(screen, report)
        _over_time(screen, report)
        _gaps(screen, report)
    if not report.names_files:
        screen.show()
        screen.say(labels.NO_FILES_NAMED, "dim")
    elif report.modules:
        _thin_modules(screen, report)
        _recent_changes(screen, report)
    if report.people:
        screen.heading("People")
        rows = [(name, *_tally(tally), ", ".join(topics[:2])) for name, tally, topics in report.people]
        _table(screen, ("Name", *_TALLY, "Most missed"), rows)
    screen.show()


def _overview(screen: Screen, report: Report) -> None:
    totals = report.totals
    screen.say(
        f"{plural(totals.checks, 'check')}, {labels.span(report)}: {totals.passed:,} passed, "
        f"{totals.gaps:,} with gaps, {totals.ungraded:,} ungraded, {plural(totals.overrides, 'override')}."
    )
    rate = (
        f"Pass rate {percentage(totals.pass_rate)} of graded checks. " if totals.pass_rate is not None else ""
    )
    score = f"Mean score {percentage(totals.mean_score)}. " if totals.mean_score is not None else ""
    relayed = f"Answers were relayed in {plural(totals.relayed, 'check')}." if totals.relayed else ""
    if rate or relayed:
        screen.say((rate + score + relayed).strip())
    for number, (heading, subject, detail) in enumerate(labels.suggestions(report)):
        if not number:
            screen.show()
        screen.say(Text.assemble((subject, "bold"), f". {detail}"), label=Text(f"{heading}  ", "bold cyan"))
    if len(report.repositories) > 1:
        screen.heading("Repositories")
        rows = [
            (row.name, *_tally(row.tally), percentage(row.asked.file_share)) for row in report.repositories
        ]
        _table(screen, ("Repository", *_TALLY, "Files asked"), rows)


def _over_time(screen: Screen, report: Report) -> None:
    screen.heading(f"Checks by {report.unit}")
    most = max(tally.checks for _, tally in report.periods)
    rows = [
        (labels.period(start, report.unit), _bar(screen, tally.checks / most, "cyan"), *_tally(tally))
        for start, tally in report.periods
    ]
    _table(screen, (report.unit.title(), "", *_TALLY), rows)


def _gaps(screen: Screen, report: Report) -> None:
    by_module = [m.gaps._replace(name=report.place(m.repository, m.name)) for m in report.modules_with_gaps]

    def row(gaps: Gaps) -> Sequence[Cell]:
        bar = _bar(screen, gaps.gaps / gaps.asked, "yellow")
        return gaps.name, bar, percentage(gaps.gap_rate), gaps.gaps, gaps.asked

    for subject, rows in (("topic", report.topics), ("module", by_module), ("feature", report.features)):
        if found := [gaps for gaps in rows if gaps.gaps]:
            screen.heading(f"Gaps by {subject}")
            _top(screen, (subject.title(), "", "Rate", "Gaps", "Asked"), found, row)


def _thin_modules(screen: Screen, report: Report) -> None:
    nobody, one = report.modules_passed_by(0, 0), report.modules_passed_by(1, 1)
    of_all = f"of {plural(len(report.modules_passed_by(0)), 'module')}"
    named = report.people is not None

    def row(module: ModuleFigures) -> list[Cell]:
        cells: list[Cell] = [report.place(module.repository, module.name), module.files, module.changed_lines]
        return cells + ([str(module.last_passed), *module.passed_by[:named]] if module.last_passed else [])

    columns = ("Module", "Files", "Recent lines")
    if nobody:
        screen.heading("Nobody has passed", f"{len(nobody):,} {of_all}")
        _top(screen, columns, nobody, row)
    if one:
        screen.heading("Only one person has passed", f"{len(one):,} {of_all}")
        _top(screen, (*columns, "Last pass", *["Who"] * named), one, row)


def _recent_changes(screen: Screen, report: Report) -> None:
    screen.heading(f"Code changed since {labels.day(report.selection.recent)}")
    if not report.files:
        screen.say("No code has changed.")
        return
    asked = report.asked
    screen.say(
        f"A check asked about {asked.files:,} of {plural(len(report.files), 'changed file')} "
        f"({percentage(asked.file_share)}), or {percentage(asked.line_share)} weighted by changed lines."
    )
    screen.show()
    rows = []
    for status in STATUSES:
        part = share(report.files, status)
        bar = _bar(screen, (part.line_share or 0) / 100, _STYLES.get(status, "blue"))
        shares = percentage(part.line_share), percentage(part.file_share)
        rows.append((labels.STATUS_LABELS[status], bar, *shares, part.files))
    _table(screen, ("Best result", "", "Weighted", "Of files", "Files"), rows)
    if not (exposed := report.exposed_modules):
        return

    def row(module: ModuleFigures) -> Sequence[Cell]:
        bar = _bar(screen, module.unchecked_lines / exposed[0].unchecked_lines, "red")
        return report.place(module.repository, module.name), bar, module.unchecked_lines, module.changed_lines

    screen.heading("Much changed, little checked", "lines since a file's last pass")
    _top(screen, ("Module", "", "Unchecked", "Changed"), exposed, row)
    screen.show()
    _top(
        screen,
        ("File", "Best result", "Unchecked", "Changed"),
        [file for file in report.files if file.unchecked_lines],
        lambda file: (
            report.place(file.repository, file.path),
            labels.STATUS_LABELS[file.status],
            file.unchecked_lines,
            file.changed_lines,
        ),
    )


def _tally(tally: Tally) -> tuple[Cell, ...]:
    return tally.checks, percentage(tally.pass_rate), tally.overrides


def _bar(screen: Screen, part: float, style: str) -> Text:
    return screen.bar(part, 16, style)


def _top(
    screen: Screen, columns: Sequence[str], items: Sequence[T], row: Callable[[T], Sequence[Cell]]
) -> None:
    _table(screen, columns, [row(item) for item in items[:_MOST_ROWS]])
    if more := len(items[_MOST_ROWS:]):
        screen.say(f"and {more:,} more, in --json and --csv", "dim")


def _table(screen: Screen, columns: Sequence[str], rows: Sequence[Sequence[Cell]]) -> None:
    """A column with no title holds bars."""
    dropped = _DROPPED_WHEN_NARROW if screen.console.width < _NARROW else ()
    kept = [index for index, title in enumerate(columns) if title not in dropped]
    table = Table(box=None, header_style="dim", pad_edge=False)
    for index in kept:
        title = columns[index]
        is_text = index == 0 or title in ("Best result", "Who", "Most missed")
        table.add_column(title, justify="left" if is_text else "right", overflow="fold", no_wrap=not is_text)
    for row in rows:
        table.add_row(*(f"{cell:,}" if isinstance(cell := row[index], int) else cell for index in kept))
    screen.show(table)
