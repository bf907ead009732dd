"""Decide what is still unchecked, and ask about it."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from knowledge_check.authors.port import Material
from knowledge_check.change import carrying
from knowledge_check.change.change import Change, Marks
from knowledge_check.change.people import commits
from knowledge_check.change.work import Work, WorkFinder
from knowledge_check.flows.compose import compose
from knowledge_check.flows.material import gather, plan_paths
from knowledge_check.github import standing
from knowledge_check.github.case import Case
from knowledge_check.github.ledger import Entry, Verdict
from knowledge_check.github.markers import LARGEST_COMMENT, Marker, digest
from knowledge_check.github.notes import Notes
from knowledge_check.github.quiz_comment import render_quiz
from knowledge_check.github.records import Record
from knowledge_check.github.rounds import MOST_FAILURES, Impasse, Round, dump_round
from knowledge_check.github.wording import prose
from knowledge_check.quiz.evidence import locate
from knowledge_check.quiz.question import Evidence
from knowledge_check.quiz.quiz import Quiz

MOST_PATHS = 120  # of each list in a sealed round
MOST_CARRIED = 5  # earlier results whose diffs are read again; each covers those before it
# The result comment holds the round again, with the answers and the log.
LARGEST_QUIZ = LARGEST_COMMENT // 2
MOST_OUTAGES = 2

_UNWRITTEN = "unwritten"  # in a record, for a quiz id


def unsettled_lines(case: Case) -> tuple[Change, list[Verdict]]:
    """What no result covers, and the results that cover the rest, newest first."""
    settling = [verdict for verdict in reversed(case.ledger.verdicts()) if case.settles(verdict)]
    reader, due = case.clone.reader(case.settings), case.due
    last = settling[0].entry.round if settling and settling[0].entry else None
    if last and last.before == due.before.tree and (earlier := case.change_of(last)):
        due = carrying.with_reordering(reader, due, _checked(earlier))
    for index, verdict in enumerate(settling if due.marks == case.due.marks else ()):
        # A rebase leaves the fingerprint alone, so this needs no commit that a force-push took away.
        if verdict.entry and case.is_unchanged_since(verdict.entry.round):
            return case.whole.without(case.whole.marks), settling[index:]
    credit: Marks = Counter()
    left = due
    for verdict in settling[:MOST_CARRIED]:
        if left.files and verdict.entry and (earlier := case.change_of(verdict.entry.round)):
            credit |= earlier.marks
            if (left := due.without(credit)).files:
                credit |= carrying.from_later_bases(reader, earlier, verdict.entry.round.head)
                left = carrying.through_renames(
                    reader,
                    case.whole,
                    due.without(credit),
                    _checked(earlier),
                    lambda _: credit,  # noqa: B023
                )
    return left, settling


def _checked(change: Change) -> carrying.Checked:
    return carrying.Checked(change.before.tree, change.after.tree, change.paths)


def still_applies(case: Case, round_: Round, unsettled: Change) -> bool:
    """A push leaves a quiz open unless the lines that it asks about are gone."""
    if round_.context != case.pull.context or (case.is_strict and round_.lenient):
        return False
    has_new_model = case.model and not case.why_no_model and not case.ledger.calls
    if has_new_model and round_.is_self_check and not round_.is_gradable:
        return False
    if case.is_unchanged_since(round_):
        return True
    evidence = [item for question in round_.asked.values() for item in question.evidence]
    changed = [item for item in evidence if item.path in round_.in_scope] or evidence
    is_due = any(item.path in unsettled.paths for item in changed)
    return is_due and all(_is_still_there(case, item) for item in changed)


def _is_still_there(case: Case, item: Evidence) -> bool:
    found = locate(item, case.whole)
    return found is not None and found.removed == item.removed


def new_round(case: Case, unsettled: Change) -> Round | None:
    """None if the model is away, and the built-in author has nothing that a gate could rest on."""
    calls = case.ledger.calls
    case.clone.fetch_files(case.pull.head)
    work = _work(case, unsettled)
    material = gather(unsettled, work, case.settings)
    quiz, impasse = _write(case, material)
    round_ = Round(
        quiz=quiz,
        before=case.whole.before.tree,
        head=case.pull.head,
        fingerprint=case.whole.digest,
        context=case.pull.context,
        work=work,
        checkpoint="plan" if material.stage == "plan" else "pr",
        in_scope=unsettled.paths,
        lenient=not case.is_strict and unsettled.marks != case.due.marks,
        impasse=impasse,
    )
    fell_back = case.ledger.calls > calls and round_.is_self_check
    return None if case.is_strict and fell_back and not round_.is_gradable and _wait(case, round_) else round_


def _wait(case: Case, round_: Round) -> bool:
    """Put the outage on record. After a few, waiting would be a trap, and the `ungraded` setting decides."""
    ledger, shown = case.ledger, standing.AUTHOR_DOWN
    if (outages := sum(record.quiz == _UNWRITTEN for record in ledger.records)) >= MOST_OUTAGES:
        return False
    ledger.record(Record(case.pull.number, _UNWRITTEN, "outage"), round_, "error", shown.text, case.pull.url)
    notes = Notes(ledger)
    cause = prose(round_.quiz.notices[-1].removesuffix(" The built-in author is used instead."))
    notes.add(f"unwritten.{outages}", f"{cause} Comment `/knowledge-check` to try again.")
    notes.post()
    return True


def issue(case: Case, round_: Round, *, is_follow_up: bool = False) -> Entry:
    """The record comes second: a quiz that lacks one is void, and the next run replaces it."""
    while True:
        visible = render_quiz(case, round_, is_follow_up=is_follow_up)
        stored = abridged(round_)
        marker = Marker("quiz", round_.head, digest(visible), sealed=case.seal.close(dump_round(stored)))
        if len(marker.over(visible).encode()) <= LARGEST_QUIZ or not (smaller := _smaller(round_)):
            break
        round_ = smaller
    comment = case.ledger.post(marker, visible)
    shown = standing.waiting(round_, case.settings, case.ledger.failures())
    record = Record(case.pull.number, round_.quiz.id, "issued", entry=marker.digest)
    case.ledger.record(record, round_, shown.state(case.settings.mode), shown.text, comment.url)
    return Entry(comment, marker, stored)


def abridged(round_: Round) -> Round:
    """A comment has no room for thousands of paths."""
    quiz, total = round_.quiz, len(round_.in_scope) + len(round_.quiz.not_quizzed)
    asked = {path for question in (*quiz.questions, *quiz.spares) for path in question.paths}
    in_scope = tuple(sorted(round_.in_scope, key=lambda path: path not in asked)[:MOST_PATHS])
    not_quizzed = quiz.not_quizzed[:MOST_PATHS]
    if (kept := len(in_scope) + len(not_quizzed)) == total:
        return round_
    notice = f"The lists of files here cover {kept:,} of the {total:,} in the diff."
    quiz = replace(quiz, not_quizzed=not_quizzed, notices=(*quiz.notices, notice))
    return replace(round_, quiz=quiz, in_scope=in_scope)


def _smaller(round_: Round) -> Round | None:
    quiz = round_.quiz
    if quiz.spares:
        return replace(round_, quiz=replace(quiz, spares=quiz.spares[:-1]))
    if len(round_.asked) > 1:
        return replace(round_, quiz=replace(quiz, questions=quiz.questions[:-1]))
    return None


def _write(case: Case, material: Material) -> tuple[Quiz, Impasse]:
    ledger = case.ledger
    failures = ledger.failures() if case.is_strict else 0
    if failures >= MOST_FAILURES:
        quiz_id = f"{case.rng.getrandbits(32):08x}"
        return Quiz(quiz_id, "", "", (), not_quizzed=material.change.not_quizzed), "failures"
    answered = [verdict.entry.round for verdict in ledger.verdicts() if verdict.entry]
    asked = tuple(question.prompt for round_ in answered for question in round_.quiz.questions)
    why_no_model = case.why_no_model
    quiz = compose(replace(material, asked=asked), case.spend_call(), case.rng, ledger.shown())
    quiz = replace(quiz, notices=(*filter(None, [why_no_model]), *quiz.notices))
    if any(question.gradable for question in quiz.questions):
        return quiz, ""
    # A second explanation that nobody can grade would get no further than the first.
    explained = case.is_strict and any(map(case.is_unchanged_since, answered))
    if quiz.questions and not failures and not explained:
        return quiz, ""
    return replace(quiz, questions=(), spares=()), "exhausted" if failures else "ungradable"


def _work(case: Case, unsettled: Change) -> Work:
    own = commits(case.clone.repository, "-20", f"{case.clone.base}..{case.pull.head}")
    subjects = [case.pull.title, *(commit.subject for commit in own)]
    plans = plan_paths(unsettled) or plan_paths(case.whole)
    finder = WorkFinder(case.whole.after, case.settings, case.whole.paths)
    return finder.current(case.pull.branch, subjects, plans)
