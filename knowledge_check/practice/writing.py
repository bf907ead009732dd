"""Questions about components, from the same authors and through the same vetting as a check's."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from knowledge_check.authors.port import GRACE_SECONDS, Material, Model
from knowledge_check.change.change import Change
from knowledge_check.change.reading import existing_code
from knowledge_check.change.snapshot import Snapshot
from knowledge_check.check.compose import Composer
from knowledge_check.errors import Failure
from knowledge_check.isolation import Child
from knowledge_check.learner import memory, questions
from knowledge_check.learner.answers import Kind
from knowledge_check.practice.component import Component
from knowledge_check.quiz.question import Question, QuestionSet, Tokens
from knowledge_check.workspace import Workspace

MOST_BUILT_IN = 15  # asked for at once
MOST_DUDS = 3  # replies in a row with no usable question, after which the model is not asked again


class Card(NamedTuple):
    """A question, with what it takes to show, grade and score it."""

    component: Component
    question: Question
    kind: Kind
    material: Material


class Order(NamedTuple):
    components: tuple[Component, ...]
    focus: str  # for a model
    wanted: int = 1


class Written(NamedTuple):
    questions: list[Question]
    material: Material
    by_model: bool
    brief: str


class Writer:
    def __init__(self, workspace: Workspace, snapshot: Snapshot) -> None:
        self._workspace, self.snapshot = workspace, snapshot
        self.model: Model | None = workspace.model  # None too once it has let us down
        self.tokens = Tokens()
        self.notices: list[str] = []
        self.drawn: list[Question] = []  # in this session, answered or not
        self._files: dict[tuple[str, ...], Change] = {}
        self._ahead: tuple[Order, Child[QuestionSet]] | None = None
        self._duds = 0

    def prepare(self, order: Order) -> None:
        """Set the model to work on an order that `write` is likely to get next."""
        if self.model and not (self._ahead and self._ahead[0] == order):
            self.stop()
            seconds = self._workspace.settings.timeout + GRACE_SECONDS
            self._ahead = order, Child(self.model.write, self._for_model(order), seconds=seconds)

    def stop(self) -> None:
        if self._ahead and (unused := self._ahead[1].result_if_ready()):
            self.tokens += unused.tokens
        self._ahead = None

    def write(self, order: Order) -> Written:
        """Free-text questions from the model; failing that, the built-in author's."""
        if model := self.model:
            material = self._for_model(order)
            composer = Composer(material, self._workspace.rng)
            quiz = composer.quiz(model, write=self._reply(model, order, material))
            self.tokens += quiz.tokens
            self.notices += quiz.notices
            self._duds = 0 if quiz.author == model.name else self._duds + 1
            if not self._duds:
                spares = [spare for spare in quiz.spares if spare.type == "open"]
                return Written([*quiz.questions, *spares], material, True, quiz.brief)
            if self._duds == MOST_DUDS:
                self.model = None
        return self.built_in(order.components)

    def built_in(self, components: Sequence[Component]) -> Written:
        material = replace(self.material(components), closed=MOST_BUILT_IN, open=0)
        quiz = Composer(material, self._workspace.rng).builtin()
        return Written([question for question in quiz.questions if question.gradable], material, False, "")

    def material(self, components: Sequence[Component]) -> Material:
        """The components' files, with only the components' lines marked to be asked about."""
        history, settings = self._workspace.history, self._workspace.settings
        paths = tuple(dict.fromkeys(component.path for component in components))
        if paths not in self._files:
            self._files[paths] = existing_code(self.snapshot, paths, settings)
        files = []
        for file in self._files[paths].files:
            lines = {
                n for item in components if item.path == file.path for n in item.asked_lines or item.lines
            }
            if edits := tuple(edit for edit in file.edits if not lines.isdisjoint(edit.lines)):
                files.append(replace(file, edits=edits))
        drawn = [question.prompt for question in self.drawn if not set(paths).isdisjoint(question.paths)]
        return Material(
            replace(self._files[paths], files=tuple(files)),
            "existing",
            difficulty=settings.difficulty,
            misses=tuple(miss.concept for miss in memory.open_misses(history, paths)),
            asked=tuple(dict.fromkeys([*questions.asked_prompts(history, paths), *drawn])),
        )

    def _for_model(self, order: Order) -> Material:
        return replace(self.material(order.components), closed=0, open=order.wanted, focus=order.focus)

    def _reply(self, model: Model, order: Order, material: Material) -> Callable[[], QuestionSet]:
        def reply() -> QuestionSet:
            try:
                if self._ahead and self._ahead[0] == order:
                    child, self._ahead = self._ahead[1], None
                    return child.result()
                model.warm()  # a session makes many calls
                return model.write(material)
            except Failure:
                self.model = None  # or every later question would wait for the same failure
                raise

        return reply
