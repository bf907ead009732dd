"""Words that the terminal and the page share."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from knowledge_check.report.checks import Unit
from knowledge_check.report.exposure import Status
from knowledge_check.report.figures import Report
from knowledge_check.text.escaping import plural

STATUS_LABELS: dict[Status, str] = {
    "passed": "Asked, passed",
    "gaps": "Asked, gaps",
    "relayed": "Relayed",
    "ungraded": "Ungraded",
    "overridden": "Overridden",
    "unasked": "Not asked",
}
NO_FILES_NAMED = (
    "These logs do not say which files they asked about, so modules and files cannot be assessed."
)


class Suggestion(NamedTuple):
    heading: str
    subject: str
    detail: str


def suggestions(report: Report) -> Iterator[Suggestion]:
    """Where a lead might start: the top of each list."""
    if report.topics and (topic := report.topics[0]).gaps:
        yield Suggestion(
            "Teach", topic.name, f"Gaps in {topic.gaps:,} of {plural(topic.asked, 'check')} on it."
        )
    elif report.features and (feature := report.features[0]).gaps:
        yield Suggestion(
            "Teach", feature.name, f"Gaps in {feature.gaps:,} of {plural(feature.asked, 'check')} on it."
        )
    if not report.names_files or not report.totals.checks:
        return
    for module in report.exposed_modules[:1]:
        lines = f"{module.unchecked_lines:,} of {plural(module.changed_lines, 'recently changed line')}"
        yield Suggestion("Check", report.place(module.repository, module.name), f"Unchecked: {lines}.")
    for module in report.modules_passed_by(1, 1)[:1]:
        who = "one person" if report.people is None else module.passed_by[0]
        detail = f"Only {who} has passed a check on it."
        yield Suggestion("Share", report.place(module.repository, module.name), detail)


def span(report: Report) -> str:
    first = report.selection.since or report.first_check or report.selection.today
    last = report.selection.today
    return f"{day(first)} to {day(last)}" if first < last else day(last)


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def period(start: date, unit: Unit) -> str:
    if unit == "quarter":
        return f"Q{(start.month + 2) // 3} {start.year}"
    return {"week": f"{start.day} {start:%b}", "month": f"{start:%b %Y}", "year": str(start.year)}[unit]


def percentage(value: float | None) -> str:
    """Rounding never makes some look like none, or most like all."""
    if value is None:
        return "-"
    return "<1%" if 0 < value < 1 else ">99%" if 99 < value < 100 else f"{int(value + 0.5)}%"
