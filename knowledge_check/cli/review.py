"""`review`: a cold quiz on the person's own recent commits."""

from __future__ import annotations

import click

from knowledge_check.cli.parts import open_workspace, persons_screen, say
from knowledge_check.cli.practice import author_option
from knowledge_check.text.escaping import plural


@click.command("review")
@click.argument("count", metavar="[N]", type=click.IntRange(min=1), default=5)
@author_option
def review_command(count: int, author: str | None) -> int:
    """See what stuck from your last N commits (default 5)."""
    from knowledge_check.practice.review import plan_review
    from knowledge_check.terminal.practice.review import run_review

    with open_workspace({"author": author}) as workspace:
        review = plan_review(workspace, count)
        if not review.commits:
            say(
                f"Nothing to review: no commit on this branch is by {workspace.repository.developer}. "
                "Check `git config user.email`, or try `knowledge-check practice`."
            )
        elif not review.paths:
            say(
                f"Nothing to review: your last {plural(len(review.commits), 'commit')} left no code to ask "
                "about. Give a larger N, or try `knowledge-check practice`."
            )
        elif screen := persons_screen(workspace, "`knowledge-check review` in a terminal"):
            run_review(screen, workspace, review)
        else:
            return 1
    return 0
