"""List a change as its distinct parts: one per definition, and one per run of lines outside any."""

from __future__ import annotations

from collections.abc import Sequence

from knowledge_check.change.change import Change, FileChange
from knowledge_check.change.diff import Hunk, read_hunks
from knowledge_check.change.fingerprint import Edit
from knowledge_check.quiz.round.receipt import Item
from knowledge_check.text.escaping import one_line, plural

_READABLE = ("formatting or comments", "names changed", "moved code", "prose", "already checked")
_QUOTED = 60  # characters


def distinct_changes(change: Change) -> list[Item]:
    """The substantive ones first."""
    items = [item for file in change.files for item in _items(change, file)]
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


def _items(change: Change, file: FileChange) -> list[Item]:
    hunks = change.hunks.get(file.path, [])
    groups: dict[str | Hunk | None, list[Edit]] = {}
    for edit in file.edits:
        groups.setdefault(edit.symbol or _hunk_of(edit, hunks), []).append(edit)
    return sorted(
        (_item(change, file, edits, hunks) for edits in groups.values()), key=lambda item: item.line
    )


def _item(change: Change, file: FileChange, edits: Sequence[Edit], hunks: Sequence[Hunk]) -> Item:
    added, removed = (
        sorted({line for edit in edits if edit.removed == side for line in edit.lines})
        for side in (False, True)
    )
    hunk = _hunk_of(edits[0], hunks)
    line = added[0] if added else max(1, hunk.added.start) if hunk and file.new_blob else removed[0]
    size = ", ".join(f"{sign}{len(lines)}" for sign, lines in (("+", added), ("-", removed)) if lines)
    if file.oversized:
        return Item(file.path, 1, "changes a file that is past the size limit", added, removed)
    verb = "changes" if added and removed else "adds" if added else "removes"
    if (symbol := edits[0].symbol) and any(edit.defines for edit in edits) and verb != "changes":
        return Item(
            file.path, line, f"{verb} `{symbol}` ({plural(len(added or removed), 'line')})", added, removed
        )
    text = one_line(
        (change.source(file.path, removed=not added) or "").split("\n")[(added or removed)[0] - 1]
    )
    quoted = f"`{text[:_QUOTED]}{'…' if text[_QUOTED:] else ''}`"
    does = f"{'now has' if verb == 'changes' else verb} {quoted}" + (f" in `{symbol}`" if symbol else "")
    return Item(file.path, line, f"{does} ({size})", added, removed)


def _hunk_of(edit: Edit, hunks: Sequence[Hunk]) -> Hunk | None:
    return next(
        (hunk for hunk in hunks if edit.lines[0] in (hunk.removed if edit.removed else hunk.added)), None
    )
