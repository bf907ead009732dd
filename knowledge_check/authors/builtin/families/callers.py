"""A function can fail in a new way: which unedited function calls it, and has to cope?"""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence

from knowledge_check.authors.builtin import wording
from knowledge_check.authors.builtin.distractors import wrong_options
from knowledge_check.authors.builtin.outcomes import as_written
from knowledge_check.authors.builtin.scene import Candidate
from knowledge_check.authors.builtin.units import Unit
from knowledge_check.authors.builtin.wording import code, listed
from knowledge_check.authors.port import Material
from knowledge_check.authors.surroundings import Located, Surroundings, around
from knowledge_check.quiz.question import Evidence, Question
from knowledge_check.syntax.functions import Function, functions_in
from knowledge_check.syntax.steps import Step

MOST_NAMES = 8
SEARCH_SECONDS = 0.5
NEIGHBOURHOOD = 150  # lines either side of a function, in which wrong options are sought

# Functions are matched by name, so the name must be unlikely to be a library's as well.
_DISTINCTIVE = r"[a-z0-9]_+[a-z]|[a-z][A-Z]|^_[a-z]{4}"
_COMMON = (
    r"(?i)^__|^_*(to|from|as|is|get|set|has|into)_?"
    r"(string|str|value|name|type|empty|bytes|json|hashcode|dict|iter)$"
)


def caller_questions(material: Material, units: Sequence[Unit], rng: random.Random) -> Iterator[Candidate]:
    existing = material.stage == "existing"
    named = [
        unit for unit in units if not unit.is_callback and not unit.is_nested and _is_distinctive(unit.name)
    ]
    felt = [unit for unit in named if existing or _new_outcome(unit)][:MOST_NAMES]
    found = around(material.change.after, [_located(unit) for unit in felt], SEARCH_SECONDS) if felt else []
    sure = [
        (unit, near)
        for unit, near in zip(felt, found, strict=True)
        if near.complete and near.callers and not near.namesakes
    ]
    for unit, near in sure[:6]:
        yield from _callers(material, unit, near, rng)


def _is_distinctive(name: str) -> bool:
    return "." not in name and bool(re.search(_DISTINCTIVE, name)) and not re.search(_COMMON, name)


def _located(unit: Unit) -> Located:
    return Located(
        unit.path, Function(unit.name, unit.qualified_name, unit.lines[0], unit.lines[-1], (), 0, 0)
    )


def _new_outcome(unit: Unit) -> str:
    """A way of failing or of returning nothing that it did not have, such as "raise `KeyError`"."""
    if not unit.before:
        return ""
    flow = unit.setting.flow

    def outcomes(body: Step) -> dict[str, Step]:
        exits = (step for step in body.walk() if step.kind in ("raise", "return"))
        return {wording.action(as_written(step), flow): step for step in exits}

    then = outcomes(unit.before.body)
    caught = {line for step in unit.now.body.walk() if step.kind == "try" for line in step.parts[0].lines}
    for phrase, step in outcomes(unit.now.body).items():
        is_telling = (step.kind == "raise" and step.name) or phrase in (
            f"returns `{flow.words[2]}`",
            "returns `None`",
        )
        if is_telling and phrase not in then and unit.is_new(step) and step.line not in caught:
            return wording.infinitive(phrase)
    return ""


def _call_line(unit: Unit, caller: Located, rows: Sequence[str]) -> int:
    """A line that calls it in a form that no library's method of the same name would take."""
    owners = "|".join(map(re.escape, ("self", "this", "Self", *unit.qualified_name.split(".")[:-1])))
    is_long = len(re.findall(r"[A-Z]?[a-z]+", unit.name)) > 2
    call = rf"^[^#/*]*(\b({owners})(\.|::)|(?<![\w{'' if is_long else '.>:'}])){re.escape(unit.name)}\("
    span = range(caller.function.first_line, caller.function.last_line + 1)
    return next((line for line in span if re.search(call, rows[line - 1])), 0)


def _callers(material: Material, unit: Unit, near: Surroundings, rng: random.Random) -> Iterator[Candidate]:
    existing = material.stage == "existing"
    callers = [caller for caller in near.callers if existing or not _is_edited(material, caller)]
    if not callers:
        return
    caller = rng.choice(callers)
    text = material.source(caller.path) or ""
    rows = text.split("\n")
    span = range(caller.function.first_line, caller.function.last_line + 1)
    line = _call_line(unit, caller, rows)
    taken = {unit.name, *(other.function.name for other in (*near.callers, *near.tests))}
    sampled = range(max(span[0] - NEIGHBOURHOOD, 1), span[-1] + NEIGHBOURHOOD, 3)
    pool = [
        code(function.name)
        for function in functions_in(caller.path, text, sampled)
        if function.name not in taken
        and function.calls
        and not function.is_test
        and not any(unit.name in row for row in rows[function.first_line - 1 : function.last_line])
        and (existing or not _is_edited(material, Located(caller.path, function)))
    ]
    file = caller.path.rpartition("/")[2]
    if existing:
        prompt = f"Which of these functions in {file} calls {code(unit.name)} directly?"
    else:
        prompt = (
            f"{code(unit.name)} can now {_new_outcome(unit)}. "
            f"Which unedited function in {file} calls it directly, and so has to cope with that?"
        )
    if line and (wrong := wrong_options(prompt, code(caller.function.name), pool, rng)):
        others = list(
            dict.fromkeys(
                code(c.function.name) for c in near.callers if c.function.name != caller.function.name
            )
        )
        also = f" Its other callers include {listed(others[:3])}." if others else ""
        question = Question(
            "choice",
            "data-flow",
            f"{unit.name}(): who calls it",
            prompt,
            f"{code(caller.function.name)} calls {code(unit.name)} on line {line}, so it depends on how that "
            f"behaves. The other options never name it.{also}",
            (_heading(unit), Evidence(caller.path, rows[line - 1].strip()[:200], line)),
            (code(caller.function.name), *wrong),
            family="callers",
        )
        yield Candidate(
            question,
            2.0 + 0.3 * (caller.path != unit.path),
            f"{unit.path}:{unit.name}",
        )


def _is_edited(material: Material, located: Located) -> bool:
    file, function = material.change.file(located.path), located.function
    if not file:
        return any(item.path == located.path for item in material.change.not_quizzed)
    symbols = {symbol.rpartition(".")[2] for symbol in file.symbols}
    span = range(function.first_line, function.last_line + 1)
    return function.name in symbols or not file.added_lines.isdisjoint(span)


def _heading(unit: Unit) -> Evidence:
    line = next((n for n in unit.lines if unit.name in unit.now.rows[n - 1]), unit.lines[0])
    return Evidence(unit.path, unit.now.rows[line - 1].strip()[:200], line)
