"""A round with no agent to write it: the configured author's questions, as any other check gets them."""

from __future__ import annotations

from dataclasses import replace

from knowledge_check.flows.authoring import Authoring
from knowledge_check.flows.check import Check
from knowledge_check.flows.workspace import Workspace
from knowledge_check.learner import memory, questions
from knowledge_check.quiz.question import Question
from knowledge_check.quiz.quiz import Quiz
from knowledge_check.quiz.round.planning import with_options
from knowledge_check.quiz.round.progress import Progress
from knowledge_check.quiz.round.round import Round, Slot, Wording
from knowledge_check.quiz.round.rules import LEVELS, level_for

_STOCK = 12  # closed questions to ask an author for, so that misses can be asked again


def authored_round(workspace: Workspace, check: Check, *, closing: bool) -> Round | None:
    level = workspace.settings.difficulty
    quiz, stock = _written(workspace, check)
    misses = {miss.concept.casefold(): miss.is_boss for miss in memory.open_misses(workspace.history)}
    bosses = [question for question in stock if misses.get(question.concept.casefold())]
    chosen = [*bosses, *[question for question in stock if question not in bosses][: LEVELS[level].questions]]
    if not chosen:
        return None
    slots = tuple(
        Slot(
            q.concept,
            level_for(level, is_open=q.concept.casefold() in misses, is_boss=q in bosses),
            0,
            q in bosses,
        )
        for q in chosen
    )
    wordings = [Wording(_fitted(question, slots[n]), n) for n, question in enumerate(chosen)]
    return Round(
        quiz.id, closing, level, "", quiz.author, quiz.brief, slots, tuple(wordings), notices=quiz.notices
    )


def more_wordings(workspace: Workspace, check: Check, progress: Progress) -> tuple[Wording, ...]:
    """For each turn that lacks one, the nearest unused question: on its concept, or else in its files."""
    round_ = progress.round
    used = {wording.question.identity for wording in round_.wordings}
    stock = [question for question in _written(workspace, check)[1] if question.identity not in used]
    added = []
    for turn in progress.wanted[: len(stock)]:
        missed = next(wording.question for wording in round_.wordings if wording.slot == turn.slot)
        nearest = max(stock, key=lambda q: (q.concept == missed.concept, q.paths == missed.paths))
        stock.remove(nearest)
        added.append(Wording(_fitted(nearest, round_.slots[turn.slot]), turn.slot))
    return tuple(added)


def _written(workspace: Workspace, check: Check) -> tuple[Quiz, list[Question]]:
    quiz = Authoring(
        workspace, replace(check, material=replace(check.material, closed=_STOCK, open=0))
    ).quiz()
    seen = questions.asked_identities(workspace.history)
    return quiz, [q for q in (*quiz.questions, *quiz.spares) if q.type != "open" and q.identity not in seen]


def _fitted(question: Question, slot: Slot) -> Question:
    return with_options(question, LEVELS[slot.level].options)
