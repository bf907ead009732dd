"""Cut a listing into passages, and say what each is worth to someone who writes questions."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from knowledge_check.authors.model.listing import Listing, Row
from knowledge_check.syntax.languages import grammar_for

LONGEST_WHOLE = 120  # rows: a longer function is shown hunk by hunk
LONGEST_PASSAGE = 60
CONTEXT = 6  # rows on either side of a hunk

_DECISION = re.compile(
    r"\b(if|elif|elsif|else|unless|switch|match|case|when|while|try|except|catch|rescue|finally|ensure|defer"
    r"|raise|throw|panic|return|break|continue|await)\b|&&|\|\||\?\?|[<>!=]="
)
_STAKES = re.compile(
    r"auth|permission|secret|token|crypt|lock|transaction|commit|rollback|delete|drop|migrat|retry|timeout"
    r"|cache|limit|pay|refund|valid|exec"
)
_PLAN_DECISION = re.compile(
    r"(?i)\b(risks?|decisions?|decided|alternatives?|trade-?offs?|instead|rather than|because|rejected"
    r"|chosen?|must|never|only|depends?|before|fallbacks?|non-goals?|scope|mitigat\w+|unless|if)\b"
)
_IMPORT = re.compile(r"\s*(import|from \S+ import|use|using|require|#include|package)\b")


class Passage(NamedTuple):
    listing: Listing
    rows: range
    worth: float = 0


def code_passages(listing: Listing, functions: Iterable[tuple[int, int]] = ()) -> list[Passage]:
    """Each changed function whole, and the other changed lines with some context. Best first."""
    loose = {index for index, row in enumerate(listing.rows) if row.asked}
    spans = []
    for first, last in sorted(functions, key=lambda lines: (lines[0], -lines[1])):
        span = listing.span(first, last)
        if len(span) <= LONGEST_WHOLE and not loose.isdisjoint(span):
            spans.append(span)
            loose.difference_update(span)
    spans += _clusters(listing.rows, sorted(loose))
    weight = weight_of(listing.path, listing.role)
    return _ranked(
        Passage(
            listing, span, weight * _worth([row for row in _rows(listing, span) if row.asked], _code_points)
        )
        for span in spans
    )


def sections(listing: Listing) -> list[Passage]:
    """A document by its headings, best first. Its listings of code count for less than its prose."""
    starts, in_fence, fenced = [0], False, set()
    for index, row in enumerate(listing.rows):
        in_fence ^= row.text.lstrip().startswith("```")
        if in_fence:
            fenced.add(row)
        length = index - starts[-1]
        if length >= LONGEST_PASSAGE or (length > 2 and row.text.startswith("#") and not in_fence):
            starts.append(index)

    def points(row: Row) -> float:
        return (
            0.1
            if row in fenced
            else bool(row.text.strip()) + 2 * len(_PLAN_DECISION.findall(row.text[:2000]))
        )

    spans = map(range, starts, [*starts[1:], len(listing.rows)])
    return _ranked(
        # The opening says what the rest is for.
        Passage(listing, span, _worth(_rows(listing, span), points) * (3 if span.start == 0 else 1))
        for span in spans
        if span
    )


def weight_of(path: str, role: str) -> float:
    if "test" in role or "deleted" in role:
        return 0.25
    return 1 if role == "plan" or grammar_for(path) else 0.6


def _clusters(rows: Sequence[Row], indexes: Sequence[int]) -> Iterator[range]:
    first = 0
    for position, index in enumerate(indexes):
        following = indexes[position + 1] if position + 1 < len(indexes) else math.inf
        length = index - indexes[first]
        at_a_break = length >= LONGEST_PASSAGE / 2 and not rows[index].text.strip()
        if following - index > 2 * CONTEXT or at_a_break or length >= LONGEST_PASSAGE:
            start, stop = indexes[first], index + 1
            # Context stops at other changed lines, which belong to passages of their own.
            while start > max(0, indexes[first] - CONTEXT) and not rows[start - 1].asked:
                start -= 1
            while stop < min(len(rows), index + 1 + CONTEXT) and not rows[stop].asked:
                stop += 1
            yield range(start, stop)
            first = position + 1


def _code_points(row: Row) -> float:
    text = row.text[:300]
    if not text.strip() or _IMPORT.match(text):
        return 0
    return 0.3 + 3 * bool(_DECISION.search(text)) + 2 * bool(_STAKES.search(text.lower()))


def _worth(rows: Sequence[Row], points: Callable[[Row], float]) -> float:
    """Between the total, which would favour bulk, and the density, which would favour crumbs."""
    return sum(map(points, rows)) / math.sqrt(200 + sum(len(row.text) for row in rows))


def _rows(listing: Listing, span: range) -> list[Row]:
    return listing.rows[span.start : span.stop]


def _ranked(passages: Iterable[Passage]) -> list[Passage]:
    return sorted(passages, key=lambda passage: -passage.worth)
