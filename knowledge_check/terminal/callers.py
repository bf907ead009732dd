"""The programs that led to this one."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path


def callers() -> Iterator[list[str]]:
    """Their command lines, nearest first. There are none on Windows."""
    process = os.getppid()
    while process > 0:
        try:
            process, words = _from_proc(process) if os.path.isdir("/proc/self") else _from_ps(process)
        except (OSError, ValueError, subprocess.CalledProcessError):
            return
        yield words


def _from_proc(process: int) -> tuple[int, list[str]]:
    parent = Path(f"/proc/{process}/stat").read_bytes().rpartition(b")")[2].split()[1]
    return int(parent), os.fsdecode(Path(f"/proc/{process}/cmdline").read_bytes()).split("\0")[:-1]


def _from_ps(process: int) -> tuple[int, list[str]]:
    command = ["ps", "-ww", "-o", "ppid=", "-o", "args=", "-p", str(process)]
    parent, *words = os.fsdecode(subprocess.check_output(command, stderr=subprocess.DEVNULL)).split()
    return int(parent), words
