"""The checks that every question passes, whoever wrote it."""

from __future__ import annotations

import random
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from knowledge_check.quiz.evidence import Sources, hidden_values, is_real, locate
from knowledge_check.quiz.giveaways import giveaway, states_key
from knowledge_check.quiz.question import EXPLAIN, LETTERS, Question
from knowledge_check.quiz.similarity import CODE_SPAN, likeness, prose, words
from knowledge_check.text.redaction import REDACTED, redact

LONGEST_SHORT_ANSWER = 8  # words

_OTHER_OPTIONS = re.compile(
    r"(?i:\b(all|none|both|neither|either) of (the above|these\W*$))"
    r"|^(Both |Neither )?[A-F] (and|nor) [A-F]\.?$"
)
_BY_POSITION = re.compile(r"\b([Oo]ption|[Cc]hoice|[Aa]nswer is) \(?[A-F]\b")


class Unfit(ValueError):
    """Why a question may not be asked."""


@dataclass(frozen=True)
class Vetted:
    questions: tuple[Question, ...]
    rejections: tuple[str, ...]


def vet(questions: Iterable[Question], sources: Sources, rng: random.Random) -> Vetted:
    """The fit questions in their order, with evidence located and options shuffled."""
    kept: dict[int, Question] = {}
    rejections = []
    for number, question in enumerate(questions, 1):
        try:
            fit = vet_question(question, sources, rng)
            _check_against(fit, kept)
            kept[number] = fit
        except Unfit as reason:
            rejections.append(f"question {number}: {reason}")
    return Vetted(tuple(kept.values()), tuple(rejections))


def vet_question(question: Question, sources: Sources, rng: random.Random) -> Question:
    """Raises Unfit."""
    question = _redacted(_unlabelled(question), sources)
    if not question.prompt or not question.explanation:
        raise Unfit("it needs a prompt and an explanation")
    if any(text.strip("`'\"") == REDACTED for text in (*question.options, *question.accept)):
        raise Unfit("an answer is a secret, which is hidden; ask what the code does with it")
    {"choice": _check_choice, "short": _check_short, "open": _check_open}[question.type](question)
    return shuffled(_located(question, sources), rng)


def overlap(first: Question, second: Question) -> bool:
    """Whether two questions are too close to share a quiz: one would repeat or reveal the other."""
    same_point = first.concept.casefold() == second.concept.casefold() and bool(first.family)
    return same_point or _repeats(first, second) or _reveals(first, second) or _reveals(second, first)


def shuffled(question: Question, rng: random.Random) -> Question:
    if question.type != "choice":
        return question
    order = rng.sample(range(len(question.options)), len(question.options))
    options = tuple(question.options[index] for index in order)
    return replace(question, options=options, answer=order.index(question.answer))


def _check_against(question: Question, earlier: dict[int, Question]) -> None:
    for number, other in earlier.items():
        if _repeats(question, other):
            raise Unfit(f"it repeats an earlier question ({number}); ask about something else")
        if _reveals(question, other):
            raise Unfit(f"its prompt states the answer to question {number}; reword it or drop one of them")
        if _reveals(other, question):
            raise Unfit(f"its answer is stated in the prompt of question {number}; reword that or drop one")


def _repeats(first: Question, second: Question) -> bool:
    """The same question, or one about the same lines with the same key in nearly the same words."""
    if first.prompt == second.prompt or first.type != second.type or first.family or second.family:
        # Templates make different questions read alike.
        return first.identity == second.identity
    same_lines = not {item.quote for item in first.evidence}.isdisjoint(
        item.quote for item in second.evidence
    )
    alike = same_lines and likeness(first.prompt, second.prompt) >= 0.8 and _key(first) == _key(second)
    return alike or first.identity == second.identity


def _key(question: Question) -> list[str]:
    return words(question.options[question.answer] if question.type == "choice" else question.key)


def _reveals(first: Question, second: Question) -> bool:
    """Between two built-in questions, shared words are the templates' own."""
    return not (first.family and second.family) and states_key(first.prompt, second)


def _unlabelled(question: Question) -> Question:
    """Options that came as "A. ...", "B. ..." would keep their letters through the shuffle."""
    labels = [re.match(rf"\(?{a}[.):] +", text) for a, text in zip(LETTERS, question.options, strict=False)]
    if len(labels) < len(question.options) or not all(labels):
        return question
    return replace(question, options=tuple(option.split(None, 1)[-1] for option in question.options))


def _redacted(question: Question, sources: Sources) -> Question:
    """An author that read the real file may repeat a secret from its evidence, with no name beside it."""
    found = [(item, locate(item, sources)) for item in question.evidence]
    secrets = [
        value for item, shown in found if shown for value in hidden_values(item.quote, shown.quote) or ()
    ]

    def clean(text: str) -> str:
        for secret in secrets:
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", REDACTED, text)
        return redact(text)

    return replace(
        question,
        topic=clean(question.topic),
        concept=clean(question.concept),
        prompt=clean(question.prompt),
        explanation=clean(question.explanation),
        options=tuple(map(clean, question.options)),
        accept=tuple(map(clean, question.accept)),
        concepts=tuple(map(clean, question.concepts)),
    )


def _located(question: Question, sources: Sources) -> Question:
    if not question.evidence:
        raise Unfit("it has no evidence; quote a line that decides the answer, with its path")
    evidence = []
    for item in question.evidence:
        if not (found := locate(item, sources)):
            quote = redact(item.quote, item.path)[:60]
            raise Unfit(f"its evidence is not a quotation from {item.path or 'a file'}: {quote!r}")
        evidence.append(found)
    excerpt = question.excerpt if question.excerpt and is_real(question.excerpt, sources) else None
    return replace(question, evidence=tuple(evidence), excerpt=excerpt)


def _check_choice(question: Question) -> None:
    options = question.options
    if not 3 <= len(options) <= len(LETTERS) or not all(options):
        raise Unfit(f"it needs 3 to {len(LETTERS)} options")
    if question.answer >= len(options):
        raise Unfit("its answer is not one of the options; count from 0")
    if len(set(map(_spelling, options))) < len(options):
        raise Unfit("its options are not distinct")
    if any(_OTHER_OPTIONS.search(option) for option in options):
        raise Unfit("an option refers to the other options; let each state an outcome of its own")
    if _BY_POSITION.search(prose(question.explanation)):
        raise Unfit("its explanation names an option by letter, but options are shuffled; name the outcome")
    if reason := giveaway(question):
        raise Unfit(reason)


def _spelling(option: str) -> tuple[str, ...]:
    """Case matters in code alone."""
    return (" ".join(option.casefold().split()).rstrip("."), *CODE_SPAN.findall(option))


def _check_short(question: Question) -> None:
    if not question.accept or not all(question.accept):
        raise Unfit("it needs at least one accepted answer")
    if min(len(answer.split()) for answer in question.accept) > LONGEST_SHORT_ANSWER:
        raise Unfit("its answer is too long to type exactly; accept a name or a value, or make it a choice")


def _check_open(question: Question) -> None:
    if question.family == EXPLAIN and not question.concepts:
        return
    distinct = {concept.casefold() for concept in question.concepts if concept}
    if not 3 <= len(distinct) <= 5 or len(distinct) < len(question.concepts):
        raise Unfit("it needs 3 to 5 distinct key concepts")
    if states_key(question.prompt, question):
        raise Unfit("its prompt states its own key concepts; ask for them without naming them")
