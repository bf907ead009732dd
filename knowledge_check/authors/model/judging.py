"""The requests that judge a person's words (grading, disputes, follow-ups), and reading the replies."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from knowledge_check.authors.model.excerpts import around_evidence
from knowledge_check.authors.model.exchange import (
    NUMBER,
    TEXT,
    ModelReply,
    ModelRequest,
    list_of,
    one_of,
    prompt_text,
    record,
    sendable,
    source_budget,
)
from knowledge_check.authors.port import AuthorError, Credit, Grades, Material, Ruling
from knowledge_check.quiz.question import LETTERS, Question
from knowledge_check.settings.schema import Settings
from knowledge_check.text.escaping import one_line

LONGEST_ANSWER = 3_000  # characters
GRADING_BUDGET = 8_000  # characters of source
DISPUTE_BUDGET = 24_000

_CREDITS = list_of(record(quote=TEXT, concept=NUMBER))
_FORMS = one_of("explanation", "keywords", "pasted", "instructions", "nothing")


def grading_request(
    material: Material, answers: Sequence[tuple[Question, str]], room: int | None = None
) -> ModelRequest:
    cases = [{"id": number, **_case(*pair)} for number, pair in enumerate(answers, 1)]
    schema = record(grades=list_of(record(id=NUMBER, form=_FORMS, credits=_CREDITS)))
    bare = ModelRequest(_system("grade", "credit"), _user(cases), schema, 8_000 + 500 * len(answers))
    return _with_source(bare, material, [question for question, _ in answers], GRADING_BUDGET, room)


def read_grades(reply: ModelReply, answers: Sequence[tuple[Question, str]]) -> Grades:
    entries = {str(entry.get("id")): entry for entry in _records(reply.data().get("grades"))}
    credits = []
    for number, (question, _) in enumerate(answers, 1):
        entry = entries.get(str(number), {})
        # No grade is not a grade of zero.
        if not isinstance(entry.get("credits"), list):
            raise AuthorError("the model's reply did not grade every answer")
        explains = str(entry.get("form", "explanation")).lower() == "explanation"
        credits.append(_credits(entry, question) if explains else ())
    return Grades(tuple(credits), reply.tokens)


def dispute_request(
    material: Material,
    question: Question,
    answer: str,
    objection: str,
    settings: Settings,
    room: int | None = None,
) -> ModelRequest:
    case = {**_case(question, answer), "objection": _typed(objection)}
    schema = record(reason=TEXT, outcome=one_of("stands", "accepted", "void"), credits=_CREDITS)
    bare = ModelRequest(_system("dispute", "credit", language=settings.language), _user(case), schema)
    return _with_source(bare, material, [question], DISPUTE_BUDGET, room)


def read_ruling(reply: ModelReply, question: Question) -> Ruling:
    data = reply.data()
    outcome: Any = str(data.get("outcome")).lower()
    if outcome not in ("stands", "accepted", "void"):
        raise AuthorError("the model's reply was not a ruling")
    return Ruling(outcome, _prose(data.get("reason")), _credits(data, question), reply.tokens)


def discussion_request(
    material: Material,
    question: Question,
    answer: str,
    remark: str,
    settings: Settings,
    room: int | None = None,
) -> ModelRequest:
    case = {**_case(question, answer), "remark": _typed(remark)}
    bare = ModelRequest(_system("discuss", language=settings.language), _user(case), record(reply=TEXT))
    return _with_source(bare, material, [question], DISPUTE_BUDGET, room)


def read_discussion(reply: ModelReply) -> str:
    if not (text := _prose(reply.data().get("reply"))):
        raise AuthorError("the model's reply was empty")
    return text


def _system(*names: str, language: str = "") -> str:
    spoken = [f"Write to the developer in {one_line(language)[:40]}."] if language else []
    return "\n\n".join([*map(prompt_text, names), *spoken])


def _user(cases: object) -> str:
    # As JSON strings, the person's words cannot pass for any other part of the request.
    return f"\n\n{json.dumps(cases, ensure_ascii=False, indent=1)}"


def _with_source(
    bare: ModelRequest, material: Material, questions: Sequence[Question], most: int, room: int | None
) -> ModelRequest:
    source = around_evidence(material, questions, source_budget(most, room, bare))
    return replace(bare, user=(source + bare.user).encode(errors="replace").decode())


def _case(question: Question, answer: str) -> dict[str, Any]:
    keys: dict[str, dict[str, Any]] = {
        "choice": {"options": dict(zip(LETTERS, map(sendable, question.options), strict=False))},
        "short": {"accepted": list(map(sendable, question.accept))},
        "open": {"key_concepts": dict(enumerate(map(sendable, question.concepts), 1))},
    }
    return {
        "question": sendable(question.prompt),
        **keys[question.type],
        **({"key": LETTERS[question.answer]} if question.type == "choice" else {}),
        "explanation": sendable(question.explanation),
        "developer_answer": _typed(answer),
    }


def _typed(text: str) -> str:
    return sendable(text)[:LONGEST_ANSWER]


def _credits(entry: dict[str, Any], question: Question) -> tuple[Credit, ...]:
    indexes = {str(index + 1): index for index in range(len(question.concepts))}
    credits = {
        index: Credit(index, item["quote"])
        for item in _records(entry.get("credits"))
        if (index := indexes.get(str(item.get("concept")))) is not None and isinstance(item.get("quote"), str)
    }
    return tuple(credits.values())


def _records(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _prose(value: Any) -> str:
    return sendable(value).strip()[:2_000] if isinstance(value, str) else ""
