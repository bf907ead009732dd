"""The gate's part of `doctor`. Changes nothing."""

from __future__ import annotations

import re
import shlex
import shutil
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from knowledge_check.agent.claude_files import settings_files
from knowledge_check.agent.gate_settings import gate_settings, read_object
from knowledge_check.agent.setup import SKILL_FILE, hook_groups, our_commands
from knowledge_check.agent.trace import last_trace, trace_path
from knowledge_check.errors import UsageError
from knowledge_check.setup.diagnosis import Diagnosis

_INSTALL = "Run `knowledge-check install --claude-code`."
_RECENT = 86400  # seconds for which an error counts as a failure


def diagnose(root: Path, env: Mapping[str, str]) -> list[Diagnosis]:
    try:
        diagnoses = list(_wiring(root, env))
    except UsageError as error:
        diagnoses = [Diagnosis(False, "The edit gate's set-up cannot be read.", str(error))]
    if trace := last_trace(env):
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(trace.at))
        diagnosis = f"The edit gate failed on {when} and let the tool run: {trace.error} ({trace.where})"
        diagnoses.append(
            Diagnosis(
                time.time() - trace.at > _RECENT, diagnosis, f"Mend that, then delete {trace_path(env)}."
            )
        )
    return diagnoses


def _wiring(root: Path, env: Mapping[str, str]) -> Iterator[Diagnosis]:
    settings, files = gate_settings(root, env), list(map(read_object, settings_files(root, env)))
    commands = {event: [c for file in files for c in our_commands(file, event)] for event in hook_groups("")}
    has_plugin, has_hooks = _has_plugin(files), any(commands.values())
    if not has_plugin and not has_hooks:
        armed = "armed" if settings.enforce else "off"
        yield Diagnosis(
            not settings.enforce, f"The edit gate is {armed}, and Claude Code does not call it.", _INSTALL
        )
        return
    lasting = f"{settings.ttl_minutes} minutes" if settings.ttl_minutes else "until the batch ends"
    state = (
        f"armed (level {settings.difficulty}, a pass lasts {lasting})" if settings.enforce else "not armed"
    )
    yield Diagnosis(True, f"Claude Code calls the edit gate, which is {state}.")
    if next((file["disableAllHooks"] for file in reversed(files) if "disableAllHooks" in file), False):
        yield Diagnosis(
            False, "Claude Code's hooks are turned off.", "Remove disableAllHooks from its settings."
        )
    if has_plugin and has_hooks:
        yield Diagnosis(
            False,
            "The plugin and the settings both call the gate.",
            "Disable the plugin, or remove the hooks.",
        )
    if not has_plugin and (missing := [event for event, found in commands.items() if not found]):
        yield Diagnosis(False, f"The gate has no {' or '.join(missing)} hook.", _INSTALL)
    if not has_plugin and not (root / SKILL_FILE).is_file():
        yield Diagnosis(False, f"The gate's skill is missing from {SKILL_FILE}.", _INSTALL)
    if not shutil.which("knowledge-check", path=env.get("PATH", "")):
        hooks_run = any(_names_a_program(command) for command in commands["PreToolUse"])
        who = "the agent" if hooks_run else "Claude Code"
        yield Diagnosis(
            False, f"knowledge-check is not on PATH, so {who} cannot run it.", "Add its folder to PATH."
        )


def _has_plugin(files: list[dict[str, Any]]) -> bool:
    tables = [file["enabledPlugins"] for file in files if isinstance(file.get("enabledPlugins"), dict)]
    enabled = {name: value for table in tables for name, value in table.items()}
    return any(value for name, value in enabled.items() if name.startswith("knowledge-check@"))


def _names_a_program(command: str) -> bool:
    fallback = re.match(r"(?s)(?>.*?printf %s )(.*)\)\" gate$", command)
    return bool(fallback and shutil.which("".join(shlex.split(fallback[1]))))
