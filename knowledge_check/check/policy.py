"""What a result does. The doors differ in these values, and in no rule."""

from __future__ import annotations

from typing import Literal, NamedTuple

from knowledge_check.logbook.log import Answered
from knowledge_check.settings.schema import Settings

# Why a result settles nothing; empty if it does.
Obstacle = Literal["", "gaps", "ungraded", "relayed", "other lines"]


class Policy(NamedTuple):
    pass_mark: int
    needs_pass: bool  # gaps settle nothing
    blocks: bool  # a result that settles nothing stops this commit, command or merge
    allows_ungraded: bool
    allows_relay: bool
    covers_lines: bool = True  # false if the questions cannot speak for the lines
    waits_for_grader: bool = False  # rather than let the other answers decide
    replaces_void: Literal["always", "to pass", "never"] = "always"

    @classmethod
    def of(cls, settings: Settings, *, needs_pass: bool = False) -> Policy:
        strict = settings.mode == "strict"
        return cls(
            settings.pass_mark, strict or needs_pass, strict, settings.ungraded == "allow", settings.relay
        )

    def accepts(self, route: Answered) -> bool:
        return route != "relay" or self.allows_relay

    def obstacle(self, result: str, *, has_failed: bool, route: Answered = "none") -> Obstacle:
        """`has_failed`: these lines have had a failed or disputed attempt, this one included."""
        if not self.accepts(route):
            return "relayed"
        if not self.covers_lines:
            return "other lines"
        if not self.needs_pass or result in ("pass", "override"):
            return ""
        if result != "ungraded":
            return "gaps"
        return "" if self.allows_ungraded and not has_failed else "ungraded"
