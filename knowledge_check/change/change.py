"""A change between two snapshots: the files worth asking about, and those that are not."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from knowledge_check.change import fingerprint
from knowledge_check.change.diff import Hunk, read_hunks
from knowledge_check.change.fingerprint import Edit
from knowledge_check.change.kinds import Kind
from knowledge_check.change.snapshot import Snapshot
from knowledge_check.quiz.not_quizzed import NotQuizzed

# How often each (mark, path) occurs. The path only says where to look first: see `without`.
Marks = Counter[tuple[str, str]]


@dataclass(frozen=True)
class FileChange:
    path: str
    old_path: str
    old_blob: str  # empty for a new file
    new_blob: str  # empty for a deleted file
    kind: Kind
    edits: tuple[Edit, ...]
    oversized: bool = False  # past the size limits: compared as a whole, so its lines are nominal

    @cached_property
    def added_lines(self) -> frozenset[int]:
        return frozenset(line for edit in self.edits if not edit.removed for line in edit.lines)

    @cached_property
    def removed_lines(self) -> frozenset[int]:
        return frozenset(line for edit in self.edits if edit.removed for line in edit.lines)

    @property
    def size(self) -> int:
        return len(self.added_lines) + len(self.removed_lines)

    @property
    def symbols(self) -> tuple[str, ...]:
        """The definitions touched, most changed first."""
        counts = Counter(edit.symbol for edit in self.edits if edit.symbol)
        return tuple(symbol for symbol, _ in counts.most_common())


@dataclass(frozen=True)
class Change:
    before: Snapshot
    after: Snapshot
    files: tuple[FileChange, ...]
    not_quizzed: tuple[NotQuizzed, ...] = ()
    settled: tuple[FileChange, ...] = ()  # in the diff, with nothing left to ask; still useful as context

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def paths(self) -> tuple[str, ...]:
        return tuple(file.path for file in self.files)

    @property
    def marks(self) -> Marks:
        return Counter((edit.mark, file.path) for file in self.files for edit in file.edits)

    @property
    def digest(self) -> str:
        """The whole fingerprint in one word."""
        marks = sorted(edit.mark for file in self.files for edit in file.edits)
        return f"v{fingerprint.VERSION}:{hashlib.sha256(''.join(marks).encode()).hexdigest()[:32]}"

    def file(self, path: str) -> FileChange | None:
        return self._by_path.get(path)

    def source(self, path: str, *, removed: bool = False) -> str | None:
        if not removed:
            return self.after.read(path)
        file = self.file(path)
        return self.before.read(file.old_path) if file else None

    def changed_lines(self, path: str, *, removed: bool = False) -> Collection[int]:
        file = self.file(path)
        return () if not file else file.removed_lines if removed else file.added_lines

    @cached_property
    def hunks(self) -> dict[str, list[Hunk]]:
        """Git's own line diff of the files, settled lines and comments included."""
        paths = {path for file in self._by_path.values() for path in (file.path, file.old_path)}
        narrowed = sorted(paths) if len(paths) <= 200 else []
        return read_hunks(self.after.repository, self.before.tree, self.after.tree, narrowed) if paths else {}

    def without(self, settled: Mapping[tuple[str, str], int], reason: str = "already checked") -> Change:
        """What is left once the settled marks are taken out, each as often as it was settled."""
        credit = Counter(settled)
        left = {
            file.path: [e for e in file.edits if not _spend(credit, (e.mark, file.path))]
            for file in self.files
        }
        # Credit follows code that left its file, but not a copy of code that stayed where it was.
        wanted = {edit.mark for edits in left.values() for edit in edits}
        spare = {key: count for key, count in credit.items() if count > 0 and key[0] in wanted}
        stayed = self.after.existing({path for _, path in spare} - self._touched_paths)
        travelling: Counter[tuple[str, str]] = Counter()
        for (mark, path), count in spare.items():
            travelling[mark, ""] += 0 if path in stayed else count
        files, done = [], []
        for file in self.files:
            if edits := tuple(edit for edit in left[file.path] if not _spend(travelling, (edit.mark, ""))):
                files.append(replace(file, edits=edits))
            else:
                done.append(file)
        skipped = (*self.not_quizzed, *(NotQuizzed(file.path, reason) for file in done))
        return replace(self, files=tuple(files), not_quizzed=skipped, settled=(*self.settled, *done))

    def only(self, paths: Collection[str]) -> Change:
        return replace(self, files=tuple(file for file in self.files if file.path in paths))

    @cached_property
    def _by_path(self) -> dict[str, FileChange]:
        return {file.path: file for file in (*self.settled, *self.files)}

    @property
    def _touched_paths(self) -> set[str]:
        return {*self._by_path, *(item.path for item in self.not_quizzed)}


def _spend(credit: Marks, key: tuple[str, str]) -> bool:
    if credit.get(key, 0) <= 0:
        return False
    credit[key] -= 1
    return True
