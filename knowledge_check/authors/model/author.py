"""A model as author and grader: build a request, send it, and trust nothing in the reply."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from knowledge_check.authors.model import judging, writing
from knowledge_check.authors.model.exchange import Connection, Listener, ModelReply, ModelRequest, wasted
from knowledge_check.authors.model.streaming import QuestionStream
from knowledge_check.authors.port import AuthorError, DraftListener, Grades, Material, Ruling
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

    def write(self, material: Material, listener: DraftListener | None = None) -> QuestionSet:
        started = time.monotonic()
        request, left_out = writing.writing_request(material, self.settings, self.connection.room)
        stream, draft = QuestionStream(), QuestionSet("", (), left_out=left_out)

        def hear(piece: str) -> None:
            nonlocal draft
            if listener and len(draft.questions) < writing.MOST_QUESTIONS and (entries := stream.feed(piece)):
                part = ModelReply(json.dumps({"questions": entries}), Tokens())
                new = writing.read_questions(part, material, self.name).questions
                draft = replace(draft, questions=(*draft.questions, *new))
                listener(draft)

        def read(reply: ModelReply) -> QuestionSet:
            try:
                return replace(writing.read_questions(reply, material, self.name), left_out=left_out)
            except AuthorError:
                if stream.is_empty:  # it came in one piece, which may hold whole questions all the same
                    hear(reply.text)
                raise

        return self._ask(request, started, read, hear if listener else None)

    def grade(self, material: Material, answers: Sequence[tuple[Question, str]]) -> Grades:
        if not answers:
            return Grades((), Tokens())
        started = time.monotonic()
        request = judging.grading_request(material, answers, self.connection.room)
        return self._ask(request, started, lambda got: judging.read_grades(got, answers))

    def reconsider(self, material: Material, question: Question, answer: str, objection: str) -> Ruling:
        started = time.monotonic()
        request = judging.dispute_request(
            material, question, answer, objection, self.settings, self.connection.room
        )
        return self._ask(request, started, lambda got: judging.read_ruling(got, question))

    def discuss(self, material: Material, question: Question, answer: str, remark: str) -> tuple[str, Tokens]:
        started = time.monotonic()
        request = judging.discussion_request(
            material, question, answer, remark, self.settings, self.connection.room
        )
        return self._ask(request, started, lambda got: (judging.read_discussion(got), got.tokens))

    def _ask(
        self,
        request: ModelRequest,
        started: float,
        read: Callable[[ModelReply], T],
        listener: Listener | None = None,
    ) -> T:
        """The time spent on the prompt counts towards the deadline."""
        seconds = max(0.1, started + self.settings.timeout - time.monotonic())
        reply = self.connection.send(request, seconds, listener)
        try:
            return read(reply)
        except AuthorError as error:
            raise wasted(str(error), reply.tokens) from None
