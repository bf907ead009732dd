"""Given these facts, what happens? Includes precedence: two conditions hold at once, and order decides."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from knowledge_check.authors.builtin import wording, worth
from knowledge_check.authors.builtin.options import options
from knowledge_check.authors.builtin.outcomes import Outcome, Outcomes
from knowledge_check.authors.builtin.scene import Candidate, Scene
from knowledge_check.authors.builtin.tracing import facts
from knowledge_check.authors.builtin.tracing.behaviour import Behaviour
from knowledge_check.authors.builtin.tracing.facts import Facts
from knowledge_check.authors.builtin.tracing.machine import Trace
from knowledge_check.quiz.question import Question
from knowledge_check.syntax.steps import is_path

MOST_SCENARIOS = 10  # of each kind, in one scene


def outcome_questions(scene: Scene, outcomes: Outcomes, least: float) -> Iterator[Candidate]:
    """Wording a question is the slow part, so none that is worth less than `least` is worded."""
    scenarios = scene.scenarios(outcomes.phrase)
    for path, supposed in scenarios[:MOST_SCENARIOS]:
        for candidate in _question(scene, outcomes, path, supposed, least=least):
            yield candidate
            # Asked one way only, "carries on" would never be the key.
            if path.exit and (near := _near_miss(scene.behaviour, supposed)):
                value = candidate.worth + scene.rng.uniform(-0.2, 0.4)
                yield from (item._replace(worth=value) for item in _question(scene, outcomes, *near))
    contests = [
        (path, supposed | extra, rival)
        for path, supposed in scenarios
        for rival, theirs in scenarios
        if (extra := _also_holding(outcomes, path, supposed, rival, theirs))
    ]
    # A callback's arguments are often bound to each other, as a match is to its groups.
    for path, supposed, rival in contests[:MOST_SCENARIOS] if not scene.unit.is_callback else ():
        yield from _question(scene, outcomes, path, supposed, rival, least)


def _near_miss(behaviour: Behaviour, supposed: Facts) -> tuple[Trace, Facts] | None:
    """Facts that all but lead to the exit: one of several is otherwise, or a limit is only just kept."""
    for subject in reversed(supposed):
        is_close = len(supposed) > 1 or facts.is_ordered(behaviour.tests[subject])
        for value in behaviour.values(subject) if is_close else ():
            near = supposed | {subject: value}
            other = next((p for p in behaviour.under(near) if near.keys() <= p.facts.keys()), None)
            if other and not other.exit and not facts.is_quiet(subject, value):
                return other, near
    return None


def _also_holding(outcomes: Outcomes, path: Trace, supposed: Facts, rival: Trace, theirs: Facts) -> Facts:
    """The facts that would have led to the rival's outcome, had an earlier test not settled it."""
    extra = {subject: value for subject, value in theirs.items() if subject not in path.facts}
    won, lost = outcomes.of(path), outcomes.of(rival)
    if not (won and won.event and lost and lost.event) or won.phrase == lost.phrase:
        return {}
    if lost.event.step.line <= won.event.step.line:
        return {}  # the rival's test comes first, so it is not the order that decides
    # What only comes to exist on the other path cannot be supposed on this one.
    made = frozenset().union(*(step.writes for step in rival.reached - path.reached))
    if any(subject.form == "error" or subject.mentions & made for subject in extra):
        return {}
    # Which kind of thing it is may well settle its other fields.
    fields = [(s.name.rpartition(".")[0], v) for s, v in (supposed | extra).items() if is_path(s.name)]
    owners = [owner for owner, _ in fields if owner not in ("", "self", "this")]
    if any(owners.count(owner) > 1 and value.type in ("name", "string") for owner, value in fields):
        return {}
    is_triggered = all(trace.decisions and trace.decisions[-1][1] for trace in (path, rival))
    return extra if is_triggered and len(supposed) + len(extra) <= wording.MOST_FACTS else {}


