"""Run steps under a set of facts. A test that the facts do not settle stops the run, so that it can fork."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from knowledge_check.authors.builtin.tracing import facts
from knowledge_check.authors.builtin.tracing.facts import Facts, Test, TestSubject, Unknown, Value
from knowledge_check.authors.builtin.tracing.memory import FALSY, TRUTHY, Memory, SymbolicValue
from knowledge_check.syntax.functions import last_name
from knowledge_check.syntax.language import Flow
from knowledge_check.syntax.steps import EXITS, Step, dotted, is_path

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_MAY_NOT_RETURN = r"(?i)(^|_)(exit|fail|fatal|panic|throw(?!_?if)|raise(?!_for)|die|abort|halt|usage|longjmp)"
_CONSUMES = r"(?i)next|read|pop|take|consume|recv|poll|shift|advance|rand|now|match|eat|scan"
_CATCHES_ANYTHING = frozenset({"Exception", "BaseException", "Throwable"})


class TraceContext(NamedTuple):
    flow: Flow
    never_return: frozenset[str] = frozenset()  # the file's own functions that always raise
    failing: Mapping[str, Sequence[str]] = {}  # calls that may raise, and what; "" is any error


class Event(NamedTuple):
    step: Step  # a call, an assignment or an exit
    held: SymbolicValue | None = None


class Undecided(Exception):
    def __init__(self, subject: TestSubject) -> None:
        self.subject = subject


class _Exit(Exception):
    def __init__(self, event: Event) -> None:
        self.event = event


class TracedPath:
    """One run. `tests` is shared between runs, and collects everything that is asked of each subject."""

    def __init__(
        self, context: TraceContext, supposed: Facts, tests: dict[TestSubject, dict[Test, None]]
    ) -> None:
        self.facts = supposed
        self.events: list[Event] = []
        self.exit: Event | None = None
        self.known = True
        self.decisions: list[tuple[Step, bool]] = []  # each `if` condition, and how it came out
        self.tested_at: dict[TestSubject, Step] = {}
        self.code: list[str] = []  # every expression that ran or may have run
        self.reached: set[Step] = set()
        self.handlers: list[Step] = []
        self.memory = Memory(errors_are_values=context.flow.words[2] == "nil" and not context.flow.raises)
        self._context, self._flow, self._tests = context, context.flow, tests
        self._stale: set[TestSubject] = set()
        self._sources: dict[TestSubject, Step | None] = {}

    def run(self, steps: Sequence[Step]) -> TracedPath:
        """Raises Undecided."""
        try:
            for step in steps:
                self._do(step)
        except _Exit as left:
            self.exit = None if left.event.step.kind == "leave" else left.event
            self.known = left.event.step.kind != "leave"
        except (Unknown, RecursionError):
            self.known = False
        return self

    def _do(self, step: Step) -> None:
        """A step whose value is not used."""
        if step.kind == "block":
            self._block(step, wanted=False)
        elif step.kind == "if":
            self._do(self._branch(step))
        elif step.kind in ("call", "term"):
            self._effect(step, self._value(step))
        elif step.kind == "propagate":
            self._effect(step.parts[0], self._value(step))
        elif step.kind == "switch":
            self._switch(step, wanted=False)
        elif step.kind in ("and", "or"):
            if self._holds(step.parts[0]) == (step.kind == "and"):
                self._do(step.parts[1])
        else:
            self._value(step)

    def _value(self, step: Step) -> SymbolicValue:
        kind = step.kind
        self.reached.add(step)
        if step.constant:
            return SymbolicValue(step.text, Value(*step.constant, step.text))
        if kind in ("term", "call"):
            return self._leaf(step)
        if _is_boolean(step) or (kind in ("and", "or") and self._flow.falsy == "false"):
            truth = self._holds(step)
            return SymbolicValue(word := self._flow.words[not truth], Value("boolean", truth, word))
        if kind == "and" or (kind == "or" and any(map(_looks_boolean, step.parts))):
            return TRUTHY if self._holds(step) else FALSY
        if kind in ("or", "coalesce"):
            return self._fallback(step)
        if kind == "if":
            return self._value(self._branch(step))
        if kind in ("block", "switch"):
            return self._block(step, wanted=True) if kind == "block" else self._switch(step, wanted=True)
        if kind in EXITS:
            raise _Exit(Event(step, self._value(step.parts[0]) if step.parts else None))
        if kind in ("assign", "try", "propagate"):
            return {"assign": self._assign, "try": self._try, "propagate": self._propagate}[kind](step)
        return self._pass_over(step)

    def _pass_over(self, step: Step) -> SymbolicValue:
        """Loops and the like are crossed only if they cannot change where control goes."""
        if any(inner.kind in ("unknown", "return", "raise", "stop", "goto") for inner in step.walk()):
            raise Unknown
        if step.kind == "bind" and not step.name:
            self.memory.introduce(sorted(step.writes), step)
        elif step.kind != "defer":
            self.memory.forget(sorted(step.writes))
        if step.kind in ("loop", "branches"):
            self._disturb([inner for inner in step.walk() if inner.kind == "call"])
        if step.kind == "defer" or (step.kind == "bind" and step.name not in ("", "declared")):
            self.events.append(Event(step))
        self.code.append(step.text)
        return SymbolicValue(step.text)

    def _block(self, step: Step, wanted: bool) -> SymbolicValue:
        held = SymbolicValue(step.text)
        try:
            for part in step.parts[: -1 if wanted else None]:
                self._do(part)
            held = self._value(step.parts[-1]) if wanted and step.parts else held
        finally:
            # They may have hidden an outer variable of the same name.
            self.memory.forget(sorted(name for part in step.parts if part.declares for name in part.writes))
        return held

    def _switch(self, step: Step, wanted: bool) -> SymbolicValue:
        try:
            if wanted:
                return self._value(step.parts[0])
            self._do(step.parts[0])
        except _Exit as left:
            if left.event.step.kind != "leave":
                raise
        return SymbolicValue(step.text)

    def _branch(self, step: Step) -> Step:
        truth = self._holds(step.parts[0])
        self.decisions.append((step.parts[0], truth))
        return step.parts[1 if truth else 2]

    def _leaf(self, step: Step) -> SymbolicValue:
        self.code.append(step.text)
        if step.kind == "call" and step.text in self._context.failing:
            self._attempt(step)
        held = self.memory.read(step)
        self.memory.forget(sorted(step.writes))
        return held

    def _attempt(self, call: Step) -> None:
        subject = TestSubject(call.text, "error", call.text)
        raised = (Value("exception", name, name) for name in self._context.failing[call.text])
        self._tests.setdefault(subject, {}).update((Test("raises", value), None) for value in raised)
        if subject not in self.facts:
            raise Undecided(subject)
        self.tested_at.setdefault(subject, call)
        if self.facts[subject] != facts.WORKS:
            raise _Exit(
                Event(
                    call.like("raise", name=self.facts[subject].text), SymbolicValue(call.text, source=call)
                )
            )

    def _effect(self, step: Step, held: SymbolicValue) -> None:
        name = last_name(step.name or step.text)
        if name in self._context.never_return or re.search(_MAY_NOT_RETURN, name):
            raise Unknown
        if step.kind == "call":
            self.events.append(Event(step, held))
        self._disturb([step])

    def _disturb(self, calls: Sequence[Step]) -> None:
        """A call may change any field, and whatever it is called on."""
        self._stale |= {subject for subject in self.tested_at if "." in dotted(subject.name) + subject.origin}
        self._stale |= {subject for subject in self.tested_at if subject.form == "result"}
        receivers = {dotted(call.name).rpartition(".")[0] for call in calls}
        changed = [name for name in self.memory.bound if "." in name or name[0] == "@" or name in receivers]
        self.memory.forget(changed)
        self._stale |= {subject for subject in self.tested_at if subject.mentions & receivers}

    def _assign(self, step: Step) -> SymbolicValue:
        held = self._value(step.parts[0])
        self.events.append(Event(step, held))
        self.memory.assign(step.name, held)
        return self.memory.bound.get(dotted(step.name), SymbolicValue(step.text))

    def _propagate(self, step: Step) -> SymbolicValue:
        held = self._value(step.parts[0])
        if held.source:
            attempt = TestSubject(held.source.text, "error", held.source.text)
            if self._passes(
                SymbolicValue("", None, attempt), Test("===", Value("name", "Err(…)", "Err(…)")), step
            ):
                raise _Exit(Event(step.like("return"), SymbolicValue("Err(…)")))
        inner = held.subject and held.subject._replace(form="value", name=step.text, origin="")
        return held._replace(subject=inner)

    def _try(self, step: Step) -> SymbolicValue:
        body, otherwise, last, *handlers = step.parts
        try:
            try:
                self._do(body)
            except _Exit as left:
                raised = left.event.step
                if raised.kind != "raise" or not (handler := self._handler_for(raised.name, handlers)):
                    raise
                self.handlers.append(handler)
                self._do(handler.parts[0])
            else:
                self._do(otherwise)
        except _Exit as left:
            if left.event.step.kind == "stop":
                raise Unknown from None  # some ways to exit are exceptions
            self._do(last)
            raise
        self._do(last)
        return SymbolicValue(step.text)

    def _handler_for(self, raised: str, handlers: Sequence[Step]) -> Step | None:
        is_named = any(raised in handler.name.split() for handler in handlers)
        for handler in handlers:
            types = set(handler.name.split())
            is_stray = bool(raised) and raised == self._flow.stray
            catches = not types or raised in types or (is_stray and bool(types & self._flow.catch_all))
            catches = catches or (
                bool(types & _CATCHES_ANYTHING) and not is_named and raised.endswith("Exception")
            )
            if catches and self._holds(handler.parts[1]):
                return handler
            plain = all(re.fullmatch(r"([\w.:]+[.:])?[A-Z][^\Wa-z]*[a-z]\w*", name) for name in types)
            if not catches and (types & self._flow.catch_all or not (is_named or (is_stray and plain))):
                raise Unknown  # it may be a subtype
        return None

    def _fallback(self, step: Step) -> SymbolicValue:
        left, default = self._value(step.parts[0]), step.parts[1].constant
        if left.subject and default and default.type in ("number", "string") and default.value:
            zero = facts.number(0) if default.type == "number" else Value("string", "", '""')
            self._tests.setdefault(left.subject, {})[Test("zero", zero)] = None
        null = Value("null", self._flow.words[2], self._flow.words[2])
        test = Test("==", null) if step.kind == "coalesce" else Test("truth")
        falls_back = self._passes(left, test, step) == (step.kind == "coalesce")
        self.decisions.append((step, not falls_back))
        return self._value(step.parts[1]) if falls_back else left

    def _holds(self, step: Step) -> bool:
        if step.kind == "not":
            return not self._holds(step.parts[0])
        if step.kind in ("and", "or"):
            first = self._holds(step.parts[0])
            return self._holds(step.parts[1]) if first == (step.kind == "and") else first
        if step.kind == "block" and len(step.parts) == 1:
            return self._holds(step.parts[0])
        if step.kind == "bind" and not step.name:
            return bool(self._pass_over(step))
        if step.kind == "compare":
            return self._compare(step) != step.name.startswith("!")
        return self._passes(self._value(step), Test("truth"), step)

    def _compare(self, step: Step) -> bool:
        left, right = map(self._value, step.parts)
        sign = step.name.replace("!", "=")
        sides = zip((left, right), step.parts, strict=True)
        if not (left.constant and right.constant) and any(
            h.constant and not s.constant and h.constant.type == "null" for h, s in sides
        ):
            raise Unknown  # a placeholder, which the other side is not meant to equal
        if left.constant and not right.constant:
            left, right, sign = right, left, _MIRRORED.get(sign, sign)
        if right.constant and (sign[0] == "=" or right.constant.type == "number"):
            return self._passes(left, Test(sign, right.constant), step)
        if not left.subject or not (right.subject or right.constant):
            raise Unknown
        other = right.subject or TestSubject(right.text)
        origins = " ".join(side.origin + side.other for side in (left.subject, other)).strip()
        pair = TestSubject(left.text, "pair", origins, right.text, left.subject.mentions | other.mentions)
        return self._passes(SymbolicValue("", None, pair), Test(sign, facts.number(0)), step)

    def _passes(self, held: SymbolicValue, test: Test, step: Step) -> bool:
        if held in (TRUTHY, FALSY) and test.sign != "truth":
            raise Unknown
        if held.constant:
            return facts.passes(held.constant, test, self._flow)
        if not (subject := held.subject) or (subject in self._stale and not _is_local(held)):
            raise Unknown
        repeated = self._sources.setdefault(subject, held.source) is not held.source
        if repeated and re.search(_CONSUMES, subject.origin):
            raise Unknown  # the same call, made again, may answer differently
        self._tests.setdefault(subject, {})[test] = None
        if subject not in self.facts:
            raise Undecided(subject)
        self.tested_at.setdefault(subject, step)
        return facts.passes(self.facts[subject], test, self._flow)

    def touches_nothing_absent(self, supposed: Facts) -> bool:
        """False if the code would use a field of something that is supposed to be null."""
        for subject in (s for s, value in supposed.items() if value.type == "null" and s.form != "error"):
            names = [subject.name] if is_path(subject.name) else []
            names += [n for n, held in self.memory.bound.items() if held.subject == subject]
            for name in names:
                uses = rf"(?<![\w.]){re.escape(name)}(\.|->|\[)|len\({re.escape(name)}\)"
                if any(re.search(uses, code) for code in self.code) and not self._reassigned(name, subject):
                    return False
        return True

    def _reassigned(self, name: str, subject: TestSubject) -> bool:
        held = self.memory.bound.get(name)
        return held is not None and held.subject != subject


def _is_boolean(step: Step) -> bool:
    return step.kind in ("not", "compare") or (
        step.kind in ("and", "or") and all(map(_is_boolean, step.parts))
    )


def _looks_boolean(step: Step) -> bool:
    if step.kind == "or":
        return any(map(_looks_boolean, step.parts))
    return step.kind in ("not", "compare", "and") or facts.is_yes_or_no(step.text)


def _is_local(held: SymbolicValue) -> bool:
    """A variable keeps the result that it was given, whatever is called later."""
    subject = held.subject
    return bool(subject and subject.origin and is_path(held.text) and "." not in held.text)
