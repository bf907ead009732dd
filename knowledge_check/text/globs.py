"""Path patterns, written as in `.gitignore`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from knowledge_check.errors import UsageError

if TYPE_CHECKING:
    import regex

# Spellings that settings may use although git would not take them so, and what git calls them.
_RESPELLINGS = (
    (r"^\./", "/"),
    (r"^#", r"\\#"),
    (r"(?<![^/])\*\*(?=[^/*])", "**/*"),  # src/**.py
    (r"\[(?=\[?\.\.\.)", r"\\["),  # app/[...slug]
)
_LONGEST = 2048  # characters, where git gives up on a line of .gitattributes
_MATCH_SECONDS = 2  # each wildcard can multiply the time by the length of the path
_ADVICE = "Correct it in the settings or in .gitattributes."


def matches(path: str, patterns: Sequence[str]) -> bool:
    """Whether the path, or a folder above it, matches. The last such pattern wins; `!` negates."""
    for pattern in reversed(patterns):
        compiled = _compiled(pattern)
        try:
            if compiled and compiled.search(path, timeout=_MATCH_SECONDS):
                return not pattern.startswith("!")
        except TimeoutError:
            raise UsageError(f"'{pattern}' has too many wildcards to be matched. {_ADVICE}") from None
    return False


def is_pattern(pattern: str) -> bool:
    """As in git, anything else matches nothing."""
    return _compiled(pattern) is not None


@cache
def _compiled(pattern: str) -> regex.Pattern[str] | None:
    import regex
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    if len(pattern) > _LONGEST:
        return None
    pattern = pattern.removeprefix("!")
    for ours, gits in _RESPELLINGS:
        pattern = re.sub(ours, gits, pattern)
    try:
        expression, _ = GitIgnoreSpecPattern.pattern_to_regex(pattern)
        return regex.compile(expression, regex.DOTALL) if expression else None
    except (ValueError, regex.error):
        return None
