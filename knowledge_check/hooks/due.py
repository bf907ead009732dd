"""Whether a hook has enough unsettled lines to ask."""

from __future__ import annotations

from knowledge_check.check.scope import Scope, Target, head_target, read_scope
from knowledge_check.learner import settled
from knowledge_check.workspace import Workspace


def due_at_commit(workspace: Workspace, tree: str) -> Scope | None:
    scope = read_scope(workspace, head_target(workspace, tree))
    if not scope.unsettled.files:
        settled.settle_tree(workspace.history, tree, workspace.settings)
    return _if_at_least(scope, workspace.settings.min_lines)


def due_at_push(workspace: Workspace, target: Target) -> Scope | None:
    settings = workspace.settings
    return _if_at_least(read_scope(workspace, target), 0 if settings.mode == "strict" else settings.min_lines)


def _if_at_least(scope: Scope, lines: int) -> Scope | None:
    return scope if scope.unsettled.size >= max(lines, 1) else None
