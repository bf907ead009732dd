"""When a function gives up part-way, which of its writes have happened?"""

from __future__ import annotations

import itertools
import random
import re
from collections.abc import Iterator

from knowledge_check.authors.builtin import wording, worth
from knowledge_check.authors.builtin.failures import fallible_calls, guarded_calls
from knowledge_check.authors.builtin.scene import Candidate, Scene
from knowledge_check.authors.builtin.tracing import facts
from knowledge_check.authors.builtin.tracing.behaviour import Budget
from knowledge_check.authors.builtin.tracing.machine import Trace
from knowledge_check.authors.builtin.tracing.stretches import MOST_LINES, Place, Stretch, around
from knowledge_check.authors.builtin.units import Unit
from knowledge_check.authors.builtin.wording import code
from knowledge_check.quiz.question import Question
from knowledge_check.syntax.functions import last_name
from knowledge_check.syntax.steps import Step

_WRITES = (
    "save write send commit rollback delete remove unlink rename insert update create store publish emit "
    "notify record charge refund credit debit close flush free release unlock lock acquire cancel dispose "
    "start stop kill register unregister upload post persist enqueue dispatch mkdir "
    "cleanup shutdown invalidate connect disconnect execute destroy restore"
)
_LASTING = r"(?i)commit|charge|send|save|publish|delete|insert|debit|credit|record|upload|enqueue"
_ASKS = "is has can should get check new needs"


def effect_questions(unit: Unit, place: Place, budget: Budget, rng: random.Random) -> Iterator[Candidate]:
    writes = [(index, call) for index, step in enumerate(place.block.parts) for call in _writes(step)]
    for group in (writes[at : at + 3] for at in range(max(len(writes) - 2, 1))[:4]):
        if len(group) < 2:
            return
        stretch = around(place, group[0][0], group[-1][0])
        if len(stretch.lines) <= MOST_LINES and any(map(unit.is_new, stretch.steps)):
            calls = [call for _, call in group]
            setting = unit.setting._replace(failing=_failing(unit, stretch, calls))
            scene = Scene.of(unit, stretch, setting, budget, rng)
            for pair in itertools.combinations(calls, 2):
                yield from _questions(scene, *rng.sample(pair, 2))


def _writes(step: Step) -> Iterator[Step]:
    if step.kind == "call":
        words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+", last_name(step.name))]
        is_write = set(words).intersection(_WRITES.split()) and set(words).isdisjoint(_ASKS.split())
        is_class = step.name[:1].isupper() and len(words) > 2 and "." not in step.name
        if is_write and not is_class and not wording.is_logging(step.name):
            yield step
    elif step.kind not in ("loop", "branches"):
        for part in step.parts:
            yield from _writes(part)


def _failing(unit: Unit, stretch: Stretch, writes: list[Step]) -> dict[str, list[str]]:
    """With no `try` in sight, a new call among the writes is the one to fail."""
    if (guarded := guarded_calls(stretch.steps, unit)) or not unit.setting.flow.raises:
        return guarded
    calls = (call for step in stretch.steps for call in fallible_calls(step))
    return {call.text: [""] for call in calls if call in writes[1:] and len(writes) > 2 and unit.is_new(call)}


def _questions(scene: Scene, one: Step, other: Step) -> Iterator[Candidate]:
    names = [wording.brief(call.text, 36) for call in (one, other)]
    elsewhere = (step for step in scene.unit.now.body.walk() if not step.parts and step not in (one, other))
    callees = [last_name(call.name) for call in (one, other)]
    if (
        not all(names)
        or one.name == other.name
        or any(f"{c.name}(" in s.text for s in elsewhere for c in (one, other))
    ):
        return

    def ran(path: Trace) -> tuple[bool, bool, bool]:
        return one in path.reached, other in path.reached, path.exit is None

    for path, supposed in scene.scenarios(ran):
        failed = {subject.origin for subject, value in supposed.items() if facts.is_failure(subject, value)}
        gives_up = path.exit and path.exit.step not in scene.stretch.steps
        if path.exit and path.exit.step.kind not in ("return", "raise"):
            continue  # a jump does not end the function, so either call may yet be made
        if (
            not (failed or gives_up)
            or {one.text, other.text} & {subject.origin for subject in supposed}
            or not (premise := scene.premise(supposed))
        ):
            continue
        tested = scene.turning_points(path, supposed)
        if path.exit and not {one, other}.isdisjoint(path.exit.step.walk()):
            continue
        if not any(map(scene.unit.is_new, tested[-1:])) and not (
            failed and any(map(scene.unit.is_new, (one, other)))
        ):
            continue
        first, second = map(code, names)
        options = {
            (True, True): "Both of the two calls",
            (True, False): f"Only {code(one.name)}",
            (False, True): f"Only {code(other.name)}",
            (False, False): "Neither of the two calls",
        }
        made = ran(path)[:2]
        fates = (
            f"{name} on line {call.line} {'runs' if ran_ else 'does not run'}"
            for name, call, ran_ in zip((first, second), (one, other), made, strict=True)
        )
        asked = "has it called when it leaves" if path.exit else "does it call"
        ending = (path.exit and wording.action(path.exit, scene.flow)) or (
            "leaves" if path.exit else "carries on"
        )
        question = Question(
            "choice",
            "error-handling" if failed else "data-flow",
            f"{scene.unit.title}: whether {' and '.join(sorted(callees))} run when it gives up",
            f"{premise} Which of {first} and {second} {asked}?",
            f"{scene.because(path, tested, f'it {ending}')} On that path {wording.listed(list(fates))}.",
            scene.unit.evidence(*tested, one, other),
            tuple(options.values()),
            list(options).index(made),
            family="effects",
            excerpt=scene.signature,
        )
        # Order alone is trivia, unless a handler is involved or something lasting is left half done.
        is_half_done = made[0] != made[1] and re.search(_LASTING, (one if made[0] else other).name)
        matters = failed and (
            path.handlers or is_half_done or any(s.kind == "try" for s in scene.stretch.steps)
        )
        value = (
            (2.0 if matters else 0.2) + worth.of_scenario(scene, supposed, tested) + scene.rng.random() / 2
        )
        yield scene.candidate(question, value, [*tested, one, other])
