"""Tell code that is really new from code that was only moved, re-indented or renamed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from knowledge_check.change.change import Change, FileChange

MOST_LINES = 5000

_TOKEN = re.compile(r"""[A-Za-z_$#@][\w$]*(?:(?:\.|->)\w+)*|"[^"]*"|'[^']*'|\S""")
_FRAME = frozenset({"}", "{", "else", "if", "elif", "elsif", "(", ")", ";", ":", ","})


class MovedCode:
    """The lines that a change took out and put in, in any of its files."""

    def __init__(self, change: Change, files: Sequence[FileChange]) -> None:
        self.added_text = "\n".join(_changed_rows(change, files, removed=False))
        rows = _changed_rows(change, files, removed=True)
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


def _changed_rows(change: Change, files: Sequence[FileChange], removed: bool) -> list[str]:
    found = []
    for file in files:
        lines = file.removed_lines if removed else file.added_lines
        rows = (change.source(file.path, removed=removed) or "").split("\n") if lines else []
        found += [rows[line - 1] for line in sorted(lines) if line <= len(rows)]
    return found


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
