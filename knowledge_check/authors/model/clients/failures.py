"""Why a client failed, and what to do about it, in one line."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from knowledge_check.authors.model.clients.client import Client, Fault
from knowledge_check.authors.model.exchange import cause
from knowledge_check.authors.port import AuthorError, Unavailable

_PATIENCE = 5  # seconds that a client may pause before its one retry
_ANOTHER = "choose another with `knowledge-check use`"
_LIMIT = re.compile(
    r"(?i)\b(usage|rate|plan|weekly|spending)[ _-]limit|hit your .{0,20}limit|quota|too many requests"
    r"|credit balance|insufficient (balance|credits)"
)
_SIGNED_OUT = re.compile(
    r"(?i)not (logged|signed) in|\b(log|sign) ?in again|/login|no authentication|auth method|unauthori[sz]ed"
    r"|authentication[ _](failed|error)|api[ _-]?key.{0,40}(missing|not valid|invalid)"
    r"|(invalid|incorrect|missing).{0,40}api[ _-]?key|token.{0,40}(expired|revoked)"
)
_OFFLINE = re.compile(
    r"(?i)cannot (reach|connect)|connection (failed|refused)|fetch failed|error sending request"
    r"|getaddrinfo|lookup address"
)
# OpenCode names no flag: it prints its usage.
_UNKNOWN_FLAG = re.compile(
    r"(?i)(unknown|unexpected|unrecognized) (option|argument|flag|subcommand|configuration field)"
    r"|^error: (invalid value|option .* is invalid)|^invalid values:|^opencode run \[message"
)


def is_hopeless(faults: Sequence[Fault]) -> bool:
    """Whether to stop a client that means to try again. Left alone, some do so for minutes."""
    last = faults[-1]
    if last.pause is None:
        return False
    is_spent = last.pause == 0 and _is_limit(last)  # with no word on the pause, it may be hours
    return len(faults) > 1 or last.pause > _PATIENCE or is_spent


def failure(client: Client, faults: Sequence[Fault], env: Mapping[str, str]) -> AuthorError:
    """`faults` come with the most telling first."""
    title, program = client.row.title, client.row.program
    for fault in faults:
        said = cause(fault.message, env)
        if _is_limit(fault):
            reset = re.search(r"(?i)\b(resets|try again (at|in)) .*", fault.message)
            said = cause(reset[0], env) if reset else said
            return Unavailable(f"{title} has reached a plan or rate limit: {said} (wait, or {_ANOTHER})")
        if fault.status == 401 or _SIGNED_OUT.search(fault.message):
            return Unavailable(f"{title} is signed out, or its login was rejected ({client.sign_in})")
        if _OFFLINE.search(fault.message):
            return Unavailable(f"{title} cannot reach its server (check the network)")
        if _UNKNOWN_FLAG.search(fault.message):
            return Unavailable(
                f"this version of {title} does not accept our options: {said} "
                f"(update it and knowledge-check, or {_ANOTHER})"
            )
    said = cause(faults[0].message, env)
    return AuthorError(f"{title} failed: {said} (see whether `{program}` works by itself)")


def complaints(stderr: str) -> list[Fault]:
    """Clients print warnings first and advice last, so a line that calls itself an error leads."""
    lines = [line[:1000] for line in re.sub(r"\x1b\[[0-9;]*m", "", stderr).splitlines() if line.strip()]
    latest = [line for line in reversed(lines[-200:]) if not line[0].isspace()]
    return list(map(Fault, sorted(latest, key=lambda line: not re.match(r"(?i)\w*error\b", line))))


def missing(client: Client) -> AuthorError:
    row = client.row
    return Unavailable(f"`{row.program}` is not on PATH (install {row.title}, or {_ANOTHER})")


def _is_limit(fault: Fault) -> bool:
    return fault.status in (402, 429) or bool(_LIMIT.search(fault.message))
