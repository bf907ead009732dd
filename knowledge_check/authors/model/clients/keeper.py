"""Runs one program, and clears up after it however the process that asked for it ends.

A script, in a session of its own, so that no signal meant for a check reaches it. Its argument is a folder
and its first line of input a job. When more input comes, or its end, the program and the folder go.
"""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

_GRACE_SECONDS = 0.3  # for a client that is in the middle of saving its login
_SET_CHILD_SUBREAPER = 36


def main(folder: Path) -> None:
    dismissed = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())

    def await_dismissal() -> None:
        sys.stdin.buffer.read(1)
        dismissed.set()

    try:
        job = json.loads(sys.stdin.buffer.readline())
        threading.Thread(target=await_dismissal, daemon=True).start()
        try:
            outcome = _run(job, folder, dismissed)
        except (OSError, ValueError) as error:
            outcome = getattr(error, "strerror", None) or str(error)
        (folder / "outcome").write_text(f"{json.dumps(outcome)}\n")
        dismissed.wait()
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)  # the thread may still hold stdin


def _run(job: dict[str, Any], folder: Path, dismissed: threading.Event) -> int | str | None:
    if sys.platform == "linux":
        import ctypes

        # Orphans become our children, so that even one that left the process group can be found.
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with (
        open(folder / "stdin", "rb") as stdin,
        open(folder / "stdout", "ab") as stdout,
        open(folder / "stderr", "ab") as stderr,
    ):
        process = subprocess.Popen(
            job["arguments"],
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            cwd=job["cwd"],
            env=job["env"],
            start_new_session=True,
        )
    try:
        while process.poll() is None and not dismissed.wait(0.01):
            pass
        return process.returncode
    finally:
        if process.returncode is None or not job["may_leave_servers"]:
            _end(process)


def _end(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/f", "/t", "/pid", str(process.pid)], capture_output=True)
        return
    for number in (signal.SIGTERM, signal.SIGKILL):
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            os.killpg(process.pid, number)
            process.wait(_GRACE_SECONDS)
    with contextlib.suppress(OSError):
        while orphans := [pid for pid in os.listdir("/proc") if pid.isdigit() and _is_child(pid)]:
            for pid in orphans:
                os.kill(int(pid), signal.SIGKILL)
                os.waitpid(int(pid), 0)


def _is_child(pid: str) -> bool:
    try:
        return int(Path("/proc", pid, "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid()
    except (OSError, IndexError):
        return False


if __name__ == "__main__":
    main(Path(sys.argv[1]))
