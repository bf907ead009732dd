"""Reach a model through the person's own program: the prompt on its stdin, the reply on its stdout."""

from __future__ import annotations

import contextlib
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from typing import IO

from knowledge_check.authors.model import access
from knowledge_check.authors.model.exchange import Listener, Reply, Request, cause, too_slow
from knowledge_check.authors.port import AuthorError
from knowledge_check.quiz.question import Tokens
from knowledge_check.settings.schema import Settings
from knowledge_check.text.decoding import decode

LARGEST_REPLY = 2_000_000  # bytes

# Git gives these to hooks. A program that inherited them would act on the commit in progress.
_GIT_VARIABLES = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_PREFIX")


@dataclass(frozen=True)
class Command:
    settings: Settings
    env: dict[str, str] = field(repr=False)
    room: int | None = None
    name: str = "command"

    def warm(self) -> None:
        """A command starts afresh each time."""

    def send(self, request: Request, seconds: float, listener: Listener | None = None) -> Reply:
        if not self.settings.command:
            raise AuthorError("`author: command` needs `command` in your own config.yaml")
        try:
            status, output, errors = self._run(request.text.encode(), time.monotonic() + seconds)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or str(error)
            raise AuthorError(f"cannot run {self._who}: {cause(reason, self.env)}") from None
        if status:
            last_line = cause((errors.strip() or output.strip()).rpartition("\n")[2], self.env)
            raise AuthorError(f"{self._who} exited with {status}{f': {last_line}' if last_line else ''}")
        return Reply(output, Tokens())

    @property
    def _who(self) -> str:
        return f"`{access.program(self.settings)}`"

    def _run(self, prompt: bytes, deadline: float) -> tuple[int, str, str]:
        with (
            # In an empty folder, neither a relative name nor a coding agent picks up the repository's files.
            tempfile.TemporaryDirectory(prefix="knowledge-check-", ignore_cleanup_errors=True) as folder,
            tempfile.TemporaryFile() as stdin,
            tempfile.TemporaryFile() as stdout,
            tempfile.TemporaryFile() as stderr,
        ):
            stdin.write(prompt)
            stdin.seek(0)
            process = subprocess.Popen(
                self._arguments(),
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=folder,
                env={name: value for name, value in self.env.items() if name not in _GIT_VARIABLES},
                start_new_session=True,
            )
            try:
                return self._wait(process, (stdout, stderr), deadline), _text(stdout), _text(stderr)
            finally:
                _stop(process)

    def _arguments(self) -> str | list[str]:
        if sys.platform == "win32":
            return self.settings.command
        home = self.env.get("HOME", "~")
        return [home + word[1:] if word[:2] == "~/" else word for word in shlex.split(self.settings.command)]

    def _wait(self, process: subprocess.Popen[bytes], outputs: tuple[IO[bytes], ...], deadline: float) -> int:
        while time.monotonic() < deadline:
            with contextlib.suppress(subprocess.TimeoutExpired):
                return process.wait(0.05)
            if any(os.fstat(file.fileno()).st_size > LARGEST_REPLY for file in outputs):
                raise AuthorError(f"{self._who} printed more than {LARGEST_REPLY // 1_000_000} MB")
        raise too_slow(self._who, self.settings)


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return decode(file.read(LARGEST_REPLY)) or ""


def _stop(process: subprocess.Popen[bytes]) -> None:
    """End an unfinished command, and whatever it started."""
    if process.poll() is None:
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
