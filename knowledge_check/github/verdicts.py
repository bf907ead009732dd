"""End a round: record its result, then post the lesson and the log."""

from __future__ import annotations

from knowledge_check.github import standing
from knowledge_check.github.case import Case
from knowledge_check.github.client import Comment
from knowledge_check.github.markers import Marker, fits, key_of
from knowledge_check.github.records import Event, Record, tag
from knowledge_check.github.result_comment import render_footer, render_log_section, result_sections
from knowledge_check.github.rounds import Round, dump_round
from knowledge_check.github.sealing import pack
from knowledge_check.github.wording import blocks
from knowledge_check.logbook.log import Log
from knowledge_check.logbook.rendering import render_log
from knowledge_check.logbook.writing import log_names
from knowledge_check.quiz.scoring import Sheet, settles

_ROOM_FOR_THE_SCORE = 6_000  # bytes


def conclude(case: Case, round_: Round, event: Event, cause: Comment | None, only: int | None = None) -> None:
    """`cause` is the comment that brought this about; `only` is the one grade that it changed."""
    ledger, result = case.ledger, round_.result
    tainted = bool(ledger.failures() or (round_.sheet and round_.sheet.disputed))
    settled = settles(result, case.settings, failed_before=tainted) and not (
        case.is_strict and round_.lenient
    )
    marker, visible = _comment(case, round_, cause, only, _outlook(case, round_, event, settled=settled))
    shown = standing.ended(round_, result, case.settings, settled=settled)
    if settled and round_.head == case.pull.head and not case.is_unchanged_since(round_):
        # The base has changed under this commit, so the result does not speak for all of it.
        shown = shown._replace(strict_state="pending")
    tags = tuple(tag(grade.question) for grade in round_.sheet.grades) if round_.sheet else ()
    record = Record(
        case.pull.number, round_.quiz.id, event, result, marker.digest, cause.id if cause else 0, 0, tags
    )
    # In this order, so that no crash can show the answers and leave the quiz open.
    ledger.record(
        record, round_, shown.state(case.settings.mode), shown.text, cause.url if cause else case.pull.url
    )
    ledger.post(marker, visible)


def _comment(
    case: Case, round_: Round, cause: Comment | None, only: int | None, outlook: str
) -> tuple[Marker, str]:
    log = _log(case, round_)
    text = render_log(log)
    sealed = case.seal.close(dump_round(round_))
    about = key_of(cause) if cause else ""
    marker = Marker("result", round_.head, about=about, log=pack([log_names(log), text]), sealed=sealed)
    if not fits(marker.over(" " * _ROOM_FOR_THE_SCORE)):
        marker = marker._replace(log="")
    sections = result_sections(round_, case.pull, outlook, only)
    sections.append(render_log_section(text))
    footer, where = render_footer(round_), "`knowledge-check logs pull` has it." if marker.log else ""
    while len(sections) > 1 and not fits(marker.over(blocks(*sections, footer))):
        sections.pop()
        footer = blocks(f"The rest is too long for a comment. {where}", render_footer(round_))
    return marker, blocks(*sections, footer)


def _outlook(case: Case, round_: Round, event: Event, *, settled: bool) -> str:
    if settled and round_.result in ("pass", "override"):
        outlook = "This holds through rebases. A later push is asked only about what is new."
    elif settled:
        outlook = "`ungraded: allow` accepts this." if case.is_strict else "This does not block the merge."
    else:
        outlook = "The merge stays blocked." + " The way on is in the next comment." * (event == "graded")
    return f"This is the result after a dispute. {outlook}" if event == "disputed" else outlook


def _log(case: Case, round_: Round) -> Log:
    quiz, sheet = round_.quiz, None if round_.waiver else round_.sheet
    if not sheet and not round_.waiver:
        sheet = Sheet(())  # ungraded, where no sheet at all would be an override
    waived_by = f"Waived by {round_.developer} on pull request {case.pull.number}."
    notices = [waived_by] if round_.waiver else ["This was a self-check."] * round_.is_self_check
    return Log(
        quiz_id=quiz.id,
        date=case.today,
        developer=case.pull.author.login if round_.waiver else round_.developer,
        checkpoint=round_.checkpoint,
        work=round_.work,
        mode=case.settings.mode,
        author=quiz.author if sheet else "",
        answered="pull-request" if sheet and sheet.grades else "none",
        in_scope=round_.in_scope,
        fingerprint=round_.fingerprint,
        sheet=sheet,
        brief=quiz.brief,
        not_quizzed=quiz.not_quizzed,
        notices=(*notices, *quiz.notices, *(sheet.notices if sheet else ())),
        reason=round_.waiver,
    )
