"""One check at the terminal, from the brief to the scorecard."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable

from knowledge_check.check import grading
from knowledge_check.check.authoring import Authoring
from knowledge_check.check.check import Check
from knowledge_check.check.finish import Outcome, finish, reveal
from knowledge_check.quiz.question import Question
from knowledge_check.quiz.quiz import Quiz
from knowledge_check.quiz.scoring import Sheet, grade_alone
from knowledge_check.terminal.asking import read_answer, show_diff, show_question
from knowledge_check.terminal.screen import Screen
from knowledge_check.terminal.teaching import show_not_quizzed, show_score, teach
from knowledge_check.terminal.tty import Left
from knowledge_check.text.escaping import plural
from knowledge_check.workspace import Workspace


class Later(Left):
    """The person put the check off."""


class CheckScreen:
    def __init__(
        self,
        screen: Screen,
        workspace: Workspace,
        check: Check,
        *,
        may_postpone: bool = False,
        verbose: bool = False,
    ) -> None:
        self._screen, self._workspace, self._check = screen, workspace, check
        self._may_postpone, self._verbose = may_postpone, verbose

    def run(self, authoring: Authoring) -> Outcome | None:
        """None if there is no new question to ask. Raises Left if the person does not get to the end."""
        try:
            quiz, answers = self._open(authoring)
        finally:
            authoring.stop()
        if not quiz.questions:
            return None
        for number, question in list(enumerate(quiz.questions, 1))[len(answers) :]:
            answers.append(self._ask(question, f"Question {number} of {len(quiz.questions)}"))
        sheet = self._grade(quiz, answers)
        reveal(self._workspace, self._check, quiz.questions, sheet)
        self._screen.heading("Answers")
        for number, grade in enumerate(sheet.grades, 1):
            teach(self._screen, grade, number)
        quiz, sheet = self._hear_disputes(quiz, sheet)
        outcome = finish(self._workspace, self._check, quiz, sheet, "terminal")
        self._close(quiz, sheet, outcome)
        return outcome

    def _open(self, authoring: Authoring) -> tuple[Quiz, list[str]]:
        """The quiz, and the answers to those of its questions that were asked while a model wrote it."""
        answers: list[str] = []
        if (brief := authoring.begin()) is not None:
            self._introduce(brief)
            while question := self._next_question(authoring):
                answers.append(self._ask(question, f"Question {len(answers) + 1}"))
        quiz = authoring.quiz()
        if brief is None and quiz.questions:
            self._introduce(quiz.brief)
        self._warn(*quiz.notices)
        return quiz, answers

    def _next_question(self, authoring: Authoring) -> Question | None:
        question, model = authoring.next_question(wait=False), self._workspace.model
        if question or not model or not authoring.is_writing:
            return question
        with self._screen.working(f"Waiting for {model.name}'s questions..."):
            return authoring.next_question(wait=True)

    def _introduce(self, brief: str) -> None:
        check = self._check
        change = check.material.change
        extent = f"{plural(change.size, 'line')} in {plural(len(change.files), 'file')}"
        subject = "plan" if check.checkpoint == "plan" else extent
        self._screen.heading(
            "Knowledge check", check.work.ticket or check.work.branch, subject, style="bold cyan"
        )
        if check.repeat and change.files:
            self._screen.say("These lines are settled already, so this is a refresher.", "dim")
        if brief:
            self._screen.say(brief)

    def _ask(self, question: Question, title: str) -> str:
        screen = self._screen

        def view() -> None:
            material = self._check.material
            show_diff(screen, material.change, question.paths)
            for plan in material.documents:
                if plan.role == "plan" and plan.path not in material.change.paths:
                    screen.code(plan.path, plan.text)
            screen.heading(title)
            show_question(screen, question, verbose=self._verbose)

        def postpone() -> None:
            raise Later

        keys: dict[str, tuple[str, Callable[[], None]]] = {"v": ("view the diff", view)}
        if self._may_postpone:
            keys["l"] = ("later", postpone)
        screen.heading(title, question.topic)
        show_question(screen, question, verbose=self._verbose)
        return read_answer(screen, question, keys)

    def _grade(self, quiz: Quiz, answers: list[str]) -> Sheet:
        workspace = self._workspace
        waits = any(map(grading.needs_model, map(grade_alone, quiz.questions, answers)))
        with self._waiting("Grading...") if waits else contextlib.nullcontext():
            material, pass_mark = self._check.material, workspace.settings.pass_mark
            return grading.grade_answers(quiz.questions, answers, material, workspace.model, pass_mark)

    def _hear_disputes(self, quiz: Quiz, sheet: Sheet) -> tuple[Quiz, Sheet]:
        """Leaving here accepts the result: the answers are in, and are not thrown away."""
        with contextlib.suppress(Left):
            while any(not grade.dispute and grade.question.gradable for grade in sheet.gaps):
                if (index := self._disputed_question(sheet)) is None:
                    break
                objection = self._screen.ask("What is wrong with it?", paragraph=True)
                with self._waiting("Reconsidering..."):
                    sheet = grading.dispute(
                        sheet, index, objection, self._check.material, self._workspace.model
                    )
                reveal(self._workspace, self._check, (), sheet)
                teach(self._screen, sheet.grades[index], index + 1)
                longer, spare = quiz.with_replacement() if sheet.grades[index].void else (quiz, None)
                if spare:
                    answer = self._ask(spare, f"Question {len(longer.questions)}, in place of {index + 1}")
                    quiz, sheet = longer, grading.answer_replacement(sheet, index, spare, answer)
                    reveal(self._workspace, self._check, (spare,), sheet)
                    teach(self._screen, sheet.grades[-1], len(sheet.grades))
        return quiz, sheet

    def _disputed_question(self, sheet: Sheet) -> int | None:
        undisputed = [str(n) for n, grade in enumerate(sheet.grades, 1) if not grade.dispute]
        example = next(n for n, grade in enumerate(sheet.grades, 1) if grade.is_gap and not grade.dispute)
        self._screen.show()
        while typed := self._screen.ask(
            f"Enter to finish {self._screen.glyph('dot')} d{example} to dispute question {example}"
        ):
            if (asked := re.fullmatch(r"(?i)(?:d|dispute)?\s*(\d*)", typed)) and (
                asked[1] or str(example)
            ) in undisputed:
                return int(asked[1] or example) - 1
        return None

    def _close(self, quiz: Quiz, sheet: Sheet, outcome: Outcome) -> None:
        screen = self._screen
        show_score(screen, sheet)
        authors = " and ".join(dict.fromkeys(question.author or quiz.author for question in quiz.questions))
        tokens = quiz.tokens + sheet.tokens
        screen.say(f"Author: {authors}" + (f" ({tokens})" if tokens else ""), "dim")
        show_not_quizzed(screen, quiz.not_quizzed)
        if outcome.log:
            screen.say(f"Log: {outcome.log}", "dim")
        self._warn(*sheet.notices)
        self._warn(*outcome.notices, style="bold red" if outcome.blocked else "yellow")
        screen.show()

    def _waiting(self, label: str) -> contextlib.AbstractContextManager[None]:
        return self._screen.working(label) if self._workspace.model else contextlib.nullcontext()

    def _warn(self, *notices: str, style: str = "yellow") -> None:
        for notice in notices:
            self._screen.say(notice, style)
