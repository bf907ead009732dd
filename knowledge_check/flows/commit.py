"""What the commit hook does without reading a diff. Kept light: it runs on every commit."""

from __future__ import annotations

import os

from knowledge_check.change.git import Repository
from knowledge_check.flows.workspace import Workspace
from knowledge_check.learner import checks, settled


def staged_tree(repository: Repository) -> str:
    """The tree about to be committed; empty if it adds nothing or a rebase is replaying old work."""
    if any((repository.git_dir / name).exists() for name in ("rebase-merge", "rebase-apply")):
        return ""
    tree = repository.index_tree()
    return "" if tree == repository.resolve("HEAD^{tree}") else tree


def is_settled(workspace: Workspace, tree: str) -> bool:
    return bool(settled.settled_trees(workspace.history, [tree], workspace.settings))


def is_resting(workspace: Workspace) -> bool:
    settings = workspace.settings
    return (
        settings.mode == "on"
        and checks.minutes_of_rest_left(workspace.history, workspace.clock(), settings.cooldown) > 0
    )


def stage_logs(workspace: Workspace, *, tree_is_settled: bool) -> None:
    """Let waiting logs ride in this commit. They stay pending until HEAD has them, as it may be abandoned."""
    repository, history = workspace.repository, workspace.history
    root, index = repository.worktree, repository.env.get("GIT_INDEX_FILE", "")
    pending = checks.pending_logs(history, root)
    # `git commit PATH` commits from a throwaway index: a log added there would be deleted by the next commit.
    if not pending or not index or os.path.basename(index).startswith("next-index-"):
        return
    committed = repository.maybe("ls-tree", "-z", "--name-only", "HEAD", "--", *pending).split("\0")
    waiting = [path for path in pending if path not in committed and (root / path).is_file()]
    # An ignored log folder is the team's choice.
    ignored = _ignored(repository, waiting)
    checks.forget_pending_logs(history, root, set(pending) - set(waiting) | ignored)
    if riders := [path for path in waiting if path not in ignored]:
        repository.run("update-index", "--add", "--", *riders)
        if tree_is_settled:
            settled.settle_tree(history, repository.index_tree(), workspace.settings)


def _ignored(repository: Repository, paths: list[str]) -> set[str]:
    if not paths:
        return set()
    names, env = "\0".join(paths).encode(), {"GIT_LITERAL_PATHSPECS": "0"}
    found = repository.run("check-ignore", "-z", "--stdin", stdin=names, env=env, accept=(0, 1))
    return set(filter(None, found.decode().split("\0")))
