"""A model as author and grader: build a request, send it, and trust nothing in the reply."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from knowledge_check.authors.model import judging, writing
from knowledge_check.authors.model.exchange import Connection, Reply, Request, wasted
from knowledge_check.authors.port import AuthorError, Grades, Material, Ruling
from knowledge_check.quiz.question import Question, QuestionSet, Tokens
from knowledge_check.settings.schema import Settings

T = TypeVar("T")


@dataclass(frozen=True)
class PromptedModel:
    connection: Connection
    settings: Settings

    @property
    def name(self) -> str:
        return self.connection.name

    def warm(self) -> None:
        self.connection.warm()

    def write(self, material: Material) -> QuestionSet:
        started = time.monotonic()
        request, left_out = writing.writing_request(material, self.settings)
        written = self._ask(request, started, lambda got: writing.read_questions(got, material, self.name))
        return replace(written, left_out=left_out)

    def grade(self, material: Material, answers: Sequence[tuple[Question, str]]) -> Grades:
        if not answers:
            return Grades((), Tokens())
        started = time.monotonic()
        request = judging.grading_request(material, answers)
        return self._ask(request, started, lambda got: judging.read_grades(got, answers))

    def reconsider(self, material: Material, question: Question, answer: str, objection: str) -> Ruling:
        started = time.monotonic()
        request = judging.dispute_request(material, question, answer, objection, self.settings)
        return self._ask(request, started, lambda got: judging.read_ruling(got, question))

    def discuss(self, material: Material, question: Question, answer: str, remark: str) -> tuple[str, Tokens]:
        started = time.monotonic()
        request = judging.discussion_request(material, question, answer, remark, self.settings)
        return self._ask(request, started, lambda got: (judging.read_discussion(got), got.tokens))

    def _ask(self, request: Request, started: float, read: Callable[[Reply], T]) -> T:
        """The time spent on the prompt counts towards the deadline."""
        reply = self.connection.send(request, max(0.1, started + self.settings.timeout - time.monotonic()))
        try:
            return read(reply)
        except AuthorError as error:
            raise wasted(str(error), reply.tokens) from None
