"""Grade the person's pick from the picker's own payload, so that the agent never retells it."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from knowledge_check.agent import picker, replies
from knowledge_check.agent.edits import context, denial
from knowledge_check.gate import disputes, playing
from knowledge_check.gate.progress import Progress
from knowledge_check.gate.state import Step, saved_round
from knowledge_check.quiz.answers import is_answer
from knowledge_check.text.escaping import one_line
from knowledge_check.workspace import Workspace

_LONGEST = 9000  # Claude Code caps a hook's strings at 10,000 characters
_IN_PLAN_MODE = "No round is held in plan mode. Get the plan approved first."
_ALTERED = (
    "That is not the question as knowledge-check gave it. "
    "Run `knowledge-check gate next` and pass `picker` unchanged."
)


def before_pick(workspace: Workspace, payload: Mapping[str, Any]) -> dict[str, Any] | None:
    if not (found := _our_question(workspace, payload)):
        return None
    fault = _fault(payload, *found) or (
        payload["tool_input"].get("answers") and "Leave `answers` to the user."
    )
    return denial(fault) if fault else None


def after_pick(workspace: Workspace, payload: Mapping[str, Any]) -> dict[str, Any] | None:
    """A second copy of the hook finds the question answered, and says nothing."""
    with workspace.history.transaction():
        if not (found := _our_question(workspace, payload)):
            return None
        progress, asked = found
        if fault := _fault(payload, progress, asked):
            return context("PostToolUse", f"Not graded. {fault}")
        step = _graded(workspace, progress, picker.picked(asked, payload["tool_response"]))
    if step is None:
        return context(
            "PostToolUse",
            "Not graded: the user picked no option. If they object to the previous question's key, run "
            "`knowledge-check gate dispute REASON`; if to this question, add "
            f"`--number {progress.number}`. Otherwise reply without giving the answer away, and ask again.",
        )
    return _told(step)


def _told(step: Step) -> dict[str, Any]:
    reply = replies.reply(step)
    if "picker" in reply:
        del reply["card"]
    shown = reply.pop("show")
    if len(shown) > _LONGEST:
        shown = f"{shown[: _LONGEST - 500]}\n… (the log has the rest)\n{shown[-400:]}"
    told = json.dumps({"seen": shown[: _LONGEST // 3], **reply}, ensure_ascii=False)
    lead = "knowledge-check took the pick. The user has been shown `seen`; do not repeat it."
    return context("PostToolUse", f"{lead}\n{told}") | {"systemMessage": shown}


def _our_question(
    workspace: Workspace, payload: Mapping[str, Any]
) -> tuple[Progress, Mapping[str, Any]] | None:
    progress = Progress(saved.round) if (saved := saved_round(workspace)) else None
    if not progress or not (expected := picker.picker_question(progress)):
        return None
    asked = picker.find_ours(expected, payload["tool_input"])
    earlier = {one_line(given.grade.question.prompt) for given in progress.round.answers}
    is_stale = asked and one_line(asked["question"]) in earlier - {expected["question"]}
    return (progress, asked) if asked and not is_stale else None


def _fault(payload: Mapping[str, Any], progress: Progress, asked: Mapping[str, Any]) -> str:
    if payload.get("permission_mode") == "plan":
        return _IN_PLAN_MODE
    return "" if picker.is_faithful(picker.picker_question(progress) or {}, asked) else _ALTERED


def _graded(workspace: Workspace, progress: Progress, pick: str) -> Step | None:
    if objection := re.match(r"(?is)\s*dispute\b[\s:,.-]*(.*)", pick):
        return disputes.dispute(workspace, progress.number - progress.just_missed, objection[1])
    assert progress.wording
    if is_answer(progress.wording.question, pick):
        return playing.answer(workspace, progress.number, pick, "picker")
    return None
