"""Choose which passages to show, within a number of characters."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from knowledge_check.authors.model.passages import Passage

LEAST_SHARE = 1_200  # characters; a small budget goes to fewer files, and not to a crumb of each


class CharacterBudget:
    def __init__(self, characters: int) -> None:
        self.left = characters

    def show(self, passages: Iterable[Passage], at_most: float) -> None:
        """In order, each passage that still fits."""
        allowance = min(self.left, at_most)
        for listing, rows, _ in passages:
            if allowance < 40:
                break
            if (cost := listing.cost(rows)) <= allowance:
                listing.shown.update(rows)
                allowance -= cost
                self.left -= cost

    def show_start(self, passage: Passage, at_most: float) -> None:
        """The passage, or as much as fits from its first changed line on."""
        listing, rows, _ = passage
        if listing.cost(rows) > at_most:
            rows = range(next((index for index in rows if listing.rows[index].asked), rows.start), rows.stop)
        while len(rows) > 1 and listing.cost(rows) > at_most:
            rows = rows[: len(rows) * 3 // 4]
        self.show([Passage(listing, rows)], self.left)


def fit(files: Sequence[Sequence[Passage]], context: Sequence[Passage], characters: int) -> None:
    """Mark rows as shown: every file's best passage, then the best of the rest, then context.

    `files` holds each file's passages, best first. `context` is in order of use.
    """
    budget = CharacterBudget(characters)
    openings = [passages[0] for passages in files if passages]
    if len(openings) > (most := max(1, characters // LEAST_SHARE)):
        openings = sorted(openings, key=lambda passage: -passage.worth)[:most]
    for passage in openings:
        budget.show_start(passage, 0.7 * characters / len(openings))
    # A file's later passages count for less, so that no one file takes everything.
    ranked = sorted(
        ((item.worth / (1 + place / 10), item) for passages in files for place, item in enumerate(passages)),
        key=lambda pair: -pair[0],
    )
    budget.show((passage for _, passage in ranked), budget.left - characters / 8)
    budget.show(context, characters / 3)
    budget.show((passage for _, passage in ranked), budget.left)
