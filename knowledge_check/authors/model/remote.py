"""Reach a server from a child process, which gives the call a hard deadline and hides slow imports."""

from __future__ import annotations

import contextlib
import importlib
import os
import sys
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from knowledge_check.authors.model import access
from knowledge_check.authors.model.exchange import Listener, ModelReply, ModelRequest, cause, too_slow
from knowledge_check.authors.port import AuthorError
from knowledge_check.isolation import ChildFailed, isolated
from knowledge_check.settings.schema import Settings


@dataclass(frozen=True)
class Call:
    """One request, as the child sees it."""

    request: ModelRequest
    settings: Settings
    env: Mapping[str, str] = field(repr=False)
    deadline: float
    tell: Listener | None

    @property
    def server(self) -> str:
        return access.server(self.settings, self.env)

    @property
    def seconds_left(self) -> float:
        return max(0.1, self.deadline - time.monotonic())


@dataclass(frozen=True)
class ServerConnection:
    name: str
    module: str  # offers `ask(call) -> ModelReply`
    settings: Settings
    env: dict[str, str] = field(repr=False)

    def warm(self) -> None:
        """Forked children inherit the module. If it does not import, the call will say so."""
        if sys.platform == "linux":
            with contextlib.suppress(ImportError):
                importlib.import_module(self.module)

    def send(self, request: ModelRequest, seconds: float, listener: Listener | None = None) -> ModelReply:
        if lack := access.lack(self.settings, self.env):
            raise AuthorError(f"{lack.what} ({lack.remedy})")
        deadline = time.monotonic() + seconds
        try:
            return isolated(self._call, request, seconds, seconds=seconds, listener=listener)
        except ChildFailed as failure:
            if time.monotonic() >= deadline:
                raise too_slow(access.server(self.settings, self.env), self.settings) from None
            raise AuthorError(f"the call failed: {cause(str(failure), self.env)}") from None

    def _call(self, request: ModelRequest, seconds: float, tell: Listener | None = None) -> ModelReply:
        call = Call(request, self.settings, self.env, time.monotonic() + seconds, tell)
        threading.Thread(target=_exit_once_orphaned, args=(os.getppid(),), daemon=True).start()
        # Libraries read only the process's environment, and take an empty variable for a value.
        os.environ.clear()
        os.environ.update({name: value.strip() for name, value in self.env.items() if name and value.strip()})
        reply: ModelReply = importlib.import_module(self.module).ask(call)
        return reply


def _exit_once_orphaned(parent: int) -> None:
    """A check that was cancelled or killed must not go on spending tokens."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
