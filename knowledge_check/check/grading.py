"""Grade an answer sheet, and settle disputes. Code grades what it can; a model grades explanations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from knowledge_check.authors.port import Credit, Material, Model
from knowledge_check.errors import Failure
from knowledge_check.quiz.answers import DONT_KNOW
from knowledge_check.quiz.question import Question, Tokens
from knowledge_check.quiz.scoring import Dispute, Grade, Sheet, grade_alone, grade_open
from knowledge_check.text.redaction import redact


def needs_model(grade: Grade) -> bool:
    return grade.points is None and grade.question.gradable


def grade_answers(
    questions: Sequence[Question],
    answers: Sequence[str],
    material: Material,
    model: Model | None,
    pass_mark: int,
) -> Sheet:
    grades = [
        grade_alone(question, redact(answer)) for question, answer in zip(questions, answers, strict=True)
    ]
    waiting = [index for index, grade in enumerate(grades) if needs_model(grade)]
    if not waiting:
        return Sheet(tuple(grades), pass_mark)
    try:
        if model is None:
            raise Failure("no model is set up")
        graded = model.grade(material, [(grades[index].question, grades[index].answer) for index in waiting])
    except Failure as error:
        notice = f"Explanations were not graded: {str(error).rstrip('.')}. They are kept in the log."
        return Sheet(tuple(grades), pass_mark, (redact(notice),))
    for index, credits in zip(waiting, graded.credits, strict=False):
        grades[index] = _credited(grades[index], credits)
    return Sheet(tuple(grades), pass_mark, tokens=graded.tokens)


def dispute(sheet: Sheet, index: int, objection: str, material: Material, model: Model | None) -> Sheet:
    """A model reconsiders the grade against the code. With none, or if it fails, the question is void."""
    grade, objection = sheet.grades[index], redact(objection.strip())
    outcome, notices, tokens = Dispute(objection, "void"), sheet.notices, Tokens()
    try:
        if model:
            ruling = model.reconsider(material, grade.question, grade.answer, objection)
            outcome, tokens = Dispute(objection, ruling.outcome, redact(ruling.reason)), ruling.tokens
            if ruling.outcome == "accepted":
                upgraded = _upgraded(grade, ruling.credits)
                grade, outcome = (
                    (upgraded, outcome) if upgraded else (grade, replace(outcome, outcome="stands"))
                )
    except Failure as error:
        notices += (
            redact(f"The dispute was not reconsidered: {str(error).rstrip('.')}. The question is void."),
        )
    sheet = _with_grade(sheet, index, replace(grade, dispute=outcome))
    return replace(sheet, notices=notices, tokens=sheet.tokens + tokens)


def answer_replacement(sheet: Sheet, void_index: int, replacement: Question, answer: str) -> Sheet:
    """The replacement (from `Quiz.with_replacement`) takes the void question's place in the score."""
    void = sheet.grades[void_index]
    assert void.dispute
    sheet = _with_grade(sheet, void_index, replace(void, dispute=replace(void.dispute, outcome="replaced")))
    return replace(sheet, grades=(*sheet.grades, grade_alone(replacement, redact(answer))))


def _upgraded(grade: Grade, credits: Sequence[Credit]) -> Grade | None:
    """Arguing earns nothing that the original answer did not show."""
    if grade.answer == DONT_KNOW or not grade.question.gradable:
        return None
    better = _credited(grade, credits) if grade.question.type == "open" else replace(grade, points=1)
    return better if grade.points is None or (better.points or 0) > grade.points else None


def _credited(grade: Grade, credits: Sequence[Credit]) -> Grade:
    return grade_open(grade.question, grade.answer, ((credit.concept, credit.quote) for credit in credits))


def _with_grade(sheet: Sheet, index: int, grade: Grade) -> Sheet:
    return replace(sheet, grades=(*sheet.grades[:index], grade, *sheet.grades[index + 1 :]))
