"""What each path through a scene comes to, and which other outcomes it certainly does not have."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from knowledge_check.authors.builtin import wording
from knowledge_check.authors.builtin.scene import Scene
from knowledge_check.authors.builtin.tracing.facts import Facts
from knowledge_check.authors.builtin.tracing.machine import Event, Trace
from knowledge_check.authors.builtin.tracing.memory import Held
from knowledge_check.syntax.functions import last_name
from knowledge_check.syntax.steps import Step


class Outcome(NamedTuple):
    phrase: str  # such as "returns `None`"
    event: Event | None = None  # none where the path only goes on

    @property
    def kind(self) -> str:
        return self.event.step.kind if self.event else "onward"

    @property
    def steps(self) -> tuple[Step, ...]:
        return (self.event.step,) if self.event else ()

    @property
    def located(self) -> str:
        return f"{self.phrase} (line {self.event.step.line})" if self.event else self.phrase


class Outcomes:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        known = [path for path in scene.behaviour.paths if path.known]
        self._actions = {path: self._actions_of(path) for path in known}
        self._shared = Counter(p for found in self._actions.values() for p in {item.phrase for item in found})
        self._of = {path: self._telling(path) for path in known}
        self.all = list({item.phrase: item for item in self._of.values() if item}.values())

    def of(self, path: Trace) -> Outcome | None:
        return self._of.get(path)

    def phrase(self, path: Trace) -> str | None:
        outcome = self._of.get(path)
        return outcome.phrase if outcome else None

    def ruled_out(self, supposed: Facts, pool: Sequence[Outcome]) -> list[Outcome]:
        """Those of the pool that happen on no path that the facts allow, under any spelling."""
        paths = self._scene.behaviour.under(supposed)
        return [item for item in pool if not any(self._may_happen(item, path, supposed) for path in paths)]

    def alternatives(self) -> list[Outcome]:
        """What the code might as well have done."""
        flow, place = self._scene.flow, self._scene.stretch.place
        kinds = {item.kind for item in self.all}
        phrases = []
        if place.in_loop:
            phrases += ["leaves the loop"] + ["skips to the loop's next pass"] * (place.ends != "pass")
        if flow.raises and "raise" not in kinds:
            phrases.append(f"{flow.raises} an error")
        if flow.error_value and any(re.search(flow.error_value, s.parts[0].text) for s in self._returns()):
            phrases.append("returns an error")
        elsewhere = [
            Event(step, Held(step.parts[0].text)) for step in self._returns() if step.parts[0].constant
        ]
        found = [Outcome(wording.action(event, flow), event) for event in elsewhere]
        if "raise" in kinds and "return" not in kinds and not found:
            phrases.append("returns early")
        found += [Outcome(phrase) for phrase in phrases]
        return [
            item
            for item in {item.phrase: item for item in found}.values()
            if item.phrase not in self._shared and item.phrase
        ]

    def _returns(self) -> list[Step]:
        return [step for step in self._scene.unit.now.body.walk() if step.kind == "return" and step.parts]

    def _actions_of(self, path: Trace) -> list[Outcome]:
        events = [*path.events, *([path.exit] if path.exit else [])]
        found = [Outcome(wording.action(event, self._scene.flow), event) for event in events]
        return [item for item in found if item.phrase]

    def _telling(self, path: Trace) -> Outcome | None:
        """The action that fewest other paths share; an exit before others, then the first."""
        actions = [item for item in self._actions[path] if self._shared[item.phrase] < len(self._actions)]
        if path.exit and not any(item.event is path.exit for item in self._actions[path]):
            return None  # its exit has no short form
        if not actions:
            return self._onward(path)

        def rank(item: Outcome) -> tuple[bool, int, bool, bool]:
            is_exit = item.event is path.exit
            is_early = is_exit and item.steps[0] not in self._scene.stretch.steps
            is_declared = item.kind == "assign" and item.steps[0].declares
            return not is_early, self._shared[item.phrase], not is_exit, is_declared

        best = min(actions, key=rank)
        is_local = best.steps[0] in self._scene.stretch.steps and best.kind == "assign"
        return self._onward(path) or best if is_local and not path.exit else best

    def _onward(self, path: Trace) -> Outcome | None:
        stretch = self._scene.stretch
        if path.exit or any(
            wording.action(e, self._scene.flow) == ""
            and e.step.kind == "call"
            and not wording.is_logging(e.step.name)
            for e in path.events
        ):
            return None
        deciding = [
            step for step in stretch.steps if any(s is d for d, _ in path.decisions for s in step.walk())
        ]
        after = [
            s
            for s in stretch.place.block.parts
            if deciding and s.line > deciding[-1].last and s.kind != "nothing"
        ]
        later = [s for s in after if s in stretch.steps and s.kind in ("if", "try", "switch")]
        if after and not later:
            return Outcome(f"goes straight on to line {after[0].line}")
        endings = {"function": "finishes, doing nothing more", "pass": "skips to the loop's next pass"}
        return Outcome(endings.get(stretch.place.ends) or f"does nothing more up to line {stretch.lines[-1]}")

    def _may_happen(self, item: Outcome, path: Trace, supposed: Facts) -> bool:
        own, flow = self._of[path], self._scene.flow
        done = [action.phrase for action in self._actions[path]] + [own.phrase if own else ""]
        for event in [*path.events, *([path.exit] if path.exit else [])]:
            if event.step.parts:  # as it is written, as well as by its value
                done.append(wording.action(Event(event.step, Held(event.step.parts[0].text)), flow))
        if _canonical(item.phrase, supposed) in {_canonical(phrase, supposed) for phrase in done}:
            return True
        if item.kind == "call":
            return any(last_name(item.steps[0].name) in text for text in path.code)
        if item.phrase.startswith("goes straight on") or item.phrase.startswith(("does nothing", "finishes")):
            return own is None or own.kind == "onward" or not self._is_conditional(own, path)
        leaves = path.exit.step.kind if path.exit else self._scene.stretch.place.ends
        if item.phrase == "skips to the loop's next pass":
            return leaves in ("pass", "")
        if item.phrase == "leaves the loop":
            return leaves in ("return", "raise", "goto", "stop") and not (own and own.kind == leaves)
        if item.phrase == "returns early" or item.phrase in (
            f"returns `{flow.words[2]}`",
            "returns `undefined`",
        ):
            returned = path.exit.held if path.exit else None
            is_plain = returned is None or (
                returned.constant is not None and returned.constant.type == "null"
            )
            return leaves == "function" or (
                leaves == "return" and (is_plain or item.phrase == "returns early")
            )
        if item.phrase.endswith(" an error"):
            return leaves == "raise"
        return self._same_value(item, path, supposed)

    def _is_conditional(self, own: Outcome, path: Trace) -> bool:
        return own.steps[0] not in self._scene.stretch.steps

    def _same_value(self, item: Outcome, path: Trace, supposed: Facts) -> bool:
        """`return found`, where `found` is supposed false, is also "returns `false`"."""
        vague = {subject for subject, value in supposed.items() if not value.text and subject.form != "pair"}
        theirs = item.event.held if item.event else None
        for action in self._actions[path]:
            ours = action.event.held if action.event else None
            if ours and theirs and action.kind == item.kind:
                if (ours.subject in vague and theirs.constant) or (theirs.subject in vague and ours.constant):
                    return True
        return False


def _canonical(phrase: str, supposed: Facts) -> str:
    """With each thing that the facts make equal to another written as that other."""
    for subject, value in supposed.items():
        equal = (
            subject.other
            if subject.form == "pair" and value.value == 0
            else value.text * (subject.form != "pair")
        )
        if equal and subject.name in phrase:
            phrase = re.sub(
                rf"(?<![\w.]){re.escape(subject.name)}(?![\w.(])", equal.replace("\\", "\\\\"), phrase
            )
    return phrase.replace("'", '"')
