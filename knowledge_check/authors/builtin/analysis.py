"""The work on one changed function that its families of questions share."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from knowledge_check.authors.builtin.changed_function import ChangedFunction
from knowledge_check.authors.builtin.failing_calls import guarded_calls
from knowledge_check.authors.builtin.outcomes import PathOutcomes
from knowledge_check.authors.builtin.traced_stretch import TracedStretch
from knowledge_check.authors.builtin.tracing.behaviour import Behaviour, RunBudget, explore
from knowledge_check.authors.builtin.tracing.stretches import Stretch, decides, places, stretches
from knowledge_check.syntax.steps import EXITS


@dataclass
class Analysis:
    function: ChangedFunction
    budget: RunBudget
    rng: random.Random
    least_worth: float = -math.inf  # wording a question is the slow part, so none worth less need be worded

    def trace(self, stretch: Stretch, failing: Mapping[str, Sequence[str]]) -> TracedStretch:
        context = self.function.context._replace(failing=failing)
        (paths,), tests = explore([stretch.steps], context, self.budget)
        return TracedStretch(self.function, Behaviour(self.function.now.body, stretch, context, paths, tests))

    @cached_property
    def outcomes(self) -> list[PathOutcomes]:
        """Of each changed stretch that can go more than one way, as far as the budget lasts."""
        function, found = self.function, list[PathOutcomes]()
        for place in places(function.now.body, function.fresh):
            for stretch in stretches(place, function.fresh):
                if self.budget.runs <= 0:
                    return found
                traced = self.trace(stretch, guarded_calls(stretch.steps, function))
                found += _outcomes(traced) if len(traced.behaviour.paths) > 1 else ()
        return found


def _outcomes(traced: TracedStretch) -> Iterator[PathOutcomes]:
    """By how the paths leave; and by what they do, where that tells more of them apart."""
    endings, actions = PathOutcomes(traced), PathOutcomes(traced, by_action=True)
    if len(endings.all) > 1:
        yield endings
    leaving = [step for step in traced.stretch.steps if decides(step)][:-1]
    tells_more = len(actions.all) > len(endings.all) or len(endings.all) < 2
    if tells_more and not any(step.kind in EXITS for top in leaving for step in top.walk()):
        yield actions
