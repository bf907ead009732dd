"""Keep a missed question for tomorrow, and bring it back if its code is still the same."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from knowledge_check.learner import mastery, postponed
from knowledge_check.practice.component import Component
from knowledge_check.practice.writing import Card, Writer
from knowledge_check.quiz.question_format import read_question, write_question
from knowledge_check.quiz.vetting import Unfit, vet_question
from knowledge_check.text.decoding import split_lines
from knowledge_check.workspace import Workspace


def ask_again_tomorrow(workspace: Workspace, card: Card) -> None:
    history, component, day = workspace.history, card.component, workspace.today + timedelta(1)
    rows = split_lines(card.material.source(component.path) or "")
    code = rows[component.lines.start - 1 : component.lines.stop - 1]
    content = {
        "question": write_question(card.question),
        "kind": card.kind,
        "path": component.path,
        "name": component.name,
        "heading": code[0],
        "length": len(code),
        "digest": _digest(code),
    }
    with history.transaction():
        postponed.postpone(history, card.question.identity, content, day)
        mastery.save(history, mastery.of(history, component.module)._replace(next_review=day))


def due_cards(workspace: Workspace, writer: Writer) -> list[Card]:
    """A free-text question waits for a day with a model. One whose code has changed is dropped."""
    cards = []
    for identity, content in postponed.due(workspace.history, workspace.today).items():
        if not (card := _revived(content, workspace, writer)):
            postponed.forget(workspace.history, identity)
        elif card.question.type != "open" or workspace.model:
            cards.append(card)
    return cards


def _revived(content: dict[str, Any], workspace: Workspace, writer: Writer) -> Card | None:
    rows, length = split_lines(writer.snapshot.read(content["path"]) or ""), content["length"]
    starts = (index for index, row in enumerate(rows) if row == content["heading"])
    start = next((at for at in starts if _digest(rows[at : at + length]) == content["digest"]), None)
    if start is None:
        return None
    component = Component(content["path"], content["name"], range(start + 1, start + length + 1))
    material = writer.material([component])
    try:
        question = vet_question(read_question(content["question"]), material, workspace.rng)
    except Unfit:
        return None
    return Card(component, question, content["kind"], material)


def _digest(rows: Sequence[str]) -> str:
    return hashlib.sha256("\n".join(rows).encode(errors="replace")).hexdigest()
