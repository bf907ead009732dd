"""Find a question's quotations in the source."""

from __future__ import annotations

import bisect
import itertools
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Protocol

from knowledge_check.quiz.question import Evidence, Excerpt
from knowledge_check.text.redaction import REDACTED, redact

SHORTEST_QUOTE = 4  # characters, without white space


class Sources(Protocol):
    def source(self, path: str, *, removed: bool = False) -> str | None:
        """A file's text, after the change or (`removed`) before it."""

    def changed_lines(self, path: str, *, removed: bool = False) -> Collection[int]: ...


def locate(evidence: Evidence, sources: Sources) -> Evidence | None:
    """The evidence with its line, or None if it is no quotation. Only white space and secrets may differ."""
    for removed in (evidence.removed, not evidence.removed):
        text = sources.source(evidence.path, removed=removed) or ""
        for quote in _as_shown(evidence, text):
            if lines := _lines_of(quote, text):
                changed = sources.changed_lines(evidence.path, removed=removed)
                line = max(lines, key=lambda line: (line == evidence.line, line in changed))
                return replace(evidence, quote=quote, line=line, removed=removed)
    return None


def hidden_values(written: str, shown: str) -> list[str] | None:
    """What was taken out of `written` to give `shown`, or None if they differ in any other way."""
    first, *others = " ".join(shown.split()).split(REDACTED)
    rest, values = " ".join(written.split()), []
    if not rest.startswith(first):
        return None
    rest = rest.removeprefix(first)
    for number, following in enumerate(others, 1):
        end = len(rest) - len(following) if number == len(others) else rest.find(following)
        if end <= 0 or not rest.startswith(following, end):
            return None
        values.append(rest[:end])
        rest = rest[end + len(following) :]
    return None if rest else values


def is_real(excerpt: Excerpt, sources: Sources) -> bool:
    return excerpt.text.strip() in (sources.source(excerpt.path, removed=excerpt.removed) or "")


def _as_shown(evidence: Evidence, text: str) -> Iterator[str]:
    """The ways in which the redacted source may have a quotation. An agent quotes the real file."""
    yield evidence.quote
    yield redact(evidence.quote, evidence.path)
    # A line alone may not show that its value is a secret, as under `name: PASSWORD`.
    hiding = [row.strip() for row in text.split("\n") if REDACTED in row and row.strip() != REDACTED]
    yield "\n".join(
        next((row for row in hiding if hidden_values(line, row)), line) for line in evidence.quote.split("\n")
    )


def _lines_of(quote: str, text: str) -> list[int]:
    needle = "".join(quote.split())
    if len(needle) < SHORTEST_QUOTE:
        return []
    lines = ["".join(line.split()) for line in text.split("\n")]
    haystack, ends = "".join(lines), list(itertools.accumulate(map(len, lines)))
    found, position = [], haystack.find(needle)
    while position >= 0:
        found.append(bisect.bisect_right(ends, position) + 1)
        position = haystack.find(needle, position + len(needle))
    return found
