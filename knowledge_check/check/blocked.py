"""Remember what a strict hook last blocked, so that `knowledge-check` and `override` can clear just that."""

from __future__ import annotations

import json

from knowledge_check.check.scope import Target, branch_target, head_target
from knowledge_check.workspace import Workspace


def remember_blocked(workspace: Workspace, target: Target) -> None:
    history, name = workspace.history, _name(workspace)
    with history.transaction():
        history.set_state(name, json.dumps([_position(workspace, target), *target]))
        if _is_push(target):
            history.set_state(f"usual base {name}", _base_note(target, _as_of_now(workspace, target)))


def blocked_target(workspace: Workspace) -> Target | None:
    """The blocked work, from its base of today. None once the index or the pushed branch has moved on."""
    history, name = workspace.history, _name(workspace)
    if not (stored := history.state(name)):
        return None
    position, *fields = json.loads(stored)
    target = Target(*fields)
    has_moved_on = position != _position(workspace, target)
    if has_moved_on or not workspace.repository.resolve(f"{target.after}^{{tree}}"):
        return None
    now = _as_of_now(workspace, target)
    # A push onto the default branch starts from what that remote holds, which only the hook was told.
    # That start stands for as long as the branch's usual base does.
    return target if history.state(f"usual base {name}") == _base_note(target, now) else now


def _as_of_now(workspace: Workspace, target: Target) -> Target:
    if _is_push(target):
        return branch_target(workspace, target.after, target.branch, target.tip, pushing=True)
    return head_target(workspace, target.after)


def _is_push(target: Target) -> bool:
    return target.after == target.tip


def _base_note(target: Target, usual: Target) -> str:
    """Kept beside the record, because earlier versions read that and take no further field."""
    return f"v1 {target.before} {target.after} {usual.before}"


def _position(workspace: Workspace, target: Target) -> str:
    repository = workspace.repository
    if _is_push(target):
        return repository.resolve(f"refs/heads/{target.branch}")
    # `commit -a` and `commit PATH` stage into a temporary index, which is gone by the time this is read.
    is_temporary = repository.env.get("GIT_INDEX_FILE", "").endswith(".lock")
    return "" if is_temporary else f"{repository.resolve('HEAD')} {repository.index_tree(or_nothing=True)}"


def _name(workspace: Workspace) -> str:
    return f"blocked {workspace.repository.git_dir.name}"
