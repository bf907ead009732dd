"""Measure the built-in author's questions about plans.

    python -m benchmarks.plans run FOLDER [PROJECT...]          yield, time and blind guessers
    python -m benchmarks.plans export FOLDER [PROJECT...] --to SAMPLE
    python -m benchmarks.plans verdicts SAMPLE

FOLDER holds a subfolder for each project: a git clone, whose plans are read at HEAD, or loose Markdown files.
"""

from __future__ import annotations

import json
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import click

from benchmarks.questions.guessers import above_chance
from benchmarks.questions.judging import score
from knowledge_check.authors.builtin.plans import plan_questions
from knowledge_check.authors.port import Material
from knowledge_check.change.change import Change
from knowledge_check.change.git import Repository
from knowledge_check.change.plan_paths import is_plan
from knowledge_check.change.plans import Document
from knowledge_check.change.snapshot import Snapshot
from knowledge_check.errors import UsageError
from knowledge_check.quiz.question import LETTERS, Question
from knowledge_check.quiz.vetting import overlap, vet
from knowledge_check.settings.schema import Settings
from knowledge_check.text.decoding import decode

BUNDLED = r"(^|/)(proposal|design|tasks|spec|plan|requirements)\.md$"  # one plan, in several files
INSTRUCTIONS = """\
These are quiz questions for a developer who is about to approve a plan. Never open judge.keys.json.

1. Read questions-only.md and no plan. Guess each answer, and write guesses.json: {"1": "B", "2": "D"}.
2. Each file in judge/ holds questions and then their plan. Judge each question strictly, on its own, and
   write one line of JSON for it to judge/verdicts-1.jsonl. Leave guesses.json as it is.
   {"id": 1, "answer": "B", "ambiguous": false, "worth": true, "note": ""}
   - answer: the letter, worked out from the plan.
   - ambiguous: true if no option is right, more than one can be defended, the plan does not decide it, or
     the question rests on something false.
   - worth: true if a senior reviewer would want the developer to know this before approving the plan.
     False for trivia, and for a question that is garbled.
   - note: a few words on anything that you marked down.
"""
LONGEST_JUDGED = 40_000  # characters


@dataclass(frozen=True)
class Run:
    project: str
    material: Material
    questions: list[Question]  # those that could share one quiz
    seconds: float


def plans_in(project: Path) -> Iterator[tuple[Snapshot, list[Document]]]:
    env = {"PATH": os.environ["PATH"]}
    if clone := next((path for path in (project / ".git", project / "repo", project) if _is_git(path)), None):
        snapshot = Snapshot(Repository(clone, env), "HEAD")
        # An archived OpenSpec change was a plan in its day.
        paths = [path for path in snapshot.files if is_plan(path.replace("/archive/", "/"), Settings())]
        yield from ((snapshot, bundle) for bundle in _bundles(snapshot.read_many(paths)))
        return
    texts = {
        file.relative_to(project).as_posix(): decode(file.read_bytes()) or ""
        for file in project.rglob("*.md")
    }
    with tempfile.TemporaryDirectory() as empty:
        subprocess.run(["git", "init", "-q", empty], check=True, env=env)
        repository = Repository(empty, env)
        yield from ((Snapshot(repository, repository.empty_tree), bundle) for bundle in _bundles(texts))


def _is_git(path: Path) -> bool:
    return (path / "HEAD").is_file()


def _bundles(texts: dict[str, str]) -> list[list[Document]]:
    bundles = defaultdict(list)
    for path in sorted(texts):
        bundles[re.sub(BUNDLED, "", path)].append(Document(path, texts[path]))
    return list(bundles.values())


def runs(folder: Path, projects: tuple[str, ...]) -> Iterator[Run]:
    for name in projects or sorted(path.name for path in folder.iterdir() if path.is_dir()):
        if not (folder / name).is_dir():
            raise click.UsageError(f"There is no project {name} in {folder}.")
        for seed, (snapshot, documents) in enumerate(plans_in(folder / name)):
            material = Material(Change(snapshot, snapshot, ()), "plan", tuple(documents), seed=seed)
            start = time.perf_counter()
            written = plan_questions(material)
            seconds = time.perf_counter() - start
            quiz: list[Question] = []
            for question in vet(written, material, random.Random(seed)).questions:
                quiz += [] if any(overlap(question, other) for other in quiz) else [question]
            yield Run(name, material, quiz, seconds)


