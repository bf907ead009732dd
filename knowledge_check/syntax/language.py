"""The table that describes one language's syntax tree."""

from __future__ import annotations

from typing import NamedTuple


def kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())


class Outline(NamedTuple):
    """The node kinds that split a file into statements. Changing one changes fingerprints."""

    blocks: frozenset[str]  # each named child is a statement
    symbols: frozenset[str]  # named definitions
    imports: frozenset[str]  # their order, and the order within them, is a formatter's business
    closures: frozenset[str] = frozenset()  # named by what they are assigned to
    optional_parentheses: frozenset[str] = frozenset()
    either_quote: bool = False
    docstrings: bool = False
