"""Which two trees a local check compares, and what is still unsettled between them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from knowledge_check.change import incoming
from knowledge_check.change.branches import Branches
from knowledge_check.change.change import Change, Marks
from knowledge_check.check.settling import branch_change, reader_of
from knowledge_check.learner import settled
from knowledge_check.workspace import Workspace

_ROOT = "root"  # the anchor of a branch that had no commit yet


class Target(NamedTuple):
    before: str
    after: str  # a commit, or the tree of the index or of the working files
    branch: str
    tip: str  # the newest commit within `after`; empty before the first
    own_work_only: bool = True  # false where the person named the commits


class Scope(NamedTuple):
    target: Target
    whole: Change
    unsettled: Change


def branch_target(
    workspace: Workspace, after: str, branch: str, tip: str, *, pushing: bool = False
) -> Target:
    """The branch's own work, up to `after`."""
    repository = workspace.repository
    branches = Branches(repository, workspace.settings.base, published=pushing)
    base = branches.fork_point(branch, tip)
    for other in incoming.merge_heads(repository) if base and after != tip else ():
        # The base branch, merged in but not yet committed, has already moved the fork point.
        newer = branches.fork_point(branch, other)
        base = newer if newer and repository.merge_base(base, newer) == base else base
    return Target(base or _last_wholly_settled(workspace, branch, tip), after, branch, tip)


def head_target(workspace: Workspace, after: str) -> Target:
    repository = workspace.repository
    return branch_target(workspace, after, repository.branch, repository.resolve("HEAD"))


def read_scope(workspace: Workspace, target: Target) -> Scope:
    whole, unsettled = branch_change(workspace, target.before, target.after, target.branch)
    if unsettled.files and target.own_work_only:
        unsettled = _own_work(workspace, target, unsettled)
    return Scope(target, whole, unsettled)


def _own_work(workspace: Workspace, target: Target, change: Change) -> Change:
    repository, reader = workspace.repository, reader_of(workspace)

    def marks_of(spans: Iterable[incoming.CommitRange]) -> Marks:
        return sum((reader.between(*span).marks for span in spans), Counter())

    history = incoming.own_commits(repository, target.before, target.tip)
    theirs = incoming.by_teammates(repository, target.before, history, marks_of)
    if target.tip and target.after != target.tip:
        theirs += incoming.arriving(repository, target.before, target.tip, marks_of)
    undone = marks_of(incoming.reverts(repository, target.before, history))
    return change.without(theirs, "someone else's work").without(undone, incoming.REVERT)


def _last_wholly_settled(workspace: Workspace, branch: str, tip: str) -> str:
    """The base where there is no base branch or upstream. It starts at HEAD and follows settled trees."""
    repository, history, name = workspace.repository, workspace.history, f"anchor {branch}"
    stored = history.state(name)
    anchor = _ROOT if not tip or stored == _ROOT else stored and repository.merge_base(tip, stored)
    anchor = anchor or tip
    if tip and anchor != tip:
        span = tip if anchor == _ROOT else f"{anchor}..{tip}"
        trees = [
            line.split()
            for line in repository.text("log", "--first-parent", "--format=%H %T", span, "--").splitlines()
        ]
        done = settled.settled_trees(history, (tree for _, tree in trees), workspace.settings)
        anchor = next((commit for commit, tree in trees if tree in done), anchor)
    if anchor != stored:
        history.set_state(name, anchor)
    return repository.empty_tree if anchor == _ROOT else anchor
