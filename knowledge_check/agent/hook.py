"""What Claude Code calls, with a hook's payload on stdin. Whatever goes wrong, the tool goes ahead."""

from __future__ import annotations

import json
import os
import sys
import time

from knowledge_check.agent import edits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any


def main(env: Mapping[str, str] = os.environ) -> int:
    try:
        if reply := _reply(json.loads(sys.stdin.buffer.read()), env):
            print(json.dumps(reply), flush=True)
    except Exception as error:
        from knowledge_check.agent.trace import leave_trace

        leave_trace(error, env, time.time())
    return 0


def _reply(payload: Any, env: Mapping[str, str]) -> dict[str, Any] | None:
    if not isinstance(payload, dict) or not (payload.get("hook_event_name") or payload.get("tool_name")):
        raise ValueError("the payload names no hook event")
    event = payload.get("hook_event_name", "PreToolUse")
    if event == "PreToolUse" and payload["tool_name"] in edits.TOOLS:
        reason = edits.objection(payload, env, time.time())
        return edits.denial(reason) if reason else None
    if event == "SessionStart" or payload.get("tool_name") in ("ExitPlanMode", "AskUserQuestion"):
        from knowledge_check.agent.events import reply_to

        return reply_to(event, payload, env)
    return None
