"""End a local check: settle its lines, write its log and update the history."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from knowledge_check.authors.model.suggesting import better_option
from knowledge_check.check.check import Check, failed_before
from knowledge_check.check.remember import remember_grades
from knowledge_check.check.settling import settle
from knowledge_check.check.waiting_logs import note_origin
from knowledge_check.errors import Failure
from knowledge_check.learner import checks, failures, memory, questions
from knowledge_check.logbook.log import Answered, Log
from knowledge_check.logbook.writing import write_log
from knowledge_check.quiz.question import Question
from knowledge_check.quiz.quiz import Quiz
from knowledge_check.quiz.scoring import Sheet, settles
from knowledge_check.workspace import Workspace

_RETRY = "Run `knowledge-check` for new questions, or `knowledge-check override` to go on without a pass."
_OVERRIDE = "To go on, run `knowledge-check override [REASON]`; it is logged."


@dataclass(frozen=True)
class Outcome:
    log: str | None  # its path from the root
    settled: bool
    blocked: bool
    notices: tuple[str, ...]  # warnings, and the way on


def reveal(workspace: Workspace, check: Check, shown: Sequence[Question], sheet: Sheet) -> None:
    """Call before teaching: walking away must not earn a second go at questions whose answers were shown."""
    with workspace.history.transaction():
        questions.record_asked(workspace.history, shown, workspace.clock())
        if not check.repeat and (sheet.result == "gaps-detected" or sheet.disputed):
            failures.record(workspace.history, check.material.change.marks)


def finish(workspace: Workspace, check: Check, quiz: Quiz, sheet: Sheet, answered: Answered) -> Outcome:
    settings, history = workspace.settings, workspace.history
    reveal(workspace, check, quiz.questions, sheet)
    refused_relay = answered == "relay" and not settings.relay
    tainted = sheet.disputed or failed_before(workspace, check)
    is_settled = settles(sheet.result, settings, failed_before=tainted) and not refused_relay
    log = new_log(workspace, check, quiz.id)
    log = replace(log, author=quiz.author, answered=answered, sheet=sheet, brief=quiz.brief)
    log = replace(log, not_quizzed=quiz.not_quizzed, notices=(*quiz.notices, *sheet.notices))
    path, problems = file_log(workspace, log)
    with history.transaction():
        if is_settled:
            settle(workspace, check.whole, check.target.branch, check.target.tip)
            checks.start_rest(history, workspace.clock())
        remember_grades(workspace, sheet.grades, check.material.change.after.tree)
        if sheet.result != "ungraded":
            memory.end_batch(
                history, flawless=not sheet.gaps and not any(grade.void for grade in sheet.grades)
            )
    blocked = settings.mode == "strict" and not is_settled
    advice = _advice(sheet, blocked=blocked, repeat=check.repeat, refused_relay=refused_relay)
    better = better_option(settings, workspace.repository.env) if sheet.result == "ungraded" else ""
    return Outcome(path, is_settled, blocked, (*problems, *filter(None, [advice, better])))


def new_log(workspace: Workspace, check: Check, quiz_id: str) -> Log:
    """The log of a check in which nothing has been answered."""
    change = check.material.change
    return Log(
        quiz_id=quiz_id,
        date=workspace.today,
        developer=workspace.repository.developer,
        checkpoint=check.checkpoint,
        work=check.work,
        mode=workspace.settings.mode,
        author="",
        answered="none",
        in_scope=change.paths,
        fingerprint=check.whole.digest,
        sheet=None,
        not_quizzed=change.not_quizzed,
    )


def file_log(workspace: Workspace, log: Log) -> tuple[str | None, tuple[str, ...]]:
    """Write the log and queue it for its branch's next commit. Returns its path, or why there is none."""
    root, history = workspace.repository.root, workspace.history
    problems: tuple[str, ...]
    try:
        path, problems = write_log(root, workspace.settings.log_dir, log) if root else None, ()
    except Failure as error:
        path, problems = None, (str(error),)
    origin = note_origin(workspace.repository, log.work.branch, log.in_scope) if path else ""
    with history.transaction():
        if root and path:
            checks.add_pending_log(history, root, path, origin)
        past = checks.PastCheck(log.quiz_id, workspace.clock(), log.checkpoint, log.score, log.result, path)
        checks.record_check(history, past)
    return path, problems


def nothing_new(workspace: Workspace) -> str:
    """What to say when a check is due and every question has been used."""
    way_on = f" {_OVERRIDE}" if workspace.settings.mode == "strict" else ""
    return f"There are no new questions left about these lines.{way_on}"


def _advice(sheet: Sheet, *, blocked: bool, repeat: bool, refused_relay: bool) -> str:
    if refused_relay:
        return "Relayed answers settle nothing here (relay: false). Run `knowledge-check` in a terminal."
    if sheet.result == "ungraded":
        if blocked:
            return f"Blocked: nothing was graded, and strict mode does not accept that here. {_OVERRIDE}"
        return "Warning: nothing was graded, so this is logged as ungraded and not as a pass."
    if sheet.result == "pass":
        return ""
    if repeat:
        return "Gaps detected. These lines were settled by an earlier check, and stay settled."
    return (
        f"Blocked: gaps detected. {_RETRY}"
        if blocked
        else "Warning: gaps detected. Going on, as the mode is not strict."
    )
