"""Find a repository's quiz-me history, and import it."""

from __future__ import annotations

import os
from collections.abc import Mapping

from knowledge_check.gate import quiz_me_misses
from knowledge_check.learner import memory
from knowledge_check.settings import locations
from knowledge_check.settings.sources import read_text
from knowledge_check.text.escaping import plural
from knowledge_check.workspace import Workspace


def import_quiz_me(workspace: Workspace, env: Mapping[str, str]) -> list[str]:
    """Lines to tell the person; none if there is no such history."""
    lines = []
    for stem in history_stems(workspace, env):
        if (misses := read_text(f"{stem}.misses.md")) is not None:
            lines += _misses(workspace, misses, f"{stem}.misses.md")
        if streak := (read_text(f"{stem}.streak") or "").strip():
            lines.append(_streak(workspace, streak, f"{stem}.streak"))
    return lines


def history_stems(workspace: Workspace, env: Mapping[str, str]) -> list[str]:
    """quiz-me names its files after the path that it was started in, which may be another way here."""
    repository = workspace.repository
    roots = [str(repository.worktree)]
    if repository.common_dir.name == ".git":
        roots.append(str(repository.common_dir.parent))
    if os.path.realpath(shell_path := env.get("PWD", "/")) == roots[0]:
        roots.append(shell_path)
    folders = (locations.claude_dir(env), os.path.join(locations.home(env), ".claude"))
    names = [root.replace(os.sep, "/").replace("/", "_") for root in roots]
    return list(dict.fromkeys(os.path.join(folder, "quiz-me", name) for folder in folders for name in names))


def _misses(workspace: Workspace, text: str, path: str) -> list[str]:
    files = workspace.repository.text("ls-files", "-z").split("\0")
    imported = quiz_me_misses.import_misses(workspace.history, text, files)
    still_open = plural(len(memory.open_misses(workspace.history)), "concept")
    lines = [f"quiz-me: {plural(imported.new, 'new line')} from {path}; {still_open} open."]
    if skipped := imported.unreadable:
        numbers = ", ".join(map(str, skipped[:10]))
        lines.append(f"quiz-me: left out {plural(len(skipped), 'line')} with no date or concept ({numbers}).")
    return lines


def _streak(workspace: Workspace, text: str, path: str) -> str:
    if not text.isdecimal() or len(text) > 9:
        return f"quiz-me: {path} does not hold a whole number, so the streak was left alone."
    raised = quiz_me_misses.import_streak(workspace.history, int(text))
    return f"quiz-me: the streak {'is now' if raised else 'stays'} {memory.streak(workspace.history)}."
