"""Put one card to the person, say how it went, and take their follow-ups."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator

from rich.text import Text

from knowledge_check.check.attempt import WHY
from knowledge_check.check.views import QuestionView
from knowledge_check.learner.answers import Source
from knowledge_check.practice.component import SCREENFUL
from knowledge_check.practice.postponing import ask_again_tomorrow
from knowledge_check.practice.review import GRADES
from knowledge_check.practice.session import AnsweredCard, Session
from knowledge_check.practice.writing import Card, Writer
from knowledge_check.quiz.answers import DONT_KNOW, is_accepted
from knowledge_check.quiz.scoring import grade_alone
from knowledge_check.terminal.asking import read_answer, show_question
from knowledge_check.terminal.practice.scores import mark, row, show_earnings
from knowledge_check.terminal.screen import Screen
from knowledge_check.terminal.teaching import discuss, show_lesson
from knowledge_check.terminal.tty import Left
from knowledge_check.text.decoding import split_lines
from knowledge_check.text.escaping import one_line, plural
from knowledge_check.workspace import Workspace

QUIT = ("q", "quit", "exit")
AROUND = 25  # lines that each `v` adds on either side


class Skipped(Exception):
    pass


class Asker:
    def __init__(self, screen: Screen, workspace: Workspace, writer: Writer) -> None:
        self._screen, self._workspace, self._writer = screen, workspace, writer
        self.session = Session(workspace)

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Wait for questions, then say if the author had to fall back."""
        model = self._writer.model
        with self._screen.working(f"Waiting for {model.name}..." if model else "Reading the code..."):
            yield
        for notice in dict.fromkeys(self._writer.notices):
            self._screen.say(notice, "yellow")
        self._writer.notices.clear()

    def play(self, card: Card, source: Source, *title: str) -> AnsweredCard | None:
        """None if it was skipped, which fails a spot check instead. Raises Left."""
        try:
            typed, looked = self._ask(card, source, title)
        except Skipped:
            if source != "spot-check":
                return None
            typed, looked = DONT_KNOW, False
        with self._screen.working(
            "Grading...", grade_alone(card.question, typed).needs_model and self._workspace.model
        ):
            turn = self.session.answer(card, typed, source, looked=looked)
        self._show_result(turn)
        return turn

    def follow_up(self, turn: AnsweredCard, *, is_last: bool) -> None:
        """Also the pause that keeps the next question from scrolling a lesson away. Raises Left."""
        screen, model, postponed = self._screen, self._workspace.model, False
        while (is_miss := turn.lesson.grade.is_gap) or model or not is_last:
            may_dispute = not turn.lesson.why_not_disputable and turn.grade.answer != DONT_KNOW
            offers = {
                "Enter to go on": True,
                "d discuss": model,
                "x dispute": may_dispute,
                "t ask again tomorrow": is_miss and not postponed,
            }
            screen.show()
            typed = screen.ask(screen.hint(*(key for key, on in offers.items() if on))).lower()
            if typed in QUIT:
                raise Left
            if typed.rstrip("?") in ("d", "discuss", "w", "why"):
                discuss(screen, turn.attempt, 1, WHY if typed.startswith("w") or not model else "")
            elif typed in ("x", "dispute") and may_dispute:
                turn = self._dispute(turn)
            elif typed in ("t", "tomorrow", "again") and is_miss:
                ask_again_tomorrow(self._workspace, turn.card)
                screen.say("It will be first in tomorrow's practice.", indent=2)
                postponed = True
            elif not typed:
                return

    def show_author(self) -> None:
        authors = " and ".join(dict.fromkeys(turn.card.question.author for turn in self.session.turns))
        tokens = self._writer.tokens + self.session.tokens
        row(self._screen, "Author", authors + (f" ({tokens})" if tokens else ""), "dim")

    def _ask(self, card: Card, source: Source, title: tuple[str, ...]) -> tuple[str, bool]:
        """The answer, and whether code that was to be recalled was looked at."""
        screen, is_cold, looks = self._screen, source == "review", 0
        question, bare = card.question, QuestionView.of(card.question)._replace(excerpt=None)

        def view() -> None:
            """Each look shows more than the last."""
            nonlocal looks
            looks += 1
            reach = AROUND * (looks - is_cold)
            screen.show()
            self._show_code(card, range(passage.start - reach, passage.stop + reach))
            show_question(screen, bare)

        def skip() -> None:
            raise Skipped

        def leave() -> None:
            raise Left

        screen.heading(*title, style="bold yellow" if source == "spot-check" else "bold")
        passage = _passage(card)
        place = card.component.path + ("" if is_cold else f":{passage.start}")
        screen.say(Text(one_line(place), "cyan"), indent=2)
        screen.say(Text(one_line(card.component.area), "dim"), indent=2)
        screen.show()
        if not is_cold:
            self._show_code(card, passage)
        show_question(screen, QuestionView.of(question) if is_cold else bare)
        keys = {
            "skip": ("fails it" if source == "spot-check" else "it", skip),
            "v": ("look" if is_cold else "see more", view),
            "q": ("quit", leave),
        }
        typed = read_answer(screen, question, keys)
        if not is_accepted(question, typed) and typed.lower() in ("s", *QUIT):
            raise Skipped if typed.lower() == "s" else Left
        return typed, is_cold and looks > 0

    def _show_code(self, card: Card, lines: range) -> None:
        screen, component = self._screen, card.component
        rows = split_lines(card.material.source(component.path) or "")
        first, last = max(1, lines.start), min(len(rows), lines.stop - 1)
        above, below = first - component.lines.start, component.lines.stop - 1 - last
        if above > 0:
            screen.say(f"({plural(above, 'more line')} above)", "dim", indent=2)
        screen.code(component.path, "\n".join(rows[first - 1 : last]), first)
        if below > 0:
            screen.say(f"({plural(below, 'more line')} below)", "dim", indent=2)
        screen.show()

    def _show_result(self, turn: AnsweredCard) -> None:
        screen, grade, sign = self._screen, turn.grade, mark(self._screen, turn.result)
        screen.show()
        if grade.answer == DONT_KNOW and turn.source != "spot-check":
            lost = " (lost, for now)" * (turn.source == "review")
            screen.say(f"No problem, that is what this is for. Here is how it works{lost}.", "bold cyan")
        else:
            screen.say(Text(_verdict(turn), f"bold {sign.style}"), label=Text.assemble(sign, " "))
        show_lesson(screen, turn.lesson)
        screen.show()
        for notice in turn.lesson.notices:
            screen.say(notice, "yellow", indent=2)
        show_earnings(screen, turn)

    def _dispute(self, old: AnsweredCard) -> AnsweredCard:
        screen = self._screen
        if not (objection := screen.ask("What is wrong with it? Enter alone cancels", paragraph=True)):
            return old
        with screen.working("Reconsidering...", self._workspace.model):
            turn = self.session.dispute(objection)
        assert turn.grade.dispute
        outcome = "The grade stands." if turn.result == old.result else f"Regraded. {_verdict(turn)}"
        screen.show()
        screen.say(
            outcome if turn.result else "The question is void, and no longer counts.", "bold", indent=2
        )
        for remark in filter(None, (turn.grade.dispute.reason, *turn.lesson.notices)):
            screen.say(remark, indent=2)
        if turn.result != old.result:
            show_earnings(screen, turn, old.xp)
        return turn


