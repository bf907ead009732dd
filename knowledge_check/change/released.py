"""Fingerprint 1's marks, where they differ from today's. Lines that were settled under it stay settled.

Nothing here may change, nor may what `lines.py` and `syntax/statements.py` make for it.
"""

from __future__ import annotations

import codecs
import contextlib
import json
from collections import defaultdict

from knowledge_check.change.edits import Edit, edits_between
from knowledge_check.change.lines import line_edits
from knowledge_check.change.renames import Respelling
from knowledge_check.syntax.statement import Statement
from knowledge_check.syntax.statements import Version


def as_read(data: bytes) -> bytes:
    """In UTF-8. It took any text that was not Unicode for Windows-1252."""
    try:
        data.decode()
    except UnicodeDecodeError:
        if b"\0" not in data and not data.startswith(codecs.BOM_UTF8):
            return data.decode("cp1252", "replace").encode()
    return data


def code_edits(
    before: Version, after: Version, old: str, new: str, respell: Respelling | None
) -> tuple[Edit, ...]:
    was, now = ([*map(_as_digested, side.released)] for side in (before, after))
    return edits_between(was, now, old, new, respell)


def notebook_edits(old: str, new: str, old_script: str, new_script: str) -> tuple[Edit, ...]:
    """It compared the lines of the JSON. Those that are no code get no line of the script."""
    texts = {True: old.split("\n"), False: new.split("\n")}
    numbers: dict[tuple[bool, str], list[int]] = defaultdict(list)
    for removed, script in ((True, old_script), (False, new_script)):
        for number, line in enumerate(script.split("\n"), 1):
            numbers[removed, line.rstrip()].append(number)

    def in_script(edit: Edit) -> Edit:
        lines: list[int] = []
        with contextlib.suppress(ValueError, RecursionError):
            code = json.loads(texts[edit.removed][edit.lines[0] - 1].rstrip(", "))
            lines = numbers[edit.removed, code.rstrip()] if isinstance(code, str) and code.strip() else []
        return edit._replace(lines=tuple(lines[:20]))

    return tuple(map(in_script, line_edits("", old, new, as_released=True)))


def _as_digested(statement: Statement) -> Statement:
    """It sorted the words of an import."""
    if statement.order != "free":
        return statement
    tokens = statement.tokens
    start = next((tokens.index(word) for word in (b"{", b"import") if word in tokens), len(tokens))
    return statement._replace(tokens=tokens[:start] + sorted(tokens[start:]))
