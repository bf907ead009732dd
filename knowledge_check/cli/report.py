"""`report`: the team's checks, gaps and exposure."""

from __future__ import annotations

import os
import sys
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import click

from knowledge_check.cli.parts import say
from knowledge_check.errors import UsageError
from knowledge_check.logbook.dates import read_date
from knowledge_check.text.escaping import plural

if TYPE_CHECKING:
    from knowledge_check.report.figures import Report

TABLES = ("totals", "periods", "repositories", "topics", "features", "modules", "coverage", "files", "people")
_MOST_NAMED = 20


@click.command("report")
@click.argument("repositories", nargs=-1, metavar="[REPOSITORY]...", type=click.Path())
@click.option(
    "--since",
    metavar="DATE|DAYS",
    help="The first day, as 2026-01-31 or 30d.  [default: all logs, and 90 days of changes]",
)
@click.option("--ref", default="HEAD", metavar="REF", help="Read this branch or commit.  [default: HEAD]")
@click.option("--log-dir", metavar="FOLDER", help="Where the logs are, if not where the settings say.")
@click.option("--uncommitted", is_flag=True, help="Also count logs that are not committed yet.")
@click.option("--people", is_flag=True, help="Name people, and give each one's figures.")
@click.option("--json", "as_json", is_flag=True, help="Print every figure as JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print every figure as CSV.")
@click.option("--table", type=click.Choice(TABLES), help="Print only this table, as CSV.")
@click.option("--html", metavar="FILE", type=click.Path(), help="Write one self-contained page with charts.")
def report_command(
    repositories: tuple[str, ...],
    since: str | None,
    ref: str,
    log_dir: str | None,
    uncommitted: bool,
    people: bool,
    as_json: bool,
    as_csv: bool,
    table: str | None,
    html: str | None,
) -> int:
    """Show a team's checks, gaps and unchecked code.

    Reads the committed logs and the git history of this repository, or of each one named.
    It names no people unless asked.
    """
    from knowledge_check.report.figures import build_report
    from knowledge_check.report.sources import Selection, read_sources

    as_csv = as_csv or table is not None
    if as_json + as_csv + (html == "-") > 1:
        raise UsageError("Only one of --json, --csv and `--html -` can be printed. Choose one.")
    today = date.today()
    selection = Selection(
        today, None if since is None else _first_day(since, today), ref, log_dir, uncommitted
    )
    sources = read_sources(repositories or (os.curdir,), os.environ, selection)
    report = build_report(sources, selection, with_people=people or table == "people")
    if html is not None:
        _write_page(report, html)
    if as_json or as_csv:
        from knowledge_check.report.tables import to_csv, to_json

        _print_data(to_json(report) if as_json else to_csv(report, table))
    elif html is None:
        from knowledge_check.terminal.report import show_report
        from knowledge_check.terminal.screen import Screen

        show_report(Screen(sys.stdout, os.environ), report)
    _warn(report)
    return 0


def _first_day(text: str, today: date) -> date:
    days = text.strip().lower().removesuffix("d")
    try:
        is_count = days.isdecimal() and (len(days) < 4 or (len(days) == 4 and days != text))
        day = today - timedelta(int(days)) if is_count else read_date(text.strip())
    except ValueError:
        raise UsageError(f"--since cannot be '{text}'. Give a day, as 2026-01-31, or days, as 30d.") from None
    if day > today:
        raise UsageError(f"--since {day} is in the future. Give today or an earlier day.")
    return day


def _write_page(report: Report, name: str) -> None:
    from knowledge_check.report.page import to_html

    page = to_html(report)
    if name == "-":
        return _print_data(page)
    try:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(page.encode())
    except OSError as error:
        raise UsageError(f"Cannot write the page to '{name}': {error.strerror}. Name another file.") from None
    return say(f"Wrote {name}")


def _print_data(text: str) -> None:
    """As UTF-8, whatever the locale."""
    click.echo(text.encode(), nl=False)


def _warn(report: Report) -> None:
    sys.stdout.flush()
    for note in report.notes:
        say(note)
    for log in report.skipped[:_MOST_NAMED]:
        say(f"Skipped {report.place(log.repository, log.path)}: {log.reason}.")
    if more := len(report.skipped[_MOST_NAMED:]):
        say(f"Skipped {plural(more, 'more log')}; --json, --csv and --html name them all.")
