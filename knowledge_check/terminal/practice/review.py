"""`review` at the terminal."""

from __future__ import annotations

import contextlib
from collections import Counter

from rich.text import Text

from knowledge_check.learner import progress
from knowledge_check.practice.review import GRADES, QUESTIONS, Review, review_queue
from knowledge_check.practice.writing import Writer
from knowledge_check.terminal.practice.asking import Asker
from knowledge_check.terminal.practice.scores import mark, show_gains, show_totals
from knowledge_check.terminal.screen import Screen
from knowledge_check.terminal.tty import Left
from knowledge_check.text.escaping import one_line, plural
from knowledge_check.workspace import Workspace


def run_review(screen: Screen, workspace: Workspace, review: Review) -> None:
    writer = Writer(workspace, review.snapshot)
    asker, queue = Asker(screen, workspace, writer), review_queue(workspace, review, writer)
    commits = "last commit" if len(review.commits) == 1 else f"last {len(review.commits):,} commits"
    screen.heading("Cold review", f"your {commits}", plural(len(review.paths), "file"), style="bold cyan")
    screen.say(f"Up to {QUESTIONS} questions on your code as it stands today, from memory.")
    screen.say("You may look at the code, but then a right answer counts as fuzzy.", "dim")
    try:
        with contextlib.suppress(Left):
            for number in range(1, QUESTIONS + 1):
                with asker.writing():
                    card = queue.draw()
                if card is None:
                    screen.show()
                    screen.say(
                        f"What is left of your {commits} holds no {'more ' * (number > 1)}questions. "
                        f"`knowledge-check review {max(10, 3 * len(review.commits))}` looks further back.",
                        "yellow",
                    )
                    break
                if number < QUESTIONS:
                    queue.prepare()
                if turn := asker.play(card, "review", f"Question {number}", "From memory"):
                    asker.follow_up(turn, is_last=number == QUESTIONS)
    finally:
        writer.stop()
    if asker.session.turns:
        _sum_up(screen, workspace, asker)
    screen.show()


def _sum_up(screen: Screen, workspace: Workspace, asker: Asker) -> None:
    turns, totals = asker.session.turns, progress.load(workspace.history)
    counts = Counter(turn.result for turn in turns)
    screen.heading(
        "Summary", ", ".join(f"{counts[key]} {name}" for key, name in GRADES.items()), style="bold cyan"
    )
    for turn in turns:
        sign, grade = mark(screen, turn.result), GRADES[turn.result] if turn.result else "not counted"
        about = Text.assemble(
            one_line(turn.card.question.concept), (f" ({one_line(turn.card.component.path)})", "dim")
        )
        screen.say(about, label=Text.assemble(sign, (f" {grade:<9} ", sign.style)), indent=2)
    if misses := counts["partial"] + counts["incorrect"]:
        subject = "That is now an open miss" if misses == 1 else f"Those {misses} are now open misses"
        screen.say(f"{subject}, for later checks and practice to come back to.", indent=2)
    screen.show()
    show_gains(screen, asker.session, totals)
    show_totals(screen, totals, (), workspace.today)
    asker.show_author()
