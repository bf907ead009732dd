"""A check in two steps, for editors and agents: `ask` now, `answer` later."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from knowledge_check.change.plans import Document
from knowledge_check.check.check import Check
from knowledge_check.check.finish import Outcome, finish
from knowledge_check.check.grading import grade_answers
from knowledge_check.check.scope import Target, read_scope
from knowledge_check.check.standalone import Request, standalone_check
from knowledge_check.errors import UsageError
from knowledge_check.learner import questions
from knowledge_check.quiz.answers import is_dont_know, read_choice
from knowledge_check.quiz.question import LETTERS
from knowledge_check.quiz.quiz import Quiz, dump_quiz, load_quiz
from knowledge_check.quiz.scoring import Sheet
from knowledge_check.workspace import Workspace


class Relayed(NamedTuple):
    quiz: Quiz
    sheet: Sheet
    outcome: Outcome


def keep_waiting(workspace: Workspace, request: Request, check: Check, quiz: Quiz) -> None:
    content = {
        "request": request._asdict(),
        "target": check.target,
        "mode": workspace.settings.mode,
        "quiz": dump_quiz(quiz),
    }
    questions.keep(workspace.history, f"quiz {quiz.id}", content, workspace.clock())


def answer(workspace: Workspace, quiz_id: str, given: Any) -> Relayed:
    """Settles the lines as they were when the quiz was asked. A malformed sheet costs no attempt."""
    history, key = workspace.history, f"quiz {quiz_id}"
    gone = UsageError(
        f"Quiz '{quiz_id}' is unknown or already answered. Run `knowledge-check ask` for a new one."
    )
    if not (content := questions.kept(history, key)):
        raise gone
    quiz = load_quiz(content["quiz"])
    answers = _read_sheet(quiz, given)
    if content["mode"] == "strict":
        workspace.settings = workspace.settings._replace(mode="strict")
    request = Request(**content["request"])
    request = request._replace(outside=Document(*request.outside) if request.outside else None)
    check = standalone_check(workspace, request, read_scope(workspace, Target(*content["target"])))
    at_stake = workspace.settings.mode == "strict" and not check.repeat
    if at_stake and questions.shown_since(history, quiz.questions, key):
        raise UsageError(
            "This quiz's answers have been shown since it was asked. Run `knowledge-check ask` again."
        )
    sheet = grade_answers(
        quiz.questions, answers, check.material, workspace.model, workspace.settings.pass_mark
    )
    if not questions.discard(history, key):
        raise gone
    return Relayed(quiz, sheet, finish(workspace, check, quiz, sheet, "relay"))


def _read_sheet(quiz: Quiz, given: Any) -> list[str]:
    ids = [str(number) for number in range(1, len(quiz.questions) + 1)]
    if not isinstance(given, Mapping) or sorted(given) != ids:
        raise UsageError(
            f"Answer each of the questions {', '.join(ids)} and no others, as in "
            '{"1": "B"}; "idk" means that you do not know. The quiz is still open.'
        )
    answers = ["" if given[number] is None else str(given[number]) for number in ids]
    for number, question, text in zip(ids, quiz.questions, answers, strict=True):
        if (
            question.type == "choice"
            and text.strip()
            and not is_dont_know(text)
            and read_choice(question, text) is None
        ):
            last = LETTERS[len(question.options) - 1]
            raise UsageError(f"Question {number} takes one letter from A to {last}. The quiz is still open.")
    return answers
