"""How much a question is likely to matter: the numbers only set an order and a cut-off."""

from __future__ import annotations

import re
from collections.abc import Sequence

from knowledge_check.authors.builtin import wording
from knowledge_check.authors.builtin.outcomes import Outcome
from knowledge_check.authors.builtin.scene import Scene
from knowledge_check.authors.builtin.tracing import facts
from knowledge_check.authors.builtin.tracing.facts import Facts
from knowledge_check.syntax.steps import Step


def of_scenario(scene: Scene, supposed: Facts, tested: Sequence[Step]) -> float:
    """Edges are worth more than plain cases, new conditions than old ones, and few words than many."""
    tests = scene.behaviour.tests
    worth = (0.0, 0.0, 0.5, 0.0)[len(supposed)]
    worth += any(facts.is_boundary(value, tests[subject]) for subject, value in supposed.items())
    worth += any(facts.Test("zero", value) in tests[subject] for subject, value in supposed.items())
    worth -= 0.7 * sum(not scene.unit.is_new(step) for step in tested)
    worth -= (max(step.line for step in tested) - min(step.line for step in tested)) / 25 if tested else 0
    words = " ".join(wording.suppositions(scene.behaviour, supposed))
    return (
        worth - max(0, len(words) - 90) / 60 - 0.4 * len(re.findall("…|none of|compared with|neither", words))
    )


def of_outcome(
    scene: Scene, supposed: Facts, tested: Sequence[Step], key: Outcome, lost: Outcome | None
) -> float:
    worth = 2 + of_scenario(scene, supposed, tested) + (0.8 if lost else 0)
    is_error = key.kind == "return" and bool(re.search("(?i)err", key.phrase))
    if any(facts.is_failure(*fact) for fact in supposed.items()):
        return worth + (-2 if is_error else 1.5)  # passing an error on is what everyone expects
    return worth + {"onward": -0.7, "assign": -0.3, "bind": -0.7}.get(key.kind, 0)
