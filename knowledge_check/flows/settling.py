"""Settle a change's lines in the history, and take out of a change what is settled there."""

from __future__ import annotations

from knowledge_check.change import carrying
from knowledge_check.change.change import Change, Marks
from knowledge_check.change.reading import Reader
from knowledge_check.flows.workspace import Workspace
from knowledge_check.learner import failures, settled
from knowledge_check.learner.comparisons import StoredComparisons


def reader_of(workspace: Workspace) -> Reader:
    return Reader(workspace.repository, workspace.settings, StoredComparisons(workspace.history))


def settle(workspace: Workspace, whole: Change, branch: str, tip: str) -> None:
    """`tip` is the newest commit within the change."""
    marks = whole.marks | carrying.from_later_bases(reader_of(workspace), whole, tip)
    with workspace.history.transaction():
        settled.settle(workspace.history, marks)
        failures.forget(workspace.history, whole.every_mark)
        if whole.files:
            last = settled.LastChecked(whole.after.tree, whole.paths[: carrying.MOST_PATHS])
            settled.remember_checked(workspace.history, branch, last)


def without_settled(workspace: Workspace, whole: Change, branch: str | None = None) -> Change:
    """Given the branch, it also looks under the names that things had at its last check."""

    def known(change: Change) -> Marks:
        return settled.settled_marks(workspace.history, change.every_mark)

    credit = known(whole)
    left = whole.without(credit)
    # What fingerprint 1 settled is stored under today's marks too, which a formatter cannot disturb.
    if credit and (carried := whole.marks - left.marks) - credit:
        settled.settle(workspace.history, carried)
    last = settled.last_checked(workspace.history, branch) if left.files and branch is not None else None
    if not last:
        return left
    return carrying.through_renames(reader_of(workspace), whole, left, last.tree, last.paths, known)
