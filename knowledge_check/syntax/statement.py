"""The unit in which two versions of a file are compared."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

# What a statement's position among its neighbours means.
#   fixed: moving it is a change      sortable: unless it stays among other sortable ones, as an import may
#   free: nothing                     only: the statement is just a marker, and nothing but its place counts
Order = Literal["fixed", "sortable", "free", "only"]


class Statement(NamedTuple):
    symbol: str
    nesting: str
    tokens: list[bytes]
    rows: list[int]  # where its own tokens are, from 0; nested statements have their own
    defines: bool = False
    order: Order = "fixed"
    start: int = 0  # in bytes


def line_statements(lines: Iterable[str], nesting: str = "") -> list[Statement]:
    """One for each line that is not empty."""
    return [
        Statement("", nesting, [line.encode(errors="replace")], [row])
        for row, line in enumerate(lines)
        if line
    ]
