"""Short responses to comments. Those that could not be acted on share one note."""

from __future__ import annotations

from knowledge_check.github.client import Comment
from knowledge_check.github.ledger import Ledger
from knowledge_check.github.markers import Marker, key_of
from knowledge_check.text.markup import blocks

MOST_SAID = 5  # in one note; older comments are passed over in silence
MOST_KEYS = 1_000


class Declined(Exception):
    """Why a comment was not acted on, in Markdown of our own."""


class Notes:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._said = ledger.responded_to()
        self._texts: dict[str, str] = {}

    def has_said(self, key: str) -> bool:
        return key in self._said or key in self._texts

    def count(self, prefix: str) -> int:
        return sum(key.startswith(prefix) for key in (*self._said, *self._texts))

    def add(self, key: str, text: str) -> None:
        if not self.has_said(key):
            self._texts[key] = f"**Knowledge check:** {text}"

    def respond(self, comment: Comment, text: str, key: str = "") -> None:
        if not self.has_said(key := key or key_of(comment)):
            self._texts[key] = f"**Knowledge check, on [this comment]({comment.url}):** {text}"

    def post(self, *more_keys: str) -> None:
        if self._texts:
            keys = [*self._texts, *more_keys][-MOST_KEYS:]
            marker = Marker("note", self._ledger.head, about=",".join(keys))
            self._ledger.post(marker, blocks(*list(self._texts.values())[-MOST_SAID:]))
            self._said.update(self._texts)
            self._texts = {}
