"""Find a question's quotations in the source."""

from __future__ import annotations

import bisect
import itertools
from collections.abc import Collection
from dataclasses import replace
from typing import Protocol

from knowledge_check.quiz.question import Evidence, Excerpt
from knowledge_check.text.redaction import redact

SHORTEST_QUOTE = 4  # characters, without white space


class Sources(Protocol):
    def source(self, path: str, *, removed: bool = False) -> str | None:
        """A file's text, after the change or (`removed`) before it."""

    def changed_lines(self, path: str, *, removed: bool = False) -> Collection[int]: ...


def locate(evidence: Evidence, sources: Sources) -> Evidence | None:
    """The evidence with its line, or None if it is no quotation. Only white space may differ."""
    for quote in dict.fromkeys((redact(evidence.quote), redact(evidence.quote, evidence.path))):
        for removed in (evidence.removed, not evidence.removed):
            text = sources.source(evidence.path, removed=removed)
            if lines := _lines_of(quote, text or ""):
                changed = sources.changed_lines(evidence.path, removed=removed)
                line = max(lines, key=lambda line: (line == evidence.line, line in changed))
                return replace(evidence, quote=quote, line=line, removed=removed)
    return None


def is_real(excerpt: Excerpt, sources: Sources) -> bool:
    return excerpt.text.strip() in (sources.source(excerpt.path, removed=excerpt.removed) or "")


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
