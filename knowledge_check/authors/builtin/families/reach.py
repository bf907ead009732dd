"""How far a change reaches: who calls what changed, what no test names, and what else was touched."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence

from knowledge_check.authors.builtin.distractors import wrong_options
from knowledge_check.authors.builtin.scene import Candidate
from knowledge_check.authors.builtin.units import Unit
from knowledge_check.authors.builtin.wording import code, listed
from knowledge_check.authors.port import Material
from knowledge_check.authors.surroundings import Located, Surroundings, around
from knowledge_check.quiz.question import Evidence, Question
from knowledge_check.syntax.functions import Function, functions_in

MOST_NAMES = 8
SEARCH_SECONDS = 0.5
NEIGHBOURHOOD = 150  # lines either side of a function, in which wrong options are sought

# Functions are matched by name, so the name must be unlikely to be a library's as well.
_DISTINCTIVE = r"[a-z0-9]_+[a-z]|[a-z][A-Z]|^_[a-z]{4}"
_COMMON = (
    r"(?i)^__|^_*(to|from|as|is|get|set|has|into)_?"
    r"(string|str|value|name|type|empty|bytes|json|hashcode|dict|iter)$"
)


def reach_questions(material: Material, units: Sequence[Unit], rng: random.Random) -> Iterator[Candidate]:
    named = [
        unit for unit in units if not unit.is_callback and not unit.is_nested and _is_distinctive(unit.name)
    ]
    existing = material.stage == "existing"
    named = sorted(named, key=lambda unit: not unit.before)[:MOST_NAMES]
    if not existing and len(named) < 3 and not any(unit.before for unit in named):
        return
    found = around(material.change.after, [_located(unit) for unit in named], SEARCH_SECONDS)
    sure = [
        (unit, near) for unit, near in zip(named, found, strict=True) if near.complete and not near.namesakes
    ]
    asked = [pair for pair in sure if pair[1].callers and (existing or _is_altered(pair[0], units))]
    for unit, near in sorted(asked, key=lambda pair: not _new_contract(pair[0]))[: 6 if existing else 2]:
        yield from _callers(material, unit, near, rng)
    yield from _testing(sure, existing, rng)


def _is_distinctive(name: str) -> bool:
    return "." not in name and bool(re.search(_DISTINCTIVE, name)) and not re.search(_COMMON, name)


def _is_altered(unit: Unit, units: Sequence[Unit]) -> bool:
    """An edit inside a callback is felt by whoever calls the callback, not by this function's callers."""
    inner = [other.lines for other in units if other.path == unit.path and other.lines[0] in unit.lines[1:]]
    own = (
        line for line in unit.now.changed if line in unit.lines and not any(line in span for span in inner)
    )
    return bool(unit.before) and (not inner or any(own))


def _located(unit: Unit) -> Located:
    return Located(
        unit.path, Function(unit.name, unit.qualified_name, unit.lines[0], unit.lines[-1], (), 0, 0)
    )


def _new_contract(unit: Unit) -> str:
    """What its callers may notice, in words."""
    if not unit.before:
        return ""
    for kind, phrase in (
        ("raise", f"when {code(unit.name)} fails"),
        ("return", f"what {code(unit.name)} returns"),
    ):
        then, now = (
            sorted(
                step.text.replace(" ", "")
                for step in version.body.walk()
                if step.kind == kind and step.last - step.line < 4
            )
            for version in (unit.before, unit.now)
        )
        if then != now:
            return phrase
    return ""


def _callers(material: Material, unit: Unit, near: Surroundings, rng: random.Random) -> Iterator[Candidate]:
    existing = material.stage == "existing"
    callers = [caller for caller in near.callers if existing or not _is_edited(material, caller)]
    if not callers:
        return
    caller = rng.choice(callers)
    text = material.source(caller.path) or ""
    rows = text.split("\n")
    span = range(caller.function.first_line, caller.function.last_line + 1)
    line = next((n for n in span if re.search(rf"^[^#/*]*\b{re.escape(unit.name)}\(", rows[n - 1])), 0)
    taken = {unit.name, *(other.function.name for other in (*near.callers, *near.tests))}
    sampled = range(max(span[0] - NEIGHBOURHOOD, 1), span[-1] + NEIGHBOURHOOD, 6)
    pool = [
        code(function.name)
        for function in functions_in(caller.path, text, sampled)
        if function.name not in taken
        and function.calls
        and not function.is_test
        and not any(unit.name in row for row in rows[function.first_line - 1 : function.last_line])
        and (existing or not _is_edited(material, Located(caller.path, function)))
    ]
    file, contract = caller.path.rpartition("/")[2], _new_contract(unit)
    if existing:
        prompt = f"Which of these functions in {file} calls {code(unit.name)} directly?"
    else:
        edit = f"affects {contract}" if contract else f"edits {code(unit.name)}"
        prompt = (
            f"This change {edit}. Which of these functions in {file}, none of them edited, calls it directly?"
        )
    if line and (wrong := wrong_options(prompt, code(caller.function.name), pool, rng, distinct=True)):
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
            1.5 + 0.8 * bool(contract) + 0.3 * (caller.path != unit.path),
            f"{unit.path}:{unit.name}",
        )


def _is_edited(material: Material, located: Located) -> bool:
    file, function = material.change.file(located.path), located.function
    if not file:
        return any(item.path == located.path for item in material.change.not_quizzed)
    symbols = {symbol.rpartition(".")[2] for symbol in file.symbols}
    span = range(function.first_line, function.last_line + 1)
    return function.name in symbols or not file.added_lines.isdisjoint(span)


def _testing(
    sure: Sequence[tuple[Unit, Surroundings]], existing: bool, rng: random.Random
) -> Iterator[Candidate]:
    called = {
        unit.name: test for unit, near in sure for test in near.tests if unit.name in test.function.calls
    }
    pool = [code(name) for name in called]
    prompt = f"Which of these {'' if existing else 'changed '}functions is not named by any test?"
    for unit, near in sure:
        if near.tests or near.in_test_file or len(unit.lines) < 5:
            continue
        alike = [
            name
            for name in pool
            if (name[1] == "_", name[1].isupper()) == (unit.name[0] == "_", unit.name[0].isupper())
        ]
        if wrong := wrong_options(prompt, code(unit.name), alike, rng, distinct=True):
            places = listed([f"{name} in {called[name.strip('`')].path}" for name in wrong])
            question = Question(
                "choice",
                "testing",
                f"{unit.name}(): whether a test names it",
                prompt,
                f"No test names {code(unit.name)}, so if it is tested at all, that is through its callers. "
                f"Tests call {places}.",
                (_heading(unit),),
                (code(unit.name), *wrong),
                family="testing",
            )
            yield Candidate(question, 2.0)
            return


def _heading(unit: Unit) -> Evidence:
    line = next((n for n in unit.lines if unit.name in unit.now.rows[n - 1]), unit.lines[0])
    return Evidence(unit.path, unit.now.rows[line - 1].strip()[:200], line)
