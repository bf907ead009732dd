"""The checks that every question passes, whoever wrote it."""

from __future__ import annotations

import random
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from knowledge_check.quiz.evidence import Sources, is_real, locate
from knowledge_check.quiz.question import EXPLAIN, LETTERS, Question
from knowledge_check.text.redaction import redact


class Unfit(ValueError):
    """Why a question may not be asked."""


@dataclass(frozen=True)
class Vetted:
    questions: tuple[Question, ...]
    rejections: tuple[str, ...]


def vet(questions: Iterable[Question], sources: Sources, rng: random.Random) -> Vetted:
    """The fit questions in their order, with evidence located and options shuffled."""
    kept: dict[str, Question] = {}
    rejections = []
    for number, question in enumerate(questions, 1):
        try:
            fit = vet_question(question, sources, rng)
            if fit.identity in kept:
                raise Unfit("it repeats an earlier question")
            kept[fit.identity] = fit
        except Unfit as reason:
            rejections.append(f"question {number}: {reason}")
    return Vetted(tuple(kept.values()), tuple(rejections))


def vet_question(question: Question, sources: Sources, rng: random.Random) -> Question:
    """Raises Unfit."""
    question = _redacted(question)
    if not question.prompt or not question.explanation:
        raise Unfit("it needs a prompt and an explanation")
    {"choice": _check_choice, "short": _check_short, "open": _check_open}[question.type](question)
    return shuffled(_located(question, sources), rng)


def overlap(first: Question, second: Question) -> bool:
    """Whether two questions are too close to share a quiz: one would repeat or reveal the other."""
    same_point = first.concept.casefold() == second.concept.casefold() and bool(first.family)
    return same_point or first.identity == second.identity


def shuffled(question: Question, rng: random.Random) -> Question:
    if question.type != "choice":
        return question
    order = rng.sample(range(len(question.options)), len(question.options))
    options = tuple(question.options[index] for index in order)
    return replace(question, options=options, answer=order.index(question.answer))


def _redacted(question: Question) -> Question:
    return replace(
        question,
        concept=redact(question.concept),
        prompt=redact(question.prompt),
        explanation=redact(question.explanation),
        options=tuple(map(redact, question.options)),
        accept=tuple(map(redact, question.accept)),
        concepts=tuple(map(redact, question.concepts)),
    )


def _located(question: Question, sources: Sources) -> Question:
    if not question.evidence:
        raise Unfit("it has no evidence")
    evidence = []
    for item in question.evidence:
        if not (found := locate(item, sources)):
            raise Unfit(
                f"its evidence is not a quotation from {item.path or 'a file'}: {redact(item.quote)[:60]!r}"
            )
        evidence.append(found)
    excerpt = question.excerpt if question.excerpt and is_real(question.excerpt, sources) else None
    return replace(question, evidence=tuple(evidence), excerpt=excerpt)


def _check_choice(question: Question) -> None:
    options = question.options
    if not 3 <= len(options) <= len(LETTERS) or not all(options):
        raise Unfit(f"it needs 3 to {len(LETTERS)} options")
    if question.answer >= len(options):
        raise Unfit("its answer is not one of the options")
    if len({" ".join(option.casefold().split()).rstrip(".") for option in options}) < len(options):
        raise Unfit("its options are not distinct")
    if any(re.search(r"(?i)\b(all|none|both) of (the above|these)\b", option) for option in options):
        raise Unfit("an option refers to the other options")
    key, wrong = options[question.answer], options[: question.answer] + options[question.answer + 1 :]
    if len(key) > 1.5 * max(map(len, wrong)) + 10:
        raise Unfit("the right option is much longer than the rest")


def _check_short(question: Question) -> None:
    if not question.accept or not all(question.accept):
        raise Unfit("it needs at least one accepted answer")


def _check_open(question: Question) -> None:
    if question.family == EXPLAIN and not question.concepts:
        return
    if (
        not 3
        <= len({concept.casefold() for concept in question.concepts if concept})
        == len(question.concepts)
        <= 5
    ):
        raise Unfit("it needs 3 to 5 distinct key concepts")
