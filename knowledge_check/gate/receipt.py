"""The distinct changes of a batch, and what the closing round showed about each."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from knowledge_check.gate.progress import Progress, Verdict
from knowledge_check.quiz.question import Question


class Item(NamedTuple):
    path: str
    line: int
    does: str
    added: Sequence[int] = ()
    removed: Sequence[int] = ()
    reason: str = ""  # why it is not substantive

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    def is_cited_by(self, question: Question) -> bool:
        return any(
            quoted.path == self.path and quoted.line <= line <= quoted.line + quoted.quote.count("\n")
            for quoted in question.evidence
            for line in (self.removed if quoted.removed else self.added)
        )


def verdict_on(item: Item, progress: Progress | None) -> Verdict:
    verdicts = {
        progress.verdict(given.slot)
        for given in (progress.counted if progress else ())
        if progress and item.is_cited_by(given.grade.question)
    } - {"not quizzed"}
    return "partial" if len(verdicts) > 1 else next(iter(verdicts), "not quizzed")
