"""The one operation. Whatever the event, bring the thread and the status in line with the pull request.

Nothing is taken from the event but the number, so lost, repeated and reordered events do no harm.
"""

from __future__ import annotations

from knowledge_check.change import kinds
from knowledge_check.change.diff import read_entries
from knowledge_check.github import standing
from knowledge_check.github.case import Case
from knowledge_check.github.hearing import hear
from knowledge_check.github.issuing import abridged, issue, new_round, still_applies, unsettled_lines
from knowledge_check.github.ledger import Entry, Verdict
from knowledge_check.github.quiz_comment import render_answered, render_superseded
from knowledge_check.github.standing import Standing
from knowledge_check.github.verdicts import conclude
from knowledge_check.quiz.scoring import settles
from knowledge_check.text.front_matter import split_front_matter


def reconcile(case: Case) -> Standing:
    shown, kept = _exemption(case), None
    if not shown:
        shown, kept = _check(case)
    _tidy(case, kept)
    return shown


def _exemption(case: Case) -> Standing | None:
    if case.roles.is_exempt:
        return standing.skipped(f"opened by a bot, {case.pull.author.login}")
    if not case.due.files:
        reasons = ", ".join(dict.fromkeys(item.reason for item in case.due.not_quizzed))
        return standing.skipped(
            f"only mechanical changes ({reasons})" if reasons else "no change but for logs"
        )
    return None


def _check(case: Case) -> tuple[Standing, Entry | None]:
    """The standing, and the quiz that stays open."""
    ledger = case.ledger
    grader_down = hear(case)
    unsettled, settling = unsettled_lines(case)
    if not unsettled.files:
        return _settled(case, settling), None
    if case.options.accept_local_log and (local := _local_pass(case)):
        return local, None
    entry = ledger.current()
    if entry and grader_down:
        return standing.GRADER_DOWN._replace(url=entry.comment.url), entry
    needs_no_waiver = settles("ungraded", case.settings, failed_before=bool(ledger.failures()))
    if entry and entry.round.impasse and needs_no_waiver:  # the settings have changed since
        entry = None
    if not entry or not still_applies(case, entry.round, unsettled):
        if not (round_ := new_round(case, unsettled)):
            return standing.AUTHOR_DOWN, None
        if round_.impasse and needs_no_waiver:
            conclude(case, abridged(round_), "unasked", None)
            return _settled(case, ledger.verdicts()[::-1]), None
        entry = issue(case, round_, is_follow_up=unsettled.marks != case.due.marks)
    failures = ledger.failures()
    failed = ledger.verdicts()[-1].entry if failures else None
    score = failed.round.sheet.score if failed and failed.round.sheet else None
    return standing.waiting(entry.round, case.settings, failures)._replace(
        url=entry.comment.url, score=score
    ), entry


def _settled(case: Case, settling: list[Verdict]) -> Standing:
    (record, entry, _), *earlier = settling
    assert entry
    shown = standing.ended(entry.round, record.result, case.settings, settled=True)
    text = shown.text
    if entry.round.head != case.pull.head:
        text += f" Carried over from {entry.round.head[:7]}."
    if record.result == "pass" and any(v.record.result != "pass" and case.settles(v) for v in earlier):
        text += " Earlier lines had no pass."
    return shown._replace(text=text, url=entry.comment.url)


def _local_pass(case: Case) -> Standing | None:
    """On trust: whoever can push to the branch can write such a log."""
    whole = case.whole
    changed = read_entries(case.clone.repository, whole.before.tree, whole.after.tree)
    logs = whole.after.read_many(item.path for item in changed if kinds.is_log(item.path, case.settings))
    for text in logs.values():
        fields = split_front_matter(text)[0]
        score = str(fields.get("score"))
        passed = (
            fields.get("result") == "pass"
            and score.isdecimal()
            and case.settings.pass_mark <= int(score) <= 100
        )
        counts = fields.get("answered") != "relay" or case.settings.relay
        if passed and counts and whole.has_digest(str(fields.get("fingerprint"))):
            return Standing(
                "success", f"Passed locally with {score}%, taken on trust from its log.", "pass", int(score)
            )
    return None


def _tidy(case: Case, kept: Entry | None) -> None:
    """Every quiz but the open one shrinks to a line. Its marker stays, as results refer to it."""
    ledger = case.ledger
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
