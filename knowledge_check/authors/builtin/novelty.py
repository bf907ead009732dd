"""Tell code that is really new from code that was only moved, re-indented or renamed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from knowledge_check.change.change import Change, FileChange

MOST_LINES = 5000

_TOKEN = re.compile(r"""[A-Za-z_$#@][\w$]*(?:(?:\.|->)\w+)*|"[^"]*"|'[^']*'|\S""")
_FRAME = frozenset({"}", "{", "else", "if", "elif", "elsif", "(", ")", ";", ":", ","})


class Removed:
    """The lines that a change took out, from any of its files."""

    def __init__(self, change: Change, files: Sequence[FileChange]) -> None:
        rows = []
        for file in files:
            old = (change.source(file.path, removed=True) or "").split("\n") if file.removed_lines else []
            rows += [old[line - 1] for line in sorted(file.removed_lines) if line <= len(old)]
        self._by_length = defaultdict(list)
        for tokens in dict.fromkeys(map(_tokens, rows[:MOST_LINES])):
            self._by_length[len(tokens)].append(tokens)
        self._text = "".join("".join(rows[:MOST_LINES]).split())

    def has_line(self, row: str) -> bool:
        """The same line, or the same with one name swapped for another."""
        tokens = _tokens(row)
        return any(_is_renamed(tokens, old) for old in self._by_length[len(tokens)][:200])

    def has_expression(self, text: str) -> bool:
        """Only a long one counts: `x > 0` is in any code."""
        plain = "".join(text.split())
        return len(plain) > 9 and plain in self._text


def _tokens(row: str) -> tuple[str, ...]:
    return tuple(token for token in _TOKEN.findall(row) if token not in _FRAME)


def _is_renamed(new: tuple[str, ...], old: tuple[str, ...]) -> bool:
    swaps = set()
    for one, other in zip(new, old, strict=True):
        if one != other:
            if not all(re.match(r"[a-z_]", token) for token in (one, other)):
                return False
            parts, old_parts = (frozenset(re.findall(r"\w+", token)) for token in (one, other))
            swaps.add((parts - old_parts, old_parts - parts))
    return len(swaps) <= (len(new) > 2) + (len(new) > 8)
