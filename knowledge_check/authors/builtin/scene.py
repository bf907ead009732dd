"""A stretch of a changed function, and the parts that every question about it shares."""

from __future__ import annotations

import itertools
import random
import zlib
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from knowledge_check.authors.builtin import wording
from knowledge_check.authors.builtin.tracing import facts
from knowledge_check.authors.builtin.tracing.behaviour import Behaviour, Budget, explore
from knowledge_check.authors.builtin.tracing.facts import Facts
from knowledge_check.authors.builtin.tracing.machine import Setting, Trace
from knowledge_check.authors.builtin.tracing.stretches import Stretch
from knowledge_check.authors.builtin.units import Unit
from knowledge_check.authors.builtin.wording import code
from knowledge_check.quiz.question import Excerpt, Question
from knowledge_check.syntax.steps import Step, mentions


class Candidate(NamedTuple):
    question: Question
    worth: float  # a guess at how much it matters; see ranking.py
    function: str = ""  # path and name
    lines: frozenset[int] = frozenset()  # the tests that it turns on: two that share one are one point


class Scene:
    def __init__(self, unit: Unit, behaviour: Behaviour, rng: random.Random) -> None:
        self.unit = unit
        self.behaviour = behaviour
        self.stretch = behaviour.stretch
        self.flow = behaviour.setting.flow
        self.rng = rng

    @classmethod
    def of(cls, unit: Unit, stretch: Stretch, setting: Setting, budget: Budget, rng: random.Random) -> Scene:
        (paths,), tests = explore([stretch.steps], setting, budget)
        return cls(unit, Behaviour(unit.now.body, stretch, setting, paths, tests), rng)

    @cached_property
    def arrival(self) -> str:
        """Where the scenario starts."""
        unit, stretch = self.unit, self.stretch
        who = wording.sentence(unit.who)
        if stretch.is_entry:
            return f"{who} ({unit.file}:{unit.lines[0]}) is called."
        start = f"{who} reaches {unit.file}:{stretch.lines[0]}"
        previous = stretch.place.block.parts[stretch.start - 1] if stretch.start else None
        if stretch.place.in_loop:
            return f"{start}, in one pass of its loop."
        return (
            f"{start}, just after {shown}."
            if previous and (shown := wording.statement(previous))
            else f"{start}."
        )

    def premise(self, supposed: Facts, *, shuffle: bool = False) -> str:
        """The start and the facts; empty if they cannot hold together, or be put briefly."""
        phrases = wording.suppositions(self.behaviour, supposed)
        if (supposed and not phrases) or not self.behaviour.is_possible(supposed):
            return ""
        if shuffle:
            # In no telling order, yet the same for every seed: a retry must know it for the same question.
            phrases.sort(key=lambda phrase: zlib.crc32(phrase.encode(errors="replace")))
        if not phrases:
            return self.arrival
        fails = any(facts.is_failure(*fact) for fact in supposed.items())
        may_fail = any(
            s.form == "error" and s not in supposed for p in self.behaviour.under(supposed) for s in p.facts
        )
        caveat = f" {'Nothing else' if fails else 'No call'} fails." if may_fail else ""
        return f"{self.arrival} Suppose {wording.listed(phrases)}.{caveat}"

    def scenarios(self, observe: Callable[[Trace], Hashable]) -> list[tuple[Trace, Facts]]:
        """For each path, the few facts that settle what is observed on it."""
        found = {}
        for path in self.behaviour.paths:
            if (
                path.known
                and observe(path)
                and sum(not facts.is_quiet(*fact) for fact in path.facts.items()) <= 5
            ):
                supposed = self.behaviour.fewest(path, observe)
                if 0 < len(supposed) <= wording.MOST_FACTS and self.behaviour.outcome(supposed, observe):
                    telling = (
                        other
                        for other in self.behaviour.under(supposed)
                        if supposed.keys() <= other.facts.keys()
                    )
                    found[frozenset(supposed.items())] = next(telling, path), supposed
        return list(found.values())

    def turning_points(self, path: Trace, supposed: Facts) -> list[Step]:
        """Where the path tests the facts."""
        return [path.tested_at[subject] for subject in supposed if subject in path.tested_at]

    def reasons(self, path: Trace, tested: Sequence[Step]) -> str:
        """How the path's conditions came out, such as "`n > 3` on line 4 is false"."""
        lines = {step.line for step in tested}
        named = frozenset().union(*(mentions(step.text) for step in tested))
        told = [f"the handler on line {handler.line} catches the error" for handler in path.handlers] or [
            "no handler here catches the error"
        ] * bool(path.exit and path.exit.held and path.exit.step.kind == "raise")
        for condition, truth in path.decisions:
            # The facts settle another comparison of the same value, but not a call that takes it.
            calls = any(step.kind == "call" for step in condition.walk())
            is_tested_again = not calls and mentions(condition.text) and mentions(condition.text) <= named
            if lines.intersection(condition.lines) or is_tested_again:
                shown = wording.brief(condition.text, 70)
                if condition.kind in ("or", "coalesce", "and") and not self._is_condition(condition):
                    result = "keeps its left side" if truth else "takes its right side"
                else:
                    result = f"is {str(truth).lower()}"
                told.append(f"{code(shown) if shown else 'the condition'} on line {condition.line} {result}")
        return wording.listed(told[-3:])

    def because(self, path: Trace, tested: Sequence[Step], result: str) -> str:
        reasons = self.reasons(path, tested)
        return f"{wording.sentence(reasons)}, so {result}." if reasons else f"{wording.sentence(result)}."

    def concept(self, step: Step) -> str:
        names = [s for s, at in self._first_tests.items() if at is step or step.line == at.line]
        about = (
            wording.brief(names[0].origin if names[0].form == "error" else names[0].name, 40) if names else ""
        )
        return f"{self.unit.title}: what depends on {about or 'one of its conditions'}"

    def candidate(self, question: Question, worth: float, tested: Iterable[Step]) -> Candidate:
        lines = frozenset(step.line for step in tested)
        return Candidate(question, worth, f"{self.unit.path}:{self.unit.name}", lines)

    @cached_property
    def signature(self) -> Excerpt | None:
        """It says what the names in the question are, and nothing of what happens."""
        unit = self.unit
        first, body = unit.lines[0], unit.now.body
        opening = body.line if body.text.startswith("{") else body.line - 1
        rows = list(itertools.takewhile(_is_code, unit.now.rows[first - 1 : opening]))
        is_alone = bool(body.parts) and body.parts[0].line > opening
        return Excerpt(unit.path, first, "\n".join(rows)) if is_alone and 0 < len(rows) <= 4 else None

    @cached_property
    def _first_tests(self) -> dict[facts.Subject, Step]:
        return {s: step for path in reversed(self.behaviour.paths) for s, step in path.tested_at.items()}

    def _is_condition(self, step: Step) -> bool:
        return any(s.kind == "if" and s.parts[0] is step for top in self.stretch.steps for s in top.walk())


def _is_code(row: str) -> bool:
    return bool(row.strip()) and not row.lstrip().startswith(("#", "//", "/*"))
