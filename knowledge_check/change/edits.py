"""The statements that one version has and the other has not, each as a mark that a check can settle."""

from __future__ import annotations

import bisect
import hashlib
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from knowledge_check.syntax.statement import Statement


class Edit(NamedTuple):
    """One statement that was added (+), removed (-) or moved past another (~)."""

    mark: str  # the sign, then a digest of the tokens, nesting and symbol; no path and no line
    symbol: str
    lines: tuple[int, ...]  # in the old version if removed, else in the new
    defines: bool = False

    @property
    def removed(self) -> bool:
        return self.mark[0] == "-"


def edits_between(
    before: list[Statement],
    after: list[Statement],
    old: str,
    new: str,
    respell: Callable[[Statement], Statement] | None = None,
) -> tuple[Edit, ...]:
    """`old` and `new` are the texts. `respell` changes only how the marks come out."""
    old_digests, new_digests = (list(map(statement_digest, side)) for side in (before, after))
    removed = [index for index in _surplus(old_digests, new_digests) if before[index].order != "only"]
    added = [index for index in _surplus(new_digests, old_digests) if after[index].order != "only"]
    moved = _moved(before, after, old_digests, new_digests)
    old_lines, new_lines = old.split("\n"), new.split("\n")
    old_texts = {old_lines[row].strip() for index in removed for row in before[index].rows}
    new_texts = {new_lines[row].strip() for index in added for row in after[index].rows}

    def edits(sign: str, indices: list[int], lines: list[str], other_side: set[str]) -> list[Edit]:
        statements, digests = (before, old_digests) if sign == "-" else (after, new_digests)
        chosen = set(indices)
        # The names of one import share its first line, which is no news if some of them were there before.
        steady = {
            item.rows[-1]
            for index, item in enumerate(statements if indices else ())
            if item.order == "sortable" and index not in chosen
        }
        found = []
        for index in indices:
            item = statements[index]
            # One new entry in a long literal is one changed line, not the whole literal.
            rows = [row for row in item.rows if row not in steady and lines[row].strip() not in other_side]
            mark = sign + (statement_digest(respell(item)) if respell else digests[index])
            numbers = tuple(sorted({row + 1 for row in rows or item.rows[:1]}))
            found.append(Edit(mark, item.symbol, numbers, item.defines))
        return found

    return (
        *edits("+", added, new_lines, old_texts),
        *edits("~", moved, new_lines, set()),
        *edits("-", removed, old_lines, new_texts),
    )


def statement_digest(statement: Statement) -> str:
    return digest(b"\0".join([f"{statement.symbol}\0{statement.nesting}".encode(), *statement.tokens]))


def digest(data: bytes) -> str:
    # Every version uses the first one's salt, so a statement that is divided as before keeps its mark.
    return hashlib.blake2b(data, digest_size=8, person=b"fingerprint 1").hexdigest()


def out_of_order(pairs: list[tuple[int, int]]) -> set[int]:
    """The second items that fall outside the longest run in which the first items never fall."""
    tails: list[int] = []
    lengths = []
    for place, _ in pairs:
        length = bisect.bisect_right(tails, place)
        tails[length : length + 1] = [place]
        lengths.append(length)
    outside, wanted = set(), len(tails) - 1
    for (_, index), length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            wanted -= 1
        else:
            outside.add(index)
    return outside


def _surplus(digests: list[str], others: list[str]) -> list[int]:
    """Positions that `others` has no match for. Among twins, those with new neighbours are the new ones."""
    extra = Counter(digests) - Counter(others)
    if not others:
        return list(range(len(digests)))
    pairs = set(zip(["", *others], [*others, ""], strict=True))
    padded = ["", *digests, ""]

    def familiarity(index: int) -> int:
        previous, digest, following = padded[index : index + 3]
        return 2 * ((previous, digest) in pairs) + ((digest, following) in pairs)

    chosen = []
    for index in sorted((index for index, digest in enumerate(digests) if digest in extra), key=familiarity):
        extra[digests[index]] -= 1
        if extra[digests[index]] >= 0:
            chosen.append(index)
    return sorted(chosen)


def _moved(
    before: list[Statement], after: list[Statement], old_digests: list[str], new_digests: list[str]
) -> list[int]:
    """Statements that swapped places within a symbol: counting alone would call that no change."""
    old_counts, new_counts = Counter(old_digests), Counter(new_digests)
    same_statements = old_counts == new_counts
    old_places: dict[str, list[int]] = defaultdict(list)
    for place, key in reversed(list(enumerate(old_digests))):
        old_places[key].append(place)
    by_symbol: dict[str, list[tuple[int, int]]] = defaultdict(list)
    sortable = set()
    for index, (statement, key) in enumerate(zip(after, new_digests, strict=True)):
        # Twins can be paired by position only where nothing else changed.
        pairable = old_counts[key] == new_counts[key] and (new_counts[key] == 1 or same_statements)
        if statement.order != "free" and not statement.defines and pairable:
            place = old_places[key].pop()
            by_symbol[statement.symbol].append((place, index))
            if statement.order == before[place].order == "sortable":
                sortable.add(index)
    return sorted(index for pairs in by_symbol.values() for index in out_of_order(_levelled(pairs, sortable)))


def _levelled(pairs: list[tuple[int, int]], sortable: set[int]) -> list[tuple[int, int]]:
    """Sortable neighbours share one old place, and are taken in their old order where they now stand."""
    if not sortable:
        return pairs

    def runs(items: list[tuple[int, int]]) -> list[list[tuple[int, int]]]:
        grouped = itertools.groupby(items, key=lambda pair: -1 if pair[1] in sortable else pair[1])
        return [list(run) for _, run in grouped]

    places = {index: place for place, run in enumerate(runs(sorted(pairs))) for _, index in run}
    return [pair for run in runs(pairs) for pair in sorted((places[index], index) for _, index in run)]
