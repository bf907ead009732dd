"""What a check left out, and why."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class NotQuizzed:
    path: str
    reason: str


def by_reason(items: Iterable[NotQuizzed], named: int, written: Callable[[str], str]) -> dict[str, str]:
    """For each reason, its first few paths and a count of the rest."""
    paths: dict[str, list[str]] = {}
    for item in items:
        paths.setdefault(item.reason, []).append(item.path)
    return {
        reason: ", ".join(map(written, some[:named]))
        + (f" and {len(some) - named:,} more" if some[named:] else "")
        for reason, some in paths.items()
    }
