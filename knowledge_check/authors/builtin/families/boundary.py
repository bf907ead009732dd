"""Where exactly is the limit? The answer is typed, so `<` and `<=` cannot be guessed between."""

from __future__ import annotations

from collections.abc import Iterator

from knowledge_check.authors.builtin import wording, worth
from knowledge_check.authors.builtin.outcomes import Outcome, Outcomes
from knowledge_check.authors.builtin.scene import Candidate, Scene
from knowledge_check.authors.builtin.tracing import facts
from knowledge_check.authors.builtin.tracing.facts import Facts, Subject, Value
from knowledge_check.authors.builtin.tracing.machine import Trace
from knowledge_check.quiz.question import Question


def boundary_questions(scene: Scene, outcomes: Outcomes) -> Iterator[Candidate]:
    limits = [s for s, tests in scene.behaviour.tests.items() if s.form != "pair" and facts.is_ordered(tests)]
    for path, supposed in scene.scenarios(outcomes.phrase) if limits else ():
        key = outcomes.of(path)
        for subject in limits:
            if key and key.event and subject in supposed and scene.unit.is_new(path.tested_at[subject]):
                yield from _question(scene, outcomes, path, supposed, subject, key)


def _question(
    scene: Scene, outcomes: Outcomes, path: Trace, supposed: Facts, subject: Subject, key: Outcome
) -> Iterator[Candidate]:
    edge = supposed[subject]
    numbers = [value for value in scene.behaviour.values(subject) if value.type == "number"]
    if edge not in numbers or not all(isinstance(value.value, int) for value in numbers):
        return
    others = {other: value for other, value in supposed.items() if other != subject}
    name = wording.brief(subject.name, wording.LONGEST_SUBJECT)
    if not scene.premise(supposed) or not (premise := scene.premise(others)) or abs(int(edge.value)) < 2:
        return

    def misses(value: Value) -> bool:
        facts_ = others | {subject: value}
        return bool(scene.behaviour.under(facts_) and outcomes.ruled_out(facts_, [key]))

    for word, direction in (("largest", 1), ("smallest", -1)):
        beyond = [value for value in numbers if (int(value.value) - int(edge.value)) * direction > 0]
        neighbour = facts.number(int(edge.value) + direction)
        if neighbour in beyond and all(map(misses, beyond)):
            tested = scene.turning_points(path, supposed)
            then = scene.behaviour.outcome(others | {subject: neighbour}, outcomes.phrase) or "does not"
            reason = scene.because(path, tested, f"it {key.located}")
            question = Question(
                "short",
                "edge-cases",
                scene.concept(path.tested_at[subject]),
                f"{premise} What is the {word} whole value of {wording.code(name)} for which it {key.phrase}?",
                f"At {edge.text}, {reason[0].lower()}{reason[1:]} At {neighbour.text} it {then}.",
                scene.unit.evidence(path.tested_at[subject], *key.steps),
                accept=(str(edge.value),),
                family="boundary",
                excerpt=scene.lead_in,
            )
            yield scene.candidate(question, 2.4 + worth.of_scenario(scene, supposed, tested), tested)
