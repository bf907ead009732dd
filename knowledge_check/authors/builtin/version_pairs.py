"""Line up the two versions of a function."""

from __future__ import annotations

import difflib
from collections import Counter
from collections.abc import Iterator, Sequence

from knowledge_check.authors.builtin.changed_function import ChangedFunction, FunctionVersion
from knowledge_check.authors.builtin.tracing import stretches
from knowledge_check.authors.builtin.tracing.stretches import Place, Stretch
from knowledge_check.syntax.steps import EXITS, Step


def paired(function: ChangedFunction, before: FunctionVersion) -> Iterator[tuple[Stretch, Stretch]]:
    """Stretches that start at the same point in both versions, just above a difference."""
    old_places = {place.block: place for place in stretches.places(before.body, before.body.lines)}
    new_places = {
        place.block: place for place in stretches.places(function.now.body, function.now.body.lines)
    }
    pending = [(before.body, function.now.body)]
    for old, new in pending:
        then, now = ([_plain(step) for step in block.parts] for block in (old, new))
        for tag, i, i_end, j, j_end in difflib.SequenceMatcher(None, then, now, autojunk=False).get_opcodes():
            if tag == "equal":
                continue
            pending += _inner_pairs(old.parts[i:i_end], new.parts[j:j_end])
            is_unsettled = any(
                not function.now.changed.isdisjoint(step.lines) for step in new.parts[j:j_end]
            ) or any(not before.changed.isdisjoint(step.lines) for step in old.parts[i:i_end])
            if old in old_places and new in new_places and is_unsettled:
                yield from _from_here(old_places[old], new_places[new], (i, i_end), (j, j_end))


def _from_here(
    old: Place, new: Place, was: tuple[int, int], now: tuple[int, int]
) -> Iterator[tuple[Stretch, Stretch]]:
    if was[0] >= len(old.block.parts) or now[0] >= len(new.block.parts):
        return
    then, later = (
        stretches.around(place, start, end - 1) for place, (start, end) in ((old, was), (new, now))
    )
    back = min(max(was[0] - then.start, now[0] - later.start), was[0], now[0])
    lead = ([_plain(s) for s in p.block.parts[at[0] - back : at[0]]] for p, at in ((old, was), (new, now)))
    back = back if next(lead) == next(lead) else 0
    pair = then._replace(start=was[0] - back), later._replace(start=now[0] - back)
    if all(item.steps and len(item.lines) <= stretches.MOST_LINES for item in pair):
        yield pair


def _inner_pairs(old: tuple[Step, ...], new: tuple[Step, ...]) -> Iterator[tuple[Step, Step]]:
    """The bodies of statements whose headings stayed the same."""
    for then in old:
        same = [now for now in new if _heading(now) == _heading(then) and len(now.parts) == len(then.parts)]
        if len(same) == 1 and _heading(then):
            for pair in (
                zip(then.parts, same[0].parts, strict=True) if then.kind != "block" else [(then, same[0])]
            ):
                if pair[0].kind == pair[1].kind == "block":
                    yield pair
                elif _plain(pair[0]) != _plain(pair[1]) or pair[0].kind == "if":
                    yield from _inner_pairs(pair[:1], pair[1:])


def _heading(step: Step) -> str:
    if step.kind == "if":
        return f"if {_plain(step.parts[0])}"
    return (
        f"{step.kind} {step.name}"
        if step.kind in ("loop", "try", "handler", "switch", "block", "branches")
        else ""
    )


def _plain(step: Step) -> str:
    return step.text.replace(" ", "")


def anchors(
    function: ChangedFunction, before: FunctionVersion, old: Stretch, new: Stretch
) -> Iterator[tuple[Step, Step]]:
    """Statements that occur once in each version of the function."""
    counts = Counter(_plain(s) for body in (before.body, function.now.body) for s in _statements(body.parts))
    then = {_plain(step): step for step in _statements(old.steps)}
    for now in _statements(new.steps):
        if counts[_plain(now)] == 2 and _plain(now) in then:
            yield then[_plain(now)], now


def _statements(steps: Sequence[Step]) -> list[Step]:
    nested = (part for top in steps for step in top.walk() if step.kind == "block" for part in step.parts)
    found = (step.parts[0] if step.kind == "propagate" else step for step in (*steps, *nested))
    return [step for step in found if step.kind in ("call", "assign") or step.kind in EXITS - {"leave"}]
