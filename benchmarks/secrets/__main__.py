"""python -m benchmarks.secrets --help"""

from __future__ import annotations

import csv
import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import click

from benchmarks.questions.corpus import ENVIRONMENT, REPOSITORIES
from knowledge_check.change.git import Repository
from knowledge_check.change.snapshot import LARGEST_FILE, Snapshot, read_blobs
from knowledge_check.text.decoding import decode, split_lines
from knowledge_check.text.redaction import REDACTED, is_secret_file, redact

LEAK = 6  # consecutive characters of a secret


@click.group()
def main() -> None:
    """Measure redaction in both directions."""


@main.command()
@click.argument("file", type=click.File(encoding="utf-8"))
def spellings(file: TextIO) -> None:
    """List the secrets that leak and the ordinary values that are hidden.

    FILE has one object a line: {"path": "app.yml", "text": "key: {VALUE}", "value": ["ab", "cd"],
    "secret": true}. The value comes in pieces, so that secret scanners leave the file alone.
    """
    rows = [json.loads(line) for line in file if line.strip()]
    wrong = {True: 0, False: 0}
    for row, shown in zip(rows, _as_read(rows), strict=True):
        value = "".join(row["value"])
        if leaks(value, row["text"], shown) if row["secret"] else value not in shown:
            wrong[row["secret"]] += 1
            click.echo(f"{'leaks' if row['secret'] else 'hidden'}\t{row['path']}\t{value!r}\t{shown!r}")
    secrets = sum(row["secret"] for row in rows)
    click.echo(f"{wrong[True]} of {secrets} secrets leak.")
    click.echo(f"{wrong[False]} of {len(rows) - secrets} ordinary values are hidden.")


def leaks(value: str, template: str, shown: str) -> bool:
    parts = (value[start : start + LEAK] for start in range(max(1, len(value) - LEAK + 1)))
    return any(part in shown and part not in template for part in parts)


def _as_read(rows: list[dict]) -> Iterator[str]:
    """Each file as the product reads it: out of a git tree."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "init", "-q", "--bare", folder], env=ENVIRONMENT, check=True)
        repository = Repository(Path(folder), ENVIRONMENT)
        for row in rows:
            text = row["text"].replace("{VALUE}", "".join(row["value"]))
            blob = repository.run("hash-object", "-w", "--stdin", stdin=text.encode()).decode().strip()
            snapshot = Snapshot(repository, repository.empty_tree)
            snapshot.known_blobs[row["path"]] = blob
            yield snapshot.read(row["path"]) or ""


@main.command()
@click.argument("clones", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--half", type=click.Choice(["tuning", "reporting"]), default="tuning", show_default=True)
def corpus(clones: Path, half: str) -> None:
    """List the hidden lines, for judging. CLONES holds a clone of each repository, named OWNER+NAME."""
    with REPOSITORIES.open(newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["half"] == half]
    read = hidden = characters = 0
    seconds = 0.0
    for row in rows:
        name = row["repository"]
        for path, text in _texts(clones / name.replace("/", "+"), row["newest"]):
            if is_secret_file(path):
                click.echo(f"{name}\t{path}\tnot read")
                continue
            started = time.process_time()
            shown = redact(text, path)
            seconds += time.process_time() - started
            lines = split_lines(text)
            read, characters = read + len(lines), characters + len(text)
            for number, (line, after) in enumerate(zip(lines, split_lines(shown), strict=True), 1):
                if line != after:
                    hidden += 1
                    click.echo(f"{name}\t{path}:{number}\t{_marked(line, after)}")
    click.echo(f"{hidden} of {read:,} lines are hidden, in whole or in part.")
    click.echo(f"{seconds:.2f} s of CPU for {characters / 1e6:.1f} million characters.")


def _marked(line: str, after: str) -> str:
    """The part of the line that is hidden, in double angle brackets, with some of what is around it."""
    start = after.find(REDACTED)
    end = len(line) - len(after.rpartition(REDACTED)[2])
    return f"{line[:start][-60:]}«{line[start:end][:60]}»{line[end:][:30]}".strip()


def _texts(clone: Path, commit: str) -> Iterator[tuple[str, str]]:
    if not clone.is_dir():
        raise click.UsageError(f"No clone at {clone}. A bare clone will do.")
    repository = Repository(clone, ENVIRONMENT)
    files = Snapshot(repository, commit).files
    blobs = read_blobs(repository, files.values())
    for path, blob in files.items():
        if len(blobs[blob]) <= LARGEST_FILE and (text := decode(blobs[blob])):
            yield path, text


if __name__ == "__main__":
    main()
