"""What Claude Code calls, with a hook's payload on stdin. Whatever goes wrong, the tool goes ahead."""

from __future__ import annotations

import json
import os
import sys
import time

from knowledge_check.agent import edits
from knowledge_check.errors import Failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any


def main(env: Mapping[str, str] = os.environ) -> int:
    try:
        if reply := _reply(_payload(), env):
            print(json.dumps(reply), flush=True)
    except Exception as error:
        from knowledge_check.agent.trace import leave_trace

        leave_trace(error, env, time.time())
    return 0


def _payload() -> dict[str, Any]:
    try:
        payload = json.loads(sys.stdin.buffer.read())
    except ValueError as error:
        raise Failure(f"the hook's payload is not JSON ({error})") from None
    if not isinstance(payload, dict) or not (payload.get("hook_event_name") or payload.get("tool_name")):
        raise Failure("the hook's payload names no event")
    return payload


def _reply(payload: dict[str, Any], env: Mapping[str, str]) -> dict[str, Any] | None:
    event = payload.get("hook_event_name", "PreToolUse")
    if event == "PreToolUse" and payload["tool_name"] in edits.TOOLS:
        reason = edits.objection(payload, env, time.time())
        return edits.denial(reason) if reason else None
    if event == "SessionStart" or payload.get("tool_name") in ("ExitPlanMode", "AskUserQuestion"):
        from knowledge_check.agent.events import reply_to

        return reply_to(event, payload, env)
    return None
