"""XP, streaks and badges on screen: the welcome card, and what an answer or a session earned."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import date

from rich.text import Text

from knowledge_check.learner import mastery
from knowledge_check.learner.answers import Result
from knowledge_check.learner.badges import BADGES
from knowledge_check.learner.mastery import Mastery
from knowledge_check.learner.progress import Progress
from knowledge_check.practice.session import AnsweredCard, Session
from knowledge_check.terminal.screen import Screen
from knowledge_check.text.escaping import one_line, plural

LEVEL_COLOURS = {
    mastery.NOVICE: "red",
    mastery.FAMILIAR: "yellow",
    mastery.PROFICIENT: "green",
    mastery.EXPERT: "cyan",
}
_MARKS: dict[Result | None, tuple[str, str]] = {
    "correct": ("right", "green"),
    "partial": ("partly right", "yellow"),
    "incorrect": ("missed", "red"),
    None: ("ungraded", "blue"),
}


def mark(screen: Screen, result: Result | None) -> Text:
    glyph, colour = _MARKS[result]
    return Text(screen.glyph(glyph), colour)


def dotted(screen: Screen, parts: Iterable[str | Text]) -> Text:
    texts = (Text(one_line(part)) if isinstance(part, str) else part for part in parts if part)
    return Text.assemble((f" {screen.glyph('dot')} ", "dim")).join(texts)


def row(screen: Screen, label: str, text: str | Text, style: str = "") -> None:
    screen.say(text, style, label=Text(f"{label:<9}", "dim"), indent=2)


def show_totals(screen: Screen, totals: Progress, badges: Sequence[str], today: date) -> None:
    rank = totals.rank
    row(screen, "Level", dotted(screen, [Text(str(rank.number), "bold"), Text(rank.title, "bold")]))
    share = (totals.xp - rank.floor) / (rank.ceiling - rank.floor) if rank.ceiling else 1
    ahead = f" ({rank.ceiling - totals.xp:,} to level {rank.number + 1})" if rank.ceiling else ""
    row(screen, "XP", Text.assemble(screen.bar(share, style="magenta"), f" {totals.xp:,}", (ahead, "dim")))
    if totals.best_streak:
        streak = plural(totals.streak_on(today), "day")
        row(screen, "Streak", Text.assemble(streak, (f" (best {totals.best_streak:,})", "dim")))
    if badges:
        row(screen, "Badges", Text.assemble(", ".join(badges), (f" ({len(badges)} of {len(BADGES)})", "dim")))


def show_badges(screen: Screen, badges: Iterable[str]) -> None:
    for badge in badges:
        text = Text.assemble((f"New badge: {badge}", "bold magenta"), f", for {BADGES[badge]}")
        screen.say(text, indent=2)


def movement(screen: Screen, before: Mastery, after: Mastery) -> Text:
    arrow = "→" if screen.unicode else "->"
    start = f"{before.confidence / 100:.2f} {arrow} " * (before.confidence != after.confidence)
    level = after.level.name if after.level == before.level else f"now {after.level.name}"
    confidence = f"{one_line(after.module)} {start}{after.confidence / 100:.2f} "
    return Text.assemble(confidence, (level, LEVEL_COLOURS[after.level]))


def show_earnings(screen: Screen, turn: AnsweredCard, already_paid: int = 0) -> None:
    if turn.receipt:
        xp = Text(f"+{turn.xp - already_paid} XP", "bold magenta") if turn.xp > already_paid else ""
        screen.say(dotted(screen, [xp, movement(screen, turn.receipt.before, turn.receipt.after)]), indent=2)
    show_badges(screen, turn.badges)


def show_gains(screen: Screen, session: Session, totals: Progress) -> None:
    """The rows that end every session."""
    receipts = [turn.receipt for turn in session.turns if turn.receipt]
    first = {receipt.after.module: receipt.before for receipt in reversed(receipts)}
    for number, after in enumerate({receipt.after.module: receipt.after for receipt in receipts}.values()):
        row(screen, "" if number else "Modules", movement(screen, first[after.module], after))
    level_up = totals.rank.number > session.opening.rank.number
    gains = [
        Text(f"+{session.xp} XP", "bold magenta"),
        Text("Level up!", "bold green") if level_up else "",
        *(Text(badge, "magenta") for badge in session.badges),
    ]
    if session.xp or session.badges:
        row(screen, "Earned", dotted(screen, gains))
