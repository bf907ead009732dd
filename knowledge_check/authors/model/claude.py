"""Reach Claude from a child process, which gives the call a hard deadline and hides the SDK's import."""

from __future__ import annotations

import contextlib
import importlib
import os
import sys
import threading
import time
from dataclasses import dataclass, field

from knowledge_check.authors.model import access
from knowledge_check.authors.model.exchange import Listener, Reply, Request, cause, too_slow
from knowledge_check.authors.port import AuthorError
from knowledge_check.isolation import ChildFailed, isolated
from knowledge_check.settings.schema import Settings


@dataclass(frozen=True)
class Claude:
    settings: Settings
    env: dict[str, str] = field(repr=False)
    room: int | None = None

    @property
    def name(self) -> str:
        """A server named by `base_url` may run anything, whatever model it is asked for."""
        settings = self.settings
        is_unknown = settings.provider == "anthropic" and settings.base_url and "claude" not in settings.model
        return "model" if is_unknown else "claude"

    def warm(self) -> None:
        """Forked children inherit the SDK. If it does not import, the call will say so."""
        if sys.platform == "linux":
            with contextlib.suppress(ImportError):
                importlib.import_module("knowledge_check.authors.model.sdk")

    def send(self, request: Request, seconds: float, listener: Listener | None = None) -> Reply:
        if not access.is_set_up(self.settings, self.env):
            raise AuthorError("no credentials for Claude (set ANTHROPIC_API_KEY)")
        deadline = time.monotonic() + seconds
        try:
            return isolated(self._call, request, seconds, seconds=seconds)
        except ChildFailed as failure:
            if time.monotonic() >= deadline:
                raise too_slow(access.server(self.settings, self.env), self.settings) from None
            raise AuthorError(f"the call failed: {cause(str(failure), self.env)}") from None

    def _call(self, request: Request, seconds: float) -> Reply:
        deadline = time.monotonic() + seconds
        threading.Thread(target=_exit_once_orphaned, args=(os.getppid(),), daemon=True).start()
        # The SDK reads only the process's environment, and takes an empty variable for a value.
        os.environ.clear()
        os.environ.update({name: value.strip() for name, value in self.env.items() if name and value.strip()})
        from knowledge_check.authors.model import sdk

        return sdk.call(request, self.settings, self.env, deadline)


def connect(settings: Settings, env: dict[str, str]) -> Claude:
    return Claude(settings, env)


def _exit_once_orphaned(parent: int) -> None:
    """A check that was cancelled or killed must not go on spending tokens."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
