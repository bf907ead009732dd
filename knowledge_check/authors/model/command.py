"""Reach a model through the person's own program: the prompt on its stdin, the reply on its stdout."""

from __future__ import annotations

import shlex
import sys
from dataclasses import dataclass, field

from knowledge_check.authors.model import access
from knowledge_check.authors.model.clients.guard import guarded
from knowledge_check.authors.model.clients.running import ProgramRun
from knowledge_check.authors.model.exchange import Listener, ModelReply, ModelRequest, cause, too_slow
from knowledge_check.authors.port import AuthorError
from knowledge_check.quiz.question import Tokens
from knowledge_check.settings.schema import Settings
from knowledge_check.text.decoding import decode


@dataclass(frozen=True)
class CommandConnection:
    settings: Settings
    env: dict[str, str] = field(repr=False)
    name: str = "command"

    def warm(self) -> None:
        """A command starts afresh each time."""

    def send(self, request: ModelRequest, seconds: float, listener: Listener | None = None) -> ModelReply:
        if not self.settings.command:
            raise AuthorError("`author: command` needs `command` in your own config.yaml")
        try:
            with ProgramRun(self._who, seconds) as run:
                job, prompt = guarded(self._words(), self.env, request.text, run.folder)
                if sys.platform == "win32":  # where each program splits its command line in its own way
                    job = job._replace(arguments=self.settings.command)
                hear = prompt.restoring(listener)
                for piece, _ in run.follow(job):
                    if piece:
                        hear(piece)
                output, errors = (decode(run.read(name)) or "" for name in ("stdout", "stderr"))
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or str(error)
            raise AuthorError(f"cannot run {self._who}: {cause(reason, self.env)}") from None
        if run.status is None:
            raise too_slow(self._who, self.settings)
        if run.status:
            last_line = cause((errors.strip() or output.strip()).rpartition("\n")[2], self.env)
            raise AuthorError(f"{self._who} exited with {run.status}{f': {last_line}' if last_line else ''}")
        return ModelReply(prompt.restored(output), Tokens())

    @property
    def _who(self) -> str:
        return f"`{access.program(self.settings)}`"

    def _words(self) -> list[str]:
        home = self.env.get("HOME", "~")
        words = shlex.split(self.settings.command, posix=sys.platform != "win32")
        return [home + word[1:] if word[:2] == "~/" else word for word in words]
