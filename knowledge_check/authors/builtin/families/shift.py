"""Under these facts, does a statement run only before the change, only after it, or in both versions?"""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from knowledge_check.authors.builtin import wording, worth
from knowledge_check.authors.builtin.comparability import are_comparable, was_moved
from knowledge_check.authors.builtin.failures import guarded_calls, is_risky
from knowledge_check.authors.builtin.options import options
from knowledge_check.authors.builtin.outcomes import Outcomes, as_written
from knowledge_check.authors.builtin.pairing import anchors, paired
from knowledge_check.authors.builtin.scene import Candidate, Scene
from knowledge_check.authors.builtin.tracing import facts
from knowledge_check.authors.builtin.tracing.behaviour import Behaviour, Budget, explore
from knowledge_check.authors.builtin.tracing.facts import Facts
from knowledge_check.authors.builtin.tracing.machine import Event, Trace
from knowledge_check.authors.builtin.tracing.stretches import Stretch
from knowledge_check.authors.builtin.units import Unit, Version
from knowledge_check.quiz.question import Evidence, Excerpt, Question
from knowledge_check.syntax.steps import Step

Answer = Callable[[Facts], tuple[bool, bool] | None]

_RESULTS = [(True, True), (True, False), (False, True)]  # whether it ran before, and whether it runs now
ANSWERS = {
    (True, True): "Yes, as it did before the change",
    (True, False): "No, but it did before the change",
    (False, True): "Yes; it didn't before the change",
    (False, False): "No, nor did it before the change",
}


def shift_questions(unit: Unit, budget: Budget, rng: random.Random) -> Iterator[Candidate]:
    # Whether `__getattr__` runs at all depends on code elsewhere, which may have changed with it.
    if not (before := unit.before) or unit.name in ("__getattr__", "method_missing"):
        return
    for old, new in paired(unit, before):
        setting = unit.setting._replace(failing=guarded_calls([*old.steps, *new.steps], unit))
        (old_paths, new_paths), tests = explore([old.steps, new.steps], setting, budget)
        was = Behaviour(before.body, old, setting, old_paths, tests)
        scene = Scene(unit, Behaviour(unit.now.body, new, setting, new_paths, tests), rng)
        asked_then, asked_now = (
            {s for path in paths for s in path.facts} for paths in (old_paths, new_paths)
        )
        # Where each version tests something that the other does not, one may be the other renamed.
        if new_paths and (asked_then <= asked_now or asked_now <= asked_then):
            for then, now in anchors(unit, before, old, new):
                yield from _about(scene, was, before, then, now)


def _about(scene: Scene, was: Behaviour, before: Version, then: Step, now: Step) -> Iterator[Candidate]:
    does = _doing(now, scene)
    inside_loops = (s for b in (was, scene.behaviour) for top in b.stretch.steps for s in top.walk())
    if not does or any(s.kind in ("loop", "branches") and {then, now} & set(s.walk()) for s in inside_loops):
        return

    def answer(supposed: Facts) -> tuple[bool, bool] | None:
        ran = was.outcome(supposed, lambda path: _ran(path, then))
        runs = scene.behaviour.outcome(supposed, lambda path: _ran(path, now))
        return None if ran is None or runs is None else (bool(ran), bool(runs))

    for supposed, result, is_near_miss in _scenarios(scene, was, answer):
        if not was.is_possible(supposed) or not (premise := scene.premise(supposed)):
            continue
        path, old_path = scene.behaviour.under(supposed)[0], was.under(supposed)[0]
        if not are_comparable(supposed, scene, path, old_path):
            continue
        if was_moved(now, path, result[1]) or was_moved(then, old_path, result[0]):
            continue
        tested = scene.turning_points(path, supposed)
        old_tested = scene.turning_points(old_path, supposed)
        # Most changes add guards, so asked one way only, most keys would be the same.
        skips = scene.rng.random() < 0.5
        asked = (
            f"skip line {now.line}, which {does}"
            if skips
            else f"{wording.infinitive(does)} on line {now.line}"
        )
        offered = [ANSWERS[ran != skips, runs != skips] for ran, runs in _RESULTS]
        question = Question(
            "choice",
            "error-handling" if wording.is_error(as_written(now), scene.flow) else "edge-cases",
            f"{scene.unit.title}: when {_subject(now)} is reached",
            f"{premise} Does it {asked}?",
            _explanation(scene, path, old_path, tested, old_tested, now, result),
            scene.unit.evidence(*sorted(tested, key=lambda s: not scene.unit.is_new(s)), now)
            + tuple(_removed(scene.unit, before, old_tested)),
            tuple(offered),
            _RESULTS.index(result),
            family="shift",
            excerpt=_before(scene.unit, before, was.stretch, then),
        )
        if not is_near_miss:
            leaving = scene if result[0] else Scene(scene.unit._replace(now=before), was, scene.rng)
            question = _instead(question, premise, leaving, supposed, does, leaves_now=result[0]) or question
        if now is scene.stretch.steps[0] and question.prompt.endswith(f"{asked}?"):
            continue  # it would ask whether the line where it starts is reached
        # A near miss must sometimes come first, or "as before" would never be the key.
        value = 4 + worth.of_scenario(scene, supposed, []) - 0.15 * is_near_miss
        value += _weight(now) + scene.rng.random() * 0.6
        changed = [step for top in scene.stretch.steps for step in top.walk() if step.kind == "if"]
        yield scene.candidate(
            question,
            value,
            [
                scene.stretch.steps[0],
                *tested,
                *(s.parts[0] for s in changed if scene.unit.is_new(s.parts[0])),
            ],
        )


