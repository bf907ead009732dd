"""A round's cards as plain text, which reads the same in a terminal and in a chat."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import Literal, NamedTuple

from knowledge_check.check.views import Lesson, QuestionView, Score
from knowledge_check.gate.progress import Progress, Turn
from knowledge_check.gate.receipt import Item, verdict_on
from knowledge_check.gate.round import Round, Wording
from knowledge_check.gate.rules import LADDERS
from knowledge_check.quiz.question import Excerpt
from knowledge_check.text.escaping import one_line, plural, printable

MARKS = {"understood": "🟢", "partial": "🟡", "gap": "🔴", "not quizzed": "⚪"}
BOSS = "🐉"
CHIP_WIDTH = 12
BAR_CELLS = 12
_PREVIEW_WIDTH = 100
_INDENT = " " * 7  # of an option's preview
_RULINGS = {
    "stands": "The key was checked again, and the grade stands.",
    "accepted": "The dispute is upheld.",
    "void": "The question does not count.",
}
_NOTES = {"partial": " (not at the first try)", "gap": " (missed)", "not quizzed": " (not graded)"}


class Part(NamedTuple):
    text: str
    role: Literal["text", "heading", "prompt", "code"] = "text"


Card = tuple[Part, ...]


def parts(card: Card | str) -> Card:
    return _card(card) if isinstance(card, str) else card


def as_text(card: Card | str) -> str:
    return "\n".join(part.text for part in parts(card))


def banner(round_: Round, streak: int) -> Card:
    bosses = [slot.concept for slot in round_.slots if slot.boss]
    facts = (
        "Knowledge check",
        "after the edits" if round_.closing else round_.work or "before the edits",
        round_.level,
        plural(len(round_.slots) - len(bosses), "question") + (f" + {len(bosses)} {BOSS}" if bosses else ""),
        f"streak {streak}" if streak else "",
    )
    stake = "" if round_.closing else " A miss restarts the round."
    announced = (
        f"{BOSS} Boss: {one_line(name)}, missed twice in a row, comes first.{stake}" for name in bosses
    )
    title = " · ".join(filter(None, facts))
    return _card(_heading(title), one_line(round_.brief), *map(one_line, round_.notices), *announced)


def chip(round_: Round, turn: Turn) -> str:
    slot, again = round_.slots[turn.slot], {"re-ask": "Re-ask", "follow-up": "Followup"}.get(turn.kind)
    if slot.boss:
        return f"{BOSS} {again or 'Boss'}"
    counted = [index for index, other in enumerate(round_.slots) if not other.boss]
    plain = "Change" if round_.closing else "Question"
    label = again or (LADDERS[round_.work][slot.rung - 1].label if slot.rung else plain)
    return f"{counted.index(turn.slot) + 1}/{len(counted)} {label}"[:CHIP_WIDTH]


def preview(excerpt: Excerpt) -> str:
    """Long lines are cut, as wrapping would make one preview taller than the rest."""
    rows = textwrap.dedent(printable(excerpt.text).expandtabs(4)).split("\n")
    digits = len(str(excerpt.line + len(rows) - 1))
    numbered = (f"{number:>{digits}} │ {row}".rstrip() for number, row in enumerate(rows, excerpt.line))
    return "\n".join(
        row if len(row) <= _PREVIEW_WIDTH else f"{row[: _PREVIEW_WIDTH - 1]}…" for row in numbered
    )


def question_card(label: str, wording: Wording) -> Card:
    question = QuestionView.of(wording.question)
    lines: list[Part | str] = [Part(preview(question.excerpt), "code")] if question.excerpt else []
    lines.append(Part(f"[{label}] {printable(question.prompt)}", "prompt"))
    for index, (letter, option) in enumerate(question.options.items()):
        lines.append(f"  {letter}) {one_line(option)}")
        for excerpt in wording.previews[index : index + 1]:
            lines += [
                _INDENT + one_line(excerpt.path),
                Part(textwrap.indent(preview(excerpt), _INDENT), "code"),
            ]
    return _card(*lines)


def lesson_card(lesson: Lesson) -> Card:
    grade, dispute = lesson.grade, lesson.grade.dispute
    ruling = f"{_RULINGS[dispute.outcome]} {dispute.reason}" if dispute else ""
    if dispute and dispute.outcome != "accepted":
        return _card(*map(one_line, (*lesson.notices, ruling)))
    verdicts: dict[float | None, str] = {
        1: f"{MARKS['understood']} Right: {grade.answer}",
        0.5: f"{MARKS['partial']} Partly right.",
        0: f"{MARKS['gap']} Missed. You said: {grade.answer}",
        None: f"{MARKS['not quizzed']} Not graded.",
    }
    *facts, why = (f"{title}: {text}" for title, text in lesson.facts.items())
    places = ", ".join(dict.fromkeys(item.location for item in grade.question.evidence))
    return _card(
        *map(one_line, (ruling, verdicts[grade.points], *lesson.notices, *facts, f"{why} ({places})"))
    )


def restart(progress: Progress) -> str:
    reasons = {
        "round": f"{BOSS} Back to the start: the round goes on once you have answered the boss rightly.",
        "rung": "A further miss: this rung starts over.",
    }
    return reasons.get(progress.restarted, "")


def scorecard(progress: Progress, score: Score) -> Card:
    rows = []
    for index, slot in enumerate(progress.round.slots):
        verdict = progress.verdict(index)
        note = _NOTES.get(verdict, " (beaten)" if slot.boss else "")
        concept = next((grade.question.concept for grade in progress.grades(index)), slot.concept)
        rows.append(f"{MARKS[verdict]} {f'{BOSS} ' if slot.boss else ''}{one_line(concept)}{note}")
    full = round((score.percent or 0) * BAR_CELLS / 100)
    total = "nothing was graded" if score.percent is None else f"{score.percent}% at the first try"
    return _card(_heading("Scorecard"), *rows, f"{'█' * full}{'░' * (BAR_CELLS - full)} {total}")


def change_list(items: Sequence[Item]) -> Card:
    return _card(*(one_line(f"- {item.place} {item.does}") for item in items))


def receipt(items: Sequence[Item], progress: Progress | None) -> Card:
    rows = []
    for item in items:
        verdict = verdict_on(item, progress)
        rows.append(f"{MARKS[verdict]} {verdict:<11}  {one_line(f'{item.place} {item.does}')}")
    return _card(_heading("Receipt"), *(rows or ["Nothing unchecked has changed."]))


def _heading(title: str) -> Part:
    return Part(f"━━ {title} ━━", "heading")


def _card(*lines: Part | str) -> Card:
    return tuple(Part(line) if isinstance(line, str) else line for line in lines if line)
