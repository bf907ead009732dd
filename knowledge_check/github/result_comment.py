"""The comment that teaches: the score, then each answer and why."""

from __future__ import annotations

from knowledge_check.github.client import Pull
from knowledge_check.github.posted_quiz import PostedQuiz
from knowledge_check.github.wording import (
    DOT,
    SELF_CHECK,
    blocks,
    bullets,
    folded,
    link_to,
    notices,
    prose,
    small,
)
from knowledge_check.quiz.scoring import Grade, Sheet
from knowledge_check.text.escaping import code_span, fenced

_MARKS = {"right": "✅", "partly right": "🟡", "missed": "❌", "ungraded": "📝", "void": "➖"}
_TITLES = {"pass": "passed", "gaps-detected": "gaps detected", "ungraded": "not graded"}
_RULINGS = {
    "stands": "the grade stands",
    "accepted": "accepted",
    "void": "the question is void",
    "replaced": "the question is void, and was replaced",
}


def result_sections(posted: PostedQuiz, pull: Pull, outlook: str, only: int | None = None) -> list[str]:
    """Most needed first. `only` is the index of the one grade that is news."""
    sheet = posted.sheet
    if posted.waiver:
        who = f"{code_span(posted.developer)} waived the check on commit {posted.head[:7]}, without a pass:"
        return [blocks("## Knowledge check: waived", who, f"> {prose(posted.waiver)}", outlook)]
    if not sheet:
        why = "No question could be written about these lines, so this is not a pass."
        return [blocks("## Knowledge check: nothing to ask", why, outlook, notices(posted.quiz.notices))]
    lessons = [
        _lesson(index + 1, grade, posted, pull)
        for index, grade in enumerate(sheet.grades)
        if only in (None, index)
    ]
    return [blocks(_heading(sheet), outlook, notices(sheet.notices)), *lessons]


def render_log_section(log: str) -> str:
    how = "`knowledge-check logs pull` stages this file for your next commit."
    return folded("The log", blocks(how, fenced(log, "markdown")))


def render_footer(posted: PostedQuiz) -> str:
    sheet, quiz = posted.sheet, posted.quiz
    if posted.waiver or not sheet:
        return ""
    open_to_dispute = (n for n, grade in enumerate(sheet.grades, 1) if grade.is_gap and not grade.dispute)
    number, tokens = next(open_to_dispute, 0), quiz.tokens + sheet.tokens
    return blocks(
        f"Is a grade wrong? Comment `/knowledge-check dispute {number} WHY`." if number else "",
        small(
            f"Quiz {quiz.id}, answered by {code_span(posted.developer)}",
            SELF_CHECK if posted.is_self_check else f"Author: {prose(quiz.author)}",
            str(tokens) if tokens else "",
        ),
    )


def _heading(sheet: Sheet) -> str:
    marks = " ".join(_MARKS[grade.label] for grade in sheet.grades)
    score = "" if sheet.score is None else f"{DOT}**{sheet.score}%** (pass mark {sheet.pass_mark}%)"
    return blocks(f"## Knowledge check: {_TITLES[sheet.result]}", f"{marks}{score}")


def _lesson(number: int, grade: Grade, posted: PostedQuiz, pull: Pull) -> str:
    question, facts = grade.question, []
    is_long = question.type == "open" and ("\n" in grade.answer or len(grade.answer) > 400)
    if not is_long:
        facts.append(f"**You:** {prose(grade.answer)}")
    if question.type != "open" and grade.points != 1:
        facts.append(f"**Answer:** {prose(question.key)}")
    ungraded = question.concepts if grade.points is None else ()
    for title, concepts in (("Covered", grade.covered), ("Missed", grade.missed), ("Key concepts", ungraded)):
        if concepts:
            facts.append(f"**{title}:** {'; '.join(map(prose, concepts))}")
    links = dict.fromkeys(link_to(item, posted, pull) for item in question.evidence)
    facts += [f"**Why:** {prose(question.explanation)}", f"**Where:** {', '.join(links)}"]
    if dispute := grade.dispute:
        facts.append(f"**Disputed:** {prose(dispute.objection)}")
        facts.append(f"**Ruling:** {_RULINGS[dispute.outcome]}. {prose(dispute.reason)}".strip())
    return blocks(
        f"### {_MARKS[grade.label]} Question {number}: {grade.label}",
        prose(question.prompt),
        folded("Your answer", fenced(grade.answer, "text")) if is_long else "",
        bullets(facts),
    )
