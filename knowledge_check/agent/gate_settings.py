"""Whether the gate is armed, and how hard: our settings, then those of the quiz-me plugin."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any

from knowledge_check.agent.arming import quiz_me_files
from knowledge_check.errors import UsageError
from knowledge_check.settings.schema import DIFFICULTIES, Settings
from knowledge_check.settings.sources import choices, load_settings, read_text

_ONE_OFF = ("KNOWLEDGE_CHECK_", "the command line")


def gate_settings(
    root: str | os.PathLike[str], env: Mapping[str, str], flags: Mapping[str, Any] | None = None
) -> Settings:
    settings, ours = load_settings(root, env, flags), choices(root, env, flags)
    one_off = {key for key, choice in ours.items() if choice.origin.startswith(_ONE_OFF)}
    theirs = {
        key: value for path in quiz_me_files(os.fspath(root), env) for key, value in read_object(path).items()
    }
    if "enforce" not in one_off and (_is_on(theirs.get("enforce")) or _is_on(env.get("QUIZ_ME_ENFORCE"))):
        settings = settings._replace(enforce=True)
    if (
        "ttl_minutes" not in ours
        and (minutes := str(theirs.get("ttlMinutes")).removesuffix(".0")).isdecimal()
    ):
        settings = settings._replace(ttl_minutes=int(minutes))
    level = env.get("QUIZ_ME_DIFFICULTY") or ("difficulty" not in ours and theirs.get("difficulty"))
    if level and "difficulty" not in one_off:
        level = str(level).strip().lower()
        settings = settings._replace(difficulty=level if level in DIFFICULTIES else "normal")
    return settings


def read_object(path: str | os.PathLike[str]) -> dict[str, Any]:
    """A JSON settings file; empty if there is none."""
    try:
        value = json.loads((read_text(path) or "").strip() or "{}")
    except ValueError as error:
        raise UsageError(f"{path} is not valid JSON ({error}). Correct it and try again.") from None
    if not isinstance(value, dict):
        raise UsageError(f"{path} must hold one JSON object. Correct it and try again.")
    return value


def _is_on(value: object) -> bool:
    return str(value).strip().lower() in ("1", "true")