def _table(header: list[str], rows: list[list[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        click.echo(f"| {' | '.join(map(str, row))} |")
    click.echo()


def _share(values) -> str:
    values = list(values)
    return f"{statistics.mean(values):.0%}" if values else "-"


def _grouped(items, key) -> dict[str, list]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return {**dict(sorted(groups.items())), "all": list(items)}


@click.group(help=__doc__)
def main() -> None:
    pass


FOLDER = click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
PROJECTS = click.argument("projects", nargs=-1)


@main.command()
@FOLDER
@PROJECTS
def run(folder: Path, projects: tuple[str, ...]) -> None:
    """Yield, time and the scores of blind guessers."""
    done = list(runs(folder, projects))
    if not done:
        raise click.UsageError(f"No plans were found in the subfolders of {folder}.")
    _table(
        ["project", "plans", "one question or more", "two", "three"],
        [
            [name, len(group), *(_share(len(one.questions) >= n for one in group) for n in (1, 2, 3))]
            for name, group in _grouped(done, lambda one: one.project).items()
        ],
    )
    families = _grouped([question for one in done for question in one.questions], lambda q: q.family)
    click.echo("Blind guessers, in points above chance:\n")
    _table(
        ["family", "questions", *above_chance(families["all"])],
        [
            [family, len(group), *(f"{points:+.0f}" for points in above_chance(group).values())]
            for family, group in families.items()
        ],
    )
    times = sorted(one.seconds for one in done)
    click.echo(
        f"Seconds per plan: median {statistics.median(times):.3f}, p95 {times[len(times) * 95 // 100]:.3f}"
    )


@main.command()
@FOLDER
@PROJECTS
@click.option("--to", "sample", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--each", default=20, show_default=True, help="Questions of each family, at most.")
@click.option("--without", type=click.File(), help="An earlier judge.keys.json, whose plans are left out.")
def export(folder: Path, projects: tuple[str, ...], sample: Path, each: int, without: TextIO | None) -> None:
    """A random sample: SAMPLE/judge/ is for the judge, SAMPLE/judge.keys.json is not."""
    done = [one for one in runs(folder, projects) if len(_plan_text(one)) <= LONGEST_JUDGED]
    judged = without.read() if without else ""
    done = [
        one for one in done if not any(f" {document.path}:" in judged for document in one.material.documents)
    ]
    random.Random(0).shuffle(done)
    (sample / "judge").mkdir(parents=True, exist_ok=True)
    keys, taken, blind = {}, Counter(), []
    for one in done:
        sheet = []
        for question in one.questions:
            taken[question.family] += 1
            if taken[question.family] <= each:
                number = str(len(keys) + 1)
                keys[number] = {
                    "family": question.family,
                    "accept": [LETTERS[question.answer]],
                    "commit": f"{one.project} {question.evidence[0].location}",
                    "options": question.options,
                }
                options = (
                    f"{letter}. {text}" for letter, text in zip(LETTERS, question.options, strict=False)
                )
                sheet.append("\n".join((f"Question {number}: {question.prompt}", *options)))
        if sheet:
            blind += sheet
            page = "\n\n".join((*sheet, _plan_text(one)))
            (sample / "judge" / f"plan-{len(keys):03}.md").write_text(page, encoding="utf-8")
    (sample / "questions-only.md").write_text("\n\n".join(blind), encoding="utf-8")
    (sample / "judge.keys.json").write_text(json.dumps({"version": 1, "keys": keys}, indent=1))
    (sample / "instructions.txt").write_text(INSTRUCTIONS)
    click.echo(f"Wrote {len(keys)} questions to {sample}.")


def _plan_text(one: Run) -> str:
    return "\n\n".join(
        f"===== {document.path} =====\n\n{document.text}" for document in one.material.documents
    )


@main.command()
@click.argument("sample", type=click.Path(exists=True, file_okay=False, path_type=Path))
def verdicts(sample: Path) -> None:
    """Compare the judge's verdicts, and its guesses without the plans, with the keys."""
    try:
        click.echo("\n".join(score(sample / "judge")) + "\n")
        keys = json.loads((sample / "judge.keys.json").read_text())["keys"]
        guesses = json.loads((sample / "guesses.json").read_text())
    except (OSError, ValueError, UsageError) as error:
        raise click.UsageError(f"Cannot read the sample: {error}") from None
    _table(
        ["family", "guessed without the plan", "chance"],
        [
            [
                family,
                _share(guesses.get(number) in keys[number]["accept"] for number in group),
                _share(1 / len(keys[number]["options"]) for number in group),
            ]
            for family, group in _grouped(keys, lambda number: keys[number]["family"]).items()
        ],
    )


if __name__ == "__main__":
    main()
