"""Ordinary practice: which modules are open, and which kind of question each is ready for."""

from __future__ import annotations

import itertools

from knowledge_check.learner import mastery
from knowledge_check.learner.answers import Kind
from knowledge_check.practice.component import Component
from knowledge_check.practice.discovery import FEATURED, find_components
from knowledge_check.practice.postponing import due_cards
from knowledge_check.practice.question_queue import QuestionQueue
from knowledge_check.practice.survey import Survey
from knowledge_check.practice.writing import Writer
from knowledge_check.workspace import Workspace

LENGTHS = {"quick": 3, "standard": 7, "deep": 15}

_SHOWN = "The developer sees the marked lines while answering, so ask for understanding, not recall."
_KIND_AT_LEVEL: dict[mastery.Level, Kind] = {mastery.NOVICE: "explain", mastery.FAMILIAR: "what-happens"}
_FOCUS: dict[Kind, str] = {
    "explain": "Kind of question: explain this. Ask what the marked code is for and how it goes about it.",
    "what-happens": (
        "Kind of question: what happens when. Give one concrete edge case or failure, "
        "and ask what the marked code does then and what it leaves behind."
    ),
    "connect": (
        "Kind of question: connect the dots. Ask how the marked code works together with its callers "
        "or with what it calls, or what a change to it would break elsewhere."
    ),
}


def open_modules(workspace: Workspace, survey: Survey) -> list[str]:
    """All but the expert ones that are not due."""
    if survey.chosen:
        return [survey.chosen]
    masteries = mastery.by_module(workspace.history)
    mastered = {name for name, grasp in masteries.items() if grasp.is_mastered(workspace.today)}
    return [name for name in survey.modules if name not in mastered]


def featured_components(workspace: Workspace, survey: Survey) -> list[Component]:
    batches = find_components(workspace, survey, open_modules(workspace, survey))
    return list(itertools.islice(itertools.chain.from_iterable(batches), FEATURED))


def practice_queue(workspace: Workspace, survey: Survey, writer: Writer) -> QuestionQueue:
    def wish(component: Component) -> tuple[Kind, str]:
        kind = _KIND_AT_LEVEL.get(mastery.of(workspace.history, component.module).level, "connect")
        return kind, f"{_FOCUS[kind]} {_SHOWN}"

    batches = find_components(workspace, survey, open_modules(workspace, survey))
    due = due_cards(workspace, writer)
    first = [card for card in due if not survey.chosen or card.component.module == survey.chosen]
    return QuestionQueue(workspace, writer, batches, wish, first)
