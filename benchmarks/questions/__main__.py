"""python -m benchmarks.questions --help"""

from __future__ import annotations

import pkgutil
import statistics
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from benchmarks.questions import corpus, judging, running
from benchmarks.questions.guessers import above_chance
from benchmarks.questions.running import Result
from knowledge_check.errors import Failure, UsageError
from knowledge_check.settings.schema import Settings

RANGE = 5


@click.group()
def main() -> None:
    """Measure an author of questions on public commits."""


@main.command()
@click.argument("clones", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--half", type=click.Choice(["tuning", "reporting"]), default="tuning", show_default=True)
@click.option("--commits", default=60, show_default=True, help="Commits from each repository.")
@click.option("--skip", default=0, help="Start this many commits further back.")
@click.option("--ranges", default=12, show_default=True, help="Five-commit ranges from each repository.")
@click.option("--author", help="MODULE:NAME of a callable that returns another author.")
@click.option("--time", "timed", is_flag=True, help="Also time the built-in author in cold processes.")
@click.option("--export", type=click.Path(path_type=Path), help="Write sheets for a judge to this folder.")
@click.option("--sample", default=160, show_default=True, help="How many questions to export.")
def run(
    clones: Path,
    half: str,
    commits: int,
    skip: int,
    ranges: int,
    author: str | None,
    timed: bool,
    export: Path | None,
    sample: int,
) -> None:
    """Report yield and blind guessers. CLONES holds a clone of each repository, named OWNER+NAME."""
    writer = pkgutil.resolve_name(author)() if author else None
    singles = list(running.run(corpus.cases(clones, half, commits, skip), writer))
    spans = list(running.run(corpus.cases(clones, half, ranges, skip, RANGE), writer))
    least = Settings().min_lines
    click.echo("| Substantive | Count | With a graded question | With three |\n| --- | --- | --- | --- |")
    _yield("commits", singles)
    _yield(f"commits of {least} lines or more", [result for result in singles if result.size >= least])
    _yield("five-commit ranges", spans)
    for name in dict.fromkeys(result.case.repository for result in singles):
        _yield(f"commits of {name}", [result for result in singles if result.case.repository == name])
    questions = [question for result in singles for question in result.questions]
    click.echo(f"\nAsked: {dict(Counter(question.family for question in questions).most_common())}")
    for name, points in above_chance(questions).items():
        click.echo(f"Guesser, {name}: {points:+.1f} points")
    for trouble, count in Counter(text for r in (*singles, *spans) for text in r.troubles).items():
        click.echo(f"{count} x {trouble}")
    if timed:
        cuts = statistics.quantiles([running.cold_seconds(result.case) for result in singles], n=20)
        click.echo(f"Cold preview: median {cuts[9]:.2f} s, p95 {cuts[18]:.2f} s")
    if export:
        click.echo(f"Exported {judging.export(singles, export, sample, seed=skip)} questions to {export}")


@main.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def score(folder: Path) -> None:
    """Compare a judge's verdicts in FOLDER with the keys."""
    click.echo("\n".join(judging.score(folder.resolve())))


def _yield(name: str, results: Sequence[Result]) -> None:
    if results:
        one, three = (sum(len(r.questions) >= least for r in results) / len(results) for least in (1, 3))
        click.echo(f"| {name} | {len(results)} | {one:.0%} | {three:.0%} |")


if __name__ == "__main__":
    try:
        main()
    except (Failure, UsageError) as error:
        raise SystemExit(str(error)) from None
