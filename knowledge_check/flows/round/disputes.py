"""The key can be wrong: stop the grading, rule, and correct what followed."""

from __future__ import annotations

from dataclasses import replace

from knowledge_check.errors import UsageError
from knowledge_check.flows import grading
from knowledge_check.flows.round.authored import restock_unless_agents
from knowledge_check.flows.round.playing import advance, with_attempt
from knowledge_check.flows.round.state import Held, Step, hold, required_round
from knowledge_check.flows.round.subject import check_of
from knowledge_check.flows.workspace import Workspace
from knowledge_check.quiz.answers import read_choice
from knowledge_check.quiz.round import cards
from knowledge_check.quiz.round.progress import Progress
from knowledge_check.quiz.round.round import Objection
from knowledge_check.quiz.scoring import Dispute, Grade, Sheet, grade_alone
from knowledge_check.text.escaping import one_line
from knowledge_check.text.redaction import redact


def dispute(workspace: Workspace, number: int, reason: str) -> Step:
    """Stops the grading until `rule`. With no number: the question that was answered last."""
    with workspace.history.transaction():
        held = required_round(workspace)
        progress, attempts = Progress(held.round), held.round.attempts
        if held.round.objection:
            raise UsageError("A dispute is still open. Settle it first with `knowledge-check gate rule`.")
        number = number or max(1, len(attempts))
        if not (1 <= number <= len(attempts) or (number == progress.number and progress.current)):
            raise UsageError(f"Question {number} has not been asked. Name one that has.")
        if number <= len(attempts) and attempts[number - 1].grade.void:
            raise UsageError(f"Question {number} is void already. Run `knowledge-check gate next`.")
        held = held._replace(round=replace(held.round, objection=Objection(number, redact(reason))))
        prompt = one_line(progress.shown(number).prompt)
        return hold(workspace, held, f"Disputed: {prompt}\nNothing is graded until that is settled.")


def rule(workspace: Workspace, ruling: str, why: str) -> Step:
    """`ruling` is "stands", "void", or the letter of the option that is really right."""
    with workspace.history.transaction():
        held = required_round(workspace)
        if not (objection := held.round.objection):
            raise UsageError("Nothing is disputed. Start with `knowledge-check gate dispute REASON`.")
        held, ruling, why = (
            held._replace(round=replace(held.round, objection=None)),
            ruling.lower(),
            redact(why),
        )
        if objection.number > len(held.round.attempts):
            return _rule_on_unanswered(workspace, held, Dispute(objection.reason, "void", why), ruling)
        grade = held.round.attempts[objection.number - 1].grade
        if ruling in ("stands", "void"):
            grade = replace(
                grade, dispute=Dispute(objection.reason, "void" if ruling == "void" else "stands", why)
            )
        else:
            grade = _with_key(grade, ruling, Dispute(objection.reason, "accepted", why))
        step = _regrade(workspace, held, objection.number, grade)
    return restock_unless_agents(workspace, step)


def reconsider(workspace: Workspace) -> Step:
    """Rule where no agent can: as in any other check, a model does, or else the question is void."""
    held = required_round(workspace)
    assert held.round.objection
    number, reason = held.round.objection
    if number > len(held.round.attempts):
        return rule(workspace, "void", "")
    sheet = Sheet((held.round.attempts[number - 1].grade,))
    sheet = grading.dispute(sheet, 0, reason, check_of(workspace, held.subject).material, workspace.model)
    with workspace.history.transaction():
        step = _regrade(workspace, held, number, sheet.grades[0])
    return restock_unless_agents(workspace, step._replace(cards=(*sheet.notices, *step.cards)))


def _regrade(workspace: Workspace, held: Held, number: int, grade: Grade) -> Step:
    return advance(workspace, held._replace(round=held.round.regraded(number, grade)), cards.lesson(grade))


def _rule_on_unanswered(workspace: Workspace, held: Held, void: Dispute, ruling: str) -> Step:
    wording = Progress(held.round).wording
    assert wording
    if ruling == "stands":
        return hold(workspace, held, one_line(f"The question stands. {void.reason}"))
    if ruling != "void":
        raise UsageError("That question has no answer yet, so it either stands or is void. Rule again.")
    grade = Grade(wording.question, "", None, dispute=void)
    return advance(workspace, with_attempt(workspace, held, grade, "relay"), cards.lesson(grade))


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
