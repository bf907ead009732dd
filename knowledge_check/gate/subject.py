"""What a round is about, in a form that lasts from one command to the next."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from knowledge_check.change.diff import read_entries
from knowledge_check.change.reading import existing_code
from knowledge_check.change.snapshot import working_tree
from knowledge_check.check.check import Check, due_check
from knowledge_check.check.scope import Scope, Target, head_target, read_scope
from knowledge_check.check.standalone import Request, load_request, standalone_check
from knowledge_check.quiz.not_quizzed import NotQuizzed
from knowledge_check.workspace import Workspace


class Subject(NamedTuple):
    target: Target
    closing: bool = False
    plan: Request | None = None  # before the edits
    files: tuple[str, ...] = ()  # before the edits: those that they will touch
    baseline: str = ""  # after the edits: the tree that they began from
    left_out: tuple[tuple[str, str], ...] = ()  # files that are kept out of the tree, and why


def here_and_now(workspace: Workspace) -> Subject:
    tree, left_out = working_tree(workspace.repository)
    return Subject(head_target(workspace, tree), left_out=tuple(left_out.items()))


def load_subject(stored: list[Any]) -> Subject:
    target, closing, plan, files, baseline, left_out = stored
    request = load_request(plan) if plan else None
    return Subject(Target(*target), closing, request, tuple(files), baseline, tuple(map(tuple, left_out)))


def check_of(workspace: Workspace, subject: Subject) -> Check:
    scope = read_scope(workspace, subject.target)
    if subject.closing:
        return due_check(workspace, _batch(workspace, scope, subject), "pr")
    nothing = replace(scope.whole, files=(), not_quizzed=())
    if subject.plan:
        return standalone_check(workspace, subject.plan, scope)
    code = existing_code(scope.whole.after, subject.files, workspace.settings)
    check = due_check(workspace, Scope(scope.target, nothing, code), "plan")
    return replace(check, material=replace(check.material, stage="existing"))


def _batch(workspace: Workspace, scope: Scope, subject: Subject) -> Scope:
    """The scope less what was there, unchecked, before the gate opened. That stays due."""
    repository, whole, unsettled = workspace.repository, scope.whole, scope.unsettled
    skipped = unsettled.not_quizzed
    if subject.baseline and repository.resolve(f"{subject.baseline}^{{tree}}"):
        before = read_scope(workspace, scope.target._replace(after=subject.baseline)).unsettled.marks
        whole, unsettled = whole.without(before), unsettled.without(before, "nothing new to ask")
        edited = {entry.path for entry in read_entries(repository, subject.baseline, scope.target.after)}
        skipped = tuple(item for item in unsettled.not_quizzed if item.path in edited)
    unsettled = replace(unsettled, not_quizzed=(*skipped, *(NotQuizzed(*item) for item in subject.left_out)))
    # With nothing left, `due_check` would offer the settled lines as a refresher.
    return Scope(scope.target, whole if unsettled.files else unsettled, unsettled)
