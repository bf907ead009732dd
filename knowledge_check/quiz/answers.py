"""Read answers as people type them."""

from __future__ import annotations

import re

from knowledge_check.quiz.question import LETTERS, Question

DONT_KNOW = "I don't know"

_DONT_KNOW = re.compile(r"\?|idk|dunno|no idea|(i )?(don'?t|do not) know")


def is_dont_know(answer: str) -> bool:
    return bool(_DONT_KNOW.fullmatch(" ".join(answer.replace("’", "'").casefold().split()).rstrip(".!")))


def is_answer(question: Question, text: str) -> bool:
    """Right or wrong. Anything else is asked for again, at no cost."""
    if question.type != "choice":
        return bool(text.strip())
    return is_dont_know(text) or read_choice(question, text) is not None


def read_choice(question: Question, answer: str) -> int | None:
    """The option meant by `b`, `(B)`, `**B.**`, `B) its text` or its text alone."""
    options = [_plain(option) for option in question.options]
    lettered = re.fullmatch(r"[\s*_`(\[]*([A-Za-z])([\s*_`)\].:-].*)?", answer, re.DOTALL)
    index = LETTERS[: len(options)].find(lettered[1].upper()) if lettered else -1
    if lettered and index >= 0:
        punctuation = _plain(lettered[2] or "").removesuffix(options[index])
        if not punctuation.strip(" *_)].:-"):
            return index
    return options.index(_plain(answer)) if options.count(_plain(answer)) == 1 else None


def is_accepted(question: Question, answer: str) -> bool:
    """One value, whole: a list of guesses is wrong even if it holds the right one."""
    return _value(answer) in map(_value, question.accept)


def _plain(text: str) -> str:
    return " ".join(text.replace("`", "").casefold().split()).strip("*").removesuffix(".")


def _value(text: str) -> str:
    text = _plain(text).replace("−", "-").removesuffix("()")
    if quoted := re.fullmatch(r"[\"'“‘](.*)[\"'”’]", text):
        return quoted[1]
    if re.fullmatch(r"[+-]?\d{1,3}([,_ ]\d{3})+|[+-]?\d+(\.0+)?", text):
        return re.sub(r"[,_ +]|\.0+$", "", text)
    return text
