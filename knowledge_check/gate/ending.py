"""End a round: the log, the memory, the gate and, after the edits, the streak and the settled lines."""

from __future__ import annotations

from knowledge_check.change.kinds import is_test
from knowledge_check.check.remember import remember_grades
from knowledge_check.check.views import Outcome
from knowledge_check.gate import cards
from knowledge_check.gate.attempt import attempt_at
from knowledge_check.gate.progress import Progress
from knowledge_check.gate.receipt import verdict_on
from knowledge_check.gate.state import Saved, Step, gate_of, saved_round
from knowledge_check.gate.subject import check_of
from knowledge_check.learner import memory
from knowledge_check.learner.gate import Batch
from knowledge_check.quiz.scoring import Sheet
from knowledge_check.workspace import Workspace

_SETTLED = "the commit hook will not ask about these lines again."
_UNSETTLED = (
    "Not passed, so these changes still count as unchecked, also for the commit hook. "
    "To try new questions, ask for another closing round or run `knowledge-check` in a terminal."
)


def end_round(workspace: Workspace, saved: Saved) -> Step:
    """Call within a transaction."""
    outcome, batch = _end(workspace, saved)
    assert outcome
    progress, closing = Progress(saved.round), saved.round.closing
    shown = [cards.scorecard(progress, outcome.score)]
    if closing:
        shown.append(cards.receipt(saved.items, progress))
        last_words = _close(workspace, batch, progress, outcome)
    else:
        batch.cleared, batch.waived = True, False
        allow_edits(workspace, batch, saved.subject.target.after)
        last_words = "The gate is open."
    return _logged(outcome, *shown, last_words=last_words)._replace(
        is_open=not closing, blocked=outcome.blocked
    )


def drop_round(workspace: Workspace) -> Step:
    """End the round that is under way, if any, as it stands."""
    gate = gate_of(workspace)
    if not (saved := saved_round(workspace)):
        return Step(())
    if not workspace.repository.resolve(f"{saved.subject.target.after}^{{tree}}"):
        gate.put("round", None)  # so old that git has collected its code
        return Step(())
    if Progress(saved.round).is_over:
        return end_round(workspace, saved)
    outcome, batch = _end(workspace, saved)
    gate.save(batch)
    if not outcome:
        return Step(())
    return _logged(outcome, last_words="The round was left after a miss, and is logged as it stands.")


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


def _end(workspace: Workspace, saved: Saved) -> tuple[Outcome | None, Batch]:
    gate, round_, progress = gate_of(workspace), saved.round, Progress(saved.round)
    attempt = attempt_at(workspace, saved)
    sheet = progress.sheet(attempt.policy.pass_mark)
    if not round_.closing:  # only a plan in the repository has lines, and only if it was asked about
        cited = {path for grade in sheet.grades for path in grade.question.paths}
        is_cited = saved.subject.plan and not cited.isdisjoint(check_of(workspace, saved.subject).whole.paths)
        attempt.policy = attempt.policy._replace(covers_lines=bool(is_cited))
    end = attempt.finish if progress.is_over else attempt.abandon
    if not (outcome := end(round_.route, sheet, _notes(saved, progress, sheet))):
        remember_grades(workspace, sheet.grades, saved.subject.target.after)
    edited = [path for path in saved.subject.files if not is_test(path)]
    for gap in sheet.gaps:  # its evidence may be a plan or a caller, which no change will touch
        memory.widen_miss(workspace.history, gap.question.concept, edited)
    gate.put("round", None)
    batch = gate.batch()
    batch.flawed |= progress.flawed
    return outcome, batch


def _close(workspace: Workspace, batch: Batch, progress: Progress, outcome: Outcome) -> str:
    batch.cleared = outcome.score.result == "pass"
    batch.flawed |= any(
        given.grade.void and not progress.grades(given.slot) for given in progress.round.answers
    )
    settled = f"Passed, so {_SETTLED}" if batch.cleared else f"Not a pass, but by your settings {_SETTLED}"
    return f"{settled if outcome.settled else _UNSETTLED}\n{end_batch(workspace, batch)}"


def _logged(outcome: Outcome, *shown: cards.Card, last_words: str) -> Step:
    lines = [last_words, *(notice.text for notice in outcome.notices), outcome.log and f"Log: {outcome.log}"]
    return Step((*shown, "\n".join(filter(None, lines))), log=outcome.log, result=outcome.score.result)


def _notes(saved: Saved, progress: Progress, sheet: Sheet) -> list[str]:
    round_, scored = saved.round, {grade.question.identity for grade in sheet.grades}
    receipt = (f"Receipt, {verdict_on(item, progress)}: {item.place} {item.does}" for item in saved.items)
    unscored = (
        f"Also asked, unscored: {grade.question.prompt} Answer given: {grade.answer} ({grade.label})."
        + (f" Disputed ({grade.dispute.outcome}): {grade.dispute.objection}" if grade.dispute else "")
        for grade in (given.grade for given in round_.answers)
        if grade.question.identity not in scored
    )
    stage = "closing round" if round_.closing else "round before the edits"
    state = ", left unfinished" if not progress.is_over else "" if round_.closing else ", cleared"
    return [f"The edit gate's {stage}{state}, at level {round_.level}.", *unscored, *receipt]
