"""The one operation. Whatever the event, bring the thread and the status in line with the pull request.

Nothing is taken from the event but the number, so lost, repeated and reordered events do no harm.
"""

from __future__ import annotations

from knowledge_check.change import kinds
from knowledge_check.change.diff import read_entries
from knowledge_check.github import statuses
from knowledge_check.github.issuing import abridged, issue, new_quiz, still_applies, unsettled_lines
from knowledge_check.github.ledger import SealedComment, Verdict
from knowledge_check.github.quiz_comment import render_answered, render_superseded
from knowledge_check.github.responding import respond_to_comments
from knowledge_check.github.run import Run
from knowledge_check.github.statuses import StatusLine
from knowledge_check.github.store import attempt_at
from knowledge_check.text.front_matter import split_front_matter


def reconcile(run: Run) -> StatusLine:
    shown, kept = _exemption(run), None
    if not shown:
        shown, kept = _check(run)
    _tidy(run, kept)
    return shown


def _exemption(run: Run) -> StatusLine | None:
    if run.roles.is_exempt:
        return statuses.skipped(f"opened by a bot, {run.pull.author.login}")
    if not run.due.files:
        reasons = ", ".join(dict.fromkeys(item.reason for item in run.due.not_quizzed))
        return statuses.skipped(
            f"only mechanical changes ({reasons})" if reasons else "no change but for logs"
        )
    return None


def _check(run: Run) -> tuple[StatusLine, SealedComment | None]:
    """The status, and the quiz that stays open."""
    ledger = run.ledger
    grader_down = respond_to_comments(run)
    unsettled, settling = unsettled_lines(run)
    if not unsettled.files:
        return _settled(run, settling), None
    if run.options.accept_local_log and (local := _local_pass(run)):
        return local, None
    entry = ledger.current()
    if entry and grader_down:
        return statuses.GRADER_DOWN._replace(url=entry.comment.url), entry
    needs_no_waiver = not run.policy().obstacle("ungraded", has_failed=bool(ledger.failures()))
    if entry and entry.posted.impasse and needs_no_waiver:  # the settings have changed since
        entry = None
    if not entry or not still_applies(run, entry.posted, unsettled):
        if not (posted := new_quiz(run, unsettled)):
            return statuses.AUTHOR_DOWN, None
        if posted.impasse and needs_no_waiver:
            attempt_at(run, abridged(posted), "unasked").finish("none")
            return _settled(run, ledger.verdicts()[::-1]), None
        entry = issue(run, posted, is_follow_up=unsettled.marks != run.due.marks)
    failures = ledger.failures()
    failed = ledger.verdicts()[-1].entry if failures else None
    score = failed.posted.sheet.score if failed and failed.posted.sheet else None
    return statuses.waiting(entry.posted, run.settings, failures)._replace(
        url=entry.comment.url, score=score
    ), entry


def _settled(run: Run, settling: list[Verdict]) -> StatusLine:
    (record, entry, _), *earlier = settling
    assert entry
    shown = statuses.ended(entry.posted, record.result, run.settings, settled=True)
    text = shown.text
    if entry.posted.head != run.pull.head:
        text += f" Carried over from {entry.posted.head[:7]}."
    if record.result == "pass" and any(v.record.result != "pass" and run.settles(v) for v in earlier):
        text += " Earlier lines had no pass."
    return shown._replace(text=text, url=entry.comment.url)


def _local_pass(run: Run) -> StatusLine | None:
    """On trust: whoever can push to the branch can write such a log."""
    whole = run.whole
    changed = read_entries(run.clone.repository, whole.before.tree, whole.after.tree)
    logs = whole.after.read_many(item.path for item in changed if kinds.is_log(item.path, run.settings))
    for text in logs.values():
        fields = split_front_matter(text)[0]
        score = str(fields.get("score"))
        passed = (
            fields.get("result") == "pass"
            and score.isdecimal()
            and run.settings.pass_mark <= int(score) <= 100
        )
        counts = fields.get("answered") != "relay" or run.settings.relay
        if passed and counts and whole.has_digest(str(fields.get("fingerprint"))):
            return StatusLine(
                "success", f"Passed locally with {score}%, taken on trust from its log.", "pass", int(score)
            )
    return None


def _tidy(run: Run, kept: SealedComment | None) -> None:
    """Every quiz but the open one shrinks to a line. Its marker stays, as results refer to it."""
    ledger = run.ledger
    quizzes = {record.entry: record.quiz for record in ledger.records if record.event == "issued"}
    verdicts = {verdict.record.quiz: verdict for verdict in ledger.verdicts()}
    for comment, marker in list(ledger.own()):
        if marker.kind != "quiz" or (kept and comment.id == kept.comment.id):
            continue
        if verdict := verdicts.get(quizzes.get(marker.digest, "")):
            url = verdict.entry.comment.url if verdict.entry and verdict.has_result else ""
            ledger.reword(comment, marker, render_answered(url, waived=verdict.record.event == "waived"))
        else:
            ledger.reword(comment, marker, render_superseded())
