"""A worktree's round in progress, and what a step of it has to show."""

from __future__ import annotations

from typing import NamedTuple

from knowledge_check.check.attempt import Attempt
from knowledge_check.errors import UsageError
from knowledge_check.gate.cards import Card
from knowledge_check.gate.progress import Progress
from knowledge_check.gate.receipt import Item
from knowledge_check.gate.round import Round, dump_round, load_round
from knowledge_check.gate.subject import Subject, load_subject
from knowledge_check.learner.gate import GateStore
from knowledge_check.workspace import Workspace


class Saved(NamedTuple):
    round: Round
    subject: Subject
    items: tuple[Item, ...] = ()  # the changes, in a closing round


class Step(NamedTuple):
    cards: tuple[Card | str, ...]  # for the person
    progress: Progress | None = None  # None: no round is under way
    is_open: bool = False
    log: str | None = None
    result: str = ""
    blocked: bool = False
    waived: bool = False  # closing will ask nothing
    taught: tuple[Attempt, int] | None = None  # the lesson that this step gave, for a discussion


def gate_of(workspace: Workspace) -> GateStore:
    return GateStore(workspace.history, workspace.repository.worktree)


def saved_round(workspace: Workspace) -> Saved | None:
    if not (stored := gate_of(workspace).get("round")):
        return None
    round_, subject, items = stored
    return Saved(load_round(round_), load_subject(subject), tuple(Item(*item) for item in items))


def required_round(workspace: Workspace) -> Saved:
    if saved := saved_round(workspace):
        return saved
    raise UsageError("No round is under way here. `knowledge-check gate status` shows what comes next.")


def save_round(workspace: Workspace, saved: Saved, *cards: Card | str) -> Step:
    gate_of(workspace).put("round", [dump_round(saved.round), saved.subject, saved.items])
    return Step(cards, Progress(saved.round))
