"""One key press, with no Enter."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable


def read_key(prompt: Callable[[], None], seconds: float) -> str:
    """From stdin, which must be a terminal. Keys typed before the prompt do not count; silence gives ""."""
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
        prompt()
        deadline = time.monotonic() + seconds
        while not msvcrt.kbhit() and time.monotonic() < deadline:
            time.sleep(0.02)
        return msvcrt.getwch() if msvcrt.kbhit() else ""
    import select
    import termios
    import tty

    before = termios.tcgetattr(0)
    try:
        tty.setcbreak(0, termios.TCSAFLUSH)
        prompt()
        return os.read(0, 1).decode(errors="replace") if select.select([0], [], [], seconds)[0] else ""
    finally:
        termios.tcsetattr(0, termios.TCSAFLUSH, before)
