"""Claude Code's own settings files."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping

from knowledge_check.settings import locations


def settings_files(root: str | os.PathLike[str], env: Mapping[str, str]) -> list[str]:
    """The later one wins."""
    own = (os.path.join(root, ".claude", name) for name in ("settings.json", "settings.local.json"))
    return [os.path.join(locations.claude_dir(env), "settings.json"), *own]


def plan_folders(root: str, env: Mapping[str, str]) -> Iterator[str]:
    """The real paths of the folders where plan mode may keep its plan."""
    for folder in (locations.claude_dir(env), os.path.join(root, ".claude")):
        yield os.path.realpath(os.path.join(folder, "plans"))
    for path in settings_files(root, env):
        try:
            with open(path, "rb") as file:
                folder = os.path.join(root, json.load(file)["plansDirectory"])
        except (OSError, ValueError, LookupError, TypeError):  # another program's file
            continue
        yield os.path.realpath(folder)
