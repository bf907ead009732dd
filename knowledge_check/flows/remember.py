"""Feed a finished check into the person's memory."""

from __future__ import annotations

from collections.abc import Sequence

from knowledge_check.flows.workspace import Workspace
from knowledge_check.learner import memory
from knowledge_check.quiz.scoring import Grade


def remember_grades(workspace: Workspace, grades: Sequence[Grade]) -> None:
    """Open or close each concept. Ungraded and void answers show nothing, so they change nothing."""
    history, now = workspace.history, workspace.clock()
    graded = [
        grade for grade in grades if grade.points is not None and grade.question.gradable and not grade.void
    ]
    for grade in sorted(graded, key=lambda grade: grade.is_gap):
        question = grade.question
        if grade.is_gap:
            memory.record_miss(history, question.concept, question.explanation, question.paths, now)
        else:
            memory.resolve_miss(history, question.concept, now)