def _verdict(turn: AnsweredCard) -> str:
    if turn.result is None:
        return "Not graded, so nothing changes."
    if turn.source == "review":
        was_looked_up = turn.grade != turn.lesson.grade
        return f"{GRADES[turn.result].capitalize()}{': right, but you had to look' * was_looked_up}."
    if turn.source == "spot-check":
        return f"Spot check {'passed' if turn.result == 'correct' else 'failed'}."
    return {"correct": "Correct.", "partial": "Partly correct.", "incorrect": "Not quite."}[turn.result]


def _passage(card: Card) -> range:
    """The component, or of a long one a screenful with the evidence in it."""
    component, lines = card.component, card.component.lines
    cited = [item.line for item in card.question.evidence if item.path == component.path]
    named = re.findall(
        r"(?:\bline |\w:)(\d{1,7})\b", " ".join((card.question.prompt, *card.question.options))
    )
    inside = [line for line in (*cited, *map(int, named)) if line in lines]
    if not inside and cited and not card.question.family:  # a model strayed from the marked lines
        return range(max(1, cited[0] - 10), cited[0] + 10)
    low, high = min(inside, default=lines.start), max(inside, default=lines.start)
    room = max(8, SCREENFUL - (high - low))
    if len(lines) <= high - low + room + 10:
        return lines
    start = max(lines.start, min(low - room // 2, lines.stop - 1 - (high - low) - room))
    return range(start, min(lines.stop, start + high - low + room + 1))
