"""What is used when a value is missing?"""

from __future__ import annotations

import re
from collections.abc import Iterator

from knowledge_check.authors.builtin import describe
from knowledge_check.authors.builtin.analysis import Analysis
from knowledge_check.authors.builtin.changed_function import ChangedFunction
from knowledge_check.authors.builtin.describe import code
from knowledge_check.authors.builtin.ranking import Candidate
from knowledge_check.quiz.question import Question
from knowledge_check.syntax.defaults import Default


def questions(analysis: Analysis) -> Iterator[Candidate]:
    function, before = analysis.function, analysis.function.before
    old = "\n".join(before.rows[max(before.body.line - 12, 0) : before.body.last]) if before else ""
    subjects = [default.subject for default in function.defaults]
    for default in function.defaults:
        subject = describe.shortened(default.subject, describe.LONGEST_SUBJECT)
        as_it_is = rf"{re.escape(default.subject.removesuffix('…)'))}[^\n]*{re.escape(default.text)}"
        is_new = subjects.count(default.subject) == 1 and not re.search(as_it_is, old)
        if subject and is_new and _is_worth_typing(function, default):
            concept = f"{function.title}: the default for {subject}"
            prompt, lesson = _prompt_and_lesson(function, default, code(subject))
            accept = tuple(dict.fromkeys((default.text, str(default.value.value))))
            evidence = (function.now.quote(default.line),)
            question = Question("short", "edge-cases", concept, prompt, lesson, evidence, accept=accept)
            is_setting = re.search(r"(?i)env|config|setting|option|timeout|retr|ttl", default.subject)
            worth = 0.9 + 0.7 * bool(is_setting) + 0.7 * (bool(before) and default.kind == "parameter")
            yield function.candidate(question, worth)._replace(lines=frozenset({default.line}))


def _is_worth_typing(function: ChangedFunction, default: Default) -> bool:
    """Null, empty and zero are what anyone would guess."""
    is_callback_parameter = function.is_callback and default.kind == "parameter"
    return not is_callback_parameter and bool(default.value.value) and describe.is_typable(*default.value, 24)


def _prompt_and_lesson(function: ChangedFunction, default: Default, subject: str) -> tuple[str, str]:
    place, flow = f"{function.who} ({function.file}:{default.line})", function.context.flow
    value, line = code(default.text), default.line
    if default.kind == "parameter":
        prompt = f"A caller of {place} leaves out {subject}. What value does it get?"
        return prompt, f"The parameter defaults to {value}. Every caller that leaves it out gets that."
    if default.kind == "or" and default.value.type == "number":
        prompt = f"In {place}, suppose {subject} is `0`. What value does that line use for it?"
        return prompt, f"Zero is falsy, so line {line} takes it for missing and uses {value}."
    if default.kind == "or" and flow.falsy == "zero":
        prompt = f"In {place}, suppose {subject} is an empty string. What is used instead?"
        return prompt, f"An empty string is falsy, so line {line} falls back on {value}."
    null = code("undefined" if flow.has_undefined else flow.words[2])
    missing = f"{subject} finds no value" if default.kind == "lookup" else f"suppose {subject} is {null}"
    prompt = f"In {place}, {missing}. What is used instead?"
    return prompt, f"Line {line} falls back on {value}. A missing value is not an error there."
