"""What one path knows about its variables."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from knowledge_check.authors.builtin.tracing.facts import EMPTY, SET, TestSubject, Value
from knowledge_check.syntax.steps import Step, dotted, is_path, mentions, within

# A fresh collection or object has a state that the code fixes, so no scenario may suppose one.
_FRESH = (
    r"""^(?:[\[{&"'`]|\(.*,|f["']|new |make\(|(?:list|dict|set|tuple)\(\)|vec!"""
    r"|[\w:<>]+(?:::|\.)(?:new|default)\b)"
)
_SELF = ("self", "this")
_ERROR_NAME = r"(?i)\w*err(or)?"


class SymbolicValue(NamedTuple):
    """A value: a known constant, a subject to suppose things about, or neither, which cannot be tested."""

    text: str
    constant: Value | None = None
    subject: TestSubject | None = None
    source: Step | None = None  # the call that it came from


# All that is known of `a and b`, where conditions take any value.
TRUTHY, FALSY = SymbolicValue("a truthy value", SET), SymbolicValue("a falsy value", EMPTY)


class Memory:
    def __init__(self, errors_are_values: bool) -> None:
        self.bound: dict[str, SymbolicValue] = {}
        self._errors_are_values = errors_are_values

    def read(self, step: Step) -> SymbolicValue:
        """The value of an expression that is not taken apart."""
        if held := self.bound.get(dotted(step.text)):
            return held
        named = mentions(step.text)
        found, origins = set(named), []
        for name, held in self.bound.items():
            for path in sorted(named):
                if within(path, name) or (within(name, path) and step.kind == "call" and path not in _SELF):
                    if held.subject is None:
                        return SymbolicValue(step.text)
                    origins.append(held.subject.origin or held.subject.name)
                    rest = path[len(name) :] if is_path(held.subject.name) else ""
                    found |= {item + rest for item in held.subject.mentions}
        if re.match(_FRESH, step.text) and not step.name:
            return SymbolicValue(step.text)
        found = found or {"self"}
        if step.kind == "call" and is_path(step.name) and "." not in dotted(step.name):
            found.add(f"{step.name}()")  # two calls of one function may well be related
        if step.kind == "call":
            subject = TestSubject(step.text, "result", step.text, " ".join(origins), frozenset(found))
            return SymbolicValue(step.text, None, None if re.match(_FRESH, step.text) else subject, step)
        subject = TestSubject(step.text, "value", "", " ".join(origins), frozenset(found))
        subject = subject._replace(form="pattern") if step.name == "matches" else subject
        return SymbolicValue(step.text, None, subject)

    def assign(self, target: str, held: SymbolicValue) -> None:
        names = [name for name in re.findall(r"[@$\w.]+", dotted(target)) if name not in ("_", "mut")]
        if "[" in target.lstrip("["):
            self.forget(mentions(target.partition("[")[0]))
            return
        self.forget(names)
        if is_path(target):
            self.bound[dotted(target)] = self._named(dotted(target), held)
        elif held.subject and re.fullmatch(r"[\w, (){}\[\]]+", target):
            self.bound |= {name: self._part(name, held.text, held) for name in names}

    def forget(self, names: Iterable[str]) -> None:
        """These changed in a way that is not followed."""
        for name in names:
            for path in [path for path in self.bound if within(path, name)]:
                del self.bound[path]
            self.bound[name] = SymbolicValue(name)

    def introduce(self, names: Iterable[str], step: Step) -> None:
        """A pattern's names: new things, whatever those names meant before."""
        for name in names:
            self.forget([name])
            self.bound[name] = SymbolicValue(
                name, None, TestSubject(name, "value", "", step.text, frozenset({name}))
            )

    def _named(self, name: str, held: SymbolicValue) -> SymbolicValue:
        subject = held.subject
        if subject is None or is_path(held.text):
            return held if held.constant or subject else held._replace(text=name)
        if self._errors_are_values and re.fullmatch(_ERROR_NAME, name) and held.source:
            return self._part(name, held.text, held)
        return held._replace(text=name, subject=subject._replace(mentions=subject.mentions | {name}))

    def _part(self, name: str, origin: str, held: SymbolicValue) -> SymbolicValue:
        is_error = self._errors_are_values and held.source and re.fullmatch(_ERROR_NAME, name)
        sources = held.subject.mentions if held.subject and not is_error else frozenset()
        subject = TestSubject(name, "error" if is_error else "part", origin, "", sources | {name})
        return SymbolicValue(name, None, subject, held.source)
