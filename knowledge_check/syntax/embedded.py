"""Files that carry code among other things: Vue and Svelte components, and notebooks.

Each part keeps its rows and byte offsets, with white space in place of the other parts.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from knowledge_check.text.notebooks import CELL

_STYLE_LANGUAGES = (None, "css", "scss", "less", "postcss")
_SCRIPT_LANGUAGES = (None, "js", "ts", "javascript", "typescript")
_PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%prun")

_Piece = tuple[str, str]  # the part, and its text


class Parts(NamedTuple):
    code: str
    styles: str
    rest: str


def split(carrier: str, text: str) -> Parts:
    """`carrier` is "component" or "notebook"."""
    pieces = list(_component(text) if carrier == "component" else _notebook(text))
    return Parts(
        *("".join(piece if own == part else _blank(piece) for own, piece in pieces) for part in Parts._fields)
    )


def _component(text: str) -> Iterator[_Piece]:
    opening = re.compile(
        r"""(?m)^[ \t]*+<(script|style)\b((?:"[^"]{0,500}"|'[^']{0,500}'|[^<>"'])*+)(?<!/)>"""
    )
    done = 0
    while (tag := opening.search(text, done)) and (end := text.find(f"</{tag[1]}", tag.end())) >= 0:
        named = re.search(r"""\b(?:lang|type)=["']?(?:text/)?(?!module)([\w+/]+)""", tag[2])
        part, known = ("code", _SCRIPT_LANGUAGES) if tag[1] == "script" else ("styles", _STYLE_LANGUAGES)
        yield "rest", text[done : tag.end()]
        yield part if (named and named[1]) in known else "rest", text[tag.end() : end]
        done = end
    yield "rest", text[done:]


def _notebook(script: str) -> Iterator[_Piece]:
    is_python, brackets = True, 0
    for line in re.findall(r".*\n|.+", script):
        if line.startswith(CELL):
            is_python, brackets = line.strip() == CELL, 0
            yield "code", line
            continue
        is_python &= not line.startswith("%%") or line.startswith(_PYTHON_CELL_MAGICS)
        # Inside brackets, `%` and `!=` continue an expression.
        is_magic = brackets <= 0 and line.lstrip().startswith(("%", "!"))
        brackets += 0 if is_magic else sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
        yield "code" if is_python and not is_magic else "rest", line


def _blank(text: str) -> str:
    return "\n".join(" " * len(line.encode(errors="replace")) for line in text.split("\n"))
