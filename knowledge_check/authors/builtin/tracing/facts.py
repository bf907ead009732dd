"""What a scenario may suppose: the things that code tests, and the values worth trying for each."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

from knowledge_check.syntax.language import Flow

_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_PARTNERS = {"Some(…)": "None", "None": "Some(…)", "Ok(…)": "Err(…)", "Err(…)": "Ok(…)"}
_YES_OR_NO = (
    r"(^|[._>])([iI]s|[hH]as|[cC]an|[sS]hould|was|needs?|must)(_|[A-Z]|instance)|\?($|\()|\bok$| in "
    r"|instanceof"
    r"|\.(starts?_?[wW]ith|ends?_?[wW]ith|includes|contains|test|some|every|exists)\(|^(any|all|callable)\("
)
_SIZE = r"(?i)(len|length|size|count)(\(.{0,200}\))?$"


class Unknown(Exception):
    """What happens on this path cannot be told from the syntax."""


class TestSubject(NamedTuple):
    """Something that the code tests and does not itself decide."""

    name: str  # as written
    # value: `name` itself. result: what the call `origin` returned. part: one of several results.
    # error: whether that call failed. pair: `name` compared with `other`. pattern: a match we cannot read.
    form: Literal["value", "result", "part", "error", "pair", "pattern"] = "value"
    origin: str = ""
    other: str = ""
    mentions: frozenset[str] = frozenset()


class Value(NamedTuple):
    type: str  # a constant's type; or "set" and "empty": truthy and falsy, and none of the constants
    value: float | str = ""
    text: str = ""


class Test(NamedTuple):
    # "truth", "==", "===" or an order. "raises" and "zero" only name a value that is worth trying.
    sign: str
    against: Value = Value("")


SET, EMPTY, WORKS = Value("set"), Value("empty"), Value("null")
Facts = dict[TestSubject, Value]


def number(value: float) -> Value:
    return Value("number", value, str(value))


def passes(value: Value, test: Test, flow: Flow) -> bool:
    """Raises Unknown."""
    other = test.against
    if test.sign == "truth":
        return _truth(value, flow)
    if test.sign in _ORDER:
        if not value.type == other.type == "number":
            raise Unknown
        return bool(_ORDER[test.sign](value.value, other.value))
    if value.type == other.type == "null":
        return test.sign == "==" or value.value == other.value
    if value.type == other.type:
        return value.value == other.value
    if {value.type, other.type} & {"null", "set", "empty"}:
        return False
    raise Unknown  # a named constant may have any value, and some languages convert


def values_to_try(subject: TestSubject, tests: Collection[Test], flow: Flow) -> list[Value]:
    """One value for every way that the tests can come out, and both sides of each boundary."""
    if raised := [test.against for test in tests if test.sign == "raises"]:
        return [WORKS, *raised]
    equal = list(dict.fromkeys(test.against for test in tests if test.sign in ("==", "===", "zero")))
    if any(test.sign in _ORDER for test in tests):
        return [value for value in equal if value.type != "number"] + _numbers(subject, tests, flow)
    if equal and all(value.type == "name" and value.text in _PARTNERS for value in equal):
        names = {name for value in equal for name in (value.text, _PARTNERS[value.text])}
        return [Value("name", name, name) for name in sorted(names)]
    tests_truth = any(test.sign == "truth" for test in tests)
    return [*equal, SET, *([EMPTY] if tests_truth else [])]


def is_boundary(value: Value, tests: Collection[Test]) -> bool:
    return any(test.sign in _ORDER and test.against[:2] == value[:2] for test in tests)


def is_size(subject: TestSubject) -> bool:
    return bool(re.search(_SIZE, subject.name))


def is_ordered(tests: Collection[Test]) -> bool:
    return any(test.sign in _ORDER for test in tests)


def is_success(subject: TestSubject, value: Value) -> bool:
    """A call that worked: what a scenario supposes unless it says otherwise."""
    return subject.form == "error" and (value.type == "null" or value.text == "Ok(…)")


def is_failure(subject: TestSubject, value: Value) -> bool:
    return (subject.form == "error" and not is_success(subject, value)) or value.text == "Err(…)"


def has_failure(supposed: Facts) -> bool:
    return any(is_failure(*fact) for fact in supposed.items())


def without_successes(supposed: Facts) -> Facts:
    return {subject: value for subject, value in supposed.items() if not is_success(subject, value)}


def without(supposed: Facts, subject: TestSubject) -> Facts:
    return {other: value for other, value in supposed.items() if other != subject}


def fewest(supposed: Facts, result: object, result_of: Callable[[Facts], object]) -> Facts:
    """The facts, less those that make no difference to the result."""
    supposed = without_successes(supposed)
    for subject in list(supposed):
        supposed = fewer if result_of(fewer := without(supposed, subject)) == result else supposed
    return supposed


def is_absent(value: Value) -> bool:
    return value.type in ("null", "empty") or value.text == "None"


def is_amiss(subject: TestSubject, value: Value) -> bool:
    """Missing, empty or failed: where code must choose between complaining and making do."""
    is_empty = value.text in ('""', "''") or (is_size(subject) and value.text == "0")
    is_flag = value == EMPTY and (subject.form != "result" or is_yes_or_no(subject.name))
    return is_empty or is_failure(subject, value) or (is_absent(value) and not is_flag)


def is_yes_or_no(code: str) -> bool:
    return bool(re.search(_YES_OR_NO, code))


def _truth(value: Value, flow: Flow) -> bool:
    if value.type == "name":
        raise Unknown
    if value.type in ("number", "string"):
        return flow.falsy != "zero" or bool(value.value)
    return bool(value.value) if value.type == "boolean" else value.type == "set"


def _numbers(subject: TestSubject, tests: Collection[Test], flow: Flow) -> list[Value]:
    numeric = [test for test in tests if test.against.type == "number" and test.sign != "zero"]
    edges = {float(test.against.value) for test in numeric} | {0.0 for test in tests if test.sign == "truth"}
    numeric += [test for test in tests if test.sign == "truth"]
    may_be_negative = any(edge < 0 for edge in edges) or not is_size(subject)

    def outcome(value: float) -> tuple[bool, ...]:
        return tuple(passes(number(value), test, flow) for test in numeric)

    near = {edge + step for edge in edges for step in (-1, 1)}
    kept = edges | {
        value
        for value in near
        if (value >= 0 or may_be_negative or subject.form == "pair")
        and (
            subject.form == "pair" or any(abs(value - e) == 1 and outcome(value) != outcome(e) for e in edges)
        )
    }
    values = [number(int(value) if value.is_integer() else round(value, 9)) for value in sorted(kept)]
    is_hex = any(test.against.text.lower().startswith("0x") for test in numeric)
    return [
        value._replace(text=f"0x{int(value.value):X}") if is_hex and value.text.isdigit() else value
        for value in values
    ]
