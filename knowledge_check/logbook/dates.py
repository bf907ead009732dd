"""Dates as people write them. An ambiguous one is never guessed."""

from __future__ import annotations

import contextlib
import re
from datetime import date

_YEARS = range(2000, 2100)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)|(\d{4})(\d\d)(\d\d)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_IN_WORDS = (rf"\b{_DAY}[ -]{_MONTH},?[ -]", rf"\b{_MONTH} {_DAY},? ")


def read_date(text: str, file_name: str = "") -> date:
    """Raises ValueError. A date that starts `file_name` stands in for none, and settles 03/04/2026."""
    readings = _readings(text.lower())
    if len(readings) == 1:
        return readings.pop()
    named = _readings(file_name) if _YEAR_FIRST.match(file_name) else set()
    if settled := (readings & named if text else named):
        return settled.pop()
    if readings:
        raise ValueError(f"date '{text[:40]}' could be {' or '.join(sorted(map(str, readings)))}; write one")
    raise ValueError(f"date '{text[:40]}' is not a day written as YYYY-MM-DD" if text else "it has no date")


def _readings(text: str) -> set[date]:
    if found := _YEAR_FIRST.match(text):
        year, month, day = map(int, filter(None, found.groups()))
        return _real(year, month, day)
    if found := _YEAR_LAST.match(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        month_first = set() if found[2] == "." else _real(year, first, second)
        year_first = _real(first, second, year) if found[2] == "-" else set()
        return _real(year, second, first) | month_first | year_first
    for pattern in _IN_WORDS:
        if found := re.search(rf"{pattern}(?P<year>\d{{4}}|\d\d)\b", text):
            return _real(int(found["year"]), _MONTHS.index(found["month"]) + 1, int(found["day"]))
    return set()


def _real(year: int, month: int, day: int) -> set[date]:
    year += 2000 if year < 100 else 0
    with contextlib.suppress(ValueError):
        return {date(year, month, day)} if year in _YEARS else set()
    return set()
