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

# Whether it happens when the left side is less, equal and greater.
_RELATIONS: dict[tuple[bool, ...], str] = {
    (True, False, False): "less than",
    (True, True, False): "at most",
    (False, True, True): "at least",
    (False, False, True): "more than",
}


def boundary_questions(scene: Scene, outcomes: Outcomes) -> Iterator[Candidate]:
    limits = [s for s, tests in scene.behaviour.tests.items() if facts.is_ordered(tests)]
    for path, supposed in scene.scenarios(outcomes.phrase) if limits else ():
        key = outcomes.of(path)
        for subject in limits:
            if key and key.event and subject in supposed and scene.unit.is_new(path.tested_at[subject]):
                ask = _comparison if subject.form == "pair" else _limit
                yield from ask(scene, outcomes, path, supposed, subject, key)


def _limit(
    scene: Scene, outcomes: Outcomes, path: Trace, supposed: Facts, subject: Subject, key: Outcome
) -> Iterator[Candidate]:
    edge = supposed[subject]
    numbers = [value for value in scene.behaviour.values(subject) if value.type == "number"]
    if "0x" in path.tested_at[subject].text.lower():
        return  # nobody knows a mask or a code point in decimal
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
                f"{premise} What is the {word} whole {wording.code(name)} for which it {key.phrase}?",
                f"At {edge.text}, {reason[0].lower()}{reason[1:]} At {neighbour.text} it {then}.",
                scene.unit.evidence(path.tested_at[subject], *key.steps),
                accept=(str(edge.value),),
                family="boundary",
                excerpt=scene.signature,
            )
            yield scene.candidate(question, 2.2 + worth.of_scenario(scene, supposed, tested), tested)


def _comparison(
    scene: Scene, outcomes: Outcomes, path: Trace, supposed: Facts, subject: Subject, key: Outcome
) -> Iterator[Candidate]:
    """Between two unknown numbers there is nothing to type, but whether equal counts can still be asked."""
    others = {other: value for other, value in supposed.items() if other != subject}
    worlds = [others | {subject: facts.number(order)} for order in (-1, 0, 1)]
    hits = tuple(scene.behaviour.outcome(world, outcomes.phrase) == key.phrase for world in worlds)
    is_clear = all(
        hit or (scene.behaviour.under(world) and outcomes.ruled_out(world, [key]))
        for hit, world in zip(hits, worlds, strict=True)
    )
    left, right = (wording.code(wording.brief(side)) for side in (subject.name, subject.other))
    if hits not in _RELATIONS or not is_clear or "``" in (left, right) or not scene.premise(supposed):
        return
    tested = scene.turning_points(path, supposed)
    question = Question(
        "choice",
        "edge-cases",
        scene.concept(path.tested_at[subject]),
        f"{scene.premise(others)} Exactly when does it {wording.infinitive(key.phrase)}? When {left} is…",
        f"{scene.because(path, tested, f'it {key.located}')} "
        f"When the two are equal, it {'does' if hits[1] else 'does not'}.",
        scene.unit.evidence(path.tested_at[subject], *key.steps),
        tuple(f"{relation} {right}" for relation in _RELATIONS.values()),
        list(_RELATIONS).index(hits),
        family="boundary",
        excerpt=scene.signature,
    )
    yield scene.candidate(
        question, 2.2 + worth.of_scenario(scene, others, tested) + worth.of_limit(subject), tested
    )
