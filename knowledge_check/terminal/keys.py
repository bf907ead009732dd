"""Key presses, below the level of lines."""

from __future__ import annotations

import contextlib
import os
import select
import sys
import time
from collections.abc import Callable


def discard_input(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        with contextlib.suppress(termios.error):
            termios.tcflush(descriptor, termios.TCIFLUSH)


def has_input(descriptor: int, seconds: float) -> bool:
    if sys.platform == "win32":  # select takes only sockets there
        import msvcrt

        deadline = time.monotonic() + seconds
        while not msvcrt.kbhit() and time.monotonic() < deadline:
            time.sleep(0.02)
        return bool(msvcrt.kbhit())
    return bool(select.select([descriptor], [], [], seconds)[0])


def read_key(prompt: Callable[[], None], seconds: float) -> str:
    """From stdin, which must be a terminal. Keys typed before the prompt do not count; silence gives ""."""
    if sys.platform == "win32":
        import msvcrt

        discard_input(0)
        prompt()
        return msvcrt.getwch() if has_input(0, seconds) else ""
    import termios
    import tty

    before = termios.tcgetattr(0)
    try:
        tty.setcbreak(0, termios.TCSAFLUSH)
        prompt()
        return os.read(0, 1).decode(errors="replace") if has_input(0, seconds) else ""
    finally:
        termios.tcsetattr(0, termios.TCSAFLUSH, before)
