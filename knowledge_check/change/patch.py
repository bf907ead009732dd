"""A change as a unified diff, drawn from the redacted text."""

from __future__ import annotations

import difflib

from knowledge_check.change.change import Change, FileChange
from knowledge_check.change.diff import Hunk
from knowledge_check.text.decoding import split_lines


def versions(change: Change, file: FileChange) -> tuple[list[str], list[str]]:
    old = change.before.read(file.old_path) if file.old_blob else ""
    new = change.after.read(file.path) if file.new_blob else ""
    return split_lines(old or ""), split_lines(new or "")


def hunks_of(change: Change, file: FileChange) -> list[Hunk]:
    old, new = versions(change, file)
    if not old or not new:
        return [Hunk(range(1, len(old) + 1), range(1, len(new) + 1))]
    hunks = change.hunks.get(file.path, [])
    if _untouched(old, [hunk.removed for hunk in hunks]) == _untouched(
        new, [hunk.added for hunk in hunks]
    ) and all(hunk.removed.stop <= len(old) + 1 and hunk.added.stop <= len(new) + 1 for hunk in hunks):
        return hunks
    # Git's lines are not ours in a UTF-16 or CR-only file.
    steps = difflib.SequenceMatcher(None, old, new).get_opcodes()
    return [Hunk(range(a + 1, b + 1), range(c + 1, d + 1)) for step, a, b, c, d in steps if step != "equal"]


def open_hunks(change: Change, file: FileChange) -> list[Hunk]:
    """The hunks that hold lines still to be asked about."""
    hunks = hunks_of(change, file)
    touched = [
        hunk
        for hunk in hunks
        if not (file.added_lines.isdisjoint(hunk.added) and file.removed_lines.isdisjoint(hunk.removed))
    ]
    return touched if touched and not file.oversized else hunks


def file_patch(change: Change, file: FileChange, context: int = 3) -> str:
    old, new = versions(change, file)
    hunks = open_hunks(change, file)
    lines = [
        f"--- {file.old_path if file.old_blob else '/dev/null'}",
        f"+++ {file.path if file.new_blob else '/dev/null'}",
    ]
    shown = 0  # the last line of the new version that is already out
    for hunk, following in zip(hunks, [*hunks[1:], None], strict=False):
        start = max(shown, hunk.added.start - 1 - context)
        if start > shown or hunk is hunks[0]:
            lead = hunk.added.start - 1 - start
            lines.append(f"@@ -{max(1, hunk.removed.start - lead)} +{start + 1} @@")
        lines += [f" {line}" for line in new[start : hunk.added.start - 1]]
        lines += [f"-{old[number - 1]}" for number in hunk.removed]
        lines += [f"+{new[number - 1]}" for number in hunk.added]
        shown = min(hunk.added.stop - 1 + context, following.added.start - 1 if following else len(new))
        lines += [f" {line}" for line in new[hunk.added.stop - 1 : shown]]
    return "\n".join(lines)


def _untouched(lines: list[str], spans: list[range]) -> list[str]:
    touched = {number for span in spans for number in span}
    return [line for number, line in enumerate(lines, 1) if number not in touched]
