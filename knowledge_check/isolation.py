"""Run a function in a child process, so that a crash or a hang costs only its result."""

from __future__ import annotations

import contextlib
import faulthandler
import os
import pickle
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from knowledge_check.errors import Failure

T = TypeVar("T")

# Elsewhere fork is missing, or unsafe once system frameworks are loaded.
_CAN_FORK = sys.platform == "linux"


class ChildFailed(Failure):
    """The child crashed or ran out of time."""


class Child(Generic[T]):
    """`function(*args)`, started at once. The function, its arguments and its result must pickle."""

    def __init__(self, function: Callable[..., T], *args: Any, seconds: float) -> None:
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds
        self._worker = _Fork(function, args, seconds) if _CAN_FORK else _Spawn(function, args)

    def result(self) -> T:
        """Wait for the value. An exception in the child is raised here."""
        try:
            payload = self._worker.read(self._deadline)
        except TimeoutError:
            raise ChildFailed(f"no result within {self._seconds:g} s") from None
        finally:
            self._worker.stop()
        try:
            succeeded, value = pickle.loads(payload)
        except (EOFError, pickle.UnpicklingError):
            raise ChildFailed("the worker process crashed") from None
        if not succeeded:
            raise value
        return value  # type: ignore[no-any-return]

    def result_if_ready(self) -> T | None:
        """The value if it is there already. Either way the child ends."""
        self._deadline = 0
        try:
            return self.result()
        except Failure:
            return None


def isolated(function: Callable[..., T], *args: Any, seconds: float) -> T:
    return Child(function, *args, seconds=seconds).result()


def _outcome(function: Callable[..., Any], args: tuple[Any, ...]) -> bytes:
    try:
        return pickle.dumps((True, function(*args)))
    except Failure as error:
        return pickle.dumps((False, error))
    except Exception as error:  # not every exception pickles
        return pickle.dumps((False, ChildFailed(f"{type(error).__name__}: {error}")))


class _Fork:
    _is_nested = False

    def __init__(self, function: Callable[..., Any], args: tuple[Any, ...], seconds: float) -> None:
        self._pipe, write_end = os.pipe()
        self._pid = os.fork()
        if self._pid == 0:
            try:
                os.close(self._pipe)
                # One process group for a child and its own children, so that they end together.
                if not _Fork._is_nested:
                    os.setpgid(0, 0)
                _Fork._is_nested = True
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(int(seconds) + 5)  # in case we are killed first
                faulthandler.disable()  # the parent reports a crash, in one line
                # A child that outlives us must not keep git's pipes open.
                null = os.open(os.devnull, os.O_RDWR)
                for descriptor in (0, 1, 2):
                    os.dup2(null, descriptor)
                outcome = _outcome(function, args)
                signal.alarm(0)  # the result may be collected much later
                with open(write_end, "wb") as pipe:
                    pipe.write(outcome)
            finally:
                os._exit(0)
        os.close(write_end)

    def read(self, deadline: float) -> bytes:
        chunks: list[bytes] = []
        while select.select([self._pipe], [], [], max(0.05, deadline - time.monotonic()))[0]:
            if not (chunk := os.read(self._pipe, 1 << 20)):
                return b"".join(chunks)
            chunks.append(chunk)
        raise TimeoutError

    def stop(self) -> None:
        if self._pid:
            for kill in (os.kill, os.killpg):
                with contextlib.suppress(ProcessLookupError):
                    kill(self._pid, signal.SIGKILL)
            with contextlib.suppress(ChildProcessError):
                os.waitpid(self._pid, 0)
            os.close(self._pipe)
            self._pid = 0


class _Spawn:
    def __init__(self, function: Callable[..., Any], args: tuple[Any, ...]) -> None:
        import tempfile

        with tempfile.TemporaryFile() as job:
            pickle.dump((function, args), job)
            job.seek(0)
            # -P keeps the repository's own files off the import path.
            command = [sys.executable, "-P", "-m", __name__]
            self._process = subprocess.Popen(
                command, stdin=job, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )

    def read(self, deadline: float) -> bytes:
        try:
            return self._process.communicate(timeout=max(0.05, deadline - time.monotonic()))[0]
        except subprocess.TimeoutExpired:
            raise TimeoutError from None

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()


if __name__ == "__main__":
    # Under its real name, so that a ChildFailed unpickles in the parent.
    from knowledge_check import isolation

    sys.stdout.buffer.write(isolation._outcome(*pickle.load(sys.stdin.buffer)))
