"""What a hook manager is doing around us."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Mapping
from pathlib import Path

from knowledge_check.settings import locations


def under_pre_commit(env: Mapping[str, str]) -> bool:
    """prek sets the same variable."""
    return env.get("PRE_COMMIT") == "1"


def manager_hazard(env: Mapping[str, str], common_dir: Path) -> str:
    """Why no quiz may be held open here, or "". Work that is set aside is lost if the terminal closes."""
    if env.get("PREK_HOOK_STAGE"):
        return "prek draws over prompts"
    if under_pre_commit(env) and _pre_commit_has_stashed(env):
        return "pre-commit has set your unstaged work aside"
    worktree = os.path.basename(env.get("GIT_DIR", ""))  # git sets it in a linked worktree
    patches = ("lefthook-unstaged.patch", f"lefthook-unstaged.{worktree}.patch")
    if any((common_dir / "info" / patch).exists() for patch in patches):
        return "lefthook has set your unstaged work aside"
    return ""


def is_lint_run(env: Mapping[str, str]) -> bool:
    """`pre-commit run --all-files` calls every hook although nothing is being committed."""
    if not under_pre_commit(env) or env.get("GIT_INDEX_FILE"):
        return False
    from knowledge_check.terminal.callers import callers

    words = next(callers(), [])
    return "try-repo" not in words and not {"--all-files", "-a", "--files"}.isdisjoint(words)


def is_inside_push(env: Mapping[str, str]) -> bool:
    """A push hook may run the commit hook, for its linters. Git names an index only when it commits."""
    if env.get("GIT_INDEX_FILE") or not env.get("GIT_EXEC_PATH"):
        return False
    from knowledge_check.change.push_command import push_arguments
    from knowledge_check.terminal.callers import callers

    return any(push_arguments(command) is not None for command in callers())


def _pre_commit_has_stashed(env: Mapping[str, str]) -> bool:
    """It keeps the work in a file named patch<time>-<its process id>, and never deletes those."""
    cache = env.get("XDG_CACHE_HOME") or os.path.join(locations.home(env), ".cache")
    patches = Path(env.get("PRE_COMMIT_HOME") or os.path.join(cache, "pre-commit")).glob("patch*-*")
    return any(_is_from_this_run(patch) for patch in patches)


def _is_from_this_run(patch: Path) -> bool:
    try:
        age = time.time() - patch.stat().st_mtime
        if sys.platform == "win32":
            return age < 600
        return age < 86400 and os.getpgid(int(patch.name.rpartition("-")[2])) == os.getpgrp()
    except (OSError, ValueError):
        return False
