"""Files that no grammar reads, as their exact lines."""

from __future__ import annotations

import re

from knowledge_check.change.edits import Edit, edits_between
from knowledge_check.syntax.directives import is_directive
from knowledge_check.syntax.statement import Statement, line_statements
from knowledge_check.text.decoding import split_lines

_LINE_COMMENTS = {
    "#": ".yaml .yml .toml .sh .bash .zsh .cfg .ini .tf .r .pl .ex .exs .gitignore dockerfile makefile",
    "--": ".sql .lua .hs",
    "//": ".kt .kts .swift .cpp .cc .hpp .php .scala .dart .proto .scss .jsonc .zig .gradle",
}


_IMPORT_SUFFIXES = (".kt", ".kts", ".swift", ".scala", ".dart", ".php", ".proto", ".hs", ".groovy")
_IMPORT = r"(?:import|use) [^(){]*$"


def line_edits(path: str, old: str, new: str, *, as_released: bool = False) -> tuple[Edit, ...]:
    """Blank lines and whole-line comments are left out. Fingerprint 1 knew no directives and no imports."""
    name = path.lower()
    comment = next(
        (start for start, ends in _LINE_COMMENTS.items() if name.endswith(tuple(ends.split()))), None
    )

    def substance(line: str) -> str:
        is_comment = comment and line.lstrip().startswith(comment) and not line.startswith("#!")
        return "" if is_comment and (as_released or not is_directive(line.lstrip())) else line.rstrip()

    before, after = (line_statements(map(substance, split_lines(text))) for text in (old, new))
    if name.endswith(_IMPORT_SUFFIXES) and not as_released:
        before, after = ([*map(_sortable_if_an_import, side)] for side in (before, after))
    return edits_between(before, after, old, new)


def _sortable_if_an_import(line: Statement) -> Statement:
    return line._replace(order="sortable") if re.match(_IMPORT.encode(), line.tokens[0]) else line
