"""The boss fight: linked questions on the most complex module."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from knowledge_check.check.remember import kind_of
from knowledge_check.learner.answers import KIND_XP, Kind
from knowledge_check.practice.component import Component
from knowledge_check.practice.discovery import find_components
from knowledge_check.practice.question_queue import QuestionQueue
from knowledge_check.practice.survey import Survey
from knowledge_check.practice.writing import Card, Order, Writer
from knowledge_check.quiz.question import Question
from knowledge_check.workspace import Workspace

FEWEST, MOST = 3, 5
BONUS_XP = 50
MOST_MODULES = 8  # tried, where the most complex holds too few questions

_FOCUS = (
    "These questions are one linked series on this module, so keep them in this order, whichever is best: "
    "first what the marked code is for; then how its parts work together, an edge case, and how it fails; "
    "last what would break without it. Each builds on the one before and gives away none of the later ones. "
    "The developer sees the code while answering. `brief` is shown only afterwards, so this once make it a "
    "full summary of the module: its purpose, its main parts, and what to be careful of."
)


class Fight(NamedTuple):
    module: str
    cards: list[Card]
    parts: list[Component]  # for the summary
    brief: str


def plan_fight(workspace: Workspace, survey: Survey, writer: Writer) -> Fight | None:
    """None if no module holds enough questions."""
    modules = sorted(survey.modules.values(), key=lambda module: -module.complexity)
    for module in [survey.modules[survey.chosen]] if survey.chosen else modules[:MOST_MODULES]:
        batches = find_components(workspace, survey, [module.name])
        if not (components := _linked(next(batches, []), survey)):
            continue
        parts, cards, brief = components[:MOST], [], ""
        if writer.model and (written := writer.write(Order(tuple(parts), _FOCUS, MOST - 1))).by_model:
            series, brief = written.questions[:MOST], written.brief
            for place, question in enumerate(series):
                kind: Kind = (
                    "explain" if not place else "connect" if question is series[-1] else kind_of(question)
                )
                cards.append(Card(_subject(question, parts), question, kind, written.material))
        if len(cards) < FEWEST:
            writer.model = None
            queue = QuestionQueue(
                workspace, writer, itertools.chain([components], batches), lambda _: (None, "")
            )
            drawn = itertools.islice(iter(queue.draw, None), MOST - len(cards))
            cards += sorted(drawn, key=lambda card: KIND_XP[card.kind])
        if len(cards) >= FEWEST:
            parts = list(dict.fromkeys([*(card.component for card in cards), *parts]))[:MOST]
            return Fight(module.name, cards, parts, brief)
    return None


def _linked(components: Sequence[Component], survey: Survey) -> list[Component]:
    """The best component, then those that call or are called by one already taken, then the rest."""
    rows = {path: survey.texts[path].split("\n") for path in {item.path for item in components}}
    code = {item: "\n".join(rows[item.path][item.lines.start : item.lines.stop - 1]) for item in components}

    def calls(caller: Component, callee: Component) -> bool:
        return bool(callee.name) and f"{callee.name.rpartition('.')[2]}(" in code[caller]

    chain, rest = list(components[:1]), list(components[1:])
    while rest and len(chain) < 2 * MOST:
        neighbours = (item for item in rest if any(calls(item, c) or calls(c, item) for c in chain))
        chain.append(next(neighbours, rest[0]))
        rest.remove(chain[-1])
    return chain + rest


def _subject(question: Question, parts: Sequence[Component]) -> Component:
    holders = (p for item in question.evidence for p in parts if p.path == item.path and item.line in p.lines)
    return next(holders, None) or next(part for part in parts if part.path in question.paths)
