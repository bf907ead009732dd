"""The two ways round a verdict: a dispute and a waiver. Both are logged."""

from __future__ import annotations

import re
from dataclasses import replace

from knowledge_check.check import grading
from knowledge_check.github.client import Comment
from knowledge_check.github.issuing import issue
from knowledge_check.github.ledger import SealedComment
from knowledge_check.github.notes import Declined
from knowledge_check.github.posted_quiz import MOST_FAILURES, PostedQuiz
from knowledge_check.github.run import Run
from knowledge_check.github.store import conclude
from knowledge_check.quiz.scoring import Sheet
from knowledge_check.text.redaction import redact

LONGEST_REASON = 1_000  # characters


def waive(run: Run, comment: Comment, reason: str) -> None:
    """It covers the lines that the writer could see when they wrote it, and none pushed since."""
    ledger = run.ledger
    if comment.edited:  # any writer can edit anyone's comment
        raise Declined("An edited comment cannot waive. Post the waiver as a new comment.")
    entry = _waivable(run, comment)
    answered_by = [item.posted.developer for item in ledger.entries() if not item.posted.waiver]
    if not run.roles.may_waive(comment.user, answered_by):
        raise Declined("A waiver must come from another writer. Only an admin may waive their own check.")
    if not re.search(r"\w", reason) or re.match(r"REASON\b|<reason>", reason):
        raise Declined("A waiver needs a reason, for the log: `/knowledge-check waive REASON`.")
    waiver = redact(reason)[:LONGEST_REASON]
    conclude(run, replace(entry.posted, waiver=waiver, developer=comment.user.login), "waived", comment)


def _waivable(run: Run, comment: Comment) -> SealedComment:
    ledger = run.ledger
    quizzes = [
        item for item in ledger.entries() if item.marker.kind == "quiz" and item.comment.id < comment.id
    ]
    entry = quizzes[-1] if quizzes else None
    verdict = next((v for v in ledger.verdicts() if entry and v.record.quiz == entry.posted.quiz.id), None)
    is_lost = verdict and verdict.record.reply == comment.id and not verdict.has_result
    if not entry or not run.is_strict or (verdict and run.settles(verdict) and not is_lost):
        raise Declined("There was nothing to waive.")
    had_outage = any(item.event == "outage" and item.quiz == entry.posted.quiz.id for item in ledger.records)
    if entry.posted.is_gradable and not had_outage and ledger.failures() < MOST_FAILURES:
        raise Declined(
            f"A waiver is for after {MOST_FAILURES} failed attempts, or for when nothing is left that can be "
            "graded. There are still questions to answer."
        )
    return entry


def dispute(run: Run, comment: Comment, text: str) -> None:
    """About the newest result that the person could see."""
    found = re.fullmatch(
        r"(?is)(?:question|q|#)? ?([0-9]{1,2})\b[\s.:)*_`,-]*+(\W*\w.*)", text[:LONGEST_REASON]
    )
    if not found or found[2].strip("<>").lower() == "why":
        raise Declined("Give the question's number and what is wrong: `/knowledge-check dispute 2 WHY`.")
    posted, sheet = _disputable(run, comment)
    index = int(found[1]) - 1
    grade = sheet.grades[index] if 0 <= index < len(sheet.grades) else None
    if not grade or grade.dispute or not grade.is_gap:
        why = (
            "was not asked" if not grade else "has been disputed once" if grade.dispute else "lost no points"
        )
        raise Declined(f"Question {index + 1} {why}, so there is nothing to dispute.")
    sheet = grading.dispute(sheet, index, found[2], run.material_of(posted), run.spend_call())
    conclude(run, replace(posted, sheet=sheet), "disputed", comment, index)
    if run.is_strict and sheet.grades[index].void and sheet.result != "pass":
        _offer_replacement(run, posted, sheet, index)


def _disputable(run: Run, comment: Comment) -> tuple[PostedQuiz, Sheet]:
    ledger, current = run.ledger, run.ledger.current()
    seen = {
        item.posted.quiz.id for item in ledger.entries() if item.posted.sheet and item.comment.id < comment.id
    }
    verdict = next((item for item in reversed(ledger.verdicts()) if item.record.quiz in seen), None)
    # Without the newest result, deleting a ruling would buy another.
    posted = verdict.entry.posted if verdict and verdict.entry and verdict.has_result else None
    if not posted or not posted.sheet or posted.waiver:
        raise Declined("There is no result in this thread to dispute.")
    if current and current.posted.quiz.id == posted.quiz.id:
        raise Declined(f"Answer [the replacement question]({current.comment.url}) first.")
    return posted, posted.sheet


def _offer_replacement(run: Run, posted: PostedQuiz, sheet: Sheet, index: int) -> None:
    """One for each attempt, and only where a right answer would make it a pass."""
    shown = run.ledger.shown()
    spares = tuple(spare for spare in posted.quiz.spares if spare.identity not in shown)
    quiz, spare = replace(posted.quiz, spares=spares).with_replacement()
    if spare and grading.answer_replacement(sheet, index, spare, spare.key).result == "pass":
        issue(run, replace(posted, quiz=replace(quiz, spares=()), sheet=sheet, replaces=index))
