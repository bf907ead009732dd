"""The steps of a round under way: answers, further questions, and disputes."""

from __future__ import annotations

from dataclasses import replace

from knowledge_check.errors import UsageError
from knowledge_check.flows import grading
from knowledge_check.flows.round.authored import more_wordings
from knowledge_check.flows.round.ending import end_round
from knowledge_check.flows.round.state import Held, Step, hold, required_round
from knowledge_check.flows.round.subject import check_of
from knowledge_check.flows.workspace import Workspace
from knowledge_check.learner import questions
from knowledge_check.quiz.answers import is_dont_know, read_choice
from knowledge_check.quiz.question import LETTERS, Question
from knowledge_check.quiz.question_format import write_question
from knowledge_check.quiz.round import cards
from knowledge_check.quiz.round.draft import AGENT, read_draft
from knowledge_check.quiz.round.planning import Planner
from knowledge_check.quiz.round.progress import Progress
from knowledge_check.quiz.round.round import Attempt, Objection, Route
from knowledge_check.quiz.scoring import Dispute, Grade, Sheet, grade_alone
from knowledge_check.text.redaction import redact


def answer(workspace: Workspace, number: int, text: str, route: Route) -> Step:
    held = required_round(workspace)
    question = _question_due(workspace, held, number, route)
    if not text.strip() or (
        question.type == "choice" and not is_dont_know(text) and read_choice(question, text) is None
    ):
        letters = (
            f"a letter from A to {LETTERS[len(question.options) - 1]}" if question.options else "an answer"
        )
        raise UsageError(f'Question {number} takes {letters}, or "idk". It is still open.')
    grade = grade_alone(question, redact(text))
    if grading.needs_model(grade):
        material = check_of(workspace, held.subject).material
        grade = grading.grade_answers([question], [text], material, workspace.model, 0).grades[0]
    with workspace.history.transaction():
        if required_round(workspace) != held:
            raise UsageError(f"Question {number} has just been answered. Run `knowledge-check gate next`.")
        held = _with_attempt(workspace, held, grade, route)
        # After a last miss the round waits, so that its key can still be disputed.
        said = (cards.lesson(grade), cards.restart(Progress(held.round)))
        step = hold(workspace, held, *said) if grade.is_gap else _go_on(workspace, held, *said)
    return _restocked(workspace, step)


def go_on(workspace: Workspace) -> Step:
    """Where the round stands; it is ended if nothing is left to ask."""
    with workspace.history.transaction():
        return _go_on(workspace, required_round(workspace))


def add_questions(workspace: Workspace, data: object, origin: str) -> Step:
    """One question for each turn that lacks one, in order. Each keeps the concept of the one it follows."""
    with workspace.history.transaction():
        held = required_round(workspace)
        if not (progress := Progress(held.round)).wanted:
            raise UsageError("The round needs no more questions. Run `knowledge-check gate next`.")
        originals = [write_question(original(progress, turn.slot)) for turn in progress.wanted]
        draft = read_draft(
            data, origin, [{key: first[key] for key in ("topic", "evidence")} for first in originals]
        )
        entries = [
            entry._replace(question=replace(entry.question, concept=first["concept"]))
            for entry, first in zip(draft.entries, originals, strict=False)
        ]
        asked = questions.asked_prompts(
            workspace.history, {path for e in entries for path in e.question.paths}
        )
        planner = Planner(check_of(workspace, held.subject).material, workspace.rng, asked, closing=False)
        return hold(
            workspace, held._replace(round=replace(held.round, wordings=planner.add(entries, progress)))
        )


def original(progress: Progress, slot: int) -> Question:
    """The question that a re-ask or a replacement stands in for."""
    shown = (attempt.grade.question for attempt in progress.round.attempts if attempt.slot == slot)
    return next(shown)


def dispute(workspace: Workspace, number: int, reason: str) -> Step:
    """Stops the grading until `rule`. With no number: the question that was answered last."""
    with workspace.history.transaction():
        held = required_round(workspace)
        progress, attempts = Progress(held.round), held.round.attempts
        if held.round.objection:
            raise UsageError("A dispute is still open. Settle it first with `knowledge-check gate rule`.")
        number = number or max(1, len(attempts))
        if not (1 <= number <= len(attempts) or (number == progress.number and progress.current)):
            raise UsageError(f"Question {number} has not been asked. Name one that has.")
        if number <= len(attempts) and attempts[number - 1].grade.void:
            raise UsageError(f"Question {number} is void already. Run `knowledge-check gate next`.")
        held = held._replace(round=replace(held.round, objection=Objection(number, redact(reason))))
        return hold(
            workspace, held, f"Question {number} is disputed. Nothing is graded until that is settled."
        )


