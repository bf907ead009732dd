"""Which calls a scenario may suppose to raise, and what."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from knowledge_check.authors.builtin import describe
from knowledge_check.authors.builtin.changed_function import ChangedFunction
from knowledge_check.syntax.functions import last_name
from knowledge_check.syntax.steps import Step

_SAFE = r"(?i)^(append|push|add|get|set|join|format|strip|trim|len|str|list|dict|keys|values|items|is_?\w+)$"
_RISKY = (
    r"(?i)read|write|open|load|parse|fetch|send|call|exec|run|request|connect|query|save|commit|decode|stat"
    r"|post|create|delete|update|invoke|receive|valid|import|spawn|^(int|float)$"
)


def guarded_calls(steps: Sequence[Step], function: ChangedFunction) -> dict[str, list[str]]:
    """For each `try`, its likeliest call to fail, with each type that it catches and one that it does not."""
    failing: dict[str, list[str]] = {}
    flow = function.context.flow
    for attempt in (step for top in steps for step in top.walk() if step.kind == "try"):
        calls = list(fallible_calls(attempt.parts[0]))
        likely = [call for call in calls if len(calls) == 1 or (is_risky(call) and not _constructs(call))]
        types = [(handler.name.split() or [""])[0] for handler in attempt.parts[3:]]
        if not likely or not all(re.fullmatch(r"[\w.:]*", name) for name in types):
            continue
        if len(calls) > 1 and any(types) and function.path.endswith(".java"):
            continue  # only some calls can throw a checked exception
        first = next((step for step in attempt.parts[0].parts if "(" in step.text), likely[0])
        if any(name and name not in flow.catch_all for name in types) and likely[0] not in first.walk():
            continue  # the named errors may all come from the earlier call
        if function.now.body.text.count(f"{likely[0].name}(") > 1:
            continue  # it could be taken for the other call
        is_narrow = any(map(function.is_new, attempt.parts[3:])) and all(
            name and name not in flow.catch_all for name in types
        )
        types = [name or flow.stray for name in types[:3]] + [flow.stray] * bool(is_narrow)
        failing.setdefault(likely[0].text, list(dict.fromkeys(types)) or [flow.stray])
    return failing


def is_risky(call: Step) -> bool:
    """By its name, it reaches outside the program or reads untrusted input."""
    return bool(re.search(_RISKY, last_name(call.name)))


def _constructs(call: Step) -> bool:
    return bool(re.fullmatch(r"[A-Z]\w*(Request|Response|Error|Result|Params)", last_name(call.name)))


def fallible_calls(step: Step) -> Iterator[Step]:
    """Calls outside conditions, loops and inner handlers, in order, less those that hardly ever fail."""
    if step.kind == "call":
        if not describe.is_logging(step.name) and not re.search(_SAFE, last_name(step.name)):
            yield step
    elif step.kind not in ("loop", "branches", "try"):
        for part in step.parts[step.kind == "if" :]:
            yield from fallible_calls(part)
