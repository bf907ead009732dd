"""List a change as its distinct parts: one per new definition, and one per passage of edited lines."""

from __future__ import annotations

import re
from collections.abc import Sequence

from knowledge_check.change.change import Change, FileChange
from knowledge_check.change.diff import Hunk, read_hunks
from knowledge_check.change.edits import Edit
from knowledge_check.change.kinds import is_test
from knowledge_check.change.patch import hunks_of
from knowledge_check.gate.receipt import Item
from knowledge_check.gate.rules import LEVELS
from knowledge_check.text.decoding import split_lines
from knowledge_check.text.escaping import one_line

_READABLE = ("formatting or comments", "names changed", "moved code", "prose", "already checked")
_IMPORT = re.compile(r"(import|from \S+ import|(pub )?use|using|require(_relative)?|#include)\b")
_IMPORTS = "imports"
_NEARBY = 5  # unchanged lines, beyond which two edits to one definition are two changes
_QUOTED = 60  # characters


def distinct_changes(change: Change) -> list[Item]:
    """The substantive ones first."""
    items = [item for file in change.files for item in _items(change, file)]
    if all(item.reason for item in items):  # imports follow from other changes, unless there are none
        items = [item._replace(reason="") for item in items]
    items.sort(key=lambda item: bool(item.reason))
    readable = [item.path for item in change.not_quizzed if item.reason in _READABLE][:200]
    hunks = (
        read_hunks(change.after.repository, change.before.tree, change.after.tree, readable)
        if readable
        else {}
    )
    for item in change.not_quizzed:
        line = next((max(1, hunk.added.start) for hunk in hunks.get(item.path, ())), 1)
        items.append(Item(item.path, line, f"({item.reason})", reason=item.reason))
    return items


def fewest_questions(items: Sequence[Item], level: str) -> int:
    """One per substantive change, up to the level's count. Tests alone take one."""
    substantive = [item for item in items if not item.reason]
    in_code = sum(not is_test(item.path) for item in substantive)
    return min(LEVELS[level].questions, in_code or len(substantive[:1]))


def _items(change: Change, file: FileChange) -> list[Item]:
    hunks = hunks_of(change, file)
    texts = {side: split_lines(change.source(file.path, removed=side) or "") for side in (False, True)}

    def text_of(edit: Edit) -> str:
        return one_line("".join(texts[edit.removed][edit.lines[0] - 1 : edit.lines[0]]))

    signs = {(edit.symbol, edit.mark[0]) for edit in file.edits if edit.defines}
    added, removed = ({symbol for symbol, sign in signs if sign == side} for side in "+-")
    whole = added ^ removed  # what is inside a definition that came or went is no change of its own
    passages = _passages(hunks)
    groups: dict[tuple[str, Hunk | str | None], list[Edit]] = {}
    for edit in file.edits:
        parts = edit.symbol.split(".")
        outer = (".".join(parts[:depth]) for depth in range(1, len(parts)))
        symbol = next((name for name in outer if name in whole), edit.symbol)
        run: Hunk | str | None = _hunk_of(edit, hunks)
        if symbol:
            run = None if symbol in whole else passages.get(_hunk_of(edit, hunks))
        elif _IMPORT.match(text_of(edit)):
            run = _IMPORTS
        groups.setdefault((symbol, run), []).append(edit)

    items = []
    for (symbol, run), edits in groups.items():
        item = _placed(file, edits, hunks, len(texts[False]))
        telling = min(edits, key=lambda edit: (edit.removed, edit.defines, edit.lines[0]))
        does = _summary(item, symbol, "" if symbol in whole else text_of(telling))
        does = "changes a file that is past the size limit" if file.oversized else does
        items.append(item._replace(does=does, reason=_IMPORTS if run == _IMPORTS else ""))
    return sorted(items, key=lambda item: item.line)


def _passages(hunks: Sequence[Hunk]) -> dict[Hunk | None, Hunk]:
    """For each hunk, the first of the run of nearby ones that it belongs to."""
    first: dict[Hunk | None, Hunk] = {}
    for before, hunk in zip([None, *hunks], hunks, strict=False):
        first[hunk] = first[before] if before and hunk.added.start - before.added.stop <= _NEARBY else hunk
    return first


def _placed(file: FileChange, edits: Sequence[Edit], hunks: Sequence[Hunk], last_line: int) -> Item:
    """A removal is placed where the gap now is."""
    added, removed = (
        sorted({line for edit in edits if edit.removed == side for line in edit.lines})
        for side in (False, True)
    )
    hunk = _hunk_of(edits[0], hunks)
    gap = [max(1, min(hunk.added.start, last_line))] if hunk and file.new_blob else []
    return Item(file.path, (added or gap or removed)[0], "", added, removed)


def _summary(item: Item, symbol: str, text: str) -> str:
    """With no `text`, the whole definition came or went."""
    size = ", ".join(
        f"{sign}{len(lines)}" for sign, lines in (("+", item.added), ("-", item.removed)) if lines
    )
    verb = "adds" if item.added else "removes"
    if not text:
        return f"{verb} `{symbol}` ({size})"
    quoted = f"`{text[:_QUOTED]}{'…' if text[_QUOTED:] else ''}`"
    if item.added and item.removed:
        return f"changes {f'`{symbol}`' if symbol else 'this'}, now with {quoted} ({size})"
    return f"{verb} {quoted}{f' in `{symbol}`' if symbol else ''} ({size})"


def _hunk_of(edit: Edit, hunks: Sequence[Hunk]) -> Hunk | None:
    return next(
        (hunk for hunk in hunks if edit.lines[0] in (hunk.removed if edit.removed else hunk.added)), None
    )
