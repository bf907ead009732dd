"""Every gradable question about the code of a change. This parses, so it runs in a child process."""

from __future__ import annotations

import random
from collections.abc import Iterator

from knowledge_check.authors.builtin.families.outcome import outcome_questions
from knowledge_check.authors.builtin.families.shift import shift_questions
from knowledge_check.authors.builtin.outcomes import Outcomes
from knowledge_check.authors.builtin.ranking import ranked
from knowledge_check.authors.builtin.scene import Candidate, Scene
from knowledge_check.authors.builtin.tracing.behaviour import Behaviour, Budget, explore
from knowledge_check.authors.builtin.tracing.stretches import places, stretches
from knowledge_check.authors.builtin.units import Unit, changed_units
from knowledge_check.authors.port import Material
from knowledge_check.quiz.question import Question

RUNS = 3000  # of the tracer, for the whole change
RUNS_PER_FUNCTION = 600


def code_questions(material: Material) -> list[Question]:
    return ranked(candidates(material), material)


def candidates(material: Material) -> Iterator[Candidate]:
    rng = random.Random(material.seed)
    left = RUNS
    for unit in changed_units(material.change):
        budget = Budget(allowed := min(left, RUNS_PER_FUNCTION))
        yield from _behavioural(unit, budget, rng)
        left -= allowed - max(budget.runs, 0)


def _behavioural(unit: Unit, budget: Budget, rng: random.Random) -> Iterator[Candidate]:
    yield from shift_questions(unit, budget, rng)
    changed = unit.now.changed
    found = [stretch for place in places(unit.now.body, changed) for stretch in stretches(place, changed)]
    for stretch in found:
        (paths,), tests = explore([stretch.steps], unit.setting, budget)
        if len(paths) > 1:
            scene = Scene(unit, Behaviour(unit.now.body, stretch, unit.setting, paths, tests), rng)
            yield from outcome_questions(scene, Outcomes(scene))
