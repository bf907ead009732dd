"""Every gradable question about the code of a change. This parses, so it runs in a child process."""

from __future__ import annotations

import contextlib
import math
import random
from collections.abc import Iterator

from knowledge_check.authors.builtin.failures import guarded_calls
from knowledge_check.authors.builtin.families.boundary import boundary_questions
from knowledge_check.authors.builtin.families.callers import caller_questions
from knowledge_check.authors.builtin.families.defaults import default_questions
from knowledge_check.authors.builtin.families.effects import effect_questions
from knowledge_check.authors.builtin.families.outcome import outcome_questions
from knowledge_check.authors.builtin.families.scope import scope_questions
from knowledge_check.authors.builtin.families.shift import shift_questions
from knowledge_check.authors.builtin.outcomes import Outcomes
from knowledge_check.authors.builtin.ranking import LEAST_WORTH, is_plenty, ranked
from knowledge_check.authors.builtin.scene import Candidate, Scene
from knowledge_check.authors.builtin.tracing.behaviour import Budget
from knowledge_check.authors.builtin.tracing.stretches import decides, places, stretches
from knowledge_check.authors.builtin.units import Unit, changed_units
from knowledge_check.authors.port import Material
from knowledge_check.authors.surroundings import parsable
from knowledge_check.change.change import Change
from knowledge_check.quiz.question import Question
from knowledge_check.syntax.steps import EXITS

RUNS = 2000  # of the tracer, for the whole change
RUNS_PER_FUNCTION = 400


def code_questions(material: Material) -> list[Question]:
    rng = random.Random(material.seed)
    units = list(changed_units(material.change))
    candidates: list[Candidate] = []
    left, added = RUNS, _added_text(material.change)
    for unit in units:
        # Questions on a new function rank lowest, so tracing it is wasted once a quiz can be filled.
        if not unit.before and is_plenty(candidates, material):
            continue
        budget = Budget(allowed := min(left, RUNS_PER_FUNCTION))
        with contextlib.suppress(RecursionError):  # such as a switch of a thousand arms
            candidates += function_questions(unit, budget, rng, LEAST_WORTH)
        candidates += scope_questions(unit, added, rng)
        left -= allowed - max(budget.runs, 0)
    if material.stage == "existing" or len(ranked(candidates, material, variants=False)) <= material.closed:
        candidates += caller_questions(material, units, rng)  # these search the repository, which is slow
    return ranked(candidates, material)


def _added_text(change: Change) -> str:
    texts = ((file, (change.source(file.path) or "").split("\n")) for file in parsable(change))
    return "\n".join(rows[line - 1] for file, rows in texts for line in file.added_lines if line <= len(rows))


def _views(scene: Scene) -> Iterator[Outcomes]:
    """By how the paths leave; and by what they do, where that tells more of them apart."""
    endings = Outcomes(scene)
    if len(endings.all) > 1:
        yield endings
    actions = Outcomes(scene, by_action=True)
    leaving = [step for step in scene.stretch.steps if decides(step)][:-1]
    tells_more = len(actions.all) > len(endings.all) or len(endings.all) < 2
    if tells_more and not any(step.kind in EXITS for top in leaving for step in top.walk()):
        yield actions


def function_questions(
    unit: Unit, budget: Budget, rng: random.Random, least: float = -math.inf
) -> Iterator[Candidate]:
    yield from default_questions(unit)
    if budget.runs <= 0:
        return
    yield from shift_questions(unit, budget, rng)
    changed = unit.fresh
    blocks = list(places(unit.now.body, changed))
    for stretch in (stretch for place in blocks for stretch in stretches(place, changed)):
        if budget.runs <= 0:
            return
        setting = unit.setting._replace(failing=guarded_calls(stretch.steps, unit))
        scene = Scene.of(unit, stretch, setting, budget, rng)
        if len(scene.behaviour.paths) > 1:
            for outcomes in _views(scene):
                yield from outcome_questions(scene, outcomes, least)
                yield from boundary_questions(scene, outcomes)
    for place in blocks:
        yield from effect_questions(unit, place, budget, rng)
