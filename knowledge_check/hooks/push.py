"""What a push is about to send."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from knowledge_check.change.branches import Branches
from knowledge_check.change.git import Repository
from knowledge_check.change.push_command import Update, push_arguments, updates_for
from knowledge_check.check.scope import Target, branch_target
from knowledge_check.setup.scripts import is_our_script
from knowledge_check.workspace import Workspace

NO_REFS = (
    "This hook was given no refs, so it looks at the current branch only. "
    "Pass git's standard input on to `knowledge-check hook pre-push`."
)


def find_updates(
    repository: Repository, lines: str, env: Mapping[str, str], callers: Iterable[list[str]]
) -> tuple[list[Update], str]:
    """The branches being pushed, and a notice if they had to be assumed.

    Git names them on standard input, and names none when all is up to date. But a program between git
    and us may have read some or all, so then the rest is worked out from git's command line.
    """
    updates, notice = _given(lines, env), ""
    if not env.get("KNOWLEDGE_CHECK_ALL_REFS"):  # our own scripts vouch for what they pass on
        arguments, straight = _find_push(repository, callers)
        if arguments is None and not updates:
            arguments, notice = [], NO_REFS
        if arguments is not None and not straight:
            named = {update.remote_ref for update in updates}
            updates += [item for item in updates_for(repository, arguments) if item.remote_ref not in named]
    branches = [item for item in updates if item.remote_ref.startswith(("refs/heads/", "refs/for/"))]
    return [item for item in branches if item.local_id.strip("0")], notice


def _given(lines: str, env: Mapping[str, str]) -> list[Update]:
    """From git's lines, or from the variables that pre-commit sets after consuming them."""
    updates = [Update(*fields) for line in lines.splitlines() if len(fields := line.rsplit(" ", 3)) == 4]
    if not updates and (local_ref := env.get("PRE_COMMIT_LOCAL_BRANCH")):
        local_id = env.get("PRE_COMMIT_TO_REF") or local_ref
        remote_ref = env.get("PRE_COMMIT_REMOTE_BRANCH") or local_ref
        updates = [Update(local_ref, local_id, remote_ref, env.get("PRE_COMMIT_FROM_REF", ""))]
    return updates


def _find_push(repository: Repository, callers: Iterable[list[str]]) -> tuple[list[str] | None, bool]:
    """The arguments of the `git push` above us, and whether only our own script stands between."""
    straight = True
    for command in callers:
        if (arguments := push_arguments(command)) is not None:
            return arguments, straight
        straight = straight and len(command) > 1 and is_our_script(Path(repository.root or "", command[1]))
    return None, False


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
