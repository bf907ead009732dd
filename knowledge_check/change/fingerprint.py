"""Compare two versions of a file as statements: the one fingerprint behind every door."""

from __future__ import annotations

import bisect
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from knowledge_check.change import plans
from knowledge_check.syntax.languages import Grammar
from knowledge_check.syntax.statements import Statement, Version, differing_statements
from knowledge_check.text.decoding import split_lines

VERSION = 1

_LINE_COMMENTS = {
    "#": ".yaml .yml .toml .sh .bash .zsh .cfg .ini .tf .r .pl .ex .exs .gitignore dockerfile makefile",
    "--": ".sql .lua .hs",
    "//": ".kt .kts .swift .cpp .cc .hpp .php .scala .dart .proto .scss .jsonc .zig .gradle",
}


class Edit(NamedTuple):
    """One statement that was added (+), removed (-) or moved past another (~)."""

    mark: str  # the sign, then a digest of the tokens, nesting and symbol; no path and no line
    symbol: str
    lines: tuple[int, ...]  # in the old version if removed, else in the new
    defines: bool = False

    @property
    def removed(self) -> bool:
        return self.mark[0] == "-"


class Comparison(NamedTuple):
    edits: tuple[Edit, ...] = ()
    mechanical: str = ""  # why there are no edits
    renames: tuple[str, ...] = ()  # "old>new", if swapping these names is all that the edits do
    declared_renames: tuple[str, ...] = ()  # those whose name is introduced in this file


def compare_code(grammar: Grammar, old: str, new: str) -> Comparison:
    before, after = differing_statements(grammar, old, new)
    edits = _edits(before.statements, after.statements, old, new)
    if not edits:
        return Comparison(mechanical="formatting or comments")
    renames = _renames(before, after, old, new)
    # A variable's new name concerns nobody else, unless a member, key or keyword changes with it.
    shared = {name for name in renames if name not in before.variables or _is_also_a_member(name, old)}
    if renames and not shared:
        return Comparison(mechanical="names changed")
    pairs = {name: f"{name.decode()}>{renames[name].decode()}" for name in sorted(shared)}
    declared = tuple(pair for name, pair in pairs.items() if name in before.definitions)
    return Comparison(edits, renames=tuple(pairs.values()), declared_renames=declared)


def compare_lines(path: str, old: str, new: str) -> Comparison:
    """For files with no grammar: exact lines, less blank ones and whole-line comments."""
    name = path.lower()
    comment = next(
        (start for start, ends in _LINE_COMMENTS.items() if name.endswith(tuple(ends.split()))), None
    )

    def substance(line: str) -> str:
        is_comment = comment and line.lstrip().startswith(comment) and not line.startswith("#!")
        return "" if is_comment else line.rstrip()

    edits = () if name.endswith(".json") and _same_json(old, new) else _line_edits(old, new, substance)
    return Comparison(edits, "" if edits else "formatting or comments")


def compare_plans(old: str, new: str) -> Comparison:
    if not new.strip():
        return Comparison(mechanical="plan removed")
    if plans.is_draft(new):
        return Comparison(mechanical="draft plan")
    # A draft was never asked about, so approving it makes all of it new.
    old = "" if plans.is_draft(old) else old
    before, after = (
        [Statement("", "", [words.encode()], rows) for words, rows in plans.passages(text)]
        for text in (old, new)
    )
    edits = _edits(before, after, old, new)
    return Comparison(edits, "" if edits else "plan progress")


