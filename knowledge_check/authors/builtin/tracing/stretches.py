"""Short runs of neighbouring statements: a scenario starts at one's first line, so its path stays short."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from knowledge_check.syntax.steps import EXITS, Step, always_exits, mentions, within

MOST_DECISIONS = 3  # statements that branch, in one stretch
MOST_LINES = 60

_DECIDING = frozenset({"if", "and", "or", "coalesce", "compare", "try", "propagate"})


class Place(NamedTuple):
    """A block, and what is known on entering it."""

    block: Step
    givens: tuple[tuple[Step, bool], ...] = ()  # conditions on the way here, and how they came out
    ends: str = "function"  # what reaching its end finishes: "function", "pass" (of a loop) or ""
    in_loop: bool = False
    guarded: bool = False  # a handler further out may catch what is raised here
    is_body: bool = True


class Stretch(NamedTuple):
    place: Place
    start: int
    stop: int

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.place.block.parts[self.start : self.stop]

    @property
    def lines(self) -> range:
        return range(self.steps[0].line, self.steps[-1].last + 1)

    def walk(self) -> Iterator[Step]:
        return (step for top in self.steps for step in top.walk())

    @property
    def following(self) -> Step | None:
        return next((s for s in self.place.block.parts[self.stop :] if s.kind != "nothing"), None)

    @property
    def givens(self) -> tuple[tuple[Step, bool], ...]:
        return _givens(self.place, self.start)

    @property
    def is_entry(self) -> bool:
        """Whether it starts where the function does, apart from a docstring."""
        before = self.place.block.parts[: self.start]
        return self.place.is_body and all(step.text[:1] in "\"'" or step.kind == "nothing" for step in before)


def decides(step: Step) -> bool:
    return step.kind not in ("loop", "branches") and (step.kind in _DECIDING or any(map(decides, step.parts)))


def places(body: Step, lines: Collection[int]) -> Iterator[Place]:
    """The blocks that hold any of the lines, outermost first."""
    queue, seen = [Place(body)], set()
    for place in queue:
        if place.block in seen or not any(line in lines for line in place.block.lines):
            continue
        seen.add(place.block)
        yield place
        for index, step in enumerate(place.block.parts):
            is_last = index == len(place.block.parts) - 1
            here = place._replace(givens=_givens(place, index), ends=place.ends * is_last, is_body=False)
            queue += _inside(step, here)


def stretches(place: Place, lines: Collection[int]) -> Iterator[Stretch]:
    """From each decision in the block through the next one, two and three, where that meets the lines."""
    steps = place.block.parts
    deciding = [index for index, step in enumerate(steps) if decides(step)]
    for position, first in enumerate(deciding):
        for count, last in enumerate(deciding[position : position + MOST_DECISIONS]):
            if count and not _bears_on(steps[deciding[position + count - 1]], steps[last]):
                break
            stretch = around(place, first, last)
            if len(stretch.lines) <= MOST_LINES and any(line in lines for line in stretch.lines):
                yield stretch


def around(place: Place, first: int, last: int) -> Stretch:
    """Widened to the assignments that feed its tests, and to the plain statements that follow."""
    steps = place.block.parts
    needed = {path for step in steps[first : last + 1] for path in _tested(step)}
    start = first
    for index in range(first - 1, max(first - 4, -1), -1):
        step = steps[index]
        if step.kind not in ("assign", "call", "bind") or (
            decides(step) and step.parts[0].kind != "propagate"
        ):
            break
        feeds = any(path in needed for path in step.writes) or step.writes & steps[first].writes
        start = index if step.kind == "assign" and feeds else start
    stop = last + 1
    while stop < len(steps) and stop - last <= 4 and _is_plain(steps[stop]):
        stop += 1
    return Stretch(place, start, stop)


def _bears_on(earlier: Step, later: Step) -> bool:
    """Two decisions make one story only if the first can pre-empt or feed the second."""
    can_leave = any(step.kind in EXITS - {"leave"} or step.kind == "propagate" for step in earlier.walk())
    return can_leave or not earlier.writes.isdisjoint(_tested(later) | later.writes)


def _is_plain(step: Step) -> bool:
    return not decides(step) and (
        step.kind in EXITS or step.kind in ("assign", "call", "bind", "defer", "nothing")
    )


def _tested(step: Step) -> set[str]:
    tests = [s.parts[0] if s.kind == "if" else s for s in step.walk() if s.kind in _DECIDING - {"try"}]
    return {path for test in tests for path in mentions(test.text)}


def _inside(step: Step, here: Place) -> Iterator[Place]:
    if step.kind == "block":
        yield here._replace(block=step)
    elif step.kind == "if":
        for branch, truth in zip(step.parts[1:], (True, False), strict=True):
            yield from _inside(branch, here._replace(givens=(*here.givens, (step.parts[0], truth))))
    elif step.kind in ("loop", "branches"):
        givens = tuple(given for given in here.givens if not _disturbs(step, given[0]))
        is_loop = step.kind == "loop"
        inner = here._replace(givens=givens, ends="pass" * is_loop, in_loop=is_loop or here.in_loop)
        for body in step.parts:
            yield from _inside(body, inner)
    elif step.kind in ("try", "handler", "switch"):
        for index, part in enumerate(step.parts):
            caught = step.kind == "try" and index == 0 and len(step.parts) > 3
            yield from _inside(part, here._replace(ends="", guarded=here.guarded or caught))


def _givens(place: Place, index: int) -> tuple[tuple[Step, bool], ...]:
    givens = list(place.givens)
    for step in place.block.parts[max(index - 40, 0) : index]:
        givens = [given for given in givens if not _disturbs(step, given[0])] if step.writes else givens
        while step.kind == "if" and always_exits(step.parts[1]):
            givens.append((step.parts[0], False))
            step = step.parts[2].parts[0] if len(step.parts[2].parts) == 1 else step.parts[2]
        if step.kind == "if" and always_exits(step.parts[2]):
            givens.append((step.parts[0], True))
    return tuple(givens[-12:])


def _disturbs(step: Step, condition: Step) -> bool:
    return any(within(path, name) for name in step.writes for path in mentions(condition.text))
