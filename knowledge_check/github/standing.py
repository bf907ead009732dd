"""What the commit status says."""

from __future__ import annotations

from typing import NamedTuple

from knowledge_check.github.client import State
from knowledge_check.github.rounds import MOST_FAILURES, Round
from knowledge_check.settings.schema import Settings
from knowledge_check.text.escaping import plural

_WAIVE = "A writer can `/knowledge-check waive REASON`."
_IMPASSES = {
    "failures": f"{MOST_FAILURES} attempts failed.",
    "exhausted": "No new questions are left.",
    "ungradable": "Nothing here can be graded.",
}


class Standing(NamedTuple):
    strict_state: State
    text: str
    result: str  # a log's result, or pending, skipped or error
    score: int | None = None
    url: str = ""

    def state(self, mode: str) -> State:
        return self.strict_state if mode == "strict" else "success"


DRAFT = Standing("pending", "Not asked yet: the quiz comes when the draft is ready for review.", "pending")
GRADER_DOWN = Standing(
    "error",
    "The model could not grade the answers. No attempt was used: comment `/knowledge-check` to retry.",
    "error",
)
AUTHOR_DOWN = Standing(
    "error", "The model could not write a quiz. Comment `/knowledge-check` to retry.", "error"
)


def skipped(reason: str) -> Standing:
    return Standing("success", f"Not quizzed: {reason}.", "skipped")


def outage(cause: str) -> Standing:
    return Standing("error", f"Not checked: {cause}", "error")


def waiting(round_: Round, settings: Settings, failures: int) -> Standing:
    """For a round that is open."""
    if round_.impasse:
        # With nothing to grade, it is the setting that blocks, unless an attempt was failed before.
        by_setting = round_.impasse == "ungradable" and not failures
        why = (
            "Nothing here can be graded, and `ungraded` is `block`."
            if by_setting
            else _IMPASSES[round_.impasse]
        )
        return Standing("failure", f"{why} {_WAIVE}", "gaps-detected" if failures else "ungraded")
    count = f"{plural(len(round_.asked), 'question')}{_label(round_)}"
    if settings.mode != "strict":
        return Standing("pending", f"Not answered yet: {count}. This does not block the merge.", "pending")
    if round_.sheet:
        return Standing(
            "failure", f"Gaps detected. Waiting for the answer to {count}, after a dispute.", "pending"
        )
    if failures:
        attempt = f"attempt {failures + 1} of {MOST_FAILURES}"
        return Standing("failure", f"Gaps detected. Waiting for {attempt}: {count}.", "gaps-detected")
    if not round_.is_gradable:
        needs = "an explanation" if settings.ungraded == "allow" else "a writer's waiver"
        text = f"Nothing here can be graded, and `ungraded` is `{settings.ungraded}`: waiting for {needs}."
        return Standing("pending", text, "pending")
    return Standing("pending", f"Waiting for answers to {count}.", "pending")


def ended(round_: Round, result: str, settings: Settings, *, settled: bool) -> Standing:
    """`result` is the recorded one. The round has the details, unless its result comment is gone."""
    known = round_.result == result
    score = round_.sheet.score if known and round_.sheet and not round_.waiver else None
    scored = f"{'' if score is None else f' with {score}%'}{_label(round_)}"
    if result == "override":
        text = f"Waived{f' by {round_.developer}' if known else ''}, without a pass."
    elif result == "pass":
        text = f"Passed{scored}."
    elif result == "gaps-detected":
        text = f"Gaps detected{scored}.{' This does not block the merge.' * settled}"
    elif settings.mode == "strict":
        text = f"Not a pass: nothing could be graded, and `ungraded` is `{settings.ungraded}`."
    else:
        text = "Not a pass: nothing could be graded. This does not block the merge."
    return Standing("success" if settled else "failure", text, result, score)


def _label(round_: Round) -> str:
    return " (self-check)" if round_.is_self_check else ""
