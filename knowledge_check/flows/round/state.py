"""A worktree's round in progress, and what a step of it has to show."""

from __future__ import annotations

from typing import NamedTuple

from knowledge_check.errors import UsageError
from knowledge_check.flows.round.subject import Subject, load_subject
from knowledge_check.flows.workspace import Workspace
from knowledge_check.learner.gate import GateStore
from knowledge_check.quiz.round.progress import Progress
from knowledge_check.quiz.round.receipt import Item
from knowledge_check.quiz.round.round import Round, dump_round, load_round


class Held(NamedTuple):
    round: Round
    subject: Subject
    items: tuple[Item, ...] = ()  # the changes, in a closing round


class Step(NamedTuple):
    cards: tuple[str, ...]  # for the person
    progress: Progress | None = None  # None: no round is under way
    is_open: bool = False
    log: str | None = None
    result: str = ""
    blocked: bool = False
    waived: bool = False  # closing will ask nothing


def gate_of(workspace: Workspace) -> GateStore:
    return GateStore(workspace.history, workspace.repository.worktree)


def held_round(workspace: Workspace) -> Held | None:
    if not (stored := gate_of(workspace).get("round")):
        return None
    round_, subject, items = stored
    return Held(load_round(round_), load_subject(subject), tuple(Item(*item) for item in items))


def required_round(workspace: Workspace) -> Held:
    if held := held_round(workspace):
        return held
    raise UsageError("No round is under way here. `knowledge-check gate status` shows what comes next.")


def hold(workspace: Workspace, held: Held, *cards: str) -> Step:
    gate_of(workspace).put("round", [dump_round(held.round), held.subject, held.items])
    return Step(cards, Progress(held.round))
