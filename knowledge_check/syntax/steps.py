"""A function's control flow in one form for every language."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

Kind = Literal[
    "block",  # parts in order; its value is the last one's
    "if",  # condition, then, else; ternaries and the arms of a switch too
    "switch",  # a body that `leave` ends
    "loop",  # a body that runs any number of times
    "branches",  # bodies that may or may not run, for reasons that we cannot read
    "try",  # body, else, finally, then handlers
    "handler",  # body, filter; `name` lists the types that it catches
    "assign",  # value; `name` is the target
    "bind",  # a pattern's new names, or a change in place such as `n += 1`
    "call",  # `name` is the callee
    "defer",
    "term",  # any other expression
    "constant",
    "not",
    "and",
    "or",
    "coalesce",
    "compare",  # left, right; `name` is the operator
    "propagate",  # Rust's `?`
    "return",
    "raise",  # `name` is the type, if one is written
    "stop",
    "break",
    "continue",
    "goto",
    "leave",
    "nothing",
    "unknown",  # control flow that is not modelled
]

EXITS = frozenset({"return", "raise", "stop", "break", "continue", "goto", "leave"})

_STRING = r"""(?s)(?<!\\)(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
_PATH = re.compile(r"(?<![\w$.])([@$]{0,9}[A-Za-z_][\w$]*(?:\.[A-Za-z_#][\w$]*)*)(\s*\()?")
_KEYWORDS = frozenset(
    {"in", "not", "and", "or", "is", "for", "if", "else", "new", "await", "as", "mut", "ref", "out", "var"}
    | {"typeof", "instanceof", "true", "false", "null", "nil", "matches", "_"}
)


class Constant(NamedTuple):
    type: str  # number, string, boolean, null, or name: a constant whose value we do not know
    value: float | str


class Step:
    """Compared by identity: the same text in two places is two steps."""

    __slots__ = ("constant", "declares", "kind", "last", "line", "name", "parts", "text", "writes")

    def __init__(
        self, kind: Kind, text: str, lines: tuple[int, int], parts: tuple[Step, ...] = (), name: str = ""
    ) -> None:
        self.kind = kind
        self.text = text  # on one line
        self.line, self.last = lines
        self.parts = parts
        self.name = name
        self.constant: Constant | None = None
        self.declares = False
        # The variables and fields that may change here or below.
        self.writes: frozenset[str] = frozenset().union(*(part.writes for part in parts))

    @property
    def lines(self) -> range:
        return range(self.line, self.last + 1)

    def like(self, kind: Kind, *parts: Step, name: str = "") -> Step:
        """Another step at the same place."""
        return Step(kind, self.text, (self.line, self.last), parts, name)

    def walk(self) -> Iterator[Step]:
        stack, seen = [self], set()
        while stack:
            if (step := stack.pop()) not in seen:  # arms that fall through share their steps
                seen.add(step)
                yield step
                stack += reversed(step.parts)


def always_exits(step: Step) -> bool:
    if step.kind == "if":
        return always_exits(step.parts[1]) and always_exits(step.parts[2])
    return step.kind in EXITS or (step.kind == "block" and any(map(always_exits, step.parts)))


@lru_cache(maxsize=4096)
def mentions(code: str) -> frozenset[str]:
    """The variables and fields in an expression, as dotted paths. A method counts as its receiver."""
    found = set()
    for path, called in _PATH.findall(dotted(re.sub(_STRING, '""', code))):
        found.add(path.rpartition(".")[0] if called else path)
    return frozenset(found - _KEYWORDS - {""})


@lru_cache(maxsize=4096)
def dotted(code: str) -> str:
    return re.sub(r"->|[?&!]\.| \.", ".", code)


@lru_cache(maxsize=4096)
def is_path(code: str) -> bool:
    return bool(re.fullmatch(r"[@$]*[A-Za-z_][\w$]*(?:\.[A-Za-z_#][\w$]*)*", dotted(code)))


def within(path: str, owner: str) -> bool:
    """Whether `path` is `owner` or one of its fields."""
    return path == owner or path.startswith(owner + ".")


def constant(text: str, words: tuple[str, str, str]) -> Constant | None:
    """The value of a literal that is the same in every language that can write it."""
    if text in words[:2]:
        return Constant("boolean", text == words[0])
    if text and text in (words[2], "undefined", "nullptr"):
        return Constant("null", text)
    if number := re.fullmatch(r"(-?(?:0|[1-9][\d_]*)(\.\d+)?)[uUlL]*", text):
        digits = number[1].replace("_", "")
        return Constant("number", float(digits) if number[2] else int(digits))
    if re.fullmatch(r"0[xX][\da-fA-F]+", text):
        return Constant("number", int(text, 16))
    if (string := re.fullmatch(r"""(["'])((?:\\.|(?!\1)[^\\])*)\1""", text)) and "#{" not in text:
        return Constant("string", string[2])
    return Constant("string", text) if re.fullmatch(r":[a-z_]\w*", text) else None
