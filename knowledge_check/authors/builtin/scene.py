"""A stretch of a changed function, and the parts that every question about it shares."""

from __future__ import annotations

import random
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
from knowledge_check.syntax.steps import Step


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
        unit, file = self.unit, self.unit.path.rpartition("/")[2]
        who = (
            code(unit.name)
            if not unit.is_callback
            else f"A callback in {code(unit.name)}"
            if unit.name
            else "A callback"
        )
        if self.stretch.is_entry and not unit.is_callback:
            return f"{who} ({file}:{unit.lines[0]}) is called."
        where = f"{who} reaches line {self.stretch.lines[0]} of {file}"
        return f"{where}, in one pass of its loop." if self.stretch.place.in_loop else f"{where}."

    def premise(self, supposed: Facts, *, shuffle: bool = False) -> str:
        """The start and the facts; empty if they cannot hold together, or be put briefly."""
        phrases = wording.suppositions(self.behaviour, supposed)
        if (supposed and not phrases) or not self.behaviour.is_possible(supposed):
            return ""
        if shuffle:
            self.rng.shuffle(phrases)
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
                    found[frozenset(supposed.items())] = path, supposed
        return list(found.values())

    def turning_points(self, path: Trace, supposed: Facts) -> list[Step]:
        """Where the path tests the facts."""
        return [path.tested_at[subject] for subject in supposed if subject in path.tested_at]

    def reasons(self, path: Trace, tested: Sequence[Step]) -> str:
        """How the path's conditions came out, such as "`n > 3` on line 4 is false"."""
        lines = {step.line for step in tested}
        told = [f"the handler on line {handler.line} catches the error" for handler in path.handlers] or [
            "no handler here catches the error"
        ] * bool(path.exit and path.exit.held and path.exit.step.kind == "raise")
        for condition, truth in path.decisions:
            if lines.intersection(condition.lines):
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
        return f"{self.title}: what depends on {about or 'one of its conditions'}"

    @property
    def title(self) -> str:
        return f"{self.unit.name}()" if self.unit.name else self.unit.path.rpartition("/")[2]

    def candidate(self, question: Question, worth: float, tested: Iterable[Step]) -> Candidate:
        lines = frozenset(step.line for step in tested)
        return Candidate(question, worth, f"{self.unit.path}:{self.unit.name}", lines)

    @cached_property
    def lead_in(self) -> Excerpt | None:
        """The few lines above the start: they say where it is, and not what happens."""
        first = self.stretch.lines[0]
        start = max(self.unit.lines[0], first - 4)
        rows = self.unit.now.rows[start - 1 : first - 1]
        while rows and not rows[0].strip():
            start, rows = start + 1, rows[1:]
        while rows and rows[-1].strip().startswith(("#", "//", "/*", "*")):  # a comment would tell
            rows = rows[:-1]
        text = "\n".join(rows).rstrip()
        return Excerpt(self.unit.path, start, text) if text.strip() and not self.stretch.is_entry else None

    @cached_property
    def _first_tests(self) -> dict[facts.Subject, Step]:
        return {s: step for path in reversed(self.behaviour.paths) for s, step in path.tested_at.items()}

    def _is_condition(self, step: Step) -> bool:
        return any(s.kind == "if" and s.parts[0] is step for top in self.stretch.steps for s in top.walk())
