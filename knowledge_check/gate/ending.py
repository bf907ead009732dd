"""End a round: the log, the memory, the gate and, after the edits, the streak and the settled lines."""

from __future__ import annotations

from dataclasses import replace

from knowledge_check.change.kinds import is_test
from knowledge_check.check.check import Check
from knowledge_check.check.finish import file_log, new_log, reveal
from knowledge_check.check.remember import remember_grades
from knowledge_check.check.settling import settle
from knowledge_check.gate import cards
from knowledge_check.gate.progress import Progress
from knowledge_check.gate.receipt import verdict_on
from knowledge_check.gate.state import Saved, Step, gate_of, saved_round
from knowledge_check.gate.subject import check_of
from knowledge_check.learner import memory
from knowledge_check.learner.gate import Batch
from knowledge_check.quiz.scoring import Sheet
from knowledge_check.workspace import Workspace

_PASSED = "Passed, so the commit hook will not ask about these lines again."
_NOT_PASSED = (
    "Not passed, so these changes still count as unchecked, also for the commit hook. "
    "To try new questions, ask for another closing round or run `knowledge-check` in a terminal."
)


def end_round(workspace: Workspace, saved: Saved) -> Step:
    """Call within a transaction."""
    progress, check = Progress(saved.round), check_of(workspace, saved.subject)
    sheet = progress.sheet(workspace.settings.pass_mark)
    log, problems = _log(workspace, check, saved, sheet)
    batch, passed = _remember(workspace, saved), sheet.result == "pass"
    if passed and _may_settle(saved, check, sheet):
        settle(workspace, check.whole, check.target.branch, check.target.tip)
    shown = [cards.scorecard(progress, sheet)]
    if saved.round.closing:
        reveal(workspace, check, (), sheet)
        shown.append(cards.receipt(saved.items, progress))
        last_words = _close(workspace, batch, sheet)
    else:
        batch.cleared, batch.waived = True, False
        allow_edits(workspace, batch, saved.subject.target.after)
        last_words = "The gate is open."
    shown.append("\n".join([last_words, *problems, *([f"Log: {log}"] if log else [])]))
    blocked = saved.round.closing and not passed and workspace.settings.mode == "strict"
    return Step(tuple(shown), None, not saved.round.closing, log, sheet.result, blocked)


def drop_round(workspace: Workspace) -> None:
    """Walking away keeps the misses, and a round that only awaited its scorecard is ended in full."""
    if not (saved := saved_round(workspace)):
        return
    if Progress(saved.round).is_over:
        end_round(workspace, saved)
    else:
        gate_of(workspace).save(_remember(workspace, saved))


def allow_edits(workspace: Workspace, batch: Batch, tree: str) -> None:
    batch.passed_at, batch.plan_waiting = workspace.clock(), False
    batch.baseline = batch.baseline or tree
    gate_of(workspace).save(batch)


def end_batch(workspace: Workspace, batch: Batch) -> str:
    """Lock the gate and move the streak. A batch in which nothing was shown, good or bad, leaves it be."""
    before = memory.streak(workspace.history)
    if batch.flawed or batch.cleared:
        memory.end_batch(workspace.history, flawless=not batch.flawed)
    gate_of(workspace).save(Batch({"plan_waiting": batch.plan_waiting and not batch.waived}))
    streak = memory.streak(workspace.history)
    note = f"Streak: {streak}. " if streak else f"The streak of {before} is over. " if before else ""
    return f"{note}The gate is locked until the next change has had its round."


def _close(workspace: Workspace, batch: Batch, sheet: Sheet) -> str:
    batch.cleared = sheet.result == "pass"
    batch.flawed |= any(grade.dispute and grade.dispute.outcome == "void" for grade in sheet.grades)
    return f"{_PASSED if batch.cleared else _NOT_PASSED}\n{end_batch(workspace, batch)}"


def _remember(workspace: Workspace, saved: Saved) -> Batch:
    gate, progress = gate_of(workspace), Progress(saved.round)
    sheet = progress.sheet(workspace.settings.pass_mark)
    remember_grades(workspace, sheet.grades, saved.subject.target.after)
    edited = [path for path in saved.subject.files if not is_test(path)]
    for gap in sheet.gaps:  # its evidence may be a plan or a caller, which no change will touch
        memory.widen_miss(workspace.history, gap.question.concept, edited)
    gate.put("round", None)
    batch = gate.batch()
    batch.flawed |= progress.flawed
    return batch


def _may_settle(saved: Saved, check: Check, sheet: Sheet) -> bool:
    """Before the edits, only a plan in the repository has lines, and only if it was asked about."""
    cited = {path for grade in sheet.grades for path in grade.question.paths}
    return saved.round.closing or not cited.isdisjoint(check.whole.paths)


def _log(
    workspace: Workspace, check: Check, saved: Saved, sheet: Sheet
) -> tuple[str | None, tuple[str, ...]]:
    round_, progress = saved.round, Progress(saved.round)
    receipt = (f"Receipt, {verdict_on(item, progress)}: {item.place} {item.does}" for item in saved.items)
    scored = {grade.question.identity for grade in sheet.grades}
    unscored = (
        f"Also asked, unscored: {grade.question.prompt} Answer given: {grade.answer} ({grade.label})."
        + (f" Disputed ({grade.dispute.outcome}): {grade.dispute.objection}" if grade.dispute else "")
        for grade in (attempt.grade for attempt in round_.attempts)
        if grade.question.identity not in scored
    )
    stage = "closing round" if round_.closing else "round before the edits, cleared"
    notices = (f"The edit gate's {stage}, at level {round_.level}.", *round_.notices, *unscored, *receipt)
    log = replace(new_log(workspace, check, round_.id), author=round_.author, answered=round_.route)
    return file_log(workspace, replace(log, sheet=sheet, brief=round_.brief, notices=notices))
