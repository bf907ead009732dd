"""The text between JSX tags, as it is rendered: a line break drops the space that `{" "}` keeps."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node


def is_space(node: Node) -> bool:
    return (
        node.type == "jsx_expression"
        and node.end_byte - node.start_byte == 5
        and node.text in (b'{" "}', b"{' '}")
    )


def with_text(element: Node) -> Iterator[Node | bytes]:
    """Its children, and before each that is not text, the text that leads up to it."""
    source, start = element.text or b"", element.start_byte
    text, done = b"", 0
    for child in element.children:
        if child.type != "jsx_text":
            text += _rendered(source[done : child.start_byte - start])
            done = child.end_byte - start
            if is_space(child):
                text += b" "
            elif text:
                yield re.sub(rb" +", b" ", text)
                text = b""
        yield child


def _rendered(written: bytes) -> bytes:
    first, *others = written.split(b"\n")
    if not others:
        return written
    lines = (first.rstrip(), *(line.strip() for line in others[:-1]), others[-1].lstrip())
    return b" ".join(filter(None, lines))
