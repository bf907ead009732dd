"""Under these facts, does a statement run only before the change, only after it, or in both versions?"""

from __future__ import annotations

import difflib
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator

from knowledge_check.authors.builtin import wording, worth
from knowledge_check.authors.builtin.failures import guarded_calls
from knowledge_check.authors.builtin.outcomes import as_written
from knowledge_check.authors.builtin.scene import Candidate, Scene
from knowledge_check.authors.builtin.tracing import facts, stretches
from knowledge_check.authors.builtin.tracing.behaviour import Behaviour, Budget, explore
from knowledge_check.authors.builtin.tracing.facts import Facts, Subject, Value
from knowledge_check.authors.builtin.tracing.machine import Event, Trace
from knowledge_check.authors.builtin.tracing.stretches import Place, Stretch
from knowledge_check.authors.builtin.units import Unit, Version
from knowledge_check.quiz.question import Evidence, Excerpt, Question
from knowledge_check.syntax.functions import last_name
from knowledge_check.syntax.steps import EXITS, Step

Answer = Callable[[Facts], tuple[bool, bool] | None]

# Whether it ran before, and whether it runs now.
ANSWERS = {
    (True, True): "Yes, as it did before the change",
    (True, False): "No, but it did before the change",
    (False, True): "Yes, but not before the change",
}


def shift_questions(unit: Unit, budget: Budget, rng: random.Random) -> Iterator[Candidate]:
    if not (before := unit.before):
        return
    for old, new in _paired(unit, before):
        setting = unit.setting._replace(failing=guarded_calls([*old.steps, *new.steps], unit))
        (old_paths, new_paths), tests = explore([old.steps, new.steps], setting, budget)
        was = Behaviour(before.body, old, setting, old_paths, tests)
        scene = Scene(unit, Behaviour(unit.now.body, new, setting, new_paths, tests), rng)
        asked_then, asked_now = (
            {s for path in paths for s in path.facts} for paths in (old_paths, new_paths)
        )
        # Where each version tests something that the other does not, one may be the other renamed.
        if new_paths and (asked_then <= asked_now or asked_now <= asked_then):
            for then, now in _anchors(unit, before, old, new):
                yield from _about(scene, was, before, then, now)


def _paired(unit: Unit, before: Version) -> Iterator[tuple[Stretch, Stretch]]:
    """Stretches that start at the same point in both versions, just above a difference."""
    old_places = {place.block: place for place in stretches.places(before.body, before.body.lines)}
    new_places = {place.block: place for place in stretches.places(unit.now.body, unit.now.body.lines)}
    pending = [(before.body, unit.now.body)]
    for old, new in pending:
        then, now = ([_plain(step) for step in block.parts] for block in (old, new))
        for tag, i, i_end, j, j_end in difflib.SequenceMatcher(None, then, now, autojunk=False).get_opcodes():
            if tag == "equal":
                continue
            pending += _inner_pairs(old.parts[i:i_end], new.parts[j:j_end])
            is_unsettled = any(
                not unit.now.changed.isdisjoint(step.lines) for step in new.parts[j:j_end]
            ) or any(not before.changed.isdisjoint(step.lines) for step in old.parts[i:i_end])
            if old in old_places and new in new_places and is_unsettled:
                yield from _from_here(old_places[old], new_places[new], (i, i_end), (j, j_end))


def _from_here(
    old: Place, new: Place, was: tuple[int, int], now: tuple[int, int]
) -> Iterator[tuple[Stretch, Stretch]]:
    if was[0] >= len(old.block.parts) or now[0] >= len(new.block.parts):
        return
    then, later = (
        stretches.around(place, start, end - 1) for place, (start, end) in ((old, was), (new, now))
    )
    back = min(max(was[0] - then.start, now[0] - later.start), was[0], now[0])
    lead = ([_plain(s) for s in p.block.parts[at[0] - back : at[0]]] for p, at in ((old, was), (new, now)))
    back = back if next(lead) == next(lead) else 0
    pair = then._replace(start=was[0] - back), later._replace(start=now[0] - back)
    if all(item.steps and len(item.lines) <= stretches.MOST_LINES for item in pair):
        yield pair


