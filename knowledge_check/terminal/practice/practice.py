"""`practice` at the terminal, from the welcome card to the risk map."""

from __future__ import annotations

import contextlib
from collections import Counter

from rich.text import Text

from knowledge_check.learner import badges, mastery, progress
from knowledge_check.learner.answers import CHALLENGE_XP, KIND_XP
from knowledge_check.practice.boss import BONUS_XP, Fight, plan_fight
from knowledge_check.practice.component import Component
from knowledge_check.practice.drill import LENGTHS, open_modules, practice_queue
from knowledge_check.practice.risk import risk_map
from knowledge_check.practice.survey import Survey
from knowledge_check.practice.writing import Writer
from knowledge_check.terminal.practice.asking import QUIT, Asker
from knowledge_check.terminal.practice.risk_map import show_risk_map
from knowledge_check.terminal.practice.scores import dotted, mark, row, show_badges, show_gains, show_totals
from knowledge_check.terminal.screen import Screen
from knowledge_check.terminal.tty import Left
from knowledge_check.text.escaping import one_line, plural
from knowledge_check.workspace import Workspace

MODES = {
    "quick": ("Quick", f"{LENGTHS['quick']} questions"),
    "standard": ("Standard", f"{LENGTHS['standard']} questions"),
    "deep": ("Deep dive", f"{LENGTHS['deep']} questions"),
    "boss": ("Boss fight", "3 to 5 linked questions on the most complex module"),
}
_KINDS = {"explain": "Explain this", "what-happens": "What happens when", "connect": "Connect the dots"}
_MASTERED = "Every module is mastered, and none is due. Try a boss fight"
_UNASKED_ON_MAP = 5


