"""One session's answers. Each is an attempt of its own, and is saved before its result is shown."""

from __future__ import annotations

from dataclasses import dataclass, replace

from knowledge_check.check.attempt import Attempt
from knowledge_check.check.history_store import HistoryStore
from knowledge_check.check.policy import Policy
from knowledge_check.check.remember import remember_concept, remember_revised, result_of
from knowledge_check.check.views import Lesson
from knowledge_check.learner import answers, badges, postponed, progress
from knowledge_check.learner.answers import Answer, Receipt, Result, Source
from knowledge_check.practice.boss import BONUS_XP, Fight
from knowledge_check.practice.writing import Card
from knowledge_check.quiz.question import Tokens
from knowledge_check.quiz.quiz import Quiz
from knowledge_check.quiz.scoring import Grade
from knowledge_check.workspace import Workspace

SPOT_CHECK_CHANCE = 0.25


@dataclass(frozen=True)
class AnsweredCard:
    card: Card
    source: Source
    attempt: Attempt  # at this one question
    lesson: Lesson
    looked: bool = False  # at the code, where it was to be recalled
    receipt: Receipt | None = None  # None if it was ungraded or void
    badges: tuple[str, ...] = ()

    @property
    def grade(self) -> Grade:
        """What had to be looked up was at best half remembered."""
        grade = self.lesson.grade
        return replace(grade, points=0.5) if self.looked and grade.points == 1 else grade

    @property
    def result(self) -> Result | None:
        return result_of(self.grade)

    @property
    def xp(self) -> int:
        return self.receipt.answer.xp if self.receipt else 0


class Session:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.opening = progress.load(workspace.history)
        self.turns: list[AnsweredCard] = []
        self.skipped = 0
        self.bonus = 0
        self.badges: list[str] = []

    @property
    def xp(self) -> int:
        return self.bonus + sum(turn.xp for turn in self.turns)

    @property
    def tokens(self) -> Tokens:
        return sum((turn.attempt.sheet.tokens for turn in self.turns), Tokens())

    def answer(self, card: Card, typed: str, source: Source, *, looked: bool = False) -> AnsweredCard:
        workspace, history, question = self._workspace, self._workspace.history, card.question
        store = HistoryStore(workspace, lambda: card.material)
        attempt = Attempt(store, Policy.of(workspace.settings), Quiz("", question.author, "", (question,)))
        turn = AnsweredCard(card, source, attempt, attempt.answer([typed])[0], looked)
        with history.transaction():
            progress.add(history, sessions=not self.turns)
            postponed.forget(history, question.identity)
            if turn.result:
                remember_concept(workspace, turn.grade)
            return self._save(turn)

    def skip(self) -> bool:
        """Whether this skip brings a spot check."""
        self.skipped += 1
        return self._workspace.rng.random() < SPOT_CHECK_CHANCE

    def dispute(self, objection: str) -> AnsweredCard:
        """Of the last turn. A better grade replaces the first, so it pays the difference."""
        workspace, history, old = self._workspace, self._workspace.history, self.turns[-1]
        assert old.receipt
        turn = replace(old, lesson=old.attempt.dispute(1, objection), badges=())
        self.turns.pop()
        if turn.result == old.result:
            self.turns.append(turn)
            return turn
        with history.transaction():
            answers.withdraw(history, old.receipt)
            if not turn.grade.is_gap:
                postponed.forget(history, turn.card.question.identity)
            remember_revised(workspace, [old.grade], [turn.grade])
            return self._save(replace(turn, receipt=None))

    def end_fight(self, fight: Fight) -> list[str] | None:
        """The badges won, or None unless every question was answered correctly."""
        if sum(turn.result == "correct" for turn in self.turns) < len(fight.cards):
            return None
        history = self._workspace.history
        with history.transaction():
            progress.add(history, xp=BONUS_XP)
            won = badges.grant(history, ["boss_slayer"], self._workspace.clock())
        self.bonus = BONUS_XP
        self.badges += won
        return won

    def _save(self, turn: AnsweredCard) -> AnsweredCard:
        history, now = self._workspace.history, self._workspace.clock()
        component, question, kind, material = turn.card
        if turn.result:
            about = (component.module, component.path, component.name, question.concept, kind)
            answer = Answer(now, turn.source, *about, turn.result)
            receipt = answers.record(history, answer, material.change.after.tree)
            won = badges.award(history, now, self._in_a_row(turn))
            turn = replace(turn, receipt=receipt, badges=tuple(won))
        self.turns.append(turn)
        self.badges += turn.badges
        return turn

    def _in_a_row(self, latest: AnsweredCard) -> int:
        turns = [latest, *reversed(self.turns)]
        return next((count for count, turn in enumerate(turns) if turn.result != "correct"), len(turns))
