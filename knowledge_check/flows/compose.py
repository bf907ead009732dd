"""From material to a vetted quiz: a model if there is one, else the built-in author."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from knowledge_check.authors.builtin.author import BuiltinAuthor
from knowledge_check.authors.port import Material, Model
from knowledge_check.errors import Failure, UsageError
from knowledge_check.quiz.not_quizzed import NotQuizzed
from knowledge_check.quiz.question import Question, QuestionSet, Tokens
from knowledge_check.quiz.quiz import Quiz, Shape, choose
from knowledge_check.quiz.vetting import vet
from knowledge_check.text.escaping import plural
from knowledge_check.text.redaction import redact

FILE = "file"


class Composer:
    """`seen` holds the identities of questions whose answers the person has been shown."""

    def __init__(self, material: Material, rng: random.Random, seen: Collection[str] = ()) -> None:
        self.material = replace(material, seed=rng.getrandbits(32))
        self._rng = rng
        self._seen = seen
        self._id = f"{rng.getrandbits(32):08x}"

    def builtin(self, written: QuestionSet | None = None) -> Quiz:
        """With nothing that can be graded, it asks for an explanation. `written` is its work, done ahead."""
        written = written or BuiltinAuthor().write(self.material)
        fit = vet(written.questions, self.material, self._rng).questions
        quiz = self._quiz(BuiltinAuthor.name, written, fit)
        if any(
            question.gradable for question in fit
        ):  # even if all are used up: a retry is no easier way out
            return quiz
        return replace(quiz, questions=tuple(q for q in fit if q.identity not in self._seen)[:1])

    def by_model(self, name: str, write: Callable[[], QuestionSet], begun: Quiz | None = None) -> Quiz:
        """`begun` is a built-in quiz whose first question is already on screen."""
        opening, tokens = begun.questions[:1] if begun else (), Tokens()
        try:
            written = write()
            vetted = vet(written.questions, self.material, self._rng)
            quiz = self._quiz(name, written, list(filter(self._is_in_scope, vetted.questions)), opening)
            if len(quiz.questions) > len(opening):
                return replace(quiz, brief=begun.brief) if begun else quiz
            reasons, tokens = (*written.malformed, *vetted.rejections), written.tokens
            cause = f"it wrote no usable new question{f' ({reasons[0]})' if reasons else ''}"
        except Failure as error:
            cause = str(error).rstrip(".")
        notice = f"Could not use {name}: {cause}. The built-in author is used instead."
        return replace(begun or self.builtin(), notices=(redact(notice),), tokens=tokens)

    def from_file(self, written: QuestionSet) -> Quiz:
        vetted = vet(written.questions, self.material, self._rng)
        reasons = (*written.malformed, *vetted.rejections)
        if not vetted.questions:
            why = "; ".join(reasons) or "it is empty"
            raise UsageError(f"The question set has no valid question: {why}. Correct it and try again.")
        quiz = self._quiz(FILE, written, vetted.questions)
        if not any(question.gradable for question in vetted.questions):
            quiz = replace(
                quiz, questions=tuple(q for q in vetted.questions if q.identity not in self._seen)[:1]
            )
        notices = [f"Left out {reason}." for reason in reasons]
        if quiz.questions and (held := len(vetted.questions) - len(quiz.questions)):
            notices.append(
                f"Held back {plural(held, 'question')}: already asked, or more than this difficulty takes."
            )
        return replace(quiz, notices=tuple(notices))

    def _quiz(
        self, author: str, written: QuestionSet, fit: Sequence[Question], opening: Sequence[Question] = ()
    ) -> Quiz:
        material = self.material
        fresh = [question for question in fit if question.identity not in self._seen]
        questions, spares = choose(fresh, Shape(material.closed, material.open), material.misses, opening)
        oversized = (
            NotQuizzed(file.path, "past the size limit") for file in material.change.files if file.oversized
        )
        skipped = {item.path: item for item in (*material.change.not_quizzed, *oversized, *written.left_out)}
        brief = redact(written.brief)
        return Quiz(
            self._id, author, brief, questions, spares, tuple(skipped.values()), tokens=written.tokens
        )

    def _is_in_scope(self, question: Question) -> bool:
        plans = (document.path for document in self.material.documents if document.role != "background plan")
        return not {*self.material.change.paths, *plans}.isdisjoint(question.paths)


def compose(material: Material, model: Model | None, rng: random.Random, seen: Collection[str] = ()) -> Quiz:
    """A quiz with no questions means that there is nothing new to ask."""
    composer = Composer(material, rng, seen)
    return (
        composer.by_model(model.name, lambda: model.write(composer.material)) if model else composer.builtin()
    )
