"""Decide what is still unchecked, and ask about it."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from knowledge_check.authors.port import Material
from knowledge_check.change import carrying
from knowledge_check.change.change import Change, Marks
from knowledge_check.change.people import commits
from knowledge_check.change.work import Work, WorkFinder
from knowledge_check.check.compose import Composer
from knowledge_check.check.material import gather, plan_paths
from knowledge_check.github import statuses
from knowledge_check.github.ledger import SealedComment, Verdict
from knowledge_check.github.markers import LARGEST_COMMENT, Marker, digest
from knowledge_check.github.notes import Notes
from knowledge_check.github.posted_quiz import MOST_FAILURES, Impasse, PostedQuiz, dump_posted
from knowledge_check.github.quiz_comment import render_quiz
from knowledge_check.github.records import Record
from knowledge_check.github.run import Run
from knowledge_check.quiz.evidence import locate
from knowledge_check.quiz.question import Evidence
from knowledge_check.quiz.quiz import Quiz, new_id
from knowledge_check.text.markup import prose

MOST_PATHS = 120  # of each list in a sealed round
MOST_CARRIED = 5  # earlier results whose diffs are read again; each covers those before it
# The result comment holds the round again, with the answers and the log.
LARGEST_QUIZ = LARGEST_COMMENT // 2
MOST_OUTAGES = 2

_UNWRITTEN = "unwritten"  # in a record, for a quiz id


def unsettled_lines(run: Run) -> tuple[Change, list[Verdict]]:
    """What no result covers, and the results that cover the rest, newest first."""
    settling = [verdict for verdict in reversed(run.ledger.verdicts()) if run.settles(verdict)]
    reader, due = run.clone.reader(run.settings), run.due
    last = settling[0].entry.posted if settling and settling[0].entry else None
    if last and last.before == due.before.tree and (earlier := run.change_of(last)):
        due = carrying.with_reordering(reader, due, _checked(earlier))
    for index, verdict in enumerate(settling if due.marks == run.due.marks else ()):
        # A rebase leaves the fingerprint alone, so this needs no commit that a force-push took away.
        if verdict.entry and run.is_unchanged_since(verdict.entry.posted):
            return run.whole.without(run.whole.marks), settling[index:]
    credit: Marks = Counter()
    left = due
    for verdict in settling[:MOST_CARRIED]:
        if left.files and verdict.entry and (earlier := run.change_of(verdict.entry.posted)):
            credit |= earlier.marks
            if (left := due.without(credit)).files:
                credit |= carrying.from_later_bases(reader, earlier, verdict.entry.posted.head)
                left = carrying.through_renames(
                    reader,
                    run.whole,
                    due.without(credit),
                    _checked(earlier),
                    lambda _: credit,  # noqa: B023
                )
    return left, settling


def _checked(change: Change) -> carrying.Checked:
    return carrying.Checked(change.before.tree, change.after.tree, change.paths)


def still_applies(run: Run, posted: PostedQuiz, unsettled: Change) -> bool:
    """A push leaves a quiz open unless the lines that it asks about are gone."""
    if posted.context != run.pull.context or (run.is_strict and posted.lenient):
        return False
    has_new_model = run.model and not run.why_no_model and not run.ledger.calls
    if has_new_model and posted.is_self_check and not posted.is_gradable:
        return False
    if run.is_unchanged_since(posted):
        return True
    evidence = [item for question in posted.asked.values() for item in question.evidence]
    changed = [item for item in evidence if item.path in posted.in_scope] or evidence
    is_due = any(item.path in unsettled.paths for item in changed)
    return is_due and all(_is_still_there(run, item) for item in changed)


def _is_still_there(run: Run, item: Evidence) -> bool:
    found = locate(item, run.whole)
    return found is not None and found.removed == item.removed


def new_quiz(run: Run, unsettled: Change) -> PostedQuiz | None:
    """None if the model is away, and the built-in author has nothing that a gate could rest on."""
    run.clone.fetch_files(run.pull.head)
    work = _work(run, unsettled)
    material = gather(unsettled, work, run.settings)
    quiz, impasse = _write(run, material)
    posted = PostedQuiz(
        quiz=quiz,
        before=run.whole.before.tree,
        head=run.pull.head,
        fingerprint=run.whole.digest,
        context=run.pull.context,
        work=work,
        checkpoint="plan" if material.stage == "plan" else "pr",
        in_scope=unsettled.paths,
        lenient=not run.is_strict and unsettled.marks != run.due.marks,
        impasse=impasse,
    )
    fell_back = quiz.model_failure and posted.is_self_check
    return None if run.is_strict and fell_back and not posted.is_gradable and _wait(run, posted) else posted


def _wait(run: Run, posted: PostedQuiz) -> bool:
    """Put the outage on record. After a few, waiting would be a trap, and the `ungraded` setting decides."""
    ledger, shown = run.ledger, statuses.AUTHOR_DOWN
    if (outages := sum(record.quiz == _UNWRITTEN for record in ledger.records)) >= MOST_OUTAGES:
        return False
    ledger.record(Record(run.pull.number, _UNWRITTEN, "outage"), posted, "error", shown.text, run.pull.url)
    notes = Notes(ledger)
    cause = prose(f"Could not use {run.model and run.model.name}: {posted.quiz.model_failure}.")
    notes.add(f"unwritten.{outages}", f"{cause} Comment `/knowledge-check` to try again.")
    notes.post()
    return True


def issue(run: Run, posted: PostedQuiz, *, is_follow_up: bool = False) -> SealedComment:
    """The record comes second: a quiz that lacks one is void, and the next run replaces it."""
    while True:
        visible = render_quiz(run, posted, is_follow_up=is_follow_up)
        stored = abridged(posted)
        marker = Marker("quiz", posted.head, digest(visible), sealed=run.seal.close(dump_posted(stored)))
        if len(marker.over(visible).encode()) <= LARGEST_QUIZ or not (smaller := _smaller(posted)):
            break
        posted = smaller
    comment = run.ledger.post(marker, visible)
    shown = statuses.waiting(posted, run.settings, run.ledger.failures())
    record = Record(run.pull.number, posted.quiz.id, "issued", entry=marker.digest)
    run.ledger.record(record, posted, shown.state(run.settings.mode), shown.text, comment.url)
    return SealedComment(comment, marker, stored)


def abridged(posted: PostedQuiz) -> PostedQuiz:
    """A comment has no room for thousands of paths."""
    quiz, total = posted.quiz, len(posted.in_scope) + len(posted.quiz.not_quizzed)
    asked = {path for question in (*quiz.questions, *quiz.spares) for path in question.paths}
    in_scope = tuple(sorted(posted.in_scope, key=lambda path: path not in asked)[:MOST_PATHS])
    not_quizzed = quiz.not_quizzed[:MOST_PATHS]
    if (kept := len(in_scope) + len(not_quizzed)) == total:
        return posted
    notice = f"The lists of files here cover {kept:,} of the {total:,} in the diff."
    quiz = replace(quiz, not_quizzed=not_quizzed, notices=(*quiz.notices, notice))
    return replace(posted, quiz=quiz, in_scope=in_scope)


def _smaller(posted: PostedQuiz) -> PostedQuiz | None:
    quiz = posted.quiz
    if quiz.spares:
        return replace(posted, quiz=replace(quiz, spares=quiz.spares[:-1]))
    if len(posted.asked) > 1:
        return replace(posted, quiz=replace(quiz, questions=quiz.questions[:-1]))
    return None


def _write(run: Run, material: Material) -> tuple[Quiz, Impasse]:
    ledger = run.ledger
    failures = ledger.failures() if run.is_strict else 0
    if failures >= MOST_FAILURES:
        return Quiz(new_id(run.rng), "", "", (), not_quizzed=material.change.not_quizzed), "failures"
    answered = [verdict.entry.posted for verdict in ledger.verdicts() if verdict.entry]
    asked = tuple(question.prompt for posted in answered for question in posted.quiz.questions)
    why_no_model = run.why_no_model
    quiz = Composer(replace(material, asked=asked), run.rng, ledger.shown()).quiz(run.spend_call())
    quiz = replace(quiz, notices=(*filter(None, [why_no_model]), *quiz.notices))
    if any(question.gradable for question in quiz.questions):
        return quiz, ""
    # A second explanation that nobody can grade would get no further than the first.
    explained = run.is_strict and any(map(run.is_unchanged_since, answered))
    if quiz.questions and not failures and not explained:
        return quiz, ""
    return replace(quiz, questions=(), spares=()), "exhausted" if failures else "ungradable"


def _work(run: Run, unsettled: Change) -> Work:
    own = commits(run.clone.repository, "-20", f"{run.clone.base}..{run.pull.head}")
    subjects = [run.pull.title, *(commit.subject for commit in own)]
    plans = plan_paths(unsettled) or plan_paths(run.whole)
    finder = WorkFinder(run.whole.after, run.settings, run.whole.paths)
    return finder.current(run.pull.branch, subjects, plans)
