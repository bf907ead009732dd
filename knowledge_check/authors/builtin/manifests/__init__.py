"""Which dependency or setting a change to the code also touches."""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from knowledge_check.authors.builtin.distractors import wrong_options
from knowledge_check.authors.builtin.manifests.entries import Entry, reader_for
from knowledge_check.authors.port import Material
from knowledge_check.change.change import FileChange
from knowledge_check.quiz.question import Evidence, Question
from knowledge_check.syntax.languages import grammar_for

_FOR_DEVELOPERS = 4  # in rank: tools come after everything that ships
MOST_FILES = 6
MOST_EDITS = 6  # in one file; more is a sweep, and no single entry of it matters

_SIDESHOW = r"(?i)(^|/)((docs?|samples?|examples?|benchmarks?|fixtures?)/|\.[^/]*$)"
_METADATA = (
    r"(?i)(package|assembly|file|app)?(name|version|description|title|authors?|licen[sc]e|homepage|repository"
    r"|documentation|readme|copyright|tags|\$schema)(prefix|suffix)?"
)


class Difference(NamedTuple):
    old: Entry | None
    new: Entry | None
    entry: Entry  # the new one, unless it was removed


def manifest_questions(material: Material) -> list[Question]:
    """Candidates, best first. A change to manifests alone is its own subject, so it gets none."""
    files = material.change.files
    edited = [file for file in files if file.kind == "code" and file.old_blob and file.new_blob]
    manifests = [file for file in edited if reader_for(file.path) and not re.search(_SIDESHOW, file.path)]
    if not manifests or not any(file.kind == "code" and grammar_for(file.path) for file in files):
        return []
    rng = random.Random(material.seed)
    ranked = [pair for file in manifests[:MOST_FILES] for pair in _questions(material, file, rng)]
    return [question for _, question in sorted(ranked, key=lambda pair: pair[0])]


def _questions(material: Material, file: FileChange, rng: random.Random) -> Iterator[tuple[int, Question]]:
    read = reader_for(file.path)
    before, after = material.source(file.path, removed=True), material.source(file.path)
    if not read or not before or not after or file.oversized:
        return
    old, new = list(read(before)), list(read(after))
    differences = _differences(old, new)
    if len(differences) > MOST_EDITS:
        return
    untouched = _untouched(old, new, before, after)
    for difference in differences:
        entry, removed = difference.entry, not difference.new
        rank = _rank(difference)
        if rank is None or entry.line not in material.changed_lines(file.path, removed=removed):
            continue
        prompt, explanation = _wording(difference, file.path)
        peers = [other for other in untouched if other.kind == entry.kind]
        near = [other for other in peers if other.group == entry.group]
        pools = ([_shown(other) for other in pool] for pool in (near, peers))
        options = (wrong_options(prompt, _shown(entry), pool, rng, distinct=True) for pool in pools)
        if wrong := next(filter(None, options), ()):
            quote = (before if removed else after).split("\n")[entry.line - 1].strip()
            question = Question(
                "choice",
                "scope",
                f"{'dependencies' if entry.kind == 'dependency' else 'settings'} changed alongside the code",
                prompt,
                f"{explanation} The other options are in that file too, and stay as they were.",
                (Evidence(file.path, quote, entry.line, removed),),
                (_shown(entry), *wrong),
                author="builtin",
                family="manifest",
            )
            yield rank + _FOR_DEVELOPERS * bool(re.search(r"(?i)dev|test|groups", entry.group)), question


def _shown(entry: Entry) -> str:
    return f"`{entry.group}.{entry.name}`" if entry.kind == "setting" and entry.group else f"`{entry.name}`"


def _differences(old: list[Entry], new: list[Entry]) -> list[Difference]:
    """Entries declared twice are passed over: there is no telling which became which."""
    repeated = {name for side in (old, new) for name, n in Counter(map(_shown, side)).items() if n > 1}
    was, now = ({_shown(entry): entry for entry in side} for side in (old, new))
    return [
        Difference(was.get(name), now.get(name), entry)
        for name, entry in (was | now).items()
        if name not in repeated and entry.group != "indirect"
        if name not in was or name not in now or was[name].value.casefold() != now[name].value.casefold()
    ]


def _untouched(old: list[Entry], new: list[Entry], before: str, after: str) -> list[Entry]:
    """Entries that are as they were, and that no edited line so much as names."""
    was, now = (Counter(line.strip(" \t\r,") for line in text.split("\n")) for text in (before, after))
    edited = set(re.findall(r"[\w.@/-]+", "\n".join((was - now) + (now - was)).lower().replace("_", "-")))
    kept = {entry[:4] for entry in old} & {entry[:4] for entry in new}
    moved = {_shown(entry) for entry in (*old, *new) if entry[:4] not in kept}
    return [
        entry
        for entry in new
        if _shown(entry) not in moved and entry.name.lower().replace("_", "-") not in edited
        if entry.group != "indirect" and not _is_metadata(entry)
    ]


def _is_metadata(entry: Entry) -> bool:
    return entry.kind == "setting" and bool(
        re.fullmatch(_METADATA, entry.name) or entry.group.endswith("urls")
    )


def _rank(difference: Difference) -> int | None:
    """Lower is better; None is not worth a minute."""
    old, new, entry = difference
    if _is_metadata(entry):
        return None
    if entry.kind == "setting":
        return 1 if old and new else None
    if old and new:
        return (
            2
            if _series(old.value) and _series(new.value) and _series(old.value) != _series(new.value)
            else None
        )
    return 0 if new else 3


def _series(version: str) -> str:
    """The part of a version that changes when a release may break its users: 2 of 2.1.0, 0.4 of 0.4.7."""
    series = re.match(r"[^\w$]*v?((?:0\.)?\d+)", version)
    return series[1] if series else ""


def _wording(difference: Difference, path: str) -> tuple[str, str]:
    old, new, entry = difference
    opening, name = f"Besides the code, this change edits {path}.", _shown(entry)
    if old and new:
        what = (
            "dependency moves to another version"
            if entry.kind == "dependency"
            else "setting gets another value"
        )
        return f"{opening} Which {what}?", f"{name} goes from `{old.value}` to `{new.value}` in {path}."
    if new:
        value = f", as `{new.value}`" if new.value else ""
        return f"{opening} Which {entry.kind} does it add there?", f"{name} is new in {path}{value}."
    return f"{opening} Which {entry.kind} does it remove there?", f"{name} is no longer declared in {path}."
