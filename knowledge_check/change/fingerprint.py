"""Compare two versions of a file as statements: the one fingerprint behind every door."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from knowledge_check.change import plans, released
from knowledge_check.change.edits import Edit, digest, edits_between
from knowledge_check.change.lines import line_edits
from knowledge_check.change.renames import Rename, Respelling, Swap, renaming
from knowledge_check.syntax.languages import Grammar
from knowledge_check.syntax.statement import Statement, line_statements
from knowledge_check.syntax.statements import differing_statements

VERSION = 2

FORMATTING = "formatting or comments"
RENAMED = "names changed"

_JSON = (".json", ".jsonc", ".json5", ".webmanifest", ".babelrc", ".eslintrc", ".prettierrc")
_YAML = (".yaml", ".yml")
_STYLES = (".css", ".scss", ".less")


class Comparison(NamedTuple):
    edits: tuple[Edit, ...] = ()
    mechanical: str = ""  # why there are no edits
    renames: tuple[Rename, ...] = ()  # whether these count depends on the other files too
    variables: tuple[Swap, ...] = ()
    followed: tuple[str, ...] = ()  # the old names of renamed definitions whose use here changed with them
    released: tuple[Edit, ...] | None = None  # the edits under fingerprint 1, where those differ


def compare_code(
    grammar: Grammar, old: str, new: str, elsewhere: Sequence[Swap] = (), undo: Sequence[Swap] = ()
) -> Comparison:
    """`elsewhere` is what other files renamed. With `undo`, marks come out as before those renames."""
    before, after = differing_statements(grammar, old, new)
    found = renaming(before, after, grammar.name, elsewhere)
    sides = [found.before, after.statements]
    if grammar.carrier:
        sides = [_carried(grammar.carrier, *side) for side in zip(sides, (old, new), strict=True)]
    respell = Respelling.undoing(undo) if undo else None
    edits = edits_between(sides[0], sides[1], old, new, respell)
    reason = "" if edits else RENAMED if found.before != before.statements else FORMATTING
    first = (
        line_edits("", old, new, as_released=True)
        if grammar.carrier
        else released.code_edits(before, after, old, new, respell)
    )
    return Comparison(edits, reason, *found[1:], None if first == edits else first)


def compare_text(path: str, old: str, new: str) -> Comparison:
    """For files with no grammar. Data and styles are read by entry, and the rest line by line."""
    read = _reader(path.lower())
    before, after = (read(old), read(new)) if read else (None, None)
    edits = (
        line_edits(path, old, new)
        if before is None or after is None
        else edits_between(before, after, old, new)
    )
    first = line_edits(path, old, new, as_released=True)
    return Comparison(edits, "" if edits else FORMATTING, released=None if first == edits else first)


def compare_plans(old: str, new: str) -> Comparison:
    if not new.strip():
        return Comparison(mechanical="plan removed")
    if plans.is_draft(new):
        return Comparison(mechanical="draft plan")
    # A draft was never asked about, so approving it makes all of it new.
    old = "" if plans.is_draft(old) else old
    before, after = (
        [Statement("", "", [words.encode()], rows) for words, rows in plans.passages(text)]
        for text in (old, new)
    )
    edits = edits_between(before, after, old, new)
    return Comparison(edits, "" if edits else "plan progress")


def whole_file(old_blob: str, new_blob: str, size: int) -> Comparison:
    """Past the size limits a file is one edit: still due, but any change brings it back."""
    mark = ("+" if new_blob else "-") + digest(f"{old_blob}>{new_blob}".encode())
    return Comparison((Edit(mark, "", tuple(range(1, min(size // 40, 200) + 2))),))


def _reader(name: str) -> Callable[[str], list[Statement] | None] | None:
    if not name.endswith((*_JSON, *_YAML, *_STYLES)):
        return None
    from knowledge_check.syntax import data, styles

    if name.endswith(_STYLES):
        return styles.style_statements
    return data.json_statements if name.endswith(_JSON) else data.yaml_statements


def _carried(carrier: str, code: list[Statement], text: str) -> list[Statement]:
    """The code, with the styles and the markup or shell lines that stand around it."""
    from knowledge_check.syntax import embedded, styles

    parts = embedded.split(carrier, text)
    is_indented = carrier == "notebook" or re.search(
        r"<pre\b|<textarea\b|lang=.(?:pug|sass|styl)", parts.rest
    )
    rest = line_statements(map(str.rstrip if is_indented else str.strip, parts.rest.split("\n")), "around")
    return sorted([*code, *styles.style_statements(parts.styles), *rest], key=lambda item: item.rows[0])
