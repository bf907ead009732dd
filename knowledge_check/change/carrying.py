"""What marks alone cannot tell about a branch since its last check: new names, a new order, a later base."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from knowledge_check.change import kinds
from knowledge_check.change.change import Change, Line, Marks
from knowledge_check.change.comparing import BlobPair, compare_pairs
from knowledge_check.change.diff import DiffEntry, read_entries
from knowledge_check.change.git import GitError, Repository, readable
from knowledge_check.change.reading import Reader
from knowledge_check.change.snapshot import Snapshot, blob_sizes
from knowledge_check.syntax.languages import grammar_for

MOST_PATHS = 200
MOST_VERSIONS = 40


class Checked(NamedTuple):
    """A change as it was when a check settled it."""

    before: str
    after: str
    paths: tuple[str, ...]


def with_reordering(reader: Reader, whole: Change, checked: Checked) -> Change:
    """Adds the settled statements that have changed places. Against the base, they are the same additions."""
    if checked.before != whole.before.tree:  # the base's own moves could not be told from these
        return whole
    since = _since(reader, whole, checked, [path for path in checked.paths if whole.file(path)])
    files = []
    for file in whole.files:
        known, later = {edit.mark for edit in file.edits}, since and since.file(file.path)
        moved = (
            edit for edit in (later.edits if later else ()) if edit.mark[0] == "~" and edit.mark not in known
        )
        files.append(replace(file, edits=(*file.edits, *moved)))
    return replace(whole, files=tuple(files))


def through_renames(
    reader: Reader, whole: Change, left: Change, checked: Checked, settled: Callable[[Change], Marks]
) -> Change:
    """Take out of `left` what is settled under the names that it had at the check."""
    paths = dict.fromkeys((*left.paths, *checked.paths, *whole.touched_paths))
    code = [path for path in paths if grammar_for(path)] if any(map(grammar_for, left.paths)) else []
    if not (since := _since(reader, whole, checked, code)) or not since.swaps:
        return left
    respelled = reader.between(whole.before.tree, whole.after.tree, undo=since.swaps)
    covered = respelled.lines - respelled.without(settled(respelled)).lines
    # A new name that matters is itself an edit since the check.
    headers = {
        Line(file.path, False, number)
        for file in since.files
        for edit in file.edits
        if edit.defines and not edit.removed
        for number in edit.lines
    }
    return left.without_lines(covered - headers, "already checked")


def _since(reader: Reader, whole: Change, checked: Checked, paths: list[str]) -> Change | None:
    repository = reader.repository
    if not paths or checked.after == whole.after.tree:
        return None
    try:
        entries = _with_origins(
            repository, read_entries(repository, checked.after, whole.after.tree, paths[:MOST_PATHS])
        )
        return reader.of_entries(Snapshot(repository, checked.after), whole.after, entries)
    except GitError:  # git has pruned a tree that was never committed
        return None


def _with_origins(repository: Repository, entries: list[DiffEntry]) -> list[DiffEntry]:
    """The edited files. The largest new one is set against the one that lost most, and so on down."""
    blobs = (blob for entry in entries for blob in (entry.old_blob, entry.new_blob) if blob)
    sizes = {"": 0} | blob_sizes(repository, blobs)
    by_growth = sorted(entries, key=lambda entry: sizes[entry.new_blob] - sizes[entry.old_blob])
    origins = [entry for entry in by_growth if sizes[entry.new_blob] < sizes[entry.old_blob]]
    added = [entry for entry in reversed(by_growth) if not entry.old_blob]
    edited = [entry for entry in entries if entry.old_blob and entry.new_blob]
    return edited + [
        new._replace(old_path=old.old_path, old_blob=old.old_blob, old_mode=old.old_mode)
        for new, old in zip(added, origins, strict=False)
        if new.new_blob != old.old_blob
    ]


def from_later_bases(reader: Reader, whole: Change, tip: str) -> Marks:
    """The marks that appear once the start of the branch is merged, as when one branch stands on another.

    They undo lines that the branch itself had written, so the check of its end result covers them.
    """
    repository, before = reader.repository, whole.before.tree
    if not tip or tip == before:
        return Counter()
    span = tip if before == repository.empty_tree else f"{before}..{tip}"
    options = ("-z", "--raw", "--no-abbrev", "--no-renames", "--no-merges", "--format=", "-200")
    fields = readable(repository.run("log", *options, span, "--")).split("\0")
    written = [(path, about.split()) for about, path in zip(fields[::2], fields[1::2], strict=False)]
    versions = [(path, about[3]) for path, about in written if about[1].startswith("100")]
    versions = [item for item in versions if not kinds.mechanical_path(item[0], reader.settings)]
    for snapshot in (whole.before, whole.after):
        snapshot.existing(path for path, _ in versions)

    def pair(path: str, blob: str) -> BlobPair:
        return reader.pair(path, blob, whole.after.known_blobs.get(path, ""))

    steps = [step for item in dict.fromkeys(versions) if (step := pair(*item)).old_blob != step.new_blob]
    steps = steps[:MOST_VERSIONS]
    ends = {step.path: pair(step.path, whole.before.known_blobs.get(step.path, "")) for step in steps}
    compared, oversized = compare_pairs(repository, [*{*steps, *ends.values()}], reader.cache)
    still_there = {f"-{mark[1:]}" for mark, _ in whole.marks if mark[0] == "+"}
    marks: Marks = Counter()
    for step in steps:
        if oversized.isdisjoint((step, ends[step.path])):
            asked = still_there | {edit.mark for edit in compared[ends[step.path]].edits}
            marks |= Counter(
                (edit.mark, step.path) for edit in compared[step].edits if edit.mark not in asked
            )
    return marks
