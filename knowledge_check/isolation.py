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
import threading
import time
from collections.abc import Callable
from typing import IO, Any, Generic, TypeVar

from knowledge_check.errors import Failure

T = TypeVar("T")
_Job = tuple[Callable[..., Any], tuple[Any, ...], bool]  # the function, its arguments, and whether it tells

_HEADER = 8  # bytes that give a message's length
_BACKLOG_SECONDS = 0.5  # past the deadline, for hearing what was told in time

# Elsewhere fork is missing, or unsafe once system frameworks are loaded.
_CAN_FORK = sys.platform == "linux"


class ChildFailed(Failure):
    """The child crashed or ran out of time."""


class Child(Generic[T]):
    """`function(*args)`, started at once. The function, its arguments and its result must pickle.

    With a `listener`, the function gets one more argument, `tell`. Each value that it tells reaches the
    listener in this process, during `listen`, `catch_up` or `result`.
    Telling never waits for the listener.
    """

    def __init__(
        self,
        function: Callable[..., T],
        *args: Any,
        seconds: float,
        listener: Callable[[Any], None] | None = None,
    ) -> None:
        self._seconds, self._listener = seconds, listener
        self._deadline = time.monotonic() + seconds
        self._received = bytearray()
        self._outcome: tuple[str, Any] | None = None
        job = (function, args, listener is not None)
        self._worker = _Fork(job, seconds) if _CAN_FORK else _Spawn(job)

    @property
    def is_running(self) -> bool:
        """As far as has been heard."""
        return self._outcome is None

    def listen(self) -> bool:
        """Wait for one value and pass it to the listener. False once there is only the result to collect."""
        if self.is_running and not self._hear(max(0.05, self._deadline - time.monotonic())):
            self.stop()
        return self.is_running

    def catch_up(self) -> None:
        """Hear what has been told, without waiting for more."""
        while self.is_running and self._hear(0):
            pass

    def result(self) -> T:
        """Wait for the value. An exception in the child is raised here."""
        cutoff = max(self._deadline, time.monotonic()) + _BACKLOG_SECONDS
        try:
            while self.listen() and time.monotonic() < cutoff:
                pass
        finally:
            self.stop()
        assert self._outcome
        kind, value = self._outcome
        if kind == "raised":
            raise value
        return value  # type: ignore[no-any-return]

    def result_if_ready(self) -> T | None:
        """The value if it is there already. Either way the child ends."""
        self._deadline = 0
        try:
            return self.result()
        except Failure:
            return None

    def stop(self) -> None:
        self._end("raised", ChildFailed(f"no result within {self._seconds:g} s"))

    def _hear(self, seconds: float) -> bool:
        """Take one message. False if the child is silent for that long."""
        received = self._received
        while len(received) < (end := _HEADER + int.from_bytes(received[:_HEADER])):
            try:
                chunk = self._worker.read(seconds)
            except TimeoutError:
                return False
            if not chunk:
                self._end("raised", ChildFailed("the worker process crashed"))
                return True
            received += chunk
        kind, value = pickle.loads(received[_HEADER:end])
        del received[:end]
        if kind != "told":
            self._end(kind, value)
        elif self._listener:
            self._listener(value)
        return True

    def _end(self, kind: str, value: Any) -> None:
        self._outcome = self._outcome or (kind, value)
        self._worker.stop()


def isolated(
    function: Callable[..., T], *args: Any, seconds: float, listener: Callable[[Any], None] | None = None
) -> T:
    return Child(function, *args, seconds=seconds, listener=listener).result()


def detach(function: Callable[..., object], *args: Any) -> None:
    """Start `function(*args)` in a process that outlives this one, and holds none of its pipes."""
    _spawn((function, args, False), stdout=subprocess.DEVNULL, start_new_session=True)


def _spawn(job: _Job, **options: Any) -> subprocess.Popen[bytes]:
    import tempfile

    with tempfile.TemporaryFile() as stdin:
        pickle.dump(job, stdin)
        stdin.seek(0)
        # -P keeps the repository's own files off the import path.
        command = [sys.executable, "-P", "-m", __name__]
        return subprocess.Popen(command, stdin=stdin, stderr=subprocess.DEVNULL, **options)


def _message(kind: str, value: Any) -> bytes:
    body = pickle.dumps((kind, value))
    return len(body).to_bytes(_HEADER) + body


def _outcome(job: _Job, send: Callable[[bytes], None]) -> bytes:
    function, args, has_listener = job
    if has_listener:
        args = (*args, lambda value: send(_message("told", value)))
    try:
        return _message("returned", function(*args))
    except Failure as error:
        return _message("raised", error)
    except Exception as error:  # not every exception pickles
        return _message("raised", ChildFailed(f"{type(error).__name__}: {error}"))


class _Fork:
    _is_nested = False

    def __init__(self, job: _Job, seconds: float) -> None:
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
                signal.alarm(int(seconds) + 5)  # for a parser that hangs, and lets no thread run
                faulthandler.disable()  # the parent reports a crash, in one line
                # A child that outlives us must not keep git's pipes open.
                null = os.open(os.devnull, os.O_RDWR)
                for descriptor in (0, 1, 2):
                    os.dup2(null, descriptor)
                threading.Thread(target=self._end_with_parent, args=(write_end,), daemon=True).start()
                self._work(job, write_end)
            finally:
                os._exit(0)
        os.close(write_end)

    @staticmethod
    def _end_with_parent(pipe: int) -> None:
        """A closed terminal kills the parent with no chance to stop us."""
        poll = select.poll()
        poll.register(pipe, select.POLLERR)  # the reader is gone
        poll.poll()
        os._exit(1)

    @staticmethod
    def _work(job: _Job, pipe: int) -> None:
        unsent = bytearray()

        def send(message: bytes) -> None:
            """What a full pipe does not take goes with the next message."""
            unsent.extend(message)
            with contextlib.suppress(BlockingIOError):
                while unsent:
                    del unsent[: os.write(pipe, unsent)]

        os.set_blocking(pipe, False)
        outcome = _outcome(job, send)
        signal.alarm(0)  # the result may be collected much later
        os.set_blocking(pipe, True)
        send(outcome)

    def read(self, seconds: float) -> bytes:
        if not select.select([self._pipe], [], [], seconds)[0]:
            raise TimeoutError
        return os.read(self._pipe, 1 << 20)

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
    def __init__(self, job: _Job) -> None:
        import queue

        self._process = _spawn(job, stdout=subprocess.PIPE, bufsize=0)
        # Windows cannot wait on a pipe with a timeout.
        self._chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._drain, args=(self._process.stdout,), daemon=True).start()

    def _drain(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := pipe.read(1 << 20):
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def read(self, seconds: float) -> bytes:
        import queue

        try:
            return self._chunks.get(timeout=seconds)
        except queue.Empty:
            raise TimeoutError from None

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()


def _serve_spawned() -> None:
    def send(message: bytes) -> None:
        sys.stdout.buffer.write(message)
        sys.stdout.buffer.flush()

    send(_outcome(pickle.load(sys.stdin.buffer), send))


if __name__ == "__main__":
    # Under its real name, so that a ChildFailed unpickles in the parent.
    from knowledge_check import isolation

    isolation._serve_spawned()
