"""The families of questions about code. docs/questions.md says what each asks."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from knowledge_check.authors.builtin.analysis import Analysis
from knowledge_check.authors.builtin.changed_function import ChangedFunction
from knowledge_check.authors.builtin.families import (
    boundary,
    callers,
    defaults,
    effects,
    outcome,
    scope,
    shift,
)
from knowledge_check.authors.builtin.ranking import Candidate
from knowledge_check.authors.port import Material


class PerFunction(NamedTuple):
    name: str
    write: Callable[[Analysis], Iterator[Candidate]]


class Searching(NamedTuple):
    """It searches the repository, which is slow, so it runs only where the others fall short of a quiz."""

    name: str
    write: Callable[[Material, Sequence[ChangedFunction], random.Random], Iterator[Candidate]]


# In the order in which they spend a function's budget.
FAMILIES: tuple[PerFunction | Searching, ...] = (
    PerFunction("default", defaults.questions),
    PerFunction("shift", shift.questions),
    PerFunction("outcome", outcome.questions),  # labels its special cases "precedence", "failure" and "value"
    PerFunction("boundary", boundary.questions),
    PerFunction("effects", effects.questions),
    PerFunction("scope", scope.questions),
    Searching("callers", callers.questions),
)
