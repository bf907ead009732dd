"""Compare the contents of changed files, within limits and out of reach of a parser crash."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from knowledge_check.change import fingerprint, released
from knowledge_check.change.fingerprint import Comparison
from knowledge_check.change.generated import has_generated_header
from knowledge_check.change.git import Repository
from knowledge_check.change.kinds import may_be_ours
from knowledge_check.change.renames import Swap
from knowledge_check.change.snapshot import LARGEST_FILE, blob_sizes, read_blobs
from knowledge_check.isolation import ChildFailed, isolated
from knowledge_check.syntax.languages import grammar_for
from knowledge_check.text.decoding import decode
from knowledge_check.text.notebooks import is_notebook, script_of

COMPARED_BYTES = 1_200_000  # per change: new bytes, plus a sixth of both versions for parsing them
DEEPEST_INDENT = 400  # columns; Python's parser dies at about 510 levels
PARSE_SECONDS = 20


class BlobPair(NamedTuple):
    path: str
    old_blob: str
    new_blob: str
    is_plan: bool
    included: bool  # the settings say that it counts, whatever its header claims
    elsewhere: tuple[Swap, ...] = ()  # what other files renamed
    undo: tuple[Swap, ...] = ()  # renames that the marks should leave out

    @property
    def key(self) -> str:
        name = self.path if may_be_ours(self.path) else self.path.rpartition("/")[2].rpartition(".")[2]
        return ":".join(map(str, (fingerprint.VERSION, name, *self[1:])))


class ComparisonCache(Protocol):
    def get(self, keys: Collection[str]) -> dict[str, Comparison]: ...

    def put(self, comparisons: Mapping[str, Comparison]) -> None: ...


def compare_pairs(
    repository: Repository, pairs: Sequence[BlobPair], cache: ComparisonCache | None
) -> tuple[dict[BlobPair, Comparison], set[BlobPair]]:
    """A comparison for each pair, and the pairs that were past the limits."""
    sizes = {"": 0} | blob_sizes(repository, _blobs(pairs))
    oversized = _past_limits(pairs, sizes)
    known = cache.get([pair.key for pair in pairs if pair not in oversized]) if cache else {}
    fresh = [pair for pair in pairs if pair not in oversized and pair.key not in known]
    compared = _guarded(fresh, read_blobs(repository, _blobs(fresh)))
    if cache and compared:
        cache.put(compared)
    known |= compared
    for pair in oversized:
        size = max(sizes[pair.old_blob], sizes[pair.new_blob])
        too_large = Comparison(mechanical="too large") if size > LARGEST_FILE else None
        known[pair.key] = too_large or fingerprint.whole_file(pair.old_blob, pair.new_blob, size)
    return {pair: known[pair.key] for pair in pairs}, oversized


def _blobs(pairs: Sequence[BlobPair]) -> list[str]:
    return [blob for pair in pairs for blob in (pair.old_blob, pair.new_blob) if blob]


def _past_limits(pairs: Sequence[BlobPair], sizes: Mapping[str, int]) -> set[BlobPair]:
    def cost(pair: BlobPair) -> int:
        old, new = sizes[pair.old_blob], sizes[pair.new_blob]
        if is_notebook(pair.path):  # mostly outputs
            return (old + new) // 40
        return abs(new - old) + (old + new) // 6 if grammar_for(pair.path) else (old + new) // 4

    oversized, spent = set(), 0
    for pair in sorted(pairs, key=cost):
        spent += cost(pair)
        if spent > COMPARED_BYTES:
            oversized.add(pair)
    return oversized


def _guarded(pairs: Sequence[BlobPair], blobs: Mapping[str, bytes]) -> dict[str, Comparison]:
    if not any(grammar_for(pair.path) for pair in pairs):
        return _compare_all(pairs, blobs)
    try:
        return isolated(_compare_all, pairs, blobs, seconds=PARSE_SECONDS)
    except ChildFailed:
        if len(pairs) == 1:
            return _compare_all(pairs, blobs, parse=False)
        middle = len(pairs) // 2  # halve until the file that broke the parser stands alone
        return _guarded(pairs[:middle], blobs) | _guarded(pairs[middle:], blobs)


def _compare_all(
    pairs: Sequence[BlobPair], blobs: Mapping[str, bytes], parse: bool = True
) -> dict[str, Comparison]:
    compared = {}
    for pair in pairs:
        old, new = blobs.get(pair.old_blob, b""), blobs.get(pair.new_blob, b"")
        comparison = _compare(pair, old, new, parse)
        if (as_read := (released.as_read(old), released.as_read(new))) != (old, new):
            first = _compare(pair, *as_read, parse)
            comparison = comparison._replace(
                released=first.edits if first.released is None else first.released
            )
        compared[pair.key] = comparison
    return compared


def _compare(pair: BlobPair, old_bytes: bytes, new_bytes: bytes, parse: bool) -> Comparison:
    old, new = decode(old_bytes), decode(new_bytes)
    if new is None or (old is None and not new):
        # A stray NUL must not hide source code.
        if not grammar_for(pair.path):
            return Comparison(mechanical="binary")
        old, new = (data.decode(errors="replace").replace("\r\n", "\n") for data in (old_bytes, new_bytes))
    old = old or ""
    if not old and not new:
        return Comparison(mechanical="empty file")
    if (new or old).startswith("version https://git-lfs.github.com/spec/"):
        return Comparison(mechanical="Git LFS pointer")
    if pair.is_plan:
        return fingerprint.compare_plans(old, new)
    # Adding the header to a written file does not make it generated.
    if not pair.included and all(has_generated_header(text) for text in (old, new) if text):
        return Comparison(mechanical="generated")
    if may_be_ours(pair.path) and not pair.included:
        from knowledge_check.change.own_files import compare_own

        if own := compare_own(pair.path, old, new):
            return own
    return (
        _compare_notebooks(pair, old, new, parse)
        if is_notebook(pair.path)
        else _compare_texts(pair, old, new, parse)
    )


def _compare_texts(pair: BlobPair, old: str, new: str, parse: bool) -> Comparison:
    grammar = grammar_for(pair.path)
    if grammar and parse and not is_too_deep(old) and not is_too_deep(new):
        return fingerprint.compare_code(grammar, old, new, pair.elsewhere, pair.undo)
    return fingerprint.compare_text(pair.path, old, new)


def _compare_notebooks(pair: BlobPair, old: str, new: str, parse: bool) -> Comparison:
    old_script, new_script = script_of(old) or "", script_of(new)
    if new_script is None:
        return fingerprint.whole_file(pair.old_blob, pair.new_blob, 0)
    if old_script == new_script:
        return Comparison(mechanical="notebook outputs or text")
    first = released.notebook_edits(old, new, old_script, new_script)
    return _compare_texts(pair, old_script, new_script, parse)._replace(released=first)


def is_too_deep(text: str) -> bool:
    return any("\n" + blank * DEEPEST_INDENT in text for blank in " \t")
