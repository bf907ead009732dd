"""One line of `doctor`."""

from typing import NamedTuple


class Diagnosis(NamedTuple):
    ok: bool
    text: str
    fix: str = ""
