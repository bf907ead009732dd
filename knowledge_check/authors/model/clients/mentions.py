"""Clients read `@path` and `$skill` in a prompt as orders to send a file along.

Such signs travel as look-alikes, and come back as themselves, so that quotations still match the source.
"""

from __future__ import annotations

import re
from collections.abc import Collection

from knowledge_check.authors.model.exchange import Listener

# Full-width, and small for text that has those.
_LOOK_ALIKES = {"@": ("\uff20", "\ufe6b"), "$": ("\uff04", "\ufe69")}


class Disguised:
    """`text` with every sign that one of the `patterns` matches in disguise."""

    def __init__(self, text: str, patterns: Collection[str]) -> None:
        self._twins = {
            sign: second if re.search(_spellings(first), text) else first
            for sign, (first, second) in _LOOK_ALIKES.items()
        }
        self._used: set[str] = set()
        for pattern in filter(None, patterns):
            text = re.sub(pattern, self._disguise, text)
        notes = [
            f"Above, {self._twins[sign]} stands for an ordinary {sign} sign. Read it and write it as that.\n"
            for sign in sorted(self._used)
        ]
        self.text = "\n".join([text, *notes])

    def restored(self, reply: str) -> str:
        for sign in self._used:
            reply = re.sub(_spellings(self._twins[sign]), sign, reply)
        return reply

    def restoring(self, listener: Listener | None) -> Listener:
        held = ""

        def hear(piece: str) -> None:
            nonlocal held
            text = self.restored(held + piece) if piece else ""
            # A look-alike may come as a JSON escape, and that in two pieces.
            unfinished = re.search(r"\\(u\w{0,3})?\Z", text) if self._used else None
            held = unfinished[0] if unfinished else ""
            if listener and ((ready := text.removesuffix(held)) or not piece):
                listener(ready)

        return hear

    def _disguise(self, match: re.Match[str]) -> str:
        self._used.add(match[0])
        return self._twins[match[0]]


def _spellings(character: str) -> str:
    return rf"{character}|\\u(?i:{ord(character):04x})"
