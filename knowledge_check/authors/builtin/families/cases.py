"""Where a condition has several parts: in which of these cases does it happen?"""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from knowledge_check.authors.builtin import wording, worth
from knowledge_check.authors.builtin.outcomes import Outcome, Outcomes
from knowledge_check.authors.builtin.scene import Candidate, Scene
from knowledge_check.authors.builtin.tracing import facts
from knowledge_check.authors.builtin.tracing.facts import Facts
from knowledge_check.authors.builtin.tracing.machine import Trace
from knowledge_check.quiz.question import Question

LONGEST_CASE = 84


def case_questions(scene: Scene, outcomes: Outcomes) -> Iterator[Candidate]:
    seen = set()
    for path, supposed in scene.scenarios(outcomes.phrase) if len(outcomes.all) == 2 else ():
        if len(supposed) > 1 and frozenset(supposed) not in seen:
            seen.add(frozenset(supposed))
            yield from _question(scene, outcomes, path, supposed)


def _question(scene: Scene, outcomes: Outcomes, path: Trace, supposed: Facts) -> Iterator[Candidate]:
    key, tested = outcomes.of(path), scene.turning_points(path, supposed)
    varied = sorted(supposed, key=lambda subject: scene.unit.is_new(path.tested_at[subject]))[-2:]
    varied = [subject for subject in supposed if subject in varied]
    fixed = {subject: value for subject, value in supposed.items() if subject not in varied}
    other = next(item for item in outcomes.all if not key or item.phrase != key.phrase)
    if not key or not any(map(scene.unit.is_new, tested)) or any(s.form == "error" for s in supposed):
        return
    if not (asked := _asking(key, other)) or not (premise := scene.premise(fixed)):
        return

    def worded(case: Facts) -> str:
        text = " and ".join(wording.suppositions(scene.behaviour, case))
        return text if len(text) <= LONGEST_CASE and scene.behaviour.is_possible(fixed | case) else ""

    cases = [
        dict(zip(varied, values, strict=True))
        for values in itertools.product(*map(scene.behaviour.values, varied))
    ]
    cases = [
        case for case in cases[:16] if scene.behaviour.outcome(fixed | case, outcomes.phrase) == other.phrase
    ]
    cases = [case for case in cases if outcomes.ruled_out(fixed | case, [key]) and worded(case)]
    cases.sort(key=lambda case: sum(supposed[subject] != value for subject, value in case.items()))
    right = worded({subject: supposed[subject] for subject in varied})
    if right and len(cases) > 1:
        question = Question(
            "choice",
            "error-handling" if key.event and wording.is_error(key.event, scene.flow) else "edge-cases",
            scene.concept(tested[-1]),
            f"{premise} In which of these cases {asked}?",
            f"{scene.because(path, tested, f'it {key.located}')} In the other cases it {other.phrase}.",
            scene.unit.evidence(*tested, *key.steps),
            (right, *map(worded, cases[:3])),
            family="cases",
            excerpt=scene.lead_in,
        )
        is_mixed = len({value == facts.SET for subject, value in supposed.items() if subject in varied}) > 1
        yield scene.candidate(
            question, 1.6 + 0.3 * is_mixed + worth.of_scenario(scene, supposed, tested), tested
        )


def _asking(key: Outcome, other: Outcome) -> str:
    if key.event:
        return f"does it {wording.infinitive(key.phrase)}"
    return f"does it not {wording.infinitive(other.phrase)}" if other.event else ""