def rule(workspace: Workspace, ruling: str, why: str) -> Step:
    """`ruling` is "stands", "void", or the letter of the option that is really right."""
    with workspace.history.transaction():
        held = required_round(workspace)
        if not (objection := held.round.objection):
            raise UsageError("Nothing is disputed. Start with `knowledge-check gate dispute REASON`.")
        held, ruling, why = (
            held._replace(round=replace(held.round, objection=None)),
            ruling.lower(),
            redact(why),
        )
        if objection.number > len(held.round.attempts):
            return _rule_on_unanswered(workspace, held, Dispute(objection.reason, "void", why), ruling)
        grade = held.round.attempts[objection.number - 1].grade
        if ruling in ("stands", "void"):
            grade = replace(
                grade, dispute=Dispute(objection.reason, "void" if ruling == "void" else "stands", why)
            )
        else:
            grade = _with_key(grade, ruling, Dispute(objection.reason, "accepted", why))
        step = _regrade(workspace, held, objection.number, grade)
    return _restocked(workspace, step)


def reconsider(workspace: Workspace) -> Step:
    """Rule where no agent can: as in any other check, a model does, or else the question is void."""
    held = required_round(workspace)
    assert held.round.objection
    number, reason = held.round.objection
    if number > len(held.round.attempts):
        return rule(workspace, "void", "")
    sheet = Sheet((held.round.attempts[number - 1].grade,))
    sheet = grading.dispute(sheet, 0, reason, check_of(workspace, held.subject).material, workspace.model)
    with workspace.history.transaction():
        step = _regrade(workspace, held, number, sheet.grades[0])
    return _restocked(workspace, step._replace(cards=(*sheet.notices, *step.cards)))


def _question_due(workspace: Workspace, held: Held, number: int, route: Route) -> Question:
    progress, attempts = Progress(held.round), held.round.attempts
    if held.round.objection:
        raise UsageError("A dispute has stopped the grading. Settle it with `knowledge-check gate rule`.")
    if not progress.wording or number != progress.number:
        state = "is answered already" if 1 <= number < progress.number else "is not being asked"
        raise UsageError(f"Question {number} {state}. Run `knowledge-check gate next`.")
    question = progress.wording.question
    if route == "relay" and not workspace.settings.relay:
        raise UsageError(
            "Relayed answers count for nothing here (relay: false). Use the picker or a terminal."
        )
    if route == "relay" and question.options and any(attempt.route == "picker" for attempt in attempts):
        raise UsageError(
            "This round takes its answers from the picker. Run `knowledge-check gate next` and ask there."
        )
    return question


def _with_attempt(workspace: Workspace, held: Held, grade: Grade, route: Route) -> Held:
    turn = Progress(held.round).current
    assert turn and turn.wording is not None
    questions.record_asked(workspace.history, [grade.question], workspace.clock())
    attempts = (*held.round.attempts, Attempt(turn.slot, turn.wording, grade, route))
    return held._replace(round=replace(held.round, attempts=attempts))


def _go_on(workspace: Workspace, held: Held, *said: str) -> Step:
    if not Progress(held.round).is_over:
        return hold(workspace, held, *said)
    ended = end_round(workspace, held)
    return ended._replace(cards=(*said, *ended.cards))


def _restocked(workspace: Workspace, step: Step) -> Step:
    """An agent writes its own re-asks; any other author is asked here."""
    if not step.progress or not step.progress.wanted or step.progress.round.author == AGENT:
        return step
    held = required_round(workspace)
    added = more_wordings(workspace, check_of(workspace, held.subject), step.progress)
    return hold(
        workspace,
        held._replace(round=replace(held.round, wordings=(*held.round.wordings, *added))),
        *step.cards,
    )


def _regrade(workspace: Workspace, held: Held, number: int, grade: Grade) -> Step:
    return _go_on(workspace, held._replace(round=held.round.regraded(number, grade)), cards.lesson(grade))


def _rule_on_unanswered(workspace: Workspace, held: Held, void: Dispute, ruling: str) -> Step:
    wording = Progress(held.round).wording
    assert wording
    if ruling == "stands":
        return hold(workspace, held, f"The question stands. {void.reason}")
    if ruling != "void":
        raise UsageError("That question has no answer yet, so it either stands or is void. Rule again.")
    grade = Grade(wording.question, "", None, dispute=void)
    return _go_on(workspace, _with_attempt(workspace, held, grade, "relay"), cards.lesson(grade))


def _with_key(grade: Grade, letter: str, accepted: Dispute) -> Grade:
    """The answer already given is graded against the corrected key."""
    question = grade.question
    if (key := read_choice(question, letter)) is None or key == question.answer:
        raise UsageError(
            "Rule with `stands`, `void`, or the letter of the option that should have been the key."
        )
    corrected = replace(question, answer=key, explanation=accepted.reason or question.explanation)
    return replace(
        grade_alone(corrected, grade.answer), dispute=replace(accepted, reason="The key was corrected.")
    )