class PracticeScreen:
    def __init__(self, screen: Screen, workspace: Workspace, survey: Survey) -> None:
        self._screen, self._workspace, self._survey = screen, workspace, survey
        self._writer = Writer(workspace, survey.snapshot)
        self._asker = Asker(screen, workspace, self._writer)

    def run(self, mode: str | None) -> None:
        self._welcome()
        try:
            with contextlib.suppress(Left):
                if (mode := mode or self._choose()) == "boss":
                    self._fight()
                else:
                    self._drill(LENGTHS[mode])
        finally:
            self._writer.stop()
        if self._asker.session.turns or self._asker.session.skipped:
            self._sum_up()
        self._screen.show()

    def _welcome(self) -> None:
        screen, history, today = self._screen, self._workspace.history, self._workspace.today
        root = self._workspace.repository.root
        new = badges.award(history, self._workspace.clock())  # checks earn them in silence
        screen.heading("Practice", root.name if root else "", style="bold cyan")
        show_totals(screen, progress.load(history), badges.earned(history), today)
        known = [item for item in mastery.by_module(history).values() if item.module in self._survey.modules]
        counts = {
            "due for review": sum(grasp.is_due(today) for grasp in known),
            "mastered": sum(grasp.is_mastered(today) for grasp in known),
            "never asked about": len(self._survey.modules) - len(known),
        }
        detail = ", ".join(f"{count:,} {label}" for label, count in counts.items() if count)
        aside = detail and f" ({detail if known else 'none asked about yet'})"
        row(screen, "Modules", Text.assemble(f"{len(self._survey.modules):,}", (aside, "dim")))
        if new:
            screen.show()
            show_badges(screen, new)

    def _choose(self) -> str:
        screen = self._screen
        is_mastered = not open_modules(self._workspace, self._survey)
        screen.show()
        if is_mastered:
            screen.say(f"{_MASTERED}.", "bold green")
            screen.show()
        for number, (name, about) in enumerate(MODES.values(), 1):
            screen.say(about, "dim", label=Text.assemble((f"{number}) ", "bold"), f"{name:<12}"), indent=2)
        screen.show()
        default = "boss" if is_mastered else "quick"
        hint = screen.hint("1-4 to choose", f"Enter {MODES[default][0].lower()}", "q quit")
        while typed := screen.ask(hint).lower():
            if typed in QUIT:
                raise Left
            for number, (mode, (name, _)) in enumerate(MODES.items(), 1):
                if typed == str(number) or name.lower().startswith(typed):
                    return mode
        return default

    def _drill(self, length: int) -> None:
        screen, asker = self._screen, self._asker
        queue = practice_queue(self._workspace, self._survey, self._writer)
        for number in range(1, length + 1):
            with asker.writing():
                card = queue.draw()
            if card is None:
                screen.show()
                screen.say(self._why_no_more(number - 1), "yellow")
                return
            if number < length:
                queue.prepare()
            title = (f"Question {number} of {length}", _KINDS[card.kind], f"{KIND_XP[card.kind]} XP")
            turn = asker.play(card, "practice", *title)
            if turn is None and asker.session.skip():
                screen.say("Know it already? Show it.", "bold yellow")
                turn = asker.play(queue.another_like(card), "spot-check", "Spot check", f"{CHALLENGE_XP} XP")
            if turn is None:
                screen.say("Skipped. Nothing changes.", "dim")
                continue
            if number < length:
                queue.prepare()  # again, in case this answer has changed the level
            asker.follow_up(turn, is_last=number == length)

    def _why_no_more(self, asked: int) -> str:
        if not open_modules(self._workspace, self._survey):
            return f"{_MASTERED}: `knowledge-check practice boss`."
        found = f"only {plural(asked, 'question')}" if asked else "no question"
        if self._writer.model:
            return f"The code that is open for practice holds {found}."
        return (
            f"The built-in author finds {found} in the code that is open for practice. A model can ask more."
        )

    def _fight(self) -> None:
        screen, asker = self._screen, self._asker
        with asker.writing():
            fight = plan_fight(self._workspace, self._survey, self._writer)
        if fight is None:
            screen.show()
            screen.say("No module holds the three questions that a boss fight needs.", "yellow")
            return
        count = len(fight.cards)
        screen.heading("Boss fight", fight.module, style="bold red")
        screen.say(f"{count} questions, {CHALLENGE_XP} XP each, and {BONUS_XP} more for getting them all.")
        try:
            for number, card in enumerate(fight.cards, 1):
                if turn := asker.play(card, "boss", f"Question {number} of {count}", "Boss fight"):
                    asker.follow_up(turn, is_last=number == count)
                else:
                    asker.session.skipped += 1
        finally:  # the last answer may be in, however the person leaves
            won = asker.session.end_fight(fight)
        self._show_outcome(fight, won)

    def _show_outcome(self, fight: Fight, won: list[str] | None) -> None:
        screen = self._screen
        if won is None:
            screen.heading("The boss survives, this time", style="bold yellow")
        else:
            screen.heading("Boss defeated", f"+{BONUS_XP} XP", style="bold green")
            show_badges(screen, won)
        module = self._survey.modules[fight.module]
        busiest = ", ".join(file.path.rpartition("/")[2] for file in module.files[:3])
        screen.say(Text(f"About {one_line(fight.module)}", "bold"))
        screen.say(fight.brief or f"Its logic is thickest in {one_line(busiest)}. The parts to know:")
        screen.show()
        for part in fight.parts:
            show_component(screen, part)

    def _sum_up(self) -> None:
        screen, session = self._screen, self._asker.session
        risks = risk_map(self._workspace, self._survey)
        counts = Counter(turn.result or "not counted" for turn in session.turns) + Counter(
            skipped=session.skipped
        )
        marks = Text().join(mark(screen, turn.result) for turn in session.turns)
        screen.heading("Summary", style="bold cyan")
        row(
            screen, "Answers", dotted(screen, [marks, ", ".join(f"{n} {name}" for name, n in counts.items())])
        )
        if session.turns:
            show_gains(screen, session, risks.progress)
            show_totals(screen, risks.progress, (), risks.today)
            self._asker.show_author()
        show_risk_map(screen, risks, _UNASKED_ON_MAP)


def show_component(screen: Screen, component: Component) -> None:
    place = Text(one_line(f"{component.path}:{component.lines.start}"), "cyan")
    screen.say(dotted(screen, [Text(one_line(component.name), "bold"), place]), indent=2)
    if component.merits:
        screen.say(", ".join(component.merits), "dim", indent=4)
