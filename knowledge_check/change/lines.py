"""Files that no grammar reads, as their exact lines."""

from __future__ import annotations

from knowledge_check.change.edits import Edit, edits_between
from knowledge_check.syntax.statement import line_statements
from knowledge_check.text.decoding import split_lines

_LINE_COMMENTS = {
    "#": ".yaml .yml .toml .sh .bash .zsh .cfg .ini .tf .r .pl .ex .exs .gitignore dockerfile makefile",
    "--": ".sql .lua .hs",
    "//": ".kt .kts .swift .cpp .cc .hpp .php .scala .dart .proto .scss .jsonc .zig .gradle",
}


def line_edits(path: str, old: str, new: str) -> tuple[Edit, ...]:
    """Blank lines and whole-line comments are left out."""
    name = path.lower()
    comment = next(
        (start for start, ends in _LINE_COMMENTS.items() if name.endswith(tuple(ends.split()))), None
    )

    def substance(line: str) -> str:
        is_comment = comment and line.lstrip().startswith(comment) and not line.startswith("#!")
        return "" if is_comment else line.rstrip()

    before, after = (line_statements(map(substance, split_lines(text))) for text in (old, new))
    return edits_between(before, after, old, new)
