"""Whether a difference between two versions is real, and not a check or a call that was only rearranged."""

from __future__ import annotations

import re

from knowledge_check.authors.builtin.traced_stretch import TracedStretch
from knowledge_check.authors.builtin.tracing import facts
from knowledge_check.authors.builtin.tracing.facts import Facts, TestSubject, Value
from knowledge_check.authors.builtin.tracing.interpreter import TracedPath
from knowledge_check.syntax.functions import last_name
from knowledge_check.syntax.steps import Step


def are_comparable(supposed: Facts, traced: TracedStretch, path: TracedPath, old_path: TracedPath) -> bool:
    """Whether the facts mean the same in both versions."""
    if len(supposed) > 1 and any(s not in path.facts and facts.is_absent(v) for s, v in supposed.items()):
        return False  # a null check is mostly dropped because the test beside it already implies it
    return all(_is_fair(subject, value, traced, path, old_path) for subject, value in supposed.items())


def was_moved(step: Step, path: TracedPath, ran: bool) -> bool:
    """Whether the path skips the statement but makes the same call somewhere else."""
    call = next((inner for inner in step.walk() if inner.kind == "call"), None)
    return not ran and call is not None and any(f"{last_name(call.name)}(" in text for text in path.code)


def _is_fair(
    subject: TestSubject, value: Value, traced: TracedStretch, path: TracedPath, old_path: TracedPath
) -> bool:
    if subject.form == "error":  # in one version only, it may be the other's call, reworded
        return subject in path.facts and subject in old_path.facts
    if value == facts.EMPTY and any(other.type == "null" for other in traced.behaviour.values(subject)):
        # Code that stops telling null from falsy knows that the type has no other falsy value.
        return subject in path.tested_at and path.tested_at[subject].kind == "compare"
    if value == facts.SET and sum(bool(other.text) for other in traced.behaviour.values(subject)) > 1:
        return False  # there may be no other value, or the versions may differ on which is left over
    if subject not in old_path.facts and _was_tested_elsewhere(subject, traced):
        return False
    if subject.form == "value" and _is_new_state(subject, traced):
        return False
    if subject.form in ("result", "part") and subject not in path.facts:  # a call that is no longer made
        return subject in old_path.facts and facts.is_yes_or_no(subject.name)
    return subject in path.facts or subject in old_path.facts


def _was_tested_elsewhere(subject: TestSubject, traced: TracedStretch) -> bool:
    """A check that only moved down: the old version may have left before it came this far."""
    before = traced.function.before
    removed = (
        (before.rows[line - 1] for line in before.changed.intersection(before.body.lines)) if before else ()
    )
    callee = subject.origin.partition("(")[0]
    return bool(callee) and any(re.match(rf"(?>.*?\bif\b).*{re.escape(callee)}\(", row) for row in removed)


def _is_new_state(subject: TestSubject, traced: TracedStretch) -> bool:
    """A variable that only the new version sets, further up: the old one may not have come this far."""
    function = traced.function
    above = (
        step
        for step in function.now.body.walk()
        if step.kind == "assign" and step.line < traced.stretch.lines[0]
    )
    settings = [step for step in above if step.writes & subject.mentions]
    return len(settings) > 1 and bool(
        function.before and function.before.body.writes.isdisjoint(subject.mentions)
    )
