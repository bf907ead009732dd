"""A snapshot's plans, feature specs and backlogs, and the project that each belongs to."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Sequence
from functools import cached_property

from knowledge_check.change import plan_paths
from knowledge_check.change.git import WILDCARDS, readable
from knowledge_check.change.snapshot import Snapshot, read_blobs
from knowledge_check.settings.schema import Settings
from knowledge_check.text.decoding import decode

# Where a folder holds one piece of work, its files in the order that they best stand for it.
SIBLINGS = ("plan.md", "design.md", "proposal.md", "tasks.md", "spec.md", "requirements.md")


def plan_rank(path: str) -> int:
    name = posixpath.basename(path)
    return SIBLINGS.index(name) if name in SIBLINGS else len(SIBLINGS) + plan_paths.is_decision(path)


def home_of(plan: str) -> str:
    """A plan's project. One in an unusual place belongs to whichever projects lie above it."""
    project = plan_paths.project_of(plan, plan_paths.PLANS)
    return plan[: plan.rfind("/") + 1] if project is None else project


class PlanningFiles:
    """`plans`, `specs` and `backlogs` give each path's project."""

    def __init__(self, snapshot: Snapshot, settings: Settings) -> None:
        self._snapshot = snapshot
        self._settings = settings
        self._searched: dict[str, str] = {}

    @cached_property
    def plans(self) -> dict[str, str]:
        """Newest first, where names start with a date or a number."""
        paths: Collection[str] = self._markdown
        if self._settings.plans:
            folders = {re.split(r"[*?\[]", glob)[0].rpartition("/")[0] for glob in self._settings.plans}
            paths = self._snapshot.files if "" in folders else self._snapshot.under(*folders)
        found = [p for p in paths if plan_paths.is_plan(p, self._settings) and not plan_paths.is_decision(p)]
        return {path: home_of(path) for path in sorted(sorted(found, reverse=True), key=plan_rank)}

    @cached_property
    def specs(self) -> dict[str, str]:
        return self._in(plan_paths.FEATURES)

    @cached_property
    def backlogs(self) -> dict[str, str]:
        return self._in(plan_paths.BACKLOG)

    def holding(self, projects: dict[str, str], word: str) -> dict[str, str]:
        """The texts that hold the word in any case. Only those are redacted and parsed, which is the cost."""
        unread = [path for path in projects if path not in self._searched]
        blobs = {path: self._snapshot.known_blobs[path] for path in self._snapshot.existing(unread)}
        at_root = [blob for path, blob in blobs.items() if not projects[path]]
        contents = read_blobs(
            self._snapshot.repository, [*at_root, *self._at_hand({*blobs.values()} - {*at_root})]
        )
        self._searched |= {
            path: (decode(contents.get(blob, b"")) or "").lower() for path, blob in blobs.items()
        }
        word = word.lower()
        return self._snapshot.read_many(path for path in projects if word in self._searched.get(path, ""))

    def _at_hand(self, blobs: Collection[str]) -> list[str]:
        """A sparse, partial clone lacks other projects' files, and git would fetch them one by one."""
        if not blobs:
            return []
        options = ("--objects", "--no-walk", "--ignore-missing", "--missing=allow-any", "--stdin")
        return (
            self._snapshot.repository.run("rev-list", *options, stdin="\n".join(blobs).encode())
            .decode()
            .split()
        )

    def _in(self, places: Sequence[str]) -> dict[str, str]:
        projects = ((path, plan_paths.project_of(path, places)) for path in self._markdown)
        return {path: project for path, project in projects if project is not None}

    @cached_property
    def _markdown(self) -> list[str]:
        """Git does the filtering: a monorepo's whole listing is too much to take apart here."""
        repository = self._snapshot.repository
        trees = (repository.empty_tree, self._snapshot.tree)
        listing = repository.run("diff-tree", "-r", "-z", *trees, "--", "*.md", env=WILDCARDS)
        fields = readable(listing).split("\0")
        entries = zip(map(str.split, fields[:-1:2]), fields[1::2], strict=True)
        blobs = {path: blob for (_, mode, _, blob, _), path in entries if mode.startswith("100")}
        self._snapshot.known_blobs |= blobs
        return list(blobs)
