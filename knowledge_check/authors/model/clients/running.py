"""Run another program with no terminal, in an empty folder, and follow what it prints."""

from __future__ import annotations

import codecs
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, NamedTuple

from knowledge_check.authors.port import AuthorError

# Where the program starts, inside the run's folder. Some clients file their history under this name.
WORK = "knowledge-check"

# Git gives these to hooks. A program that inherited them would act on the commit in progress.
_GIT_VARIABLES = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_PREFIX")


class Invocation(NamedTuple):
    arguments: str | list[str]
    env: Mapping[str, str]
    prompt: str = ""
    files: Mapping[str, str] = {}  # by path in the run's folder
    may_leave_servers: bool = False  # what it started may live on, if it ends by itself


class ProgramRun:
    """Nothing outlasts the `with` block or this process, even if it is killed: keeper.py sees to that."""

    def __init__(self, who: str, seconds: float, megabytes: int = 2) -> None:
        self.folder = Path(tempfile.gettempdir()).resolve() / f"knowledge-check-{os.urandom(6).hex()}"
        self.deadline = time.monotonic() + seconds
        self.status: int | None = None  # once the program has ended
        self._who, self._megabytes = who, megabytes

    def __enter__(self) -> ProgramRun:
        # The keeper comes first, so that there is never a folder without one.
        self._keeper = subprocess.Popen(
            [sys.executable, "-I", "-S", Path(__file__).with_name("keeper.py"), self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        return self

    def __exit__(self, *_: object) -> None:
        self._keeper.communicate(b"\n")
        shutil.rmtree(self.folder, ignore_errors=True)

    def follow(self, job: Invocation) -> Iterator[tuple[str, str]]:
        """What is new on stdout and on stderr, until the end or the deadline. Raises OSError."""
        self._start(job)
        decoders = [codecs.getincrementaldecoder("utf-8-sig")("replace") for _ in range(2)]
        with open(self.folder / "stdout", "rb") as stdout, open(self.folder / "stderr", "rb") as stderr:
            while self.status is None and time.monotonic() < self.deadline:
                time.sleep(0.01)
                self.status = self._status()
                yield decoders[0].decode(self._news(stdout)), decoders[1].decode(self._news(stderr))

    def read(self, name: str) -> bytes:
        """One of the run's files, such as "stdout". Empty if the program did not write it."""
        with contextlib.suppress(OSError), open(self.folder / name, "rb") as file:
            return file.read(self._megabytes * 1_000_000)
        return b""

    def _start(self, job: Invocation) -> None:
        self.folder.mkdir(0o700)
        for name in (WORK, "tmp"):
            (self.folder / name).mkdir()
        for name, text in {**job.files, "stdin": job.prompt, "stdout": "", "stderr": ""}.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o700 if text.startswith("#!") else 0o600)
            path.write_bytes(text.encode(errors="replace"))
        cwd = str(self.folder / WORK)
        env = {name: value for name, value in job.env.items() if name not in _GIT_VARIABLES}
        order = {
            "arguments": job.arguments,
            "cwd": cwd,
            "env": {**env, "PWD": cwd},  # OpenCode believes PWD
            "may_leave_servers": job.may_leave_servers,
        }
        assert self._keeper.stdin
        self._keeper.stdin.write(f"{json.dumps(order)}\n".encode())
        self._keeper.stdin.flush()

    def _status(self) -> int | None:
        if self._keeper.poll() is not None:
            raise AuthorError(f"{self._who} was stopped from outside")
        if not (written := self.read("outcome")).endswith(b"\n"):
            return None
        if isinstance(outcome := json.loads(written), int):
            return outcome
        raise OSError(outcome)

    def _news(self, file: IO[bytes]) -> bytes:
        most = self._megabytes * 1_000_000
        news = file.read(most + 1)
        if file.tell() > most:
            raise AuthorError(f"{self._who} printed more than {self._megabytes} MB")
        return news
