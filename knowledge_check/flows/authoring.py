"""Write a local check's quiz without keeping the person waiting, or paying twice for the same lines."""

from __future__ import annotations

import hashlib
from dataclasses import replace

from knowledge_check.authors.builtin.author import SECONDS, BuiltinAuthor
from knowledge_check.authors.port import Model
from knowledge_check.flows.check import Check, failed_before
from knowledge_check.flows.compose import Composer
from knowledge_check.flows.workspace import Workspace
from knowledge_check.isolation import Child
from knowledge_check.learner import questions
from knowledge_check.quiz.not_quizzed import NotQuizzed
from knowledge_check.quiz.question import QuestionSet, Tokens
from knowledge_check.quiz.question_format import read_question_set, write_question
from knowledge_check.quiz.quiz import Quiz

_GRACE_SECONDS = 10  # beyond the model's own deadline, for gathering what it is sent


class Authoring:
    """`given` is a question set written elsewhere."""

    def __init__(self, workspace: Workspace, check: Check, given: QuestionSet | None = None) -> None:
        self._workspace, self._check, self._given = workspace, check, given
        self._composer = Composer(
            check.material, workspace.rng, questions.asked_identities(workspace.history)
        )
        self._begun: Quiz | None = None
        self._writer: Child[QuestionSet] | None = None
        self._head_start: Child[QuestionSet] | None = None

    def start_early(self) -> None:
        """Set the built-in author to work, if it will be needed, while the caller loads its screens."""
        if self._given is None and (self._workspace.model is None or self.needs_model):
            self._head_start = Child(BuiltinAuthor().write, self._composer.material, seconds=2 * SECONDS)

    @property
    def needs_model(self) -> bool:
        """Whether `quiz` will wait for a model."""
        return self._given is None and self._workspace.model is not None and self._kept() is None

    def begin(self) -> Quiz:
        """Start the model in the background. The built-in quiz returned may supply the first question."""
        builtin, model, material = self._builtin(), self._workspace.model, self._composer.material
        assert model
        if builtin.questions and builtin.questions[0].gradable:
            self._begun = builtin
            material = replace(material, asked=(*material.asked, builtin.questions[0].prompt))
        self._writer = Child(model.write, material, seconds=self._workspace.settings.timeout + _GRACE_SECONDS)
        return builtin if self._begun else replace(builtin, questions=())

    def quiz(self) -> Quiz:
        """A quiz with no questions means that there is nothing new to ask."""
        quiz = self._compose()
        # Lines that are only being revisited, or that nobody has failed, may see a question again.
        if not quiz.questions and (self._check.repeat or not self._is_retry()):
            fresh = Composer(self._check.material, self._workspace.rng)
            again = fresh.from_file(self._given) if self._given else fresh.builtin()
            return replace(again, notices=quiz.notices or again.notices, tokens=quiz.tokens)
        return quiz

    def stop(self) -> None:
        """End the background writer, keeping its questions if they are ready."""
        if self._writer and (written := self._writer.result_if_ready()):
            self._keep(written)
        if self._head_start:
            self._head_start.result_if_ready()
        self._writer = self._head_start = None

    def _builtin(self) -> Quiz:
        early, self._head_start = self._head_start, None
        return self._composer.builtin(early.result() if early else None)

    def _is_retry(self) -> bool:
        return self._workspace.settings.mode == "strict" and failed_before(self._workspace, self._check)

    def _compose(self) -> Quiz:
        if self._given is not None:
            return self._composer.from_file(self._given)
        if (model := self._workspace.model) is None:
            return self._builtin()
        quiz = self._composer.by_model(model.name, lambda: self._written_by(model), self._begun)
        if quiz.author != model.name:
            questions.discard(self._workspace.history, self._key)
        return quiz

    def _written_by(self, model: Model) -> QuestionSet:
        writer, self._writer = self._writer, None
        if not writer and (kept := self._kept()):
            return kept
        written = writer.result() if writer else model.write(self._composer.material)
        self._keep(written)
        return written

    def _keep(self, written: QuestionSet) -> None:
        content = {
            "brief": written.brief,
            "questions": list(map(write_question, written.questions)),
            "left_out": [[item.path, item.reason] for item in written.left_out],
            "tokens": [written.tokens.sent, written.tokens.received],
        }
        questions.keep(self._workspace.history, self._key, content, self._workspace.clock())

    def _kept(self) -> QuestionSet | None:
        content, model = questions.kept(self._workspace.history, self._key), self._workspace.model
        if not content or not model:
            return None
        left_out = tuple(NotQuizzed(*item) for item in content["left_out"])
        written = read_question_set(content, "the history", model.name)
        return replace(written, left_out=left_out, tokens=Tokens(*content["tokens"]))

    @property
    def _key(self) -> str:
        """Changes with the lines, and with what has been asked, so a retry is written afresh."""
        material, settings = self._check.material, self._workspace.settings
        plans = [document for document in material.documents if document.role == "plan"]
        inputs = (
            material.change.digest,
            sorted(material.change.paths),
            plans,
            material.asked,
            material.difficulty,
        )
        wishes = (settings.author, settings.model, settings.language)
        return "written " + hashlib.sha256(ascii((inputs, wishes)).encode()).hexdigest()
