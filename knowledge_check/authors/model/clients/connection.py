"""One call to a client, from its start to the reply."""

from __future__ import annotations

import contextlib
import json
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from knowledge_check.authors.model.access import find_program
from knowledge_check.authors.model.clients import failures
from knowledge_check.authors.model.clients.client import SYSTEM_FILE, Client, End, Fault, Piece, Whole
from knowledge_check.authors.model.clients.mentions import Disguised
from knowledge_check.authors.model.clients.running import Invocation, ProgramRun
from knowledge_check.authors.model.exchange import Listener, ModelReply, ModelRequest, cause, too_slow
from knowledge_check.authors.port import AuthorError, Unavailable
from knowledge_check.quiz.question import Tokens
from knowledge_check.settings.schema import Settings

_MEGABYTES = 50  # a streamed reply comes with some hundred bytes around each word
_STATUS_SECONDS = 5


@dataclass(frozen=True)
class ClientConnection:
    client: Client
    settings: Settings
    env: dict[str, str] = field(repr=False)

    @property
    def name(self) -> str:
        return self.client.name

    def warm(self) -> None:
        """A client starts afresh each time."""

    def send(self, request: ModelRequest, seconds: float, listener: Listener | None = None) -> ModelReply:
        client, title = self.client, self.client.row.title
        if not (program := find_program(client.row.program, self.env)):
            raise failures.missing(client)
        text = request.text.removeprefix(request.system) if client.takes_system_file else request.text
        # Our own words come first, as a leading `/` or `!` would make the prompt a command.
        prompt = Disguised(f"The request follows.\n\n{text.lstrip()}", [client.mentions])
        try:
            with ProgramRun(title, seconds, _MEGABYTES) as run:
                job = self._job(program, run.folder, request, prompt.text)
                reply = self._reply(run, job, prompt.restoring(listener))
        except OSError as error:
            reason = cause(error.strerror or str(error), self.env)
            raise Unavailable(f"cannot run `{client.row.program}`: {reason} (reinstall {title})") from None
        except AuthorError:
            if self.env.get("CODEX_SANDBOX_NETWORK_DISABLED") != "1":
                raise
            # Not Unavailable, which would be held against the client outside the sandbox too.
            raise AuthorError(f"{title} has no network in Codex's sandbox (run this outside it)") from None
        return ModelReply(prompt.restored(reply.text), reply.tokens)

    def _job(self, program: str, folder: Path, request: ModelRequest, prompt: str) -> Invocation:
        lock, call = (
            self.client.lock(folder, self.env),
            self.client.call(folder, request, self.settings.model),
        )
        return Invocation(
            [program, *lock.arguments, *call.arguments],
            {**self.env, **scratch(folder), **self.client.trust, **lock.env, **call.env},
            prompt,
            {**lock.files, **call.files, SYSTEM_FILE: request.system},
        )

    def _reply(self, run: ProgramRun, job: Invocation, listener: Listener) -> ModelReply:
        text, tokens, has_ended = "", Tokens(), False
        faults: list[Fault] = []
        for event in (event for record in _records(run, job) for event in self.client.read(record)):
            match event:
                case Piece(piece) if piece or text:
                    text = text + piece if piece else ""
                    listener(piece)
                case Whole(whole):
                    text = whole
                case Tokens():
                    tokens += event
                case Fault():
                    faults.append(event)
                    if failures.is_hopeless(faults):
                        break
                case End(linger):
                    has_ended = True
                    run.deadline = min(run.deadline, time.monotonic() + linger)
        has_failed = any(fault.pause is None for fault in faults)
        if not has_failed and (has_ended or (run.status == 0 and text)):
            return ModelReply(text, tokens)
        if run.status is None and not has_failed and not (faults and failures.is_hopeless(faults)):
            raise too_slow(self.client.row.title, self.settings)
        status = self.client.statuses.get(run.status or 0)
        faults = [fault._replace(status=fault.status or status) for fault in reversed(faults)]
        said = faults or failures.complaints(run.read("stderr").decode(errors="replace"))
        ended = Fault(f"it exited with {run.status} and no reply that we can read", status)
        raise failures.failure(self.client, [*said, ended] if run.status != 0 else [*faults, ended], self.env)


def scratch(folder: Path) -> dict[str, str]:
    """Gemini CLI leaves the whole request among the temporary files when a call fails."""
    return dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(folder / "tmp"))


def ask_login(client: Client, env: Mapping[str, str], arguments: list[str], no: str) -> bool | None:
    """Run the client's own status command. A failure means "signed out" only if it prints `no`."""
    if program := find_program(client.row.program, env):
        with contextlib.suppress(OSError, AuthorError), ProgramRun(client.name, _STATUS_SECONDS) as run:
            for _ in run.follow(Invocation([program, *arguments], env)):
                pass
            if run.status == 0 or no.encode() in run.read("stdout") + run.read("stderr"):
                return run.status == 0
    return None


def _records(run: ProgramRun, job: Invocation) -> Iterator[Any]:
    output = errors = ""
    for new_output, new_errors in run.follow(job):
        last = "" if run.status is None else "\n"
        *lines, errors = (errors + new_errors + last).split("\n")
        yield from ({"stderr": line} for line in lines)
        *lines, output = (output + new_output + last).split("\n")
        yield from map(_parsed, lines)
    yield {"report": _parsed(run.read("report"))}


def _parsed(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None  # a banner or a warning
