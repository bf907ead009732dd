"""A component: one function, or one screenful of a file, that questions are asked about."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from knowledge_check.change.comparing import is_too_deep
from knowledge_check.change.modules import ROOT, module_of
from knowledge_check.isolation import ChildFailed, isolated
from knowledge_check.syntax.functions import Function, functions_in
from knowledge_check.syntax.languages import grammar_for
from knowledge_check.text.escaping import plural

SCREENFUL = 40  # lines of code that fit a screen with their question
PARSE_SECONDS = 10

# Names that say nothing about what the code is for.
STOCK_NAMES = frozenset(
    {"__init__", "index", "main", "mod", "lib", "src", "new", "constructor", "initialize"}
)


class Component(NamedTuple):
    path: str
    name: str  # empty for a stretch of a file
    lines: range
    branches: int = 0
    error_handling: int = 0
    churn: int = 0
    fan_in: int = 0  # other files that call something of this name
    asked_lines: frozenset[int] = frozenset()  # where only some lines may be asked about

    @classmethod
    def of(cls, path: str, function: Function) -> Component:
        lines = range(function.first_line, function.last_line + 1)
        return cls(path, function.qualified_name, lines, function.branches, function.error_handling)

    @property
    def module(self) -> str:
        return module_of(self.path)

    @property
    def worth(self) -> float:
        logic = math.sqrt(min(self.branches, 12)) + math.sqrt(min(self.error_handling, 4)) / 2
        use = 1 + math.log1p(min(self.fan_in, 12)) / 3 + math.log1p(self.churn) / 4
        return (0.1 + logic) * use * math.sqrt(min(1, SCREENFUL / len(self.lines)))

    @property
    def area(self) -> str:
        """In plain words: `billing/refunds.py`, `applyCredit` gives "Billing, refunds: apply credit"."""
        folder = "" if self.module == ROOT else self.module.rpartition("/")[2]
        *owners, own = self.name.split(".")
        names = (folder, owners[-1] if owners else self.path.rpartition("/")[2].rpartition(".")[0])
        places = dict.fromkeys(_words(name) for name in names if name not in STOCK_NAMES)
        task = "setting it up" if own in STOCK_NAMES and owners else _words(own)
        return ": ".join(filter(None, (", ".join(filter(None, places)), task))).capitalize()

    @property
    def merits(self) -> list[str]:
        facts = {
            f"{self.branches} branches": self.branches > 1,
            "error handling": self.error_handling,
            f"named in {plural(self.fan_in, 'other file')}": self.fan_in,
            f"file in {self.churn} recent commits": self.churn > 2,
        }
        return [fact for fact, holds in facts.items() if holds]


def components_at(
    texts: Mapping[str, str], lines: Mapping[str, Collection[int]]
) -> dict[str, list[Component]]:
    """For each file, the functions that hold any of its `lines`; with none, the screenful that holds most."""
    parsable = {path: text for path, text in texts.items() if grammar_for(path) and not is_too_deep(text)}
    functions = _guarded(parsable, lines) if parsable else {}
    return {
        path: [Component.of(path, function) for function in functions.get(path, ())]
        or [_screenful(path, text, lines[path])]
        for path, text in texts.items()
    }


def _guarded(texts: Mapping[str, str], lines: Mapping[str, Collection[int]]) -> dict[str, list[Function]]:
    """A file that breaks the parser costs only its own functions."""
    try:
        return isolated(_functions, texts, lines, seconds=PARSE_SECONDS)
    except ChildFailed:
        singly = [_guarded({path: text}, lines) for path, text in texts.items() if len(texts) > 1]
        return {path: functions for found in singly for path, functions in found.items()}


def _functions(texts: Mapping[str, str], lines: Mapping[str, Collection[int]]) -> dict[str, list[Function]]:
    found: dict[str, list[Function]] = {}
    for path, text in texts.items():
        kept = found[path] = []
        for function in functions_in(path, text, lines[path]):
            is_inner = kept and function.last_line <= kept[-1].last_line
            # A long function may be a factory, whose inner functions are the real units.
            is_hidden = is_inner and kept[-1].last_line - kept[-1].first_line < 2 * SCREENFUL
            if not function.is_test and not is_hidden:
                kept.append(function)
    return found


def _screenful(path: str, text: str, lines: Collection[int]) -> Component:
    screens = Counter((number - 1) // SCREENFUL for number in lines or [1])
    first = screens.most_common(1)[0][0] * SCREENFUL + 1
    last = min(first + SCREENFUL - 1, text.rstrip().count("\n") + 1)
    return Component(path, "", range(first, max(first, last) + 1))


def _words(name: str) -> str:
    return " ".join(
        re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[\W_]+", " ", name).split()
    ).lower()
