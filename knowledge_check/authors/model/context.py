"""What the parser knows about a change: its whole functions, and the code around them."""

from __future__ import annotations

from typing import NamedTuple

from knowledge_check.change.change import Change


class Related(NamedTuple):
    path: str
    role: str
    first: int
    last: int


class Facts(NamedTuple):
    functions: dict[str, list[tuple[int, int]]]  # first and last lines, by path
    related: list[Related]  # most useful first


def syntax_facts(change: Change, seconds: float) -> Facts:
    return Facts({}, [])
