"""The parts of a branch diff that are other people's work."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from knowledge_check.change.git import Repository
from knowledge_check.change.people import Person, commits

_MOST_RUNS = 60


class Span(NamedTuple):
    before: str
    after: str


def merge_heads(repository: Repository) -> list[str]:
    return _state(repository, "MERGE_HEAD").split()


def arriving(repository: Repository, base: str, head: str) -> Iterator[Span]:
    """What an unfinished merge, squash, cherry-pick or revert is bringing in."""
    for other in merge_heads(repository):
        shared = repository.merge_base(other, head, *([base] if base != repository.empty_tree else []))
        yield Span(shared or repository.empty_tree, other)
    for name in ("CHERRY_PICK_HEAD", "REVERT_HEAD"):
        if commit := _state(repository, name).strip():
            parent = repository.resolve(f"{commit}^") or repository.empty_tree
            yield Span(commit, parent) if name == "REVERT_HEAD" else Span(parent, commit)
    if squashed := re.search(r"(?m)^commit ([0-9a-f]{40,64})", _state(repository, "SQUASH_MSG")):
        yield from by_teammates(repository, head, squashed[1])


def by_teammates(repository: Repository, base: str, tip: str) -> list[Span]:
    """Each unbroken run of teammates' commits in base..tip."""
    if not tip or tip == base:
        return []
    history = commits(repository, tip if base == repository.empty_tree else f"{base}..{tip}")
    person = Person(repository)
    runs: list[Span] = []
    for commit in reversed(history):
        if not person.wrote(commit):
            continues = runs and runs[-1].after == commit.parent
            runs.append(
                Span(runs.pop().before if continues else commit.parent or repository.empty_tree, commit.id)
            )
    return runs[-_MOST_RUNS:]


def _state(repository: Repository, name: str) -> str:
    try:
        return (repository.git_dir / name).read_text(errors="replace")
    except FileNotFoundError:
        # With reftable these are refs and not files.
        is_ref = name in ("CHERRY_PICK_HEAD", "REVERT_HEAD") and (repository.common_dir / "reftable").exists()
        return repository.resolve(name) if is_ref else ""
