"""From two trees to a Change: set the mechanical aside and fingerprint the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from knowledge_check.change import kinds
from knowledge_check.change.change import Change, FileChange
from knowledge_check.change.comparing import ComparisonCache, Pair, compare_pairs
from knowledge_check.change.diff import Entry, read_entries
from knowledge_check.change.fingerprint import Edit
from knowledge_check.change.git import Repository
from knowledge_check.change.plan_paths import is_plan
from knowledge_check.change.snapshot import Snapshot
from knowledge_check.quiz.not_quizzed import NotQuizzed
from knowledge_check.settings.schema import Settings
from knowledge_check.text.globs import matches

_SPECIAL_MODES = {"120000": "symbolic link", "160000": "submodule"}


def read_change(
    repository: Repository,
    before: str,
    after: str,
    settings: Settings,
    cache: ComparisonCache | None = None,
    *,
    attributes_from: str = "",
) -> Change:
    """`attributes_from` names the tree whose .gitattributes is trusted; by default, `after`."""
    old, new = Snapshot(repository, before), Snapshot(repository, after)
    entries = [
        item for item in read_entries(repository, before, after) if not kinds.is_log(item.path, settings)
    ]
    trusted = Snapshot(repository, attributes_from) if attributes_from else new
    return _change(old, new, entries, settings, cache, trusted)


def existing_code(
    snapshot: Snapshot, paths: Sequence[str], settings: Settings, cache: ComparisonCache | None = None
) -> Change:
    """Files as they stand, presented as wholly added, so that the same authors can ask about them."""
    present = snapshot.existing(paths)
    entries = [
        Entry(path, path, "", snapshot.known_blobs[path], "", "100644") for path in paths if path in present
    ]
    nothing = Snapshot(snapshot.repository, snapshot.repository.empty_tree)
    return _change(nothing, snapshot, entries, settings, cache, snapshot)


def _change(
    old: Snapshot,
    new: Snapshot,
    entries: list[Entry],
    settings: Settings,
    cache: ComparisonCache | None,
    trusted: Snapshot,
) -> Change:
    generated = kinds.generated_patterns(trusted.read(".gitattributes") or "") if entries else ()
    skipped: dict[str, str] = {}
    pairs: dict[Pair, Entry] = {}
    for entry in entries:
        entry = _as_new_if_promoted(entry, settings, generated)
        if reason := _mechanical(entry, settings, generated):
            skipped[entry.path] = reason
            continue
        plan, included = is_plan(entry.path, settings), matches(entry.path, settings.include)
        pairs[Pair(entry.path, entry.old_blob, entry.new_blob, plan, included)] = entry
        for snapshot, path, blob in (
            (old, entry.old_path, entry.old_blob),
            (new, entry.path, entry.new_blob),
        ):
            if blob:
                snapshot.known_blobs[path] = blob

    comparisons, oversized = compare_pairs(new.repository, list(pairs), cache)
    declared = {rename for comparison in comparisons.values() for rename in comparison.declared_renames}
    files = []
    for pair, comparison in comparisons.items():
        entry = pairs[pair]
        if comparison.mechanical or (comparison.renames and declared.issuperset(comparison.renames)):
            skipped[entry.path] = comparison.mechanical or "names changed"
        else:
            kind = kinds.kind_of(entry.path, settings)
            files.append(FileChange(*entry[:4], kind, comparison.edits, pair in oversized))

    files = _without_moves(files)
    skipped |= {file.path: "moved code" for file in files if not file.edits}
    not_quizzed = tuple(NotQuizzed(*item) for item in sorted(skipped.items()))
    return Change(old, new, tuple(file for file in files if file.edits), not_quizzed)


def _as_new_if_promoted(entry: Entry, settings: Settings, generated: tuple[str, ...]) -> Entry:
    """Renaming `notes.txt` to `run.py`, or a file out of `vendor/`, brings in unread code."""
    was_unread = entry.old_mode in _SPECIAL_MODES and entry.new_mode.startswith("100")
    if was_unread or (
        entry.old_path != entry.path and kinds.mechanical_path(entry.old_path, settings, generated)
    ):
        return entry._replace(old_path=entry.path, old_blob="", old_mode="")
    return entry


def _mechanical(entry: Entry, settings: Settings, generated: tuple[str, ...]) -> str:
    if reason := _SPECIAL_MODES.get(entry.new_mode if entry.new_blob else entry.old_mode):
        return reason
    if entry.old_blob == entry.new_blob:
        return "renamed" if entry.old_path != entry.path else "file mode"
    return kinds.mechanical_path(entry.path, settings, generated)


def _without_moves(files: list[FileChange]) -> list[FileChange]:
    """Cancel code that only went to another file: whole definitions, and renames that git missed."""
    defined = {(edit.mark[0], edit.symbol) for file in files for edit in file.edits if edit.defines}
    if not any(edit.removed for file in files for edit in file.edits):
        return files

    def may_travel(file: FileChange, edit: Edit) -> bool:
        if edit.symbol:
            return ("+", edit.symbol) in defined and ("-", edit.symbol) in defined
        return not (file.old_blob and file.new_blob)

    counts = Counter(edit.mark for file in files for edit in file.edits if may_travel(file, edit))
    moves = {mark: min(count, counts[_opposite(mark)]) for mark, count in counts.items()}
    return [
        replace(
            file, edits=tuple(e for e in file.edits if not (may_travel(file, e) and _take(moves, e.mark)))
        )
        for file in files
    ]


def _opposite(mark: str) -> str:
    return {"+": "-", "-": "+"}.get(mark[0], "") + mark[1:]


def _take(moves: dict[str, int], mark: str) -> bool:
    moves[mark] -= 1
    return moves[mark] >= 0
