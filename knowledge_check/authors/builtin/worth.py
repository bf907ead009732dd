"""How much a question is likely to matter: the numbers only set an order and a cut-off."""

from __future__ import annotations

import re
from collections.abc import Sequence

from knowledge_check.authors.builtin import describe
from knowledge_check.authors.builtin.outcomes import PathOutcome
from knowledge_check.authors.builtin.traced_stretch import TracedStretch
from knowledge_check.authors.builtin.tracing import facts
from knowledge_check.authors.builtin.tracing.facts import Facts, TestSubject
from knowledge_check.authors.builtin.tracing.interpreter import TracedPath
from knowledge_check.syntax.steps import Step

_ASKS_YES_OR_NO = r"(?i)^_*(is|has|can|try)[_a-z]|\?$"
_LIMIT = (
    r"(?i)max(?!_?u?int)|min(?!_?int)|limit|time|ttl|age\b|after|before|expir|thresh|retr|quota|budget"
    r"|price|amount|total"
)
_UNSHIPPED = r"(?i)(^|/)(scripts?|examples?|samples?|docs|benchmarks?|website)/"
_ROUTINE = (
    r"(?i)`([ijk]|idx|index|pos|offset)\b|alloc|strdup|\b(verbose|debug|quiet|json|dry_?run)\b"
    r"|instanceof|isinstance|typeof"
)


def of_scenario(traced: TracedStretch, supposed: Facts, tested: Sequence[Step]) -> float:
    """New conditions in old functions matter most; then edges; and few words beat many."""
    function, tests = traced.function, traced.behaviour.tests
    words = " ".join(describe.suppositions(traced.behaviour, supposed))
    new = [step for step in tested if function.is_new(step)]
    lines = [step.line for step in tested] or [0]
    is_zero = any(v.type == "number" and facts.Test("zero", v) in tests[s] for s, v in supposed.items())
    return (
        (0.0, 0.0, 0.3, -0.2)[len(supposed)]
        + 0.7 * bool(new and function.before)
        + 0.3 * any(facts.is_boundary(value, tests[subject]) for subject, value in supposed.items())
        + 1.0 * is_zero
        - 0.5 * (len(tested) - len(new))
        - 0.5 * (len(function.lines) < 6)
        - 0.6 * bool(re.search(_UNSHIPPED, function.path))
        - 1.0 * bool(re.search(_ROUTINE, words))
        - 0.3 * len(re.findall("…|none of|compared with|neither", words))
        - (max(lines) - min(lines)) / 25
        - max(0, len(words) - 90) / 60
    )


def of_outcome(
    traced: TracedStretch, path: TracedPath, supposed: Facts, key: PathOutcome, lost: PathOutcome | None
) -> float:
    tested = traced.tests_of(path, supposed)
    worth = 2 + of_scenario(traced, supposed, tested)
    worth -= 1.5 * traced.function.had(*(test for test, _ in path.decisions[-1:]), *tested[-1:], *key.steps)
    is_error = bool(re.search("(?i)err|fail", key.phrase)) or key.kind == "raise"
    if lost:  # which of two complaints comes first hardly matters
        worth -= 1.0 * (not traced.function.is_new(tested[-1]))
        is_same_call = key.phrase.partition("(")[0] == lost.phrase.partition("(")[0]
        worth += -0.8 if is_same_call or key.kind == lost.kind == "raise" else 0.7
    if facts.has_failure(supposed):
        is_expected = (is_error and not traced.flow.raises) or re.search(
            _ASKS_YES_OR_NO, traced.function.name
        )
        return worth + (-1.5 if is_expected else 0.3 if is_error else 1.0)
    # A plain fallback, such as `items or []`, says all that there is to say about itself.
    is_inline = key.kind == "assign" and tested[-1].line in key.steps[0].lines
    is_zero = any(value.text == "0" for value in supposed.values())
    is_ordinary = key.kind == "onward" or not any(truth for _, truth in path.decisions[-1:])
    is_bare_guard = len(supposed) == 1 and any(facts.is_amiss(*fact) for fact in supposed.items())
    is_null = all(value.type == "null" or value.text == "None" for value in supposed.values())
    by_kind = {"assign": 1.0 * (not is_zero), "bind": 0.8, "goto": 0.6, "break": 0.7, "call": 0.3}
    return (
        worth
        - 1.0 * (is_ordinary and not is_inline)
        - 0.3 * (key.kind == "onward")
        - 1.0 * (is_inline and len(supposed) == 1 and not is_zero)
        - 0.5 * (is_bare_guard and not traced.function.before and (is_error or traced.stretch.is_entry))
        - 0.8 * (not traced.function.is_new(tested[-1]))
        - 0.7 * (is_bare_guard and is_null)
        - 0.3 * ("…" in key.phrase)
        - 0.5 * (is_inline and key.steps[0].declares)
        - 1.2 * bool(re.fullmatch(r"returns `(err|r|rc|ret|found)`", key.phrase))
        - by_kind.get(key.kind, 0)
    )


def of_limit(subject: TestSubject) -> float:
    """A named limit is a rule; a bounds check is plumbing."""
    return 0.0 if re.search(_LIMIT, subject.name + " " + subject.other) else -1.5


def echo_penalty(supposed: Facts, options: Sequence[str]) -> float:
    """A key that alone echoes what is supposed can be told from the names."""
    present = (subject.name + " " + value.text for subject, value in supposed.items() if value != facts.EMPTY)
    words = {word.lower() for word in re.findall(r"[A-Z]{4,}|[A-Z]?[a-z]{4,}", " ".join(present))}
    key, *wrong = (option.partition(" ")[2].lower() for option in options)
    return 1.2 * any(word in key and not any(word in other for other in wrong) for word in words)
