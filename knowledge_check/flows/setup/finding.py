"""One line of `doctor`."""

from typing import NamedTuple


class Finding(NamedTuple):
    ok: bool
    text: str
    fix: str = ""
