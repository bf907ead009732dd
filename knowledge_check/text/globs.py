"""Path patterns, written as in `.gitignore`."""

import re
from collections.abc import Iterable
from functools import cache

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def matches(path: str, patterns: Iterable[str]) -> bool:
    """Whether the path, or a folder above it, matches. The last pattern wins; `!` negates."""
    found = False
    for pattern in patterns:
        if _compiled(pattern.removeprefix("!")).match(path):
            found = not pattern.startswith("!")
    return found


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    pattern = pattern.rstrip("/")
    anywhere = "" if "/" in pattern else "(?:.*/)?"
    parts = re.findall(r"\*\*/?|\[\w[\w-]*\]|.", pattern.removeprefix("./").lstrip("/"), re.DOTALL)
    return re.compile(rf"{anywhere}{''.join(map(_translated, parts))}(?:/|\Z)", re.DOTALL)


def _translated(part: str) -> str:
    if part.startswith("[") and len(part) > 1:
        try:
            return re.compile(part).pattern
        except re.error:
            pass
    return _WILDCARDS.get(part) or re.escape(part)