def _inner_pairs(old: tuple[Step, ...], new: tuple[Step, ...]) -> Iterator[tuple[Step, Step]]:
    """The bodies of statements whose headings stayed the same."""
    for then in old:
        same = [now for now in new if _heading(now) == _heading(then) and len(now.parts) == len(then.parts)]
        if len(same) == 1 and _heading(then):
            for pair in (
                zip(then.parts, same[0].parts, strict=True) if then.kind != "block" else [(then, same[0])]
            ):
                if pair[0].kind == pair[1].kind == "block":
                    yield pair
                elif _plain(pair[0]) != _plain(pair[1]) or pair[0].kind == "if":
                    yield from _inner_pairs(pair[:1], pair[1:])


def _heading(step: Step) -> str:
    if step.kind == "if":
        return f"if {_plain(step.parts[0])}"
    return (
        f"{step.kind} {step.name}"
        if step.kind in ("loop", "try", "handler", "switch", "block", "branches")
        else ""
    )


def _plain(step: Step) -> str:
    return step.text.replace(" ", "")


def _anchors(unit: Unit, before: Version, old: Stretch, new: Stretch) -> Iterator[tuple[Step, Step]]:
    """Statements that occur once in each version of the function."""
    counts = Counter(_plain(s) for body in (before.body, unit.now.body) for s in _statements(body.walk()))
    then = {_plain(s): s for s in _statements(step for top in old.steps for step in top.walk())}
    for now in _statements(step for top in new.steps for step in top.walk()):
        if counts[_plain(now)] == 2 and _plain(now) in then:
            yield then[_plain(now)], now


def _statements(steps: Iterator[Step]) -> Iterator[Step]:
    for step in steps:
        if step.kind == "block":
            for part in step.parts:
                part = part.parts[0] if part.kind == "propagate" else part
                if part.kind in ("call", "assign") or part.kind in EXITS - {"leave"}:
                    yield part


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
        if not all(_is_fair(subject, value, scene, path, old_path) for subject, value in supposed.items()):
            continue
        if _moved(now, path, result[1]) or _moved(then, old_path, result[0]):
            continue
        tested = scene.turning_points(path, supposed)
        old_tested = scene.turning_points(old_path, supposed)
        question = Question(
            "choice",
            "error-handling" if wording.is_error(as_written(now), scene.flow) else "edge-cases",
            f"{scene.unit.title}: when {_subject(now)} is reached",
            f"{premise} Does it {wording.infinitive(does)} on line {now.line}?",
            _explanation(scene, path, old_path, tested, old_tested, now, result),
            scene.unit.evidence(*sorted(tested, key=lambda s: not scene.unit.is_new(s)), now)
            + tuple(_removed(scene.unit, before, old_tested)),
            tuple(ANSWERS.values()),
            list(ANSWERS).index(result),
            family="shift",
            excerpt=_before(scene.unit, before, was.stretch, then),
        )
        is_edge = any(facts.is_ordered(was.tests[subject]) for subject in supposed)
        value = 4 + worth.of_scenario(scene, supposed, []) - (0.5 if is_edge else 1.5) * is_near_miss
        value += {"call": 0.3, "assign": -0.6}.get(now.kind, 0) + scene.rng.random() * 0.6
        changed = [step for top in scene.stretch.steps for step in top.walk() if step.kind == "if"]
        yield scene.candidate(
            question, value, tested + [s.parts[0] for s in changed if scene.unit.is_new(s.parts[0])]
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


def _is_fair(subject: Subject, value: Value, scene: Scene, path: Trace, old_path: Trace) -> bool:
    if subject.form == "error":  # in one version only, it may be the other's call, reworded
        return subject in path.facts and subject in old_path.facts
    if value == facts.EMPTY and any(other.type == "null" for other in scene.behaviour.values(subject)):
        # Code that stops telling null from falsy knows that the type has no other falsy value.
        return subject in path.tested_at and path.tested_at[subject].kind == "compare"
    return subject in path.facts or subject in old_path.facts


def _agree(old: Trace, new: Trace) -> bool:
    return all(new.facts.get(subject, value) == value for subject, value in old.facts.items())


def _ran(path: Trace, step: Step) -> bool:
    return step in path.reached


def _moved(step: Step, path: Trace, ran: bool) -> bool:
    """Whether the path skips the statement but makes the same call somewhere else."""
    call = next((inner for inner in step.walk() if inner.kind == "call"), None)
    return not ran and call is not None and any(f"{last_name(call.name)}(" in text for text in path.code)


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
