"""One of the edit gate's rounds at the terminal."""

from __future__ import annotations

from rich.text import Text

from knowledge_check.gate import cards, disputes, playing
from knowledge_check.gate.authored import restock
from knowledge_check.gate.progress import Progress
from knowledge_check.gate.state import Step
from knowledge_check.terminal.asking import read_answer
from knowledge_check.terminal.screen import Screen
from knowledge_check.workspace import Workspace

_ASCII = str.maketrans(
    {
        "🟢": "+",
        "🟡": "~",
        "🔴": "x",
        "⚪": "o",
        "🐉": "!!",
        "━": "=",
        "·": "|",
        "│": "|",
        "█": "#",
        "░": ".",
        "…": "...",
    }
)


class _Disputed(Exception):
    pass


def play(screen: Screen, workspace: Workspace, step: Step) -> Step:
    """To the round's end, or until it needs questions that nobody here can write. Raises Left."""
    while True:
        for card in filter(None, step.cards):
            _show(screen, card)
        if not (progress := step.progress):
            return step
        try:
            if progress.round.objection:
                step = disputes.reconsider(workspace)
            elif progress.current:
                step = playing.answer(workspace, progress.number, _ask(screen, progress), "terminal")
            else:
                _offer_dispute(screen, progress)
                if progress.is_over:
                    step = playing.go_on(workspace)
                elif _is_stuck(step := restock(workspace, step._replace(cards=()))):
                    return step
        except _Disputed:
            step = disputes.dispute(workspace, 0, screen.ask("What is wrong with it?", paragraph=True))


def _ask(screen: Screen, progress: Progress) -> str:
    def dispute() -> None:
        raise _Disputed

    assert progress.current and progress.wording
    _show(screen, cards.question_card(cards.chip(progress.round, progress.current), progress.wording))
    keys = {"dispute": ("the last answer", dispute)} if progress.just_missed else {}
    return read_answer(screen, progress.wording.question, keys)


def _offer_dispute(screen: Screen, progress: Progress) -> None:
    hint = f"Enter to go on {screen.glyph('dot')} dispute the last answer"
    if progress.just_missed and screen.ask(hint).lower() in ("d", "dispute"):
        raise _Disputed


def _is_stuck(step: Step) -> bool:
    return step.progress is not None and not step.progress.current and not step.progress.is_over


def _show(screen: Screen, card: str) -> None:
    screen.show()
    for line in card.split("\n"):
        text = line if screen.unicode else line.translate(_ASCII)
        if "│" in line:  # a preview keeps its height
            screen.show(Text(text[: screen.console.width], "dim"))
        else:
            style = "bold cyan" if line.startswith("━") else "bold" if line.startswith("[") else ""
            screen.say(text.lstrip(), style, indent=len(text) - len(text.lstrip()))
