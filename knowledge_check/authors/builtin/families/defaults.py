"""What is used when a value is missing?"""

from __future__ import annotations

import re
from collections.abc import Iterator

from knowledge_check.authors.builtin import wording
from knowledge_check.authors.builtin.scene import Candidate
from knowledge_check.authors.builtin.units import Unit
from knowledge_check.authors.builtin.wording import code
from knowledge_check.quiz.question import Evidence, Question
from knowledge_check.syntax.defaults import Default


def default_questions(unit: Unit) -> Iterator[Candidate]:
    before = (
        "\n".join(unit.before.rows[max(unit.before.body.line - 12, 0) : unit.before.body.last])
        if unit.before
        else ""
    )
    subjects = [default.subject for default in unit.defaults]
    for default in unit.defaults:
        subject = wording.brief(default.subject, wording.LONGEST_SUBJECT)
        is_old = re.search(
            rf"{re.escape(default.subject.removesuffix('…)'))}[^\n]*{re.escape(default.text)}", before
        )
        if (
            subject
            and subjects.count(default.subject) == 1
            and not is_old
            and _is_worth_typing(unit, default)
        ):
            prompt, accept, explanation = _wording(unit, default, code(subject))
            question = Question(
                "short",
                "edge-cases",
                f"{unit.title}: the default for {subject}",
                prompt,
                explanation,
                (Evidence(unit.path, unit.now.rows[default.line - 1].strip()[:200], default.line),),
                accept=accept,
                family="default",
            )
            is_setting = re.search(r"(?i)env|config|setting|option|timeout|retr|ttl", default.subject)
            worth = 0.9 + 0.7 * bool(is_setting) + 0.7 * (bool(unit.before) and default.kind == "parameter")
            yield Candidate(question, worth, f"{unit.path}:{unit.name}", frozenset({default.line}))


def _is_worth_typing(unit: Unit, default: Default) -> bool:
    """Null, empty and zero are what anyone would guess."""
    kind, value = default.value
    if unit.is_callback and default.kind == "parameter":
        return False
    return kind in ("number", "string") and bool(value) and bool(re.fullmatch(r"[\w./:+-]{1,24}", str(value)))


def _wording(unit: Unit, default: Default, subject: str) -> tuple[str, tuple[str, ...], str]:
    place = f"{unit.who} ({unit.file}:{default.line})"
    accept = tuple(dict.fromkeys((default.text, str(default.value.value))))
    value = code(default.text)
    if default.kind == "parameter":
        prompt = f"A caller of {place} leaves out {subject}. What value does it get?"
        return (
            prompt,
            accept,
            f"The parameter defaults to {value}. Every caller that leaves it out gets that.",
        )
    if default.kind == "lookup":
        prompt = f"In {place}, {subject} finds no value. What is used instead?"
        return (
            prompt,
            accept,
            f"Line {default.line} falls back on {value}. A missing value is not an error there.",
        )
    if default.kind == "or" and default.value.type == "number":
        prompt = f"In {place}, suppose {subject} is `0`. What value does that line use for it?"
        return prompt, accept, f"Zero is falsy, so line {default.line} takes it for missing and uses {value}."
    if default.kind == "or" and unit.setting.flow.falsy == "zero":
        prompt = f"In {place}, suppose {subject} is an empty string. What is used instead?"
        return prompt, accept, f"An empty string is falsy, so line {default.line} falls back on {value}."
    missing = "undefined" if unit.setting.flow.has_undefined else unit.setting.flow.words[2]
    prompt = f"In {place}, suppose {subject} is {code(missing)}. What is used instead?"
    return (
        prompt,
        accept,
        f"Line {default.line} falls back on {value}. A missing value is not an error there.",
    )
