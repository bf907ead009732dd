"""After the answers: what was right, why, and the scorecard."""

from __future__ import annotations

from collections.abc import Iterable

from rich.text import Text

from knowledge_check.quiz.not_quizzed import NotQuizzed, by_reason
from knowledge_check.quiz.scoring import Grade, Sheet
from knowledge_check.terminal.screen import Screen
from knowledge_check.text.escaping import one_line

_COLOURS = {"right": "green", "partly right": "yellow", "missed": "red", "ungraded": "blue", "void": "dim"}
_RESULTS = {
    "pass": ("Pass", "green"),
    "gaps-detected": ("Gaps detected", "red"),
    "ungraded": ("Ungraded", "blue"),
}
_MOST_QUOTES = 4


def teach(screen: Screen, grade: Grade, number: int | None = None) -> None:
    question, colour = grade.question, _COLOURS[grade.label]
    mark = Text(f"{screen.glyph(grade.label)} {f'{number}. ' if number else ''}", f"bold {colour}")
    screen.show()
    screen.say(question.prompt, label=mark)
    _row(screen, "You", f"{grade.answer} ({grade.label})", colour)
    show_lesson(screen, grade)
    if grade.dispute:
        _row(screen, "Dispute", f"{grade.dispute.outcome}. {grade.dispute.reason}".strip(), "yellow")


def show_lesson(screen: Screen, grade: Grade) -> None:
    """The right answer and why; after a miss, the deciding lines too."""
    question = grade.question
    if question.type != "open" and grade.points != 1:
        _row(screen, "Answer", question.key, "green")
    ungraded = question.concepts if grade.points is None else ()
    for label, concepts in (("Covered", grade.covered), ("Missed", grade.missed), ("Concepts", ungraded)):
        if concepts:
            _row(screen, label, "; ".join(concepts))
    _row(screen, "Why", question.explanation)
    _row(screen, "Where", ", ".join(map(one_line, question.locations)), "dim")
    quoted = list(dict.fromkeys(question.evidence))[:_MOST_QUOTES] if grade.is_gap else []
    for item in sorted(quoted, key=lambda item: (item.removed, item.path, item.line)):
        quote = "\n".join(item.quote.split("\n")[:_MOST_QUOTES])
        screen.code(item.path, quote, item.line or 1, indent=11 if screen.console.width > 60 else 2)


def _row(screen: Screen, label: str, text: str, style: str = "") -> None:
    screen.say(text, style, label=Text(f"{label:<9}", "dim"), indent=2)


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
