"""End a round: record its result, then post the lesson and the log."""

from __future__ import annotations

from knowledge_check.github import statuses
from knowledge_check.github.client import Comment
from knowledge_check.github.markers import Marker, fits, key_of
from knowledge_check.github.posted_quiz import PostedQuiz, dump_posted
from knowledge_check.github.records import Event, Record, tag
from knowledge_check.github.result_comment import render_footer, render_log_section, result_sections
from knowledge_check.github.run import Run
from knowledge_check.github.sealing import pack
from knowledge_check.github.wording import blocks
from knowledge_check.logbook.log import Log
from knowledge_check.logbook.rendering import render_log
from knowledge_check.logbook.writing import log_names
from knowledge_check.quiz.scoring import Sheet, settles

_ROOM_FOR_THE_SCORE = 6_000  # bytes


def conclude(
    run: Run, posted: PostedQuiz, event: Event, cause: Comment | None, only: int | None = None
) -> None:
    """`cause` is the comment that brought this about; `only` is the one grade that it changed."""
    ledger, result = run.ledger, posted.result
    tainted = bool(ledger.failures() or (posted.sheet and posted.sheet.disputed))
    settled = settles(result, run.settings, failed_before=tainted) and not (run.is_strict and posted.lenient)
    marker, visible = _comment(run, posted, cause, only, _outlook(run, posted, event, settled=settled))
    shown = statuses.ended(posted, result, run.settings, settled=settled)
    if settled and posted.head == run.pull.head and not run.is_unchanged_since(posted):
        # The base has changed under this commit, so the result does not speak for all of it.
        shown = shown._replace(strict_state="pending")
    tags = tuple(tag(grade.question) for grade in posted.sheet.grades) if posted.sheet else ()
    record = Record(
        run.pull.number, posted.quiz.id, event, result, marker.digest, cause.id if cause else 0, 0, tags
    )
    # In this order, so that no crash can show the answers and leave the quiz open.
    ledger.record(
        record, posted, shown.state(run.settings.mode), shown.text, cause.url if cause else run.pull.url
    )
    ledger.post(marker, visible)


def _comment(
    run: Run, posted: PostedQuiz, cause: Comment | None, only: int | None, outlook: str
) -> tuple[Marker, str]:
    log = _log(run, posted)
    text = render_log(log)
    sealed = run.seal.close(dump_posted(posted))
    about = key_of(cause) if cause else ""
    marker = Marker("result", posted.head, about=about, log=pack([log_names(log), text]), sealed=sealed)
    if not fits(marker.over(" " * _ROOM_FOR_THE_SCORE)):
        marker = marker._replace(log="")
    sections = result_sections(posted, run.pull, outlook, only)
    sections.append(render_log_section(text))
    footer, where = render_footer(posted), "`knowledge-check logs pull` has it." if marker.log else ""
    while len(sections) > 1 and not fits(marker.over(blocks(*sections, footer))):
        sections.pop()
        footer = blocks(f"The rest is too long for a comment. {where}", render_footer(posted))
    return marker, blocks(*sections, footer)


def _outlook(run: Run, posted: PostedQuiz, event: Event, *, settled: bool) -> str:
    if settled and posted.result in ("pass", "override"):
        outlook = "This holds through rebases. A later push is asked only about what is new."
    elif settled:
        outlook = "`ungraded: allow` accepts this." if run.is_strict else "This does not block the merge."
    else:
        outlook = "The merge stays blocked." + " The way on is in the next comment." * (event == "graded")
    return f"This is the result after a dispute. {outlook}" if event == "disputed" else outlook


def _log(run: Run, posted: PostedQuiz) -> Log:
    quiz, sheet = posted.quiz, None if posted.waiver else posted.sheet
    if not sheet and not posted.waiver:
        sheet = Sheet(())  # ungraded, where no sheet at all would be an override
    waived_by = f"Waived by {posted.developer} on pull request {run.pull.number}."
    notices = [waived_by] if posted.waiver else ["This was a self-check."] * posted.is_self_check
    return Log(
        quiz_id=quiz.id,
        date=run.today,
        developer=run.pull.author.login if posted.waiver else posted.developer,
        checkpoint=posted.checkpoint,
        work=posted.work,
        mode=run.settings.mode,
        author=quiz.author if sheet else "",
        answered="pull-request" if sheet and sheet.grades else "none",
        in_scope=posted.in_scope,
        fingerprint=posted.fingerprint,
        sheet=sheet,
        brief=quiz.brief,
        not_quizzed=quiz.not_quizzed,
        notices=(*notices, *quiz.notices, *(sheet.notices if sheet else ())),
        reason=posted.waiver,
    )
