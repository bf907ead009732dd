"""Read an option's preview from the repository. The author only points at a line."""

from __future__ import annotations

from collections.abc import Sequence

from knowledge_check.gate.rules import Level
from knowledge_check.quiz.evidence import Sources
from knowledge_check.quiz.question import Evidence, Excerpt
from knowledge_check.quiz.vetting import Unfit
from knowledge_check.text.decoding import split_lines


def read_previews(places: Sequence[Evidence], sources: Sources, level: Level) -> tuple[Excerpt, ...]:
    """Real lines around each place, all of one height. Raises Unfit."""
    files = [split_lines(sources.source(place.path) or "") for place in places]
    fewest, most = level.preview_lines
    for place, lines in zip(places, files, strict=True):
        if not 1 <= place.line <= len(lines) or not lines[place.line - 1].strip():
            raise Unfit(f"its preview {place.path}:{place.line} is not a line of code in the repository")
        if len(lines) < fewest:
            raise Unfit(
                f"{place.path} is too short for a preview of {fewest} lines; point elsewhere, or use none"
            )
    height = min([most, *map(len, files)])
    return tuple(_window(place, lines, height) for place, lines in zip(places, files, strict=True))


def _window(place: Evidence, lines: list[str], height: int) -> Excerpt:
    start = max(0, min(place.line - 1 - (height - 1) // 2, len(lines) - height))
    return Excerpt(place.path, start + 1, "\n".join(lines[start : start + height]))
