"""Given these facts, what happens? Includes precedence: two conditions hold at once, and order decides."""

from __future__ import annotations

from collections.abc import Iterator

from knowledge_check.authors.builtin import wording, worth
from knowledge_check.authors.builtin.outcomes import Outcome, Outcomes
from knowledge_check.authors.builtin.scene import Candidate, Scene
from knowledge_check.authors.builtin.tracing import facts
from knowledge_check.authors.builtin.tracing.facts import Facts
from knowledge_check.authors.builtin.tracing.machine import Trace
from knowledge_check.quiz.question import Question

MOST_SCENARIOS = 10  # of each kind, in one scene


def outcome_questions(scene: Scene, outcomes: Outcomes) -> Iterator[Candidate]:
    scenarios = _scenarios(scene, outcomes)
    for path, supposed in scenarios[:MOST_SCENARIOS]:
        yield from _question(scene, outcomes, path, supposed)
    contests = [
        (path, supposed | extra, rival)
        for path, supposed in scenarios
        for rival, theirs in scenarios
        if (extra := _also_holding(outcomes, path, supposed, rival, theirs))
    ]
    for path, supposed, rival in contests[:MOST_SCENARIOS]:
        yield from _question(scene, outcomes, path, supposed, rival)


def _scenarios(scene: Scene, outcomes: Outcomes) -> list[tuple[Trace, Facts]]:
    found = {}
    for path in scene.behaviour.paths:
        if outcomes.of(path) and len(path.facts) <= 6:
            supposed = scene.behaviour.fewest(path, outcomes.phrase)
            if 0 < len(supposed) <= wording.MOST_FACTS:
                found[frozenset(supposed.items())] = path, supposed
    return list(found.values())


def _also_holding(outcomes: Outcomes, path: Trace, supposed: Facts, rival: Trace, theirs: Facts) -> Facts:
    """The facts that would have led to the rival's outcome, had an earlier test not settled it."""
    extra = {subject: value for subject, value in theirs.items() if subject not in path.facts}
    lost = outcomes.of(rival)
    if not lost or not lost.event or lost.phrase == outcomes.phrase(path) or not rival.decisions:
        return {}
    is_triggered = all(trace.decisions and trace.decisions[-1][1] for trace in (path, rival))
    return extra if is_triggered and len(supposed) + len(extra) <= wording.MOST_FACTS else {}


def _question(
    scene: Scene, outcomes: Outcomes, path: Trace, supposed: Facts, rival: Trace | None = None
) -> Iterator[Candidate]:
    key = outcomes.of(path)
    if not key or scene.behaviour.outcome(supposed, outcomes.phrase) != key.phrase:
        return
    tested = scene.turning_points(path, supposed) + (scene.turning_points(rival, supposed) if rival else [])
    changed = [step for step in (*tested, *key.steps) if scene.unit.is_new(step)]
    if not changed or not (premise := scene.premise(supposed, shuffle=bool(rival))):
        return
    lost = outcomes.of(rival) if rival else None
    real = outcomes.ruled_out(supposed, [item for item in outcomes.all if item.phrase != key.phrase])
    if not real or (lost and lost.phrase not in {item.phrase for item in real}):
        return
    scene.rng.shuffle(real)
    real.sort(key=lambda item: not lost or item.phrase != lost.phrase)
    wrong = real[:3] if len(real) > 1 else real + outcomes.ruled_out(supposed, outcomes.alternatives())[:2]
    if len(wrong) < 2:
        return
    failure = any(facts.is_failure(*fact) for fact in supposed.items())
    point = next((step for step in reversed(tested) if step in changed), tested[-1])
    question = Question(
        "choice",
        "error-handling"
        if failure or (key.event and wording.is_error(key.event, scene.flow))
        else "edge-cases",
        scene.concept(point),
        f"{premise} Which of these does it do next?",
        f"{scene.because(path, tested, f'it {key.located}')} {_contrast(scene, outcomes, supposed, key, lost)}".strip(),
        scene.unit.evidence(*changed, *tested, *key.steps),
        tuple(wording.sentence(item.phrase) for item in (key, *wrong)),
        family="precedence" if rival else "failure" if failure else "outcome",
        excerpt=scene.lead_in,
    )
    value = worth.of_outcome(scene, supposed, tested, key, lost) - 0.5 * (len(real) < 2)
    yield scene.candidate(question, value, tested)


def _contrast(scene: Scene, outcomes: Outcomes, supposed: Facts, key: Outcome, lost: Outcome | None) -> str:
    if lost:
        return f"The later test, under which it {lost.located}, is never made."
    for subject in reversed(supposed):
        for value in scene.behaviour.values(subject):
            other = scene.behaviour.outcome(supposed | {subject: value}, outcomes.phrase)
            phrases = wording.suppositions(scene.behaviour, {subject: value})
            if other and other != key.phrase and phrases and not facts.is_quiet(subject, value):
                return f"If instead {phrases[0]}, it {other}."
    return ""
