"""Ways to answer a multiple-choice question without the code. Ties share the credit."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence

from knowledge_check.quiz.question import Question

Guesser = Callable[[Question, str], float]  # how much it likes an option


def guessers(questions: Sequence[Question]) -> dict[str, Guesser]:
    keys = Counter((q.family, _form(q.options[q.answer])) for q in questions)

    def commonest(question: Question, option: str) -> float:
        # Less the question's own key, which the guesser could not have counted.
        own = _form(option) == _form(question.options[question.answer])
        return keys[question.family, _form(option)] - own

    return {
        "longest option": lambda _, option: len(option),
        "shortest option": lambda _, option: -len(option),
        "most words shared with the question": lambda q, option: len(_words(q.prompt) & _words(option)),
        "commonest key of the family": commonest,
    }


def above_chance(questions: Sequence[Question]) -> dict[str, float]:
    """Each guesser's score on the choice questions, in percentage points above chance."""
    choices = [question for question in questions if question.type == "choice"]
    if not choices:
        return {}
    return {
        name: 100 * sum(_credit(q, likes) - 1 / len(q.options) for q in choices) / len(choices)
        for name, likes in guessers(choices).items()
    }


def _credit(question: Question, likes: Guesser) -> float:
    scores = [likes(question, option) for option in question.options]
    return (scores[question.answer] == max(scores)) / scores.count(max(scores))


def _form(option: str) -> str:
    """An option without its code and numbers: "Returns `x`" and "Returns `y`" are one kind of key."""
    return re.sub(r"`[^`]*`|\d+", "_", option)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{3,}", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()))
