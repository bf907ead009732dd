"""What a push is about to send."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from knowledge_check.change.branches import Branches
from knowledge_check.flows.scope import Target, branch_target
from knowledge_check.flows.workspace import Workspace


class Update(NamedTuple):
    local_ref: str
    local_id: str
    remote_ref: str
    remote_id: str


def read_updates(lines: str, env: Mapping[str, str]) -> list[Update]:
    """From git's lines, or from the variables that pre-commit sets after consuming them."""
    updates = [Update(*fields) for line in lines.splitlines() if len(fields := line.rsplit(" ", 3)) == 4]
    if not updates and (local_ref := env.get("PRE_COMMIT_LOCAL_BRANCH")):
        local_id = env.get("PRE_COMMIT_TO_REF") or local_ref
        remote_ref = env.get("PRE_COMMIT_REMOTE_BRANCH") or local_ref
        updates = [Update(local_ref, local_id, remote_ref, env.get("PRE_COMMIT_FROM_REF", ""))]
    return [
        item
        for item in updates
        if item.local_id.strip("0") and item.remote_ref.startswith(("refs/heads/", "refs/for/"))
    ]


def push_targets(workspace: Workspace, updates: list[Update]) -> Iterator[Target]:
    repository = workspace.repository
    default = Branches(repository, workspace.settings.base).default
    for update in updates:
        tip = repository.commit(update.local_id)
        named = update.local_ref if update.local_ref.startswith("refs/heads/") else ""
        branch = (named or repository.branch or update.remote_ref).removeprefix("refs/heads/")
        # Onto the default branch, everything that the remote lacks counts, whichever branch it comes from.
        onto_default = update.remote_ref == f"refs/heads/{default}" and update.remote_id.strip("0")
        base = repository.merge_base(tip, update.remote_id) if onto_default else ""
        yield (
            Target(base, tip, branch, tip)
            if base
            else branch_target(workspace, tip, branch, tip, pushing=True)
        )
