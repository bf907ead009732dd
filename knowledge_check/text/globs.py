"""Path patterns, written as in `.gitignore`."""

import re
from collections.abc import Iterable
from functools import cache

_ANY_FOLDERS, _ANYTHING, _ANY_NAME = "(?:.*?/)??", ".*?", "[^/]*?"


def matches(path: str, patterns: Iterable[str]) -> bool:
    """Whether the path, or a folder above it, matches. The last pattern wins; `!` negates."""
    for pattern in reversed(tuple(patterns)):
        if _compiled(pattern).match(path):
            return not pattern.startswith("!")
    return False


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    pattern = pattern.removeprefix("!").rstrip("/")
    pattern = pattern.removeprefix("./").lstrip("/") if "/" in pattern else f"**/{pattern}"
    start, *rest = re.split(r"((?<![^/])\*\*/|\*\*)", pattern)
    gaps = ["", *(_ANY_FOLDERS if gap == "**/" else _ANYTHING for gap in rest[::2])]
    *first, last = zip(gaps, [start, *rest[1::2]], strict=True)
    # A stretch keeps the first place where it fits, as the wildcard after it can take up any slack.
    # Trying every other place too would cost a power of the path's length for each wildcard.
    fixed = "".join(f"(?>{gap}{_stretch(text)})" for gap, text in first)
    return re.compile(rf"{fixed}{last[0]}{_stretch(last[1])}(?:/|\Z)", re.DOTALL)


def _stretch(text: str) -> str:
    start, *pieces = (re.sub(r"(?s)\[\w[\w-]*\]|.", _translated, piece) for piece in text.split("*"))
    fixed = "".join(f"(?>{_ANY_NAME}{piece})" for piece in pieces[:-1])
    return f"{start}{fixed}{_ANY_NAME}{pieces[-1]}" if pieces else start


def _translated(part: re.Match[str]) -> str:
    if len(part[0]) > 1:
        try:
            return re.compile(part[0]).pattern
        except re.error:
            pass
    return "[^/]" if part[0] == "?" else re.escape(part[0])
