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

MOST_FILES = 6
MOST_EDITS = 6  # in one file; more is a sweep, and no single entry of it matters

_SIDESHOW = r"(?i)(^|/)((docs?|samples?|examples?|benchmarks?|fixtures?)/|\.[^/]*$)"
_TOOLING = r"(?i)\bdev(\b|Dep)|\b(tests?|docs?|lint|scripts|dependency-groups)\b|^tool\.(?!poetry)"
_METADATA = (
    r"(?i)(package|assembly|file|app)?(name|version|description|title|authors?|licen[sc]e|homepage|repository"
    r"|documentation|readme|copyright|edition|tags|\$schema)(prefix|suffix)?"
)


class Difference(NamedTuple):
    old: Entry | None
    new: Entry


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
        entry = difference.new
        rank = _rank(difference, before)
        if rank is None or entry.line not in material.changed_lines(file.path):
            continue
        prompt, explanation = _wording(difference, file.path)
        peers = [other for other in untouched if other.kind == entry.kind]
        near = [other for other in peers if other.group == entry.group]
        options = (
            wrong_options(prompt, _shown(entry), map(_shown, pool), rng, distinct=True)
            for pool in (near, peers)
        )
        if wrong := next(filter(None, options), ()):
            question = Question(
                "choice",
                "scope",
                f"{'dependencies' if entry.kind == 'dependency' else 'settings'} changed alongside the code",
                prompt,
                f"{explanation} The other options are in that file too, and stay as they were.",
                (Evidence(file.path, after.split("\n")[entry.line - 1].strip(), entry.line),),
                (_shown(entry), *wrong),
                author="builtin",
                family="manifest",
            )
            yield rank, question


def _shown(entry: Entry) -> str:
    return f"`{entry.group}.{entry.name}`" if entry.kind == "setting" and entry.group else f"`{entry.name}`"


def _differences(old: list[Entry], new: list[Entry]) -> list[Difference]:
    """Entries declared twice are passed over: there is no telling which became which."""
    repeated = {name for side in (old, new) for name, n in Counter(map(_shown, side)).items() if n > 1}
    was, now = ({_shown(entry): entry for entry in side} for side in (old, new))
    return [
        Difference(was.get(name), entry)
        for name, entry in now.items()
        if name not in repeated and entry.group != "indirect"
        if name not in was or was[name].value.casefold() != entry.value.casefold()
    ]


def _untouched(old: list[Entry], new: list[Entry], before: str, after: str) -> list[Entry]:
    """Entries that are as they were, and that no edited line so much as names."""
    was, now = (Counter(line.strip(" \t\r,") for line in text.split("\n")) for text in (before, after))
    edited = _names("\n".join((was - now) + (now - was)))
    kept = {entry[:4] for entry in old} & {entry[:4] for entry in new}
    moved = {_shown(entry) for entry in (*old, *new) if entry[:4] not in kept}
    return [
        entry
        for entry in new
        if _shown(entry) not in moved and entry.name.lower().replace("_", "-") not in edited
        if entry.group != "indirect" and not _is_metadata(entry)
    ]


def _names(text: str) -> set[str]:
    return set(re.findall(r"[\w.@/-]+", text.lower().replace("_", "-")))


def _is_metadata(entry: Entry) -> bool:
    return entry.kind == "setting" and bool(
        re.fullmatch(_METADATA, entry.name) or entry.group.endswith("urls")
    )


def _rank(difference: Difference, before: str) -> int | None:
    """Lower is better; None is not worth a minute."""
    old, new = difference
    if _is_metadata(new) or re.search(_TOOLING, new.group):
        return None
    if new.kind == "setting":
        return 1 if old else None
    if old:
        majors = _major(old.value), _major(new.value)
        return 2 if all(majors) and majors[0] != majors[1] else None
    # It may have been there in a form that we do not read.
    return None if new.name.lower().replace("_", "-") in _names(before) else 0


def _major(version: str) -> str:
    major = re.match(r"[^\w$]*v?(\d+)", version)
    return major[1] if major else ""


def _wording(difference: Difference, path: str) -> tuple[str, str]:
    old, new = difference
    opening, name = f"Besides the code, this change edits {path}.", _shown(new)
    if not old:
        value = f", as `{new.value}`" if new.value else ""
        return f"{opening} Which dependency does it add there?", f"{name} is new in {path}{value}."
    what = (
        "dependency moves to another major version"
        if new.kind == "dependency"
        else "setting gets another value"
    )
    return f"{opening} Which {what}?", f"{name} goes from `{old.value}` to `{new.value}` in {path}."