def _instead(
    question: Question, premise: str, leaving: Scene, supposed: Facts, does: str, *, leaves_now: bool
) -> Question | None:
    """Where one version leaves before the statement, how it leaves is harder to guess than that it does."""
    outcomes = Outcomes(leaving)
    key = outcomes.of(leaving.behaviour.under(supposed)[0])
    if not key or not key.event or leaving.behaviour.outcome(supposed, outcomes.phrase) != key.phrase:
        return None
    if key.event.step in leaving.stretch.steps or key.kind == "goto":
        return None
    real, invented = (
        [item for item in outcomes.ruled_out(supposed, pool) if item.event or item.kind != "onward"]
        for pool in (outcomes.all, outcomes.alternatives(key, is_amiss=True))
    )
    real, invented = ([item for item in pool if item.phrase != does] for pool in (real, invented))
    verb = wording.infinitive(does)
    if leaves_now:
        prompt = f"{premise} Before the change it would go on to {verb}. What does it do instead?"
    else:
        prompt = f"{premise} It now goes on to {verb}. What does the old version do instead?"
    offered = options(key, real, invented, leaving.rng)
    return (
        replace(
            question,
            prompt=prompt,
            options=offered,
            answer=0,
            excerpt=leaving.signature if leaves_now else None,
        )
        if offered
        else None
    )


def _scenarios(
    scene: Scene, was: Behaviour, answer: Answer
) -> Iterator[tuple[Facts, tuple[bool, bool], bool]]:
    """Facts under which the versions differ, and their near misses: one value away, nothing changed."""
    seen = set()
    worlds = (old.facts | new.facts for new in scene.behaviour.paths for old in was.paths if _agree(old, new))
    for world in list(worlds)[:40]:
        result = answer(world)
        if not result or result[0] == result[1]:
            continue
        supposed = {s: value for s, value in world.items() if not facts.is_quiet(s, value)}
        for subject in list(supposed):
            fewer = {other: value for other, value in supposed.items() if other != subject}
            supposed = fewer if answer(fewer) == result else supposed
        if not supposed or len(supposed) > wording.MOST_FACTS or frozenset(supposed.items()) in seen:
            continue
        seen.add(frozenset(supposed.items()))
        yield supposed, result, False
        for subject in (
            supposed if len(supposed) > 1 or facts.is_ordered(was.tests[next(iter(supposed))]) else ()
        ):
            for value in scene.behaviour.values(subject):
                near = supposed | {subject: value}
                same = answer(near)
                if (
                    same == (True, True)
                    and not facts.is_quiet(subject, value)
                    and frozenset(near.items()) not in seen
                ):
                    seen.add(frozenset(near.items()))
                    yield near, (True, True), True
        if len(seen) > 8:
            return


def _agree(old: Trace, new: Trace) -> bool:
    return all(new.facts.get(subject, value) == value for subject, value in old.facts.items())


def _ran(path: Trace, step: Step) -> bool:
    return step in path.reached


def _weight(step: Step) -> float:
    """Whether a local variable gets set is no news in itself."""
    if step.kind != "assign":
        return 0.3
    call = next((inner for inner in step.walk() if inner.kind == "call"), None)
    if call and is_risky(call) and "parse" not in call.name.lower():
        return 0.0
    return -2.4 if step.declares or call or step.parts[0].text[:1] in "[{" else -1.2


def _doing(step: Step, scene: Scene) -> str:
    call = step.parts[0] if step.kind == "assign" else step
    call = call.parts[0] if call.kind == "propagate" else call
    return wording.action(Event(call) if call.kind == "call" else as_written(step), scene.flow)


def _subject(step: Step) -> str:
    call = next((inner for inner in step.walk() if inner.kind == "call"), None)
    return wording.brief(call.name if call else step.text.rstrip(";")) or f"its {step.kind}"


def _explanation(
    scene: Scene,
    path: Trace,
    old_path: Trace,
    tested: list[Step],
    old_tested: list[Step],
    step: Step,
    result: tuple[bool, bool],
) -> str:
    instead = wording.action(path.exit, scene.flow) if path.exit and not result[1] else ""
    now = (
        f"line {step.line} runs"
        if result[1]
        else f"it {instead} first"
        if instead
        else f"line {step.line} is skipped"
    )
    old_reasons = re.sub(r" on line \d+ is", " was", scene.reasons(old_path, old_tested))
    then = f"that line {'ran' if result[0] else 'was skipped'}"
    then = f"{old_reasons}, so {then}" if old_reasons else f"nothing here tested this, and {then}"
    return f"{scene.because(path, tested, now)} Before the change, {then}."


def _removed(unit: Unit, before: Version, steps: list[Step]) -> Iterator[Evidence]:
    for line in dict.fromkeys(step.line for step in steps if step.line in before.changed):
        if len(quote := before.rows[line - 1].strip()) > 4:
            yield Evidence(unit.path, quote[:200], line, removed=True)


def _before(unit: Unit, before: Version, stretch: Stretch, anchor: Step) -> Excerpt | None:
    first = max(stretch.lines[0] - 1, 1)
    rows = before.rows[first - 1 : anchor.last]
    return Excerpt(unit.path, first, "\n".join(rows), removed=True) if len(rows) <= 10 else None