def whole_file(old_blob: str, new_blob: str, size: int) -> Comparison:
    """Past the size limits a file is one edit: still due, but any change brings it back."""
    mark = ("+" if new_blob else "-") + _digest(f"{old_blob}>{new_blob}".encode())
    return Comparison((Edit(mark, "", tuple(range(1, min(size // 40, 200) + 2))),))


def _line_edits(old: str, new: str, substance: Callable[[str], str]) -> tuple[Edit, ...]:
    before, after = (
        [
            Statement("", "", [line.encode(errors="replace")], [row])
            for row, line in enumerate(map(substance, split_lines(text)))
            if line
        ]
        for text in (old, new)
    )
    return _edits(before, after, old, new)


def _edits(before: list[Statement], after: list[Statement], old: str, new: str) -> tuple[Edit, ...]:
    old_digests, new_digests = (list(map(_statement_digest, side)) for side in (before, after))
    removed, added = _surplus(old_digests, new_digests), _surplus(new_digests, old_digests)
    moved = _moved(after, old_digests, new_digests)
    old_lines, new_lines = old.split("\n"), new.split("\n")
    old_texts = {old_lines[row].strip() for index in removed for row in before[index].rows}
    new_texts = {new_lines[row].strip() for index in added for row in after[index].rows}

    def edit(mark: str, statement: Statement, lines: list[str], other_side: set[str]) -> Edit:
        # One new entry in a long literal is one changed line, not the whole literal.
        rows = [row for row in statement.rows if lines[row].strip() not in other_side] or statement.rows[:1]
        return Edit(mark, statement.symbol, tuple(dict.fromkeys(row + 1 for row in rows)), statement.defines)

    return (
        *(edit("+" + new_digests[index], after[index], new_lines, old_texts) for index in added),
        *(edit("~" + new_digests[index], after[index], new_lines, set()) for index in moved),
        *(edit("-" + old_digests[index], before[index], old_lines, new_texts) for index in removed),
    )


def _surplus(digests: list[str], others: list[str]) -> list[int]:
    """Positions that `others` has no match for. Among twins, those with new neighbours are the new ones."""
    extra = Counter(digests) - Counter(others)
    if not others:
        return list(range(len(digests)))
    pairs = set(zip(["", *others], [*others, ""], strict=True))
    padded = ["", *digests, ""]

    def familiarity(index: int) -> int:
        previous, digest, following = padded[index : index + 3]
        return 2 * ((previous, digest) in pairs) + ((digest, following) in pairs)

    chosen = []
    for index in sorted((index for index, digest in enumerate(digests) if digest in extra), key=familiarity):
        extra[digests[index]] -= 1
        if extra[digests[index]] >= 0:
            chosen.append(index)
    return sorted(chosen)


def _moved(after: list[Statement], old_digests: list[str], new_digests: list[str]) -> list[int]:
    """Statements that swapped places within a symbol: counting alone would call that no change."""
    old_counts, new_counts = Counter(old_digests), Counter(new_digests)
    same_statements = old_counts == new_counts
    old_places: dict[str, list[int]] = defaultdict(list)
    for place, digest in reversed(list(enumerate(old_digests))):
        old_places[digest].append(place)
    by_symbol: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for index, (statement, digest) in enumerate(zip(after, new_digests, strict=True)):
        # Twins can be paired by position only where nothing else changed.
        pairable = old_counts[digest] == new_counts[digest] and (new_counts[digest] == 1 or same_statements)
        if statement.ordered and not statement.defines and pairable:
            by_symbol[statement.symbol].append((old_places[digest].pop(), index))
    return sorted(index for pairs in by_symbol.values() for index in _out_of_order(pairs))


def _out_of_order(pairs: list[tuple[int, int]]) -> set[int]:
    """The second items that fall outside the longest run with rising first items."""
    tails: list[int] = []
    lengths = []
    for place, _ in pairs:
        length = bisect.bisect_left(tails, place)
        tails[length : length + 1] = [place]
        lengths.append(length)
    outside, wanted = set(), len(tails) - 1
    for (_, index), length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            wanted -= 1
        else:
            outside.add(index)
    return outside


def _renames(before: Version, after: Version, old: str, new: str) -> dict[bytes, bytes]:
    """Names swapped throughout, one for one, where that is the only difference."""
    old_tokens, new_tokens = (
        [token for item in side.statements for token in (*item.tokens, item.nesting.encode())]
        for side in (before, after)
    )
    if len(old_tokens) != len(new_tokens):
        return {}
    swaps = {pair for pair in zip(old_tokens, new_tokens, strict=True) if pair[0] != pair[1]}
    renames = dict(swaps)
    if not len(swaps) == len(renames) == len(set(renames.values())) <= 20:
        return {}
    for name, other in swaps:
        if not all(
            re.fullmatch(rb"[A-Za-z_]\w*", word) and not word.startswith(b"__") for word in (name, other)
        ):
            return {}
        if name in new_tokens or other in old_tokens or _is_used(name, new) or _is_used(other, old):
            return {}
    return renames


def _is_also_a_member(name: bytes, text: str) -> bool:
    word = name.decode()
    return bool(re.search(rf"(?:\.|->|::){word}\b|[(,]\s*{word}=|\{{[^{{}}();]*\b{word}\s*[,:}}]", text))


def _is_used(name: bytes, text: str) -> bool:
    """Also sees the definitions that were skipped as unchanged."""
    return bool(re.search(rf"\b{name.decode()}[(.\[]", text))


def _statement_digest(statement: Statement) -> str:
    tokens = statement.tokens
    if not statement.ordered:  # an import: the names that it lists may come in any order
        start = next((tokens.index(word) for word in (b"{", b"import") if word in tokens), len(tokens))
        tokens = tokens[:start] + sorted(tokens[start:])
    return _digest(b"\0".join([f"{statement.symbol}\0{statement.nesting}".encode(), *tokens]))


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=8, person=b"fingerprint %d" % VERSION).hexdigest()


def _same_json(old: str, new: str) -> bool:
    import json

    try:
        return json.dumps(json.loads(old)) == json.dumps(json.loads(new))
    except (ValueError, RecursionError):
        return False
