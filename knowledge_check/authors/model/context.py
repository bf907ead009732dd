"""What the parser knows about a change: its whole functions, and the code around them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from knowledge_check.authors.surroundings import Located, around, changed_functions, parsable
from knowledge_check.change.change import Change, FileChange
from knowledge_check.errors import Failure
from knowledge_check.isolation import isolated
from knowledge_check.syntax.functions import functions_in
from knowledge_check.syntax.languages import grammar_for

MOST_PARSED = 400_000  # characters of changed files
MOST_FUNCTIONS = 8  # whose callers and tests are looked for
MOST_EACH = 2  # callers, and tests, of one function
LONGEST_RELATED = 50  # lines


class Related(NamedTuple):
    path: str
    role: str
    first: int
    last: int


class Facts(NamedTuple):
    functions: dict[str, list[tuple[int, int]]]  # first and last lines, by path
    related: list[Related]  # most useful first


def syntax_facts(change: Change, seconds: float) -> Facts:
    """If parsing crashes or takes too long there are no facts, and the model sees hunks."""
    if any(grammar_for(path) for path in change.paths):
        try:
            return isolated(_facts, change, seconds=seconds)
        except Failure:
            pass
    return Facts({}, [])


def _facts(change: Change) -> Facts:
    change = change.only({file.path for file in parsable(change, MOST_PARSED)})
    functions, used = {}, []
    for file in change.files:
        found = functions_in(file.path, change.source(file.path) or "")
        functions[file.path] = [(function.first_line, function.last_line) for function in found]
        used.append(_used_by(change, file, [Located(file.path, function) for function in found]))
    users = []
    for item in around(change.after, changed_functions(change)[:MOST_FUNCTIONS], seconds=1):
        if not item.namesakes:  # otherwise these may be another function's
            name = item.changed.function.name
            callers = [_naming(change, each, name, "caller") for each in item.callers[:MOST_EACH]]
            users.append(callers + [_naming(change, each, name, "test") for each in item.tests[:MOST_EACH]])
    return Facts(functions, [*_in_turns(used), *_in_turns(users)])


def _used_by(change: Change, file: FileChange, functions: Sequence[Located]) -> list[Related]:
    """The file's own constants and short functions that the new lines name."""
    lines = (change.source(file.path) or "").split("\n")
    names = {name for number in file.added_lines for name in re.findall(r"\w+", lines[number - 1])}
    constants = [
        (number, number)
        for number, line in enumerate(lines, 1)
        if (found := re.match(r"[\w #]{0,40}?\b([A-Z_][A-Z0-9_]{2,})\b(?::[^=]{1,40})? *=(?!=)", line))
        and found[1] in names
    ]
    helpers = [
        (function.first_line, function.last_line)
        for _, function in functions
        if function.name in names
        and function.last_line - function.first_line < LONGEST_RELATED
        and file.added_lines.isdisjoint(range(function.first_line, function.last_line + 1))
    ]
    return [Related(file.path, "code", *lines) for lines in (*constants[:8], *helpers[:4])]


def _naming(change: Change, user: Located, name: str, role: str) -> Related:
    """The function whole, or if it is long, the lines around its first use of the name."""
    first, last = user.function.first_line, user.function.last_line
    if last - first >= LONGEST_RELATED:
        lines = (change.source(user.path) or "").split("\n")
        use = next((number for number in range(first, last + 1) if name in lines[number - 1]), first)
        first, last = max(first, use - 10), min(last, use + 10)
    return Related(user.path, role, first, last)


def _in_turns(lists: Sequence[Sequence[Related]]) -> Iterator[Related]:
    return (item for turn in itertools.zip_longest(*lists) for item in turn if item)
