"""After the answers: what was right, why, and the scorecard."""

from __future__ import annotations

from collections.abc import Iterable

from rich.text import Text

from knowledge_check.quiz.question import NotQuizzed
from knowledge_check.quiz.quiz import by_reason
from knowledge_check.quiz.scoring import Grade, Sheet
from knowledge_check.terminal.screen import Screen
from knowledge_check.text.escaping import one_line

_COLOURS = {"right": "green", "partly right": "yellow", "missed": "red", "ungraded": "blue", "void": "dim"}
_RESULTS = {
    "pass": ("Pass", "green"),
    "gaps-detected": ("Gaps detected", "red"),
    "ungraded": ("Ungraded", "blue"),
}


def teach(screen: Screen, grade: Grade, number: int | None = None) -> None:
    question, colour = grade.question, _COLOURS[grade.label]
    mark = Text(f"{screen.glyph(grade.label)} {f'{number}. ' if number else ''}", f"bold {colour}")
    screen.show()
    screen.say(question.prompt, label=mark)

    def row(label: str, text: str, style: str = "") -> None:
        screen.say(text, style, label=Text(f"{label:<9}", "dim"), indent=2)

    row("You", f"{grade.answer} ({grade.label})", colour)
    if question.type != "open" and grade.points != 1:
        row("Answer", question.key, "green")
    ungraded = question.concepts if grade.points is None else ()
    for label, concepts in (("Covered", grade.covered), ("Missed", grade.missed), ("Concepts", ungraded)):
        if concepts:
            row(label, "; ".join(concepts))
    row("Why", question.explanation)
    row("Where", ", ".join(dict.fromkeys(one_line(item.location) for item in question.evidence)), "dim")
    if grade.dispute:
        row("Dispute", f"{grade.dispute.outcome}. {grade.dispute.reason}".strip(), "yellow")


def show_score(screen: Screen, sheet: Sheet) -> None:
    title, colour = _RESULTS[sheet.result]
    marks = Text(" ").join(Text(screen.glyph(grade.label), _COLOURS[grade.label]) for grade in sheet.grades)
    line = Text.assemble((title, f"bold {colour}"), "  ", marks)
    if sheet.score is not None:
        line = Text.assemble(line, "  ", screen.bar(sheet.score / 100, style=colour), f" {sheet.score}%")
        line.append(f" (pass mark {sheet.pass_mark}%)", "dim")
    screen.show()
    screen.say(line)


def show_not_quizzed(screen: Screen, items: Iterable[NotQuizzed]) -> None:
    if parts := [f"{paths} ({reason})" for reason, paths in by_reason(items, 3, one_line).items()]:
        screen.say(f"Not quizzed: {'; '.join(parts)}", "dim")
