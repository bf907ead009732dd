"""Where several things decide whether a statement runs: in which of these cases does it?"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator

from knowledge_check.authors.builtin import wording, worth
from knowledge_check.authors.builtin.outcomes import Outcome, Outcomes
from knowledge_check.authors.builtin.scene import Candidate, Scene
from knowledge_check.authors.builtin.tracing import facts
from knowledge_check.authors.builtin.tracing.facts import Facts
from knowledge_check.authors.builtin.tracing.machine import Trace
from knowledge_check.quiz.question import Question

LONGEST_CASE = 90
MOST_TARGETS = 4


def case_questions(scene: Scene, outcomes: Outcomes) -> Iterator[Candidate]:
    for target in outcomes.conditional_actions()[:MOST_TARGETS]:

        def does(path: Trace, target: Outcome = target) -> str:
            return "does" if outcomes.does(path, target) else "does not"

        seen = set()
        for path, supposed in scene.scenarios(does):
            shape = frozenset(supposed), does(path)
            if len(supposed) > 1 and shape not in seen and all(s.form != "error" for s in supposed):
                seen.add(shape)
                yield from _question(scene, outcomes, target, does, path, supposed)


def _question(
    scene: Scene,
    outcomes: Outcomes,
    target: Outcome,
    does: Callable[[Trace], str],
    path: Trace,
    supposed: Facts,
) -> Iterator[Candidate]:
    tested = scene.turning_points(path, supposed)
    newest = sorted(supposed, key=lambda subject: scene.unit.is_new(path.tested_at[subject]))[-2:]
    right = {subject: value for subject, value in supposed.items() if subject in newest}
    fixed = {subject: value for subject, value in supposed.items() if subject not in newest}
    if not any(map(scene.unit.is_new, tested)) or not (premise := scene.premise(fixed)):
        return

    def worded(case: Facts) -> str:
        text = " and ".join(wording.suppositions(scene.behaviour, case))
        result = scene.behaviour.outcome(fixed | case, does)
        is_clear = result == "does" or (result and outcomes.ruled_out(fixed | case, [target]))
        is_brief = len(text) <= LONGEST_CASE and "compared with" not in text
        return text if is_clear and is_brief and scene.behaviour.is_possible(fixed | case) else ""

    combinations = itertools.islice(itertools.product(*map(scene.behaviour.values, right)), 16)
    cases = [dict(zip(right, values, strict=True)) for values in combinations]
    cases = [case for case in cases if scene.behaviour.outcome(fixed | case, does) != does(path)]
    cases.sort(key=lambda case: sum(right[subject] != value for subject, value in case.items()))
    wrong = list(itertools.islice(filter(None, map(worded, cases)), 3))
    if len(wrong) > 1 and (key := worded(right)):
        verb, happens = wording.infinitive(target.phrase), does(path) == "does"
        reason = scene.because(path, tested, f"it {target.located}" if happens else f"it does not {verb}")
        question = Question(
            "choice",
            "error-handling" if target.event and wording.is_error(target.event, scene.flow) else "edge-cases",
            scene.concept(tested[-1]),
            f"{premise} In which of these cases does it {'' if happens else 'NOT '}{verb}?",
            f"{reason} In each of the other cases it {'does not' if happens else 'does'}.",
            scene.unit.evidence(*tested, *target.steps),
            (key, *wrong),
            family="cases",
            excerpt=scene.signature,
        )
        is_mixed = len({value == facts.SET for value in right.values()}) > 1
        value = 1.6 + 0.3 * is_mixed - 0.3 * (not happens) + worth.of_scenario(scene, supposed, tested)
        value -= 1.5 * scene.unit.had(*tested) + 0.3 * (not scene.unit.before) + 0.3 * ("…" in target.phrase)
        value -= 0.8 * (target.kind == "assign") + 0.5 * (not all(map(scene.unit.is_new, tested)))
        yield scene.candidate(question, value, tested)
