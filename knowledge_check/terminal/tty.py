"""The person's terminal, opened directly: inside a hook, stdin and stdout are not it."""

from __future__ import annotations

import contextlib
import locale
import os
import signal
import sys
from collections.abc import Iterator, Mapping

from knowledge_check.terminal.keys import discard_input, has_input

PATIENCE = 1800  # seconds at any prompt but the first


class Left(Exception):
    """The person pressed Ctrl-D, closed the terminal or never answered."""


class NobodyAnswered(Left):
    pass


@contextlib.contextmanager
def outliving_the_terminal() -> Iterator[None]:
    """A closed window then raises Left at the next prompt, instead of ending the process."""
    if sys.platform == "win32":
        yield
        return
    usual = signal.signal(signal.SIGHUP, lambda *_: None)
    try:
        yield
    finally:
        signal.signal(signal.SIGHUP, usual)


class Terminal:
    """Raises OSError where there is none. `first_wait` bounds the first prompt: nobody may be reading."""

    def __init__(self, env: Mapping[str, str], first_wait: float = PATIENCE) -> None:
        reading, writing = ("CONIN$", "CONOUT$") if sys.platform == "win32" else ("/dev/tty", "/dev/tty")
        forced = env.get("PYTHONIOENCODING", "").partition(":")[0]
        self.encoding = "utf-8" if sys.platform == "win32" else forced or locale.getencoding()
        # Two opens, because a terminal cannot be opened "r+". Both last as long as the process.
        self._input = open(reading, "rb", buffering=0)  # noqa: SIM115
        self.output = open(writing, "w", encoding=self.encoding, errors="replace")  # noqa: SIM115
        self._wait = first_wait

    @property
    def columns(self) -> int:
        with contextlib.suppress(OSError):
            return os.get_terminal_size(self.output.fileno()).columns or 80
        return 80

    def obstacle(self) -> str:
        """Why a prompt would not reach the person, or ""."""
        if sys.platform != "win32":
            import termios

            if os.tcgetpgrp(self._input.fileno()) != os.getpgrp():
                return "this is a background job"
            if not termios.tcgetattr(self._input.fileno())[3] & termios.ICANON:
                return "another program is using the terminal"
        return ""

    def discard_typed_ahead(self) -> None:
        discard_input(self._input.fileno())

    def read_line(self, *, with_pasted_lines: bool = False) -> str:
        if not self._is_ready(self._wait):
            raise NobodyAnswered
        self._wait = PATIENCE
        data = self._read()
        while not data.endswith(b"\n") or (with_pasted_lines and self._is_ready(0.05)):
            if not self._is_ready(self._wait):
                raise NobodyAnswered
            data += self._read()
        return data.decode(self.encoding, "replace").strip()

    def _read(self) -> bytes:
        try:
            data = self._input.read(65536)
        except OSError:
            raise Left from None
        if not data:
            raise Left
        return data

    def _is_ready(self, seconds: float) -> bool:
        return has_input(self._input.fileno(), seconds)
