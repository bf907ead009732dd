"""Measure the questions about dependencies and settings, which too few commits get for the main sample.

    python -m benchmarks.manifests CLONE... [--export FOLDER]

Score the judge's verdicts with `python -m benchmarks.questions score FOLDER`.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.questions import judging
from benchmarks.questions.corpus import ENVIRONMENT, Case
from benchmarks.questions.guessers import above_chance
from benchmarks.questions.running import Result
from knowledge_check.authors.builtin.manifests import manifest_questions
from knowledge_check.authors.builtin.manifests.entries import reader_for
from knowledge_check.authors.port import Material
from knowledge_check.change.git import Repository
from knowledge_check.quiz.vetting import vet
from knowledge_check.syntax.languages import grammar_for

MOST_FILES = 20


def cases(clone: Path, commits: int) -> Iterator[Case]:
    """Among the latest commits, those that edit both code and a manifest."""
    options = (
        "--min-parents=1",
        "--max-parents=1",
        f"-n{commits}",
        "--format=%x00%P %H",
        "--name-only",
        "--no-renames",
    )
    for entry in Repository(clone, ENVIRONMENT).text("log", *options).split("\0")[1:]:
        ids, *paths = entry.strip().split("\n")
        if len(paths) <= MOST_FILES and any(map(reader_for, paths)) and any(map(grammar_for, paths)):
            yield Case(str(clone), clone, *ids.split())


def ask(case: Case) -> Result:
    material = Material(case.read(), seed=int(case.after[:8], 16))
    fit = vet(manifest_questions(material), material, random.Random(material.seed)).questions
    return Result(case, material.change.size, fit[:1], ())


@click.command(help=__doc__)
@click.argument("clones", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--commits", default=600, show_default=True, help="How far back to look in each clone.")
@click.option("--export", type=click.Path(path_type=Path), help="Write sheets for a judge to this folder.")
def main(clones: tuple[Path, ...], commits: int, export: Path | None) -> None:
    results = [ask(case) for clone in clones for case in cases(clone, commits)]
    questions = [question for result in results for question in result.questions]
    click.echo(f"{len(questions)} of {len(results)} commits that edit code and a manifest get a question.")
    for name, points in above_chance(questions).items():
        click.echo(f"Guesser, {name}: {points:+.1f} points")
    if export:
        click.echo(f"Exported {judging.export(results, export, 40, seed=0)} questions to {export}")


if __name__ == "__main__":
    main()
