"""A cold review: what is left of the person's own recent commits, asked about as it stands today."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from knowledge_check.change.git import GitError, Repository, readable
from knowledge_check.change.people import Commit, GitUser, commits, is_coding_agent
from knowledge_check.change.snapshot import Snapshot
from knowledge_check.errors import UsageError
from knowledge_check.learner import answers
from knowledge_check.learner.answers import Result
from knowledge_check.practice.component import Component, components_at
from knowledge_check.practice.question_queue import QuestionQueue
from knowledge_check.practice.survey import askable
from knowledge_check.practice.writing import Writer
from knowledge_check.syntax.languages import grammar_for
from knowledge_check.workspace import Workspace

QUESTIONS = 5
GRADES: dict[Result, str] = {"correct": "retained", "partial": "fuzzy", "incorrect": "lost"}
BATCH_FILES = 8  # blamed and parsed at a time
FIRST_LOOK = 500  # commits read before the whole log is

_FOCUS = (
    "The developer wrote the marked lines some time ago and cannot see them while answering. "
    "Name the function, and ask what it does in a situation that matters, or why it is built as it is. "
    "Ask nothing that needs exact names or values from memory."
)


class Review(NamedTuple):
    commits: list[Commit]  # newest first
    snapshot: Snapshot
    paths: list[str]  # never reviewed first, then the stalest


def plan_review(workspace: Workspace, count: int) -> Review:
    repository = workspace.repository
    head = repository.resolve("HEAD^{commit}")
    own = _own_commits(repository, head, count) if head else []
    snapshot = Snapshot(repository, head or repository.empty_tree)
    paths = askable(snapshot, _touched(snapshot, own), workspace.settings)
    reviewed = answers.last_reviewed(workspace.history)
    # Source code before configuration, and otherwise the oldest commit's files first: they are the coldest.
    return Review(own, snapshot, sorted(paths, key=lambda p: (reviewed.get(p, 0), not grammar_for(p))))


def review_queue(workspace: Workspace, review: Review, writer: Writer) -> QuestionQueue:
    paths = [path for path in review.paths if workspace.model or grammar_for(path)]
    batches = _batches(review, paths)
    return QuestionQueue(workspace, writer, batches, lambda _: (None, _FOCUS), turn_of=lambda item: item.path)


def _own_commits(repository: Repository, head: str, count: int) -> list[Commit]:
    if not repository.maybe("config", "user.name") and not repository.maybe("var", "GIT_COMMITTER_IDENT"):
        raise UsageError("git does not know who you are. Set user.name and user.email with `git config`.")
    person = GitUser(repository)
    # Where a shallow clone ends, everybody's work looks like one commit's.
    is_shallow = repository.maybe("rev-parse", "--is-shallow-repository") == "true"

    def is_own(commit: Commit) -> bool:
        """An agent's commit belongs to whoever committed it."""
        if not is_coding_agent(commit.name, commit.email):
            return person.wrote(commit)
        name, _, email = repository.text("log", "-1", "--format=%cN%x1f%cE", commit.id).partition("\x1f")
        return person.wrote(commit._replace(name=name, email=email))

    own: list[Commit] = []
    for limit in ((f"-{FIRST_LOOK}",), (f"--skip={FIRST_LOOK}",)):
        for commit in commits(repository, *limit, head):
            if (commit.parent or not is_shallow) and is_own(commit):
                own.append(commit)
            if len(own) == count:
                return own
    return own


def _touched(snapshot: Snapshot, own: Sequence[Commit]) -> list[str]:
    """The commits' files that still exist, under today's names."""
    repository, touched = snapshot.repository, []
    for commit in reversed(own):
        options = ("-r", "-z", "--root", "--no-commit-id", "--name-only", "--diff-filter=AM")
        paths = readable(repository.run("diff-tree", *options, commit.id)).split("\0")[:-1]
        if any(path not in snapshot.files for path in paths):
            options = ("-r", "-z", "-M", "--no-commit-id", "--name-status", "--diff-filter=R")
            moves = readable(repository.run("diff-tree", *options, commit.id, snapshot.tree)).split("\0")
            renamed = dict(zip(moves[1::3], moves[2::3], strict=True))
            paths = [renamed.get(path, path) for path in paths]
        touched += paths
    return [path for path in dict.fromkeys(touched) if path in snapshot.files]


def _batches(review: Review, paths: Sequence[str]) -> Iterator[list[Component]]:
    """Each file's best component, in the files' order; then each one's second, and so on."""
    for start in range(0, len(paths), BATCH_FILES):
        texts = review.snapshot.read_many(paths[start : start + BATCH_FILES])
        own = {path: lines for path in texts if (lines := _own_lines(review, path))}
        found = components_at({path: texts[path] for path in own}, own)
        by_file = [_marked(found[path], lines) for path, lines in own.items()]
        yield [item for turn in itertools.zip_longest(*by_file) for item in turn if item]


def _marked(components: Sequence[Component], own: set[int]) -> list[Component]:
    """With only the person's lines to ask about, and those with most of them first."""
    marked = [item._replace(asked_lines=frozenset(own.intersection(item.lines))) for item in components]
    return sorted(marked, key=lambda item: -item.worth * math.sqrt(len(item.asked_lines)))


def _own_lines(review: Review, path: str) -> set[int]:
    """Lines of today's file that these commits wrote, and that nobody has rewritten since."""
    repository, ids = review.snapshot.repository, {commit.id for commit in review.commits}
    options = ("--incremental", "-w", "--no-ignore-revs-file", "--no-textconv")
    # The log is in topological order, so none of the commits is an ancestor of the last one's parent.
    stop = [f"^{base}"] if (base := review.commits[-1].parent) else []
    try:
        blame = readable(repository.run("blame", *options, *stop, review.snapshot.tree, "--", path))
    except GitError:
        return set()
    return {
        line
        for commit, first, length in re.findall(r"(?m)^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$", blame)
        if commit in ids
        for line in range(int(first), int(first) + int(length))
    }
