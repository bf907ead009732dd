"""Literals, spelled one way whatever a formatter did to them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

_OPENING = re.compile(rb"([A-Za-z]*)('''|\"\"\"|['\"`])")
_HOLES = ("interpolation", "template_substitution")


def string_parts(node: Node) -> list[bytes | Node]:
    """Its text and its interpolations, with adjacent strings joined and the quote style gone."""
    parts: list[bytes | Node] = []
    pending = b'"'
    for string in node.named_children if node.type == "concatenated_string" else [node]:
        text = string.text or b""
        opening = _OPENING.match(text)
        if "comment" in string.type or string.type == "line_continuation":
            continue
        if not opening:  # Ruby's %q(...)
            pending += text
            continue
        prefix, start, end = opening[1].lower(), opening.end(), len(text) - len(opening[2])
        if b"b" in prefix and not pending.startswith(b"b"):
            pending = b"b" + pending
        for hole in (child for child in string.children if child.type in _HOLES) if b"{" in text else ():
            parts += [pending + _content(text[start : hole.start_byte - string.start_byte], prefix), hole]
            pending, start = b"", hole.end_byte - string.start_byte
        pending += _content(text[start:end], prefix)
    return [*parts, pending]


def number(text: bytes) -> bytes:
    decimal = re.fullmatch(rb"(\d*)\.(\d*)", text)
    return b"%s.%s" % (decimal[1] or b"0", decimal[2].rstrip(b"0")) if decimal else text.lower()


def macro_body(text: bytes) -> bytes:
    """The grammar leaves a C macro's body as raw text."""
    tokens = re.findall(
        rb"""(?<!\\)(?:"(?:\\.|[^"])*+"|'(?:\\.|[^'])*+')|//.*|\w+|\+\+|--|\S""", text.replace(b"\\\n", b" ")
    )
    return b" ".join(token for token in tokens if not token.startswith(b"//"))


def _content(text: bytes, prefix: bytes) -> bytes:
    if b"f" in prefix:
        text = text.replace(b"{{", b"{").replace(b"}}", b"}")
    if b"\\" not in text:
        return text
    if b"r" in prefix:
        return text.replace(b"\\", b"\\\\")
    return re.sub(
        rb"\\(?:([\"'])|([xuU][0-9A-Fa-f]+)|.)", lambda m: m[1] or (m[0].lower() if m[2] else m[0]), text
    )
