"""Grade a reply to the open quiz."""

from __future__ import annotations

from dataclasses import replace

from knowledge_check.authors.port import Material
from knowledge_check.flows import grading
from knowledge_check.github import standing
from knowledge_check.github.case import Case
from knowledge_check.github.client import Comment
from knowledge_check.github.commands import Command, own_words, read_command, unquoted
from knowledge_check.github.ledger import Entry, Verdict
from knowledge_check.github.notes import Declined
from knowledge_check.github.records import Record
from knowledge_check.github.replies import read_reply
from knowledge_check.github.rounds import Round
from knowledge_check.github.verdicts import conclude
from knowledge_check.github.wording import blocks, bullets, template
from knowledge_check.quiz.answers import is_dont_know
from knowledge_check.quiz.scoring import Sheet, grade_alone


class GraderDown(Exception):
    """The reply stays as it is, to be graded by a later run."""


def answer(case: Case, comment: Comment, command: Command) -> None:
    entry = _quiz_meant(case, comment, command)
    reply = read_reply(command.text, entry.round.asked)
    if reply.problems:
        raise Declined(_help(entry, bullets(reply.problems)))
    if case.is_strict and not entry.round.is_gradable and any(map(is_dont_know, reply.answers)):
        # It would be a failure with no lesson to give and no other question to try.
        raise Declined(
            blocks("This cost no attempt. Read the change, then explain what you can:", template(entry.round))
        )
    sheet = _graded(case, entry, reply.answers)
    only = len(sheet.grades) - 1 if entry.round.sheet else None
    conclude(case, replace(entry.round, sheet=sheet, developer=comment.user.login), "graded", comment, only)


def notice_bare_answers(case: Case, comment: Comment) -> None:
    """A whole answer sheet with no command is surely meant as one, but a guess could cost an attempt."""
    entry = case.ledger.current()
    if not entry or comment.id < entry.comment.id or not case.roles.may_answer(comment.user):
        return
    asked, quiz = entry.round.asked, entry.round.quiz.id
    if not any(question.type == "choice" for question in asked.values()):
        return  # any words at all would fit
    if read_reply(own_words(comment.body), asked).answers:
        raise Declined(_help(entry, f"It looks like your answers, but lacks the line `/answer {quiz}`."))
    quoted = read_command(unquoted(comment.body))
    if quoted and quoted.quiz == quiz and read_reply(quoted.text, asked).answers:
        raise Declined(_help(entry, "Your answers are inside a quotation, and quoted text does not count."))


def restore(case: Case, verdict: Verdict) -> bool:
    """Post again a result that was lost or deleted, if the reply that earned it is as it was."""
    record, entry = verdict.record, verdict.entry
    comment = next((item for item in case.ledger.comments if item.id == record.reply), None)
    command = read_command(comment.body) if comment and not comment.edited else None
    if not comment or not command or not entry or entry.marker.kind != "quiz" or record.event == "disputed":
        return False
    if not (answers := read_reply(command.text, entry.round.asked).answers):
        return False
    sheet = _sheet(case, entry.round, answers)
    if sheet.result == record.result:
        conclude(case, replace(entry.round, sheet=sheet, developer=comment.user.login), "restored", comment)
    return sheet.result == record.result


def _quiz_meant(case: Case, comment: Comment, command: Command) -> Entry:
    entry = case.ledger.current()
    if entry and entry.round.asked:
        # Without an id, the answers may be to a quiz that was replaced while they were typed.
        is_only = sum(record.event == "issued" for record in case.ledger.records) == 1
        is_later = comment.id > entry.comment.id
        if command.quiz == entry.round.quiz.id or (is_only and is_later and not command.quiz):
            return entry
    if any(verdict.record.quiz == command.quiz for verdict in case.ledger.verdicts()):
        raise Declined(f"Quiz `{command.quiz}` has its result, and the first verdict is final.")
    which = (
        f"Quiz `{command.quiz}` is not open." if command.quiz else "It does not say which quiz it answers."
    )
    if entry and entry.round.asked:
        raise Declined(_help(entry, which))
    raise Declined(f"{which} This cost no attempt. If a quiz is due, it is the newest one in this thread.")


def _help(entry: Entry, problem: str) -> str:
    return blocks(
        "It was not graded, and cost no attempt.",
        problem,
        f"Post all your answers to [the open quiz]({entry.comment.url}) in this form, "
        "with `?` for any that you do not know:",
        template(entry.round),
    )


def _graded(case: Case, entry: Entry, answers: tuple[str, ...]) -> Sheet:
    calls = case.ledger.calls
    sheet = _sheet(case, entry.round, answers)
    # The other answers alone must not decide a gate because the grader was away for a minute.
    if case.is_strict and case.ledger.calls > calls and any(map(grading.needs_model, sheet.grades)):
        record, shown = Record(case.pull.number, entry.round.quiz.id, "outage"), standing.GRADER_DOWN
        case.ledger.record(record, entry.round, shown.strict_state, shown.text, entry.comment.url)
        raise GraderDown(sheet.notices[0].removesuffix(" They are kept in the log."))
    return sheet


def _sheet(case: Case, round_: Round, answers: tuple[str, ...]) -> Sheet:
    questions = list(round_.asked.values())
    if round_.sheet:
        return grading.answer_replacement(round_.sheet, round_.replaces, questions[0], answers[0])
    waits = any(map(grading.needs_model, map(grade_alone, questions, answers)))
    why_no_model = case.why_no_model if waits else ""
    model = case.spend_call() if waits else None
    material = case.material_of(round_) if model else Material(case.whole)
    sheet = grading.grade_answers(questions, answers, material, model, case.settings.pass_mark)
    return (
        replace(sheet, notices=(f"Explanations were not graded. {why_no_model}",)) if why_no_model else sheet
    )
