"""Remember what a strict hook last blocked, so that `knowledge-check` and `override` can clear just that."""

from __future__ import annotations

import json

from knowledge_check.flows.scope import Target
from knowledge_check.flows.workspace import Workspace


def remember_blocked(workspace: Workspace, target: Target) -> None:
    workspace.history.set_state(_name(workspace), json.dumps([_position(workspace, target), *target]))


def blocked_target(workspace: Workspace) -> Target | None:
    """None once the index or the pushed branch has moved on."""
    if not (stored := workspace.history.state(_name(workspace))):
        return None
    position, *fields = json.loads(stored)
    target = Target(*fields)
    return (
        target
        if position == _position(workspace, target)
        and workspace.repository.resolve(f"{target.after}^{{tree}}")
        else None
    )


def _position(workspace: Workspace, target: Target) -> str:
    repository = workspace.repository
    if target.after == target.tip:
        return repository.resolve(f"refs/heads/{target.branch}")
    # `commit -a` and `commit PATH` stage into a temporary index, which is gone by the time this is read.
    is_temporary = repository.env.get("GIT_INDEX_FILE", "").endswith(".lock")
    return "" if is_temporary else f"{repository.resolve('HEAD')} {repository.index_tree(or_nothing=True)}"


def _name(workspace: Workspace) -> str:
    return f"blocked {workspace.repository.git_dir.name}"
