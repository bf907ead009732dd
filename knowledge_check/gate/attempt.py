"""A round as an attempt. The round decides what is asked next and which answers count; the rest is shared."""

from __future__ import annotations

from dataclasses import replace

from knowledge_check.check.attempt import Attempt
from knowledge_check.check.history_store import CheckStore
from knowledge_check.check.policy import Policy
from knowledge_check.check.store import Ending
from knowledge_check.check.views import Lesson, Notice
from knowledge_check.gate.progress import Progress
from knowledge_check.gate.round import GivenAnswer, Route
from knowledge_check.gate.state import Saved
from knowledge_check.gate.subject import check_of
from knowledge_check.quiz.quiz import Quiz
from knowledge_check.quiz.scoring import Sheet
from knowledge_check.workspace import Workspace


class _RoundStore(CheckStore):
    def _end_batch(self, ending: Ending, sheet: Sheet) -> list[Notice]:
        """The gate's batch has two rounds, and ends when it is locked."""
        return []


def attempt_at(workspace: Workspace, saved: Saved) -> Attempt:
    """With the round's current question waiting, if it has one."""
    round_, settings = saved.round, workspace.settings
    policy = Policy.of(settings, needs_pass=settings.enforce or workspace.is_strict)
    policy = policy._replace(blocks=policy.blocks and round_.closing, replaces_void="never")
    grades = tuple(answer.grade for answer in round_.answers)
    asked = tuple(grade.question for grade in grades)
    quiz = Quiz(round_.id, round_.author, round_.brief, asked, notices=round_.notices)
    store = _RoundStore(workspace, lambda: check_of(workspace, saved.subject))
    attempt = Attempt(store, policy, quiz, Sheet(grades, policy.pass_mark))
    if wording := Progress(replace(round_, objection=None)).wording:
        attempt.add(wording.question)
    return attempt


def with_lesson(saved: Saved, lesson: Lesson, route: Route = "relay") -> Saved:
    """The round after an answer or a ruling."""
    round_, index = replace(saved.round, objection=None), lesson.number - 1
    answers = list(round_.answers)
    if index < len(answers):
        answers[index] = answers[index]._replace(grade=lesson.grade)
    else:
        turn = Progress(round_).current
        assert turn and turn.wording is not None
        answers.append(GivenAnswer(turn.slot, turn.wording, lesson.grade, route))
    notices = tuple(dict.fromkeys((*round_.notices, *lesson.notices)))
    return saved._replace(round=replace(round_, answers=tuple(answers), notices=notices))
