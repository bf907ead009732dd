"""What each path through a stretch comes to, and which other outcomes it certainly does not have."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import NamedTuple

from knowledge_check.authors.builtin import describe
from knowledge_check.authors.builtin.traced_stretch import TracedStretch
from knowledge_check.authors.builtin.tracing import facts
from knowledge_check.authors.builtin.tracing.facts import Facts, Value
from knowledge_check.authors.builtin.tracing.interpreter import Event, TracedPath
from knowledge_check.authors.builtin.tracing.memory import SymbolicValue
from knowledge_check.authors.builtin.tracing.stretches import decides
from knowledge_check.syntax.functions import last_name
from knowledge_check.syntax.steps import Step, is_path, mentions

_QUIETLY = "returns at once, with no error"
_MAY_BE_AN_ERROR = r"(?i)err|fail|invalid|nil, [\w.]+\(.{0,200}\)`$"


class PathOutcome(NamedTuple):
    phrase: str  # such as "returns `None`"
    kind: str  # the kind of its step, or "onward" where the path only goes on
    event: Event | None = None

    @property
    def steps(self) -> tuple[Step, ...]:
        return (self.event.step,) if self.event else ()

    @property
    def located(self) -> str:
        return f"{self.phrase} (line {self.event.step.line})" if self.event else self.phrase


class PathOutcomes:
    """A path comes to the way that it leaves; or, `by_action`, to what it does and others do not."""

    def __init__(self, traced: TracedStretch, by_action: bool = False) -> None:
        self.traced = traced
        self.by_action = by_action
        known = [path for path in traced.behaviour.paths if path.known]
        self._actions = {path: self._actions_of(path) for path in known}
        self._shared = Counter(p for found in self._actions.values() for p in {item.phrase for item in found})
        self._of = {path: self._distinguishing(path) if by_action else self._ending(path) for path in known}
        self.all = list({item.phrase: item for item in self._of.values() if item}.values())

    def of(self, path: TracedPath) -> PathOutcome | None:
        return self._of.get(path)

    def phrase(self, path: TracedPath) -> str | None:
        outcome = self._of.get(path)
        return outcome.phrase if outcome else None

    def under(self, supposed: Facts) -> Hashable:
        """The phrase of the one outcome that the facts allow, if they settle it."""
        return self.traced.behaviour.outcome(supposed, self.phrase)

    @cached_property
    def scenarios(self) -> list[tuple[TracedPath, Facts]]:
        return self.traced.scenarios(self.phrase)

    def ruled_out(self, supposed: Facts, pool: Sequence[PathOutcome]) -> list[PathOutcome]:
        """Those of the pool that happen on no path that the facts allow, under any spelling."""
        paths = self.traced.behaviour.under(supposed)
        return [item for item in pool if not any(self._may_happen(item, path, supposed) for path in paths)]

    def alternatives(self, key: PathOutcome, is_amiss: bool) -> list[PathOutcome]:
        """Other ways in which the code might as well have left, the likeliest first."""
        flow, kinds = self.traced.flow, {item.kind for item in self.all}
        returns = [step for step in self.traced.function.now.body.walk() if step.kind == "return"]
        events = [as_written(step) for step in returns if step.parts]
        found = [self._outcome(event) for event in events if event.step.parts[0].constant]
        if self.traced.stretch.place.in_loop and kinds & {"break", "continue", "raise"}:
            found.insert(0, PathOutcome(describe.FIXED["continue"], "continue"))
        raises = any(step.kind == "raise" for step in self.traced.function.now.body.walk())
        # A named error would stand out as the real one, unless others are named beside it.
        errors = [
            self._outcome(Event(Step("raise", "", (0, 0), name=name))) for name in self.traced.function.errors
        ]
        if key.kind == "raise":
            found[:0] = [item for item in errors if item.phrase != key.phrase][:2]
        elif flow.raises and "raise" not in kinds and (raises or is_amiss):
            found.append(errors[0] if errors else PathOutcome(f"{flow.raises} an error", "raise"))
        found += [self._outcome(event) for event in events if describe.is_error(event, flow)][:1]
        found += [self._outcome(event) for event in events if key.kind == "return"][-2:]
        if key.kind == "return" and events and flow.falsy != "false" and flow.raises:
            found.append(PathOutcome(f"returns `{flow.words[2]}`", "return"))
        if key.kind == "raise" and "return" not in kinds and (flow.falsy != "false" or not events):
            found.append(PathOutcome(f"returns `{flow.words[2]}`" if events else "returns early", "return"))
        if key.event and key.kind == "return" and flow.error_value and describe.is_error(key.event, flow):
            found.append(PathOutcome(_QUIETLY, "return"))
        unique = {item.phrase: item for item in found if item.phrase}
        return [item for item in unique.values() if item.phrase not in self._shared]

    def _outcome(self, event: Event) -> PathOutcome:
        return PathOutcome(describe.action(event, self.traced.flow), event.step.kind, event)

    def _actions_of(self, path: TracedPath) -> list[PathOutcome]:
        events = [event for event in path.events if event.step.kind != "assign" or self._lasts(event.step)]
        found = map(self._outcome, [*events, *([path.exit] if path.exit else [])])
        return [item for item in found if item.phrase]

    def _lasts(self, assignment: Step) -> bool:
        """Whether it decides a field, or a variable that is still in use after its branch."""
        traced = self.traced
        if assignment in traced.stretch.steps or re.search(r"[.\[@]|->", assignment.name):
            return True
        top = next((step for step in traced.stretch.steps if assignment.line in step.lines), assignment)
        after = " ".join(traced.function.now.rows[top.last : traced.function.lines[-1]][:60])
        return not assignment.declares and any(name in mentions(after) for name in assignment.writes)

    def _ending(self, path: TracedPath) -> PathOutcome | None:
        if _returns_unset_error(path):
            return None
        if path.exit:
            return next((item for item in self._actions[path] if item.event is path.exit), None)
        return PathOutcome(f"carries on {self._onward}", "onward")

    @cached_property
    def _onward(self) -> str:
        stretch = self.traced.stretch
        last = max((at for at, step in enumerate(stretch.steps) if decides(step)), default=0)
        after = [
            step for step in stretch.place.block.parts[stretch.start + last + 1 :] if step.kind != "nothing"
        ]
        if shown := next(filter(None, map(describe.statement, after[:1])), ""):
            return f"to {shown}"
        endings = {"function": "to its end", "pass": "to the end of this pass"}
        return "below" if after else endings.get(stretch.place.ends, "below")

    def _distinguishing(self, path: TracedPath) -> PathOutcome | None:
        """An early exit, or else the first of the actions that fewest other paths share."""
        if path.exit and path.exit.step not in self.traced.stretch.steps:
            return self._ending(path)
        actions = [item for item in self._actions[path] if self._shared[item.phrase] < len(self._actions)]
        own = [item for item in actions if not self._is_unconditional(item)]
        if own:
            return min(own, key=lambda item: self._shared[item.phrase])
        plain = [step for step in self.traced.stretch.steps if not decides(step)]
        unnamed = (event for event in path.events if event.step not in plain)
        if any(not describe.is_logging(event.step.name) for event in unnamed):
            return None
        return None if path.exit else PathOutcome(f"goes straight on {self._onward}", "onward")

    def _is_unconditional(self, item: PathOutcome) -> bool:
        return item.steps[0] in self.traced.stretch.steps and not decides(item.steps[0])

    def _may_happen(self, item: PathOutcome, path: TracedPath, supposed: Facts) -> bool:
        own, flow = self._of[path], self.traced.flow
        done = [action.phrase for action in self._actions[path]] + [own.phrase if own else ""]
        for event in [*path.events, *([path.exit] if path.exit else [])]:
            if event.step.parts:  # as it is written, as well as by its value
                done.append(describe.action(as_written(event.step), flow))
        phrase = _canonical(item.phrase, supposed)
        if any(describe.may_coincide(phrase, _canonical(other, supposed)) for other in done):
            return True
        if item.kind == "onward":
            return own is None
        is_over = path.exit and path.exit.step.kind not in ("break", "goto")
        if item.kind in ("call", "assign") and not is_over and self._may_repeat(item):
            return True
        if item.kind == "call":  # it may hide in a longer expression
            named = {action.steps[0].text for action in self._actions[path] if action.kind == "call"}
            return any(f"{last_name(item.steps[0].name)}(" in text for text in path.code if text not in named)
        if path.exit and self._same_exit(item, path.exit):
            return True
        return (not is_over and self._comes_later(item)) or self._same_value(item, path, supposed)

    @cached_property
    def _later(self) -> list[Step]:
        return [
            step for step in self.traced.function.now.body.walk() if step.line > self.traced.stretch.lines[-1]
        ]

    def _may_repeat(self, item: PathOutcome) -> bool:
        step = item.steps[0]
        again = (other for other in self._later if (other.kind, other.name) == (step.kind, step.name))
        phrases = (self._outcome(Event(other)).phrase for other in again)
        return any(not phrase or describe.may_coincide(phrase, item.phrase) for phrase in phrases)

    def _comes_later(self, item: PathOutcome) -> bool:
        """Whether a path that has not left yet might still leave in this way."""
        traced = self.traced
        if item.kind == "continue" or item.phrase == "returns early":
            is_last = not traced.stretch.following and decides(traced.stretch.steps[-1])
            if is_last or item.kind == "continue":
                return is_last
        events = [as_written(step) for step in self._later if step.kind == item.kind]
        if item.phrase.endswith(" an error") and item.kind == "raise":
            return bool(events)
        is_word = item.phrase in (f"returns `{word}`" for word in (*traced.flow.words, "undefined"))
        if is_word and (not events or any(event.held and not event.held.constant for event in events)):
            return True
        return any(describe.may_coincide(self._outcome(event).phrase, item.phrase) for event in events)

    def _same_exit(self, item: PathOutcome, left: Event) -> bool:
        flow, kind = self.traced.flow, left.step.kind
        if item.kind == "break":
            return kind in ("return", "raise", "goto", "stop")
        if item.kind == kind == "raise":
            types = {left.step.name, item.steps[0].name if item.event else ""}
            stems = sorted(re.sub("(Exception|Error)$", "", name) for name in types)
            is_kin = len(types) < 2 or stems[1].startswith(stems[0])  # one may be the other's subtype
            return is_kin or not types.isdisjoint({"", "Error", *flow.catch_all} - {flow.stray})
        if item.kind == kind == "return":
            phrases = [item.phrase, describe.action(left, flow)]
            blanks = (f"returns `{flow.words[2]}`", "returns `undefined`")
            if left.held and not left.held.constant and not item.event and item.phrase in blanks:
                function = self.traced.function
                heading = " ".join(function.now.rows[function.lines[0] - 1 : function.now.body.line])
                is_void = bool(re.search(r"-> None:|\bvoid\b", heading))
                return is_void or is_path(left.held.text) or ".get(" in left.held.text  # it may be null
            is_vague = "returns an error" in phrases and all(re.search(_MAY_BE_AN_ERROR, p) for p in phrases)
            is_vague = is_vague or (
                all(phrase.startswith("returns `Ok(") for phrase in phrases)
                and sum(phrase.endswith(("(true)`", "(false)`")) for phrase in phrases) == 1
            )
            return is_vague or "returns early" in phrases or all(phrase in blanks for phrase in phrases)
        return False

    def _same_value(self, item: PathOutcome, path: TracedPath, supposed: Facts) -> bool:
        """`return found`, where `found` is supposed false, is also "returns `false`"."""
        theirs = item.event.held if item.event else None
        ours = (a.event.held for a in self._actions[path] if a.event and a.kind == item.kind)
        return any(held and theirs and _may_equal(held, theirs, supposed) for held in ours)


def as_written(step: Step) -> Event:
    """A statement with its value as the source spells it."""
    if not step.parts:
        return Event(step)
    value = step.parts[0]
    return Event(step, SymbolicValue(value.text, value.constant and Value(*value.constant, value.text)))


def _returns_unset_error(path: TracedPath) -> bool:
    """`return result, err` reads like a failure even where nothing on the path says that `err` is one."""
    name = path.exit.held.text.rpartition(", ")[2] if path.exit and path.exit.held else ""
    held = path.memory.bound.get(name)
    error = held.subject if held and held.subject and held.subject.form == "error" else None
    return bool(error and not (error in path.facts and facts.is_failure(error, path.facts[error])))


def _may_equal(one: SymbolicValue, other: SymbolicValue, supposed: Facts) -> bool:
    if one.subject and other.subject and one.subject.name == other.subject.name:
        return True
    values = [
        held.constant or (supposed.get(held.subject) if held.subject else None) for held in (one, other)
    ]
    first, second = values
    if first and second:
        is_vague = not (first.text and second.text)
        return is_vague and _is_falsy(first) == _is_falsy(second)
    # An unknown value beside a yes or a no is itself a yes or a no.
    known = first or second
    return bool(known and (known.type == "boolean" or (not known.text and (one.constant or other.constant))))


def _is_falsy(value: Value) -> bool:
    return facts.is_absent(value) or (bool(value.text) and not value.value)


def _canonical(phrase: str, supposed: Facts) -> str:
    """With each thing that the facts make equal to another written as that other."""
    for subject, value in supposed.items():
        equal = value.text if subject.form != "pair" else subject.other if value.value == 0 else ""
        if equal and subject.name in phrase:
            name = rf"(?<![\w.]){re.escape(subject.name)}(?![\w.(])"
            phrase = re.sub(name, equal.replace("\\", "\\\\"), phrase)
    return phrase.replace("'", '"')
