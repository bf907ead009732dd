"""The key can be wrong: stop the grading, rule, and correct what followed."""

from __future__ import annotations

from dataclasses import replace

from knowledge_check.check import grading
from knowledge_check.errors import UsageError
from knowledge_check.gate import cards
from knowledge_check.gate.authored import restock_unless_agents
from knowledge_check.gate.playing import advance, with_attempt
from knowledge_check.gate.progress import Progress
from knowledge_check.gate.round import Objection
from knowledge_check.gate.state import Saved, Step, required_round, save_round
from knowledge_check.gate.subject import check_of
from knowledge_check.quiz.answers import read_choice
from knowledge_check.quiz.scoring import Dispute, Grade, Sheet, grade_alone
from knowledge_check.text.escaping import one_line
from knowledge_check.text.redaction import redact
from knowledge_check.workspace import Workspace


def dispute(workspace: Workspace, number: int, reason: str) -> Step:
    """Stops the grading until `rule`. With no number: the question that was answered last."""
    with workspace.history.transaction():
        saved = required_round(workspace)
        progress, attempts = Progress(saved.round), saved.round.attempts
        if saved.round.objection:
            raise UsageError("A dispute is still open. Settle it first with `knowledge-check gate rule`.")
        number = number or max(1, len(attempts))
        if not (1 <= number <= len(attempts) or (number == progress.number and progress.current)):
            raise UsageError(f"Question {number} has not been asked. Name one that has.")
        if number <= len(attempts) and attempts[number - 1].grade.void:
            raise UsageError(f"Question {number} is void already. Run `knowledge-check gate next`.")
        saved = saved._replace(round=replace(saved.round, objection=Objection(number, redact(reason))))
        prompt = one_line(progress.shown(number).prompt)
        return save_round(workspace, saved, f"Disputed: {prompt}\nNothing is graded until that is settled.")


def rule(workspace: Workspace, ruling: str, why: str) -> Step:
    """`ruling` is "stands", "void", or the letter of the option that is really right."""
    with workspace.history.transaction():
        saved = required_round(workspace)
        if not (objection := saved.round.objection):
            raise UsageError("Nothing is disputed. Start with `knowledge-check gate dispute REASON`.")
        saved, ruling, why = (
            saved._replace(round=replace(saved.round, objection=None)),
            ruling.lower(),
            redact(why),
        )
        if objection.number > len(saved.round.attempts):
            return _rule_on_unanswered(workspace, saved, Dispute(objection.reason, "void", why), ruling)
        grade = saved.round.attempts[objection.number - 1].grade
        if ruling in ("stands", "void"):
            grade = replace(
                grade, dispute=Dispute(objection.reason, "void" if ruling == "void" else "stands", why)
            )
        else:
            grade = _with_key(grade, ruling, Dispute(objection.reason, "accepted", why))
        step = _regrade(workspace, saved, objection.number, grade)
    return restock_unless_agents(workspace, step)


def reconsider(workspace: Workspace) -> Step:
    """Rule where no agent can: as in any other check, a model does, or else the question is void."""
    saved = required_round(workspace)
    assert saved.round.objection
    number, reason = saved.round.objection
    if number > len(saved.round.attempts):
        return rule(workspace, "void", "")
    sheet = Sheet((saved.round.attempts[number - 1].grade,))
    sheet = grading.dispute(sheet, 0, reason, check_of(workspace, saved.subject).material, workspace.model)
    with workspace.history.transaction():
        step = _regrade(workspace, saved, number, sheet.grades[0])
    return restock_unless_agents(workspace, step._replace(cards=(*sheet.notices, *step.cards)))


def _regrade(workspace: Workspace, saved: Saved, number: int, grade: Grade) -> Step:
    return advance(workspace, saved._replace(round=saved.round.regraded(number, grade)), cards.lesson(grade))


def _rule_on_unanswered(workspace: Workspace, saved: Saved, void: Dispute, ruling: str) -> Step:
    wording = Progress(saved.round).wording
    assert wording
    if ruling == "stands":
        return save_round(workspace, saved, one_line(f"The question stands. {void.reason}"))
    if ruling != "void":
        raise UsageError("That question has no answer yet, so it either stands or is void. Rule again.")
    grade = Grade(wording.question, "", None, dispute=void)
    return advance(workspace, with_attempt(workspace, saved, grade, "relay"), cards.lesson(grade))


def _with_key(grade: Grade, letter: str, accepted: Dispute) -> Grade:
    """The answer already given is graded against the corrected key."""
    question = grade.question
    if (key := read_choice(question, letter)) is None or key == question.answer:
        raise UsageError(
            "Rule with `stands`, `void`, or the letter of the option that should have been the key."
        )
    corrected = replace(question, answer=key, explanation=accepted.reason or question.explanation)
    return replace(
        grade_alone(corrected, grade.answer),
        dispute=replace(accepted, reason="The key was corrected."),
    )
