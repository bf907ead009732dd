"""Read an answer sheet as people type it. What could be read in two ways is not guessed at."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from knowledge_check.quiz.answers import is_accepted, is_dont_know, read_choice
from knowledge_check.quiz.question import LETTERS, Question

LONGEST_ANSWER = 3_000  # characters; a grader reads no more

_LABEL = re.compile(
    r"(?i)(?P<lead>[ \t]*(?:[-*+] +|#+ +)?[*_`]*(?:(?:question|answer|q) ?|#|\()?)(?P<number>[0-9]{1,2})"
    r"(?P<mark>[*_`]*(?:\.\)|\.(?![0-9])|[):]| ?[=–—]| ?-(?![0-9])))?(?:[*_`]+(?=\s|$))?(?P<text>.*)"
)
_NEXT = r"[*_`]{0,9}(?:Q(?:uestion)? ?)?"
_LETTER_THEN_LABEL = re.compile(
    rf"(?i)\s*([*_`(]*(?:[a-f?]|idk)[*_`).]*)[\s,;|/]*({_NEXT}[0-9]{{1,2}}(?![0-9]).+)"
)
_LETTER_THEN_REMARK = re.compile(r"(?is)[\s*_`(]*([a-f])[*_`]*(?:\s*[.,:;)(–—-]|\s+(?=because|since))(.*)")
_REMARK = re.compile(r"(?i) (?:because |since |[–—-] [^\W\d]|\((?!or )[^\W\d])")
_FENCE = re.compile(r"\s*(?:```|~~~)[^`]*")


class Reply(NamedTuple):
    answers: tuple[str, ...]  # in the order of the questions; empty if there are problems
    problems: tuple[str, ...]


class _Label(NamedTuple):
    number: int
    style: str  # everything about it but the number
    text: str
    is_bare: bool  # as in `1B` or `3 50`


def read_reply(text: str, questions: Mapping[int, Question]) -> Reply:
    reader = _Reader(questions, text.split("\n"))
    answers = []
    for number, question in questions.items():
        answer = _answer(question, reader.found.get(number, []))
        if problem := _problem(question, answer):
            reader.problems.setdefault(number, f"Question {number} {problem}.")
        answers.append(answer or "")
    problems = tuple(problem for _, problem in sorted(reader.problems.items()))
    return Reply(() if problems else tuple(answers), problems)


class _Reader:
    """Hands each line to a question. The hard part is a numbered list inside an open answer."""

    def __init__(self, questions: Mapping[int, Question], lines: list[str]) -> None:
        self.found: dict[int, list[str]] = {}
        self.problems: dict[int, str] = {}
        self._questions, self._lines = questions, lines
        self._current = 0
        self._style = ""  # of the current question's label
        self._item: _Label | None = None  # the latest item of the current answer's own list
        self._is_tight = True  # no blank line parts that list's items
        in_code = False
        for index, line in enumerate(lines):
            in_code ^= self._in_open_answer and bool(_FENCE.fullmatch(line))
            label = None if in_code else _label(line)
            if label and self._starts_answer(label, index):
                self._start(label)
            elif self._current:
                self.found[self._current].append(line)

    @property
    def _in_open_answer(self) -> bool:
        return self._current in self._questions and self._questions[self._current].type == "open"

    def _starts_answer(self, label: _Label, index: int) -> bool:
        question = self._questions.get(label.number)
        is_choice = question is not None and question.type == "choice"
        picks = question is not None and is_choice and _picked(question, self._split(label)[0]) is not None
        if label.is_bare and not picks:
            awaited = self._current and not any(map(str.strip, reversed(self.found[self._current])))
            is_new = question is not None and label.number not in self.found and not is_choice
            return is_new and label.text[:1] == " " and not awaited and not self._in_open_answer
        if picks or not self._in_open_answer:
            return True
        could_be = question is not None and label.number not in self.found
        if could_be and not (is_choice and label.text.strip()) and not self._is_item(label, index):
            return True
        self._is_tight = label.number == 1 or (self._is_tight and not self._follows_blank(index))
        self._item = label
        return False

    def _is_item(self, label: _Label, index: int) -> bool:
        """For a line that could start the answer to a question that has none yet."""
        item = self._item
        if not item or (label.number, label.style) != (item.number + 1, item.style):
            return label.number == 1 and label.style != self._style
        if label.style != self._style:
            return True
        later = [
            found.number for line in self._lines[index + 1 :] if (found := _label(line)) and not found.is_bare
        ]
        if label.number in later:
            if 1 not in later[: later.index(label.number)]:
                return True
        elif self._is_tight and self._follows_blank(index):
            return False
        self.problems[label.number] = (
            f"It is not clear where answer {self._current}'s list ends and answer {label.number} starts. "
            f"Write `Q{label.number}:` before the answer."
        )
        return False

    def _follows_blank(self, index: int) -> bool:
        return not self._lines[index - 1].strip()

    def _start(self, label: _Label | None) -> None:
        while label:
            number, question = label.number, self._questions.get(label.number)
            text, following = self._split(label) if question else (label.text, None)
            earlier = _answer(question, self.found.get(number, [])) if question else ""
            if not question:
                self.problems[number] = f"There is no question {number}."
            elif earlier and earlier != _answer(question, [text]):
                self.problems[number] = f"Question {number} has two different answers."
            self.found[number] = [text]
            self._current, self._style, self._item = number, label.style, None
            label = following

    def _split(self, label: _Label) -> tuple[str, _Label | None]:
        """An answer, and the next one on the same line."""
        kind, after = self._questions[label.number].type, label.number + 1
        found = None
        if kind == "choice":
            found = _LETTER_THEN_LABEL.fullmatch(label.text[:200])
        elif kind == "short" and after in self._questions:
            then = rf"{_NEXT}{after}(?:[*_`]*[.):](?![0-9]).+|[a-f](?!\w).*)"
            found = re.fullmatch(
                rf"(?is)(\s*+\S.*?)[,;|]?(?<! ) ++({then})", label.text[: LONGEST_ANSWER * 2]
            )
        following = _label(label.text[found.start(2) :]) if found else None
        if found and following and following.number in self._questions:
            return found[1], following
        return label.text, None


def _label(line: str) -> _Label | None:
    found = _LABEL.fullmatch(line)
    if not found:
        return None
    is_bare = not found["mark"] and "q" not in found["lead"].lower()
    return _Label(int(found["number"]), f"{found['lead']}{found['mark'] or ''}", found["text"], is_bare)


def _answer(question: Question, lines: list[str]) -> str | None:
    """Empty if there is none, and None if it is not one option or one value."""
    if question.type == "open":
        return "\n".join(lines).strip()
    first, *others = [line.strip() for line in lines if line.strip() and not _FENCE.fullmatch(line)] or [""]
    if question.type == "short":
        return _value(question, first)
    hedged = any(len(line) <= 2 and read_choice(question, line) is not None for line in others)
    return None if hedged else first and _picked(question, first)


def _value(question: Question, text: str) -> str | None:
    """Less any remark after it. Whether it is refused must not depend on whether it is right."""
    if is_accepted(question, text):
        return text
    value = _REMARK.split(text[: LONGEST_ANSWER + 1])[0].rstrip(" ,;")
    if is_dont_know(value.strip("*_`")):
        return "?"
    is_phrase = len(value.strip("*_` ").split()) > 1 and any(map(str.isalpha, value))
    return None if is_phrase and not any(" " in key for key in question.accept) else value


def _picked(question: Question, text: str) -> str | None:
    """A letter, or `?`. A remark may follow the letter, unless it points to another option."""
    text = text.strip().rstrip(",;")
    index = read_choice(question, text)
    if index is None and is_dont_know(text.strip("*_`")):
        return "?"
    if index is None and (remarked := _LETTER_THEN_REMARK.fullmatch(text)):
        letter, remark = remarked[1], remarked[2].strip(" *_()")
        index = read_choice(question, letter)
        other_letter = re.search(r"(?<![\w`'’.])(?:[B-Fb-f]|A(?! [a-z])|a(?! \w))(?![\w`'’]|\.\w)", remark)
        if other_letter or read_choice(question, remark) not in (None, index):
            return None
    return None if index is None else LETTERS[index]


def _problem(question: Question, answer: str | None) -> str:
    if answer is None and question.type == "short":
        return "takes one value, with no words before it and no unit"
    if answer is None:
        return f"takes one letter, from A to {LETTERS[len(question.options) - 1]}"
    if len(answer) > LONGEST_ANSWER:
        return f"takes at most {LONGEST_ANSWER:,} characters"
    return "" if answer.strip("*_` \n") or answer in question.accept else "has no answer"
