"""Read git's comparison of two trees, whatever the person's git settings are."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from knowledge_check.change.git import GitError, Repository, readable

_DIFF_TREE = ("-c", "core.bigFileThreshold=512m", "diff-tree", "-r", "-z", "--raw", "-M", "-l1000")
_STEADY = ("--no-abbrev", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none")
_PATCH = ("-p", "-U0", "--text", "--inter-hunk-context=0", "--indent-heuristic", "--submodule=short")


class DiffEntry(NamedTuple):
    """One changed file. A blob id is empty on the side where the file does not exist."""

    path: str
    old_path: str
    old_blob: str
    new_blob: str
    old_mode: str
    new_mode: str


class Hunk(NamedTuple):
    """The line numbers removed and added at one place, with no context."""

    removed: range
    added: range


def read_entries(
    repository: Repository, before: str, after: str, paths: Sequence[str] = ()
) -> list[DiffEntry]:
    return _entries(repository.run(*_DIFF_TREE, *_STEADY, before, after, "--", *paths))


def read_hunks(
    repository: Repository, before: str, after: str, paths: Sequence[str] = ()
) -> dict[str, list[Hunk]]:
    output = repository.run(*_DIFF_TREE, *_STEADY, *_PATCH, before, after, "--", *paths)
    # Paths come from the raw records: unidiff neither unquotes them nor copes with " b/".
    records, _, patch = output.partition(b"\0\0")
    parts = iter(re.split(rb"(?m)^diff --git ", patch)[1:])
    hunks = {}
    for entry in _entries(records + b"\0" if records else b""):
        retyped = entry.old_blob and entry.new_blob and entry.old_mode[:2] != entry.new_mode[:2]
        own_parts = [next(parts, None) for _ in range(2 if retyped else 1)]
        hunks[entry.path] = [hunk for part in own_parts for hunk in _hunks(entry.path, part)]
    return hunks


def _entries(records: bytes) -> list[DiffEntry]:
    fields = iter(readable(records).split("\0")[:-1])
    entries = []
    for about in fields:
        old_mode, new_mode, old_blob, new_blob, status = about.lstrip(":").split()
        old_path = next(fields)
        path = next(fields) if status[0] in "RC" else old_path
        old_blob, new_blob = (blob if blob.strip("0") else "" for blob in (old_blob, new_blob))
        entries.append(DiffEntry(path, old_path, old_blob, new_blob, old_mode, new_mode))
    return entries


def _hunks(path: str, part: bytes | None) -> list[Hunk]:
    from unidiff.errors import UnidiffParseError
    from unidiff.patch import PatchSet

    if part is None:
        raise GitError(f"git's diff has no part for {path}. Check that `git diff-tree` works here.")
    if (start := part.find(b"\n@@ ")) < 0:
        return []
    try:
        (file,) = PatchSet(
            "--- a/file\n+++ b/file" + part[start:].decode(errors="replace"), metadata_only=True
        )
    except (UnidiffParseError, ValueError) as error:
        raise GitError(f"Cannot read the diff of {path}: {error}") from None
    return [
        Hunk(_span(hunk.source_start, hunk.source_length), _span(hunk.target_start, hunk.target_length))
        for hunk in file
    ]


def _span(start: int, length: int) -> range:
    # For an empty side git names the line before the gap.
    return range(start, start + length) if length else range(start + 1, start + 1)
