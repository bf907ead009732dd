"""The gate's last error, kept for `doctor`. A plain file, as the history may be what failed."""

from __future__ import annotations

import contextlib
import json
import os
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from knowledge_check.errors import cause_of
from knowledge_check.settings import locations
from knowledge_check.text.escaping import one_line
from knowledge_check.text.files import replace_file
from knowledge_check.text.redaction import redact


class Trace(NamedTuple):
    at: float
    error: str
    where: str


def trace_path(env: Mapping[str, str]) -> str:
    return os.path.join(locations.data_dir(env), "gate-error.json")


def leave_trace(error: Exception, env: Mapping[str, str], now: float) -> None:
    """Nothing of the payload is kept: it holds the person's code."""
    frames = traceback.extract_tb(error.__traceback__)
    where = " > ".join(f"{os.path.basename(frame.filename)}:{frame.lineno}" for frame in frames[-4:])
    trace, path = Trace(now, one_line(redact(cause_of(error)))[:500], where), trace_path(env)
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        replace_file(Path(path), json.dumps({"version": 1, **trace._asdict()}).encode())
    except OSError:
        with contextlib.suppress(OSError):
            print(f"knowledge-check: the gate failed and let the tool run: {trace.error}", file=sys.stderr)


def last_trace(env: Mapping[str, str]) -> Trace | None:
    try:
        with open(trace_path(env), "rb") as file:
            stored = json.load(file)
        return Trace(float(stored["at"]), str(stored["error"]), str(stored["where"]))
    except (OSError, ValueError, LookupError, TypeError):
        return None
