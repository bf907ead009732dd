"""Cancel code that only went to another file: whole definitions, and renames that git missed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from knowledge_check.change.edits import out_of_order

if TYPE_CHECKING:
    from knowledge_check.change.change import FileChange

_Place = tuple[int, int]  # a file's position, and the edit's


def without_moves(files: Sequence[FileChange]) -> list[FileChange]:
    defined = {(edit.mark[0], edit.symbol) for file in files for edit in file.edits if edit.defines}
    travellers = [
        ((number, index), edit)
        for number, file in enumerate(files)
        for index, edit in enumerate(file.edits)
        if (
            {("+", edit.symbol), ("-", edit.symbol)} <= defined
            if edit.symbol
            else not (file.old_blob and file.new_blob)
        )
    ]
    left: dict[str, list[_Place]] = defaultdict(list)
    for place, edit in reversed(travellers):
        if edit.removed:
            left[edit.mark[1:]].append(place)
    arrivals: dict[str, list[tuple[_Place, _Place]]] = defaultdict(list)
    for place, edit in travellers:
        if edit.mark[0] == "+" and left.get(edit.mark[1:]):
            arrivals[edit.symbol].append((left[edit.mark[1:]].pop(), place))
    moved: set[_Place] = set()
    for symbol, pairs in arrivals.items():
        # A function whose statements changed places on the way has changed.
        order = [(old[1], turn) for turn, (old, _) in enumerate(pairs)]
        in_one_piece = symbol and len({(old[0], new[0]) for old, new in pairs}) == 1
        shuffled = out_of_order(order) if in_one_piece else ()
        moved.update(place for turn, pair in enumerate(pairs) if turn not in shuffled for place in pair)
    return [
        replace(
            file, edits=tuple(edit for index, edit in enumerate(file.edits) if (number, index) not in moved)
        )
        for number, file in enumerate(files)
    ]
