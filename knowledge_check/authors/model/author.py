"""A model as author and grader: build a request, send it, and trust nothing in the reply."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from knowledge_check.authors.model import judging, writing
from knowledge_check.authors.model.exchange import Connection, Reply, Request
from knowledge_check.authors.port import Grades, Material, Ruling
from knowledge_check.quiz.question import Question, QuestionSet, Tokens
from knowledge_check.settings.schema import Settings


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
        reply = self._send(request, started)
        return replace(writing.read_questions(reply, material, self.name), left_out=left_out)

    def grade(self, material: Material, answers: Sequence[tuple[Question, str]]) -> Grades:
        if not answers:
            return Grades((), Tokens())
        started = time.monotonic()
        return judging.read_grades(self._send(judging.grading_request(material, answers), started), answers)

    def reconsider(self, material: Material, question: Question, answer: str, objection: str) -> Ruling:
        started = time.monotonic()
        request = judging.dispute_request(material, question, answer, objection, self.settings)
        return judging.read_ruling(self._send(request, started), question)

    def discuss(self, material: Material, question: Question, answer: str, remark: str) -> tuple[str, Tokens]:
        started = time.monotonic()
        request = judging.discussion_request(material, question, answer, remark, self.settings)
        reply = self._send(request, started)
        return judging.read_discussion(reply), reply.tokens

    def _send(self, request: Request, started: float) -> Reply:
        """The time spent on the prompt counts towards the deadline."""
        return self.connection.send(request, max(0.1, started + self.settings.timeout - time.monotonic()))
