"""A step of the gate as JSON for an agent: what to show, what to ask, and what to do next."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from knowledge_check.agent.picker import picker_question
from knowledge_check.check.views import QuestionView
from knowledge_check.gate import cards
from knowledge_check.gate.progress import Progress, Turn
from knowledge_check.gate.rules import LEVELS, level_for
from knowledge_check.gate.state import Step
from knowledge_check.learner.memory import Miss

FORMAT_VERSION = 1

_WRITE = {
    "first": "a new question in place of the void one",
    "re-ask": "the same point in other words and another scenario, with new wrong options",
    "follow-up": "the same concept from another angle, with a different answer",
}
_IF_DISPUTED = "If the user says that a question or its key is wrong: `knowledge-check gate dispute REASON`."


def shown(step: Step) -> str:
    return "\n\n".join(filter(None, map(cards.as_text, step.cards)))


def reply(step: Step) -> dict[str, Any]:
    """No key is in it until its question has been answered."""
    fields = _under_way(step.progress) if step.progress else _at_rest(step)
    optional = {"show": shown(step), "result": step.result, "log": step.log}
    return {"version": FORMAT_VERSION, **{name: value for name, value in optional.items() if value}, **fields}


def level_rules(level: str) -> dict[str, Any]:
    return {"level": level, "options": LEVELS[level].options, "wrong_options": LEVELS[level].wrong_options}


def open_concepts(misses: Sequence[Miss], level: str) -> list[dict[str, Any]]:
    return [
        {"concept": miss.concept, "boss": miss.is_boss, "files": miss.paths, "missed": miss.detail}
        | level_rules(level_for(level, is_open=True, is_boss=miss.is_boss))
        for miss in misses
    ]


def _at_rest(step: Step) -> dict[str, Any]:
    if step.is_open:
        after = f"`knowledge-check gate {'close' if step.waived else 'changes'}`"
        return {"state": "open", "next": f"Make the edits. When they are done, run {after}."}
    return {"state": "locked", "next": "No step is required of you. Edits from here on take a new round."}


def _under_way(progress: Progress) -> dict[str, Any]:
    if objection := progress.round.objection:
        question = progress.shown(objection.number)
        options = QuestionView.of(question).options
        return {
            "state": "disputed",
            "dispute": {**objection._asdict(), "prompt": question.prompt, "options": options},
            "next": "Read the code again, without defending the key. "
            "Then run `knowledge-check gate rule RULING WHY`. RULING is the letter that is really right, "
            "`void` if the question is unsound, or `stands`; WHY is a sentence for the user "
            "that cites file:line and gives no later answer away.",
        }
    if progress.is_over:
        return {
            "state": "last-miss",
            "next": "That miss was the last question. Ask the user whether they accept the key, and wait. "
            f"If they do, run `knowledge-check gate next`. {_IF_DISPUTED}",
        }
    if not (turn := progress.current) or not progress.wording:
        return {
            "state": "needs-questions",
            "needs": [_need(progress, turn) for turn in progress.wanted],
            "next": 'Write one question for each entry of `needs`, in order, and send {"questions": [...]} '
            f"to `knowledge-check gate more --questions -`. {_IF_DISPUTED}",
        }
    relay = f"put `card` to the user, wait, and run `knowledge-check gate answer {progress.number} ANSWER`"
    is_relaying = progress.round.route == "relay"  # so this agent has no picker
    picker = None if is_relaying else picker_question(progress)
    return {
        "state": "asking",
        "number": progress.number,
        "card": cards.as_text(cards.question_card(cards.chip(progress.round, turn), progress.wording)),
        **({"picker": {"questions": [picker]}} if picker else {}),
        "next": (
            "Call AskUserQuestion with `picker`, unchanged; a hook grades the pick. "
            f"With no such tool or hook, {relay}."
        )
        if picker
        else f"Now {relay}.",
    }


def _need(progress: Progress, turn: Turn) -> dict[str, Any]:
    first = progress.original(turn.slot)
    *_, latest = (given.grade.question for given in progress.round.answers if given.slot == turn.slot)
    about = {"kind": turn.kind, "write": _WRITE[turn.kind], "concept": first.concept, "after": latest.prompt}
    return about | level_rules(progress.round.slots[turn.slot].level)
