"""A model that asks again with less when the request was too long, and does not retry a hard failure."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from knowledge_check.authors.model.author import PromptedModel
from knowledge_check.authors.model.exchange import Connection
from knowledge_check.authors.model.fitting import TooLong
from knowledge_check.authors.model.outages import Outages
from knowledge_check.authors.port import DraftListener, Grades, Material, Ruling, Unavailable
from knowledge_check.quiz.question import Question, QuestionSet, Tokens
from knowledge_check.settings.schema import Settings

T = TypeVar("T")

MOST_SHRINKS = 6  # each at least halves the source, or goes straight to the context's size


@dataclass(frozen=True)
class RecoveringModel:
    connection: Connection
    settings: Settings
    outages: Outages | None

    @property
    def name(self) -> str:
        return self.connection.name

    def warm(self) -> None:
        self.connection.warm()

    def write(self, material: Material, listener: DraftListener | None = None) -> QuestionSet:
        drafts = []

        def hear(draft: QuestionSet) -> None:
            drafts.append(draft)
            if listener:
                listener(draft)

        # A slow model that got some questions out in time is worth asking again.
        return self._call(
            lambda model: model.write(material, listener and hear), was_useful=lambda: bool(drafts)
        )

    def grade(self, material: Material, answers: Sequence[tuple[Question, str]]) -> Grades:
        return self._call(lambda model: model.grade(material, answers)) if answers else Grades((), Tokens())

    def reconsider(self, material: Material, question: Question, answer: str, objection: str) -> Ruling:
        return self._call(lambda model: model.reconsider(material, question, answer, objection))

    def discuss(self, material: Material, question: Question, answer: str, remark: str) -> tuple[str, Tokens]:
        return self._call(lambda model: model.discuss(material, question, answer, remark))

    def _call(self, ask: Callable[[PromptedModel], T], was_useful: Callable[[], bool] = bool) -> T:
        if self.outages and (cause := self.outages.current()):
            raise Unavailable(cause)
        try:
            return self._fitted(ask)
        except Unavailable as failure:
            if self.outages and not was_useful():
                self.outages.remember(str(failure).rstrip("."))
            raise

    def _fitted(self, ask: Callable[[PromptedModel], T]) -> T:
        model = PromptedModel(self.connection, self.settings)
        deadline = time.monotonic() + self.settings.timeout
        for _ in range(MOST_SHRINKS):
            try:
                return ask(model)
            except TooLong as complaint:
                smaller = replace(self.connection, room=complaint.room)  # type: ignore[type-var]
                seconds = max(0, math.ceil(deadline - time.monotonic()))
                model = PromptedModel(smaller, self.settings._replace(timeout=seconds))
        return ask(model)
