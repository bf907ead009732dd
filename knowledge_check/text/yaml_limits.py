"""Refuse YAML that is small as text but huge or bottomless once it is loaded."""

from __future__ import annotations

from typing import Any

import yaml

DEEPEST = 50  # lists and mappings inside one another
GROWTH, ALLOWANCE = 10, 10_000  # aliases may make it this many times as long, plus so many characters


def check_limits(text: str, loader: Any) -> None:
    """Raises YAMLError. Reads events only, so no alias is followed and nothing recurses."""
    most, size = GROWTH * len(text) + ALLOWANCE, 0
    anchors: dict[str | None, tuple[int, int]] = {}  # the size and the depth of what each stands for
    opened: list[tuple[str | None, int]] = []  # each open collection's anchor, and the size before it
    depths = [0]  # of the deepest thing so far in each of them
    for event in yaml.parse(text, Loader=loader):
        depth = 0
        if isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = len(event.value) + 1, 0
            size += len(event.value) + 1
        elif isinstance(event, yaml.AliasEvent):
            # The loader refuses an alias to nothing, or to a collection that it is inside.
            length, depth = anchors.get(event.anchor, (0, 0))
            size += length
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            depths.append(0)
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            (anchor, before), depth = opened.pop(), depths.pop() + 1
            anchors[anchor] = size - before, depth
        depths[-1] = max(depths[-1], depth)
        if size > most or len(opened) + depth > DEEPEST:
            problem = (
                f"its aliases make it over {GROWTH} times as long"
                if size > most
                else f"it nests over {DEEPEST} deep"
            )
            mark: Any = event.start_mark
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=mark)
