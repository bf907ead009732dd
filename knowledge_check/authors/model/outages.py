"""Remember a provider's hard failure for a while, so that each commit does not wait for it again."""

from __future__ import annotations

import contextlib
import hashlib
import json
import math
import os
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from knowledge_check.authors.model import access
from knowledge_check.authors.model.providers import PROVIDERS
from knowledge_check.settings import locations
from knowledge_check.settings.schema import Settings
from knowledge_check.text.escaping import plural
from knowledge_check.text.files import replace_file

FORMAT_VERSION = 1
MINUTES = 15

_DECIDING_VARIABLES = re.compile(
    r"(?i)^(ANTHROPIC|OPENAI|OLLAMA|AWS|GOOGLE|CLOUD_ML|CLOUDSDK|COPILOT_PROVIDER)_"
    r"|^(CLAUDE_CODE|CODEX|GEMINI|COPILOT|GH|GITHUB)_\w*TOKEN$|_API_KEY$|_PROXY$"
)


@dataclass(frozen=True)
class Outages:
    """The last failure of this very set-up: other settings or credentials know nothing of it."""

    settings: Settings
    env: Mapping[str, str] = field(repr=False)
    clock: Callable[[], float] = time.time

    def remember(self, cause: str) -> None:
        record = {"version": FORMAT_VERSION, "set_up": self._set_up(), "at": self.clock(), "cause": cause}
        record["signed_out"] = self._is_signed_out()
        with contextlib.suppress(OSError):  # then the next commit tries again
            replace_file(_file(self.env), json.dumps(record).encode())

    def current(self) -> str:
        """The cause and how long it will be kept, or ""."""
        try:
            record = json.loads(_file(self.env).read_bytes())
            left = MINUTES - (self.clock() - record["at"]) / 60
            applies = record["version"] == FORMAT_VERSION and record["set_up"] == self._set_up()
            if not applies or not 0 < left <= MINUTES or (record["signed_out"] and not self._is_signed_out()):
                return ""
            return f"{record['cause']} (not tried again for {plural(math.ceil(left), 'minute')}, {_UNLESS})"
        except (OSError, ValueError, KeyError, TypeError):
            return ""

    def _is_signed_out(self) -> bool:
        """An agent keeps its credentials to itself, so only it can say that they have changed."""
        return self.settings.author != "command" and PROVIDERS[self.settings.provider].is_signed_out(self.env)

    def _set_up(self) -> str:
        settings, env = self.settings, self.env
        command = settings.command if settings.author == "command" else ""
        chosen = (command, settings.provider, settings.model, settings.base_url, settings.timeout)
        variables = sorted(item for item in env.items() if _DECIDING_VARIABLES.search(item[0]))
        files = (
            access.find_program(PROVIDERS[settings.provider].program, env),
            access.profile_file(env),
            access.profile_file(env, "credentials"),
            env.get("ANTHROPIC_IDENTITY_TOKEN_FILE"),
        )
        stamps = [os.path.getmtime(path) for path in files if path and os.path.exists(path)]
        return hashlib.sha256(ascii((chosen, variables, stamps)).encode()).hexdigest()


_UNLESS = "or until you run `knowledge-check use`"


def forget(env: Mapping[str, str]) -> None:
    with contextlib.suppress(OSError):
        _file(env).unlink()


def _file(env: Mapping[str, str]) -> Path:
    return Path(locations.data_dir(env), "outage.json")