def _question(
    scene: Scene,
    outcomes: Outcomes,
    path: Trace,
    supposed: Facts,
    rival: Trace | None = None,
    least: float = -math.inf,
) -> Iterator[Candidate]:
    key = outcomes.of(path)
    if not key or scene.behaviour.outcome(supposed, outcomes.phrase) != key.phrase:
        return
    tested = scene.turning_points(path, supposed) + (scene.turning_points(rival, supposed) if rival else [])
    changed = [step for step in (*tested, *key.steps) if scene.unit.is_new(step)]
    if not changed or not tested or _is_unfair(scene, key):
        return
    lost = outcomes.of(rival) if rival else None
    value = worth.of_outcome(scene, path, supposed, key, lost)
    if value < least or not (premise := scene.premise(supposed, shuffle=bool(rival))):
        return
    real = outcomes.ruled_out(supposed, [item for item in outcomes.all if item.phrase != key.phrase])
    if not real or (lost and lost.phrase not in {item.phrase for item in real}):
        return
    scene.rng.shuffle(real)
    failure = any(facts.is_failure(*fact) for fact in supposed.items())
    point = next((step for step in reversed(tested) if step in changed), tested[-1])
    contrast = _contrast(scene, outcomes, supposed, key, lost)
    question = Question(
        "choice",
        "error-handling" if failure else _topic(scene, path, key),
        scene.concept(point),
        f"{premise} {'Which of these does it do?' if outcomes.by_action else 'What happens?'}",
        f"{scene.because(path, tested, f'it {key.located}')} {contrast}".strip(),
        scene.unit.evidence(*changed, *tested, *key.steps),
        family="precedence" if rival else "failure" if failure else "outcome",
        excerpt=scene.signature,
    )
    is_amiss = any(facts.is_amiss(*fact) for fact in supposed.items())
    may_invent = not outcomes.by_action or (is_amiss and key.kind != "onward" and len(real) < 2)
    invented = outcomes.ruled_out(supposed, outcomes.alternatives(key, is_amiss)) if may_invent else []
    offered = options(key, real, invented, scene.rng, lost)
    if len(real) < 2 and (typed := _typed(question, premise, path, key, supposed)):
        yield scene.candidate(typed, value, tested)
    elif offered:
        value -= worth.giveaway(supposed, offered)
        yield scene.candidate(replace(question, options=offered), value, tested)


def _is_unfair(scene: Scene, key: Outcome) -> bool:
    """The code says that it cannot happen, or "the loop" could be either of two."""
    if key.kind == "break":
        around = (step for step in scene.unit.now.body.walk() if key.steps[0].line in step.lines)
        return sum(step.kind == "loop" for step in around) > 1
    return bool(re.search(r"(?i)unreachable|AssertionError", key.phrase))


def _topic(scene: Scene, path: Trace, key: Outcome) -> str:
    if key.event and wording.is_error(key.event, scene.flow):
        return "error-handling"
    if key.kind == "assign":
        return "data-flow"
    return "edge-cases" if any(truth for _, truth in path.decisions) else "patterns"


def _typed(question: Question, premise: str, path: Trace, key: Outcome, supposed: Facts) -> Question | None:
    """Where there are only two outcomes, a number or a word is better typed than picked."""
    if not key.event or not (held := key.event.held) or key.kind not in ("return", "assign"):
        return None
    value = held.constant or (supposed.get(held.subject) if held.subject else None)
    if (
        not value
        or value.type not in ("number", "string")
        or not re.fullmatch(r"[\w./:+-]{1,20}", str(value.value))
    ):
        return None
    if value.value in (0, 1, -1) and not any(
        fact.value in (0, "") and fact.text for fact in supposed.values()
    ):
        return None  # a flag or a status code, and not a value to know
    step = key.event.step
    if key.kind == "assign" and sum(event.step.name == step.name for event in path.events) > 1:
        return None
    asked = (
        "What value does it return?"
        if key.kind == "return"
        else f"What value does it give {wording.code(step.name)} next?"
    )
    accept = tuple(dict.fromkeys((value.text, str(value.value))))
    return replace(question, type="short", prompt=f"{premise} {asked}", accept=accept, family="value")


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
