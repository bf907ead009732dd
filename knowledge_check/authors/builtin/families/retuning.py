"""A line that stayed the same but for one value: the smallest edits often carry the whole change."""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from knowledge_check.authors.builtin import wording, worth
from knowledge_check.authors.builtin.scene import Candidate
from knowledge_check.authors.builtin.wording import code
from knowledge_check.authors.surroundings import parsable
from knowledge_check.change.change import Change, FileChange
from knowledge_check.quiz.question import Evidence, Question

MOST_LINES = 8  # changed on either side, in one definition: among more, which became which is a guess
LONGEST_LINE = 110

_TOKEN = re.compile(r"""//.*|/\*.*|#\s.*|"[^"]*"|'[^']*'|-?\d[\w.]*|[\w$]+(?:(?:\.|::)[A-Z]\w*)*|\|\||\S""")
_LITERAL = r"""-?\d[\w.]*|(["'])[^\s"'`{%\\]{0,30}\1|null|nil|None|NULL|undefined"""
_CONSTANT = r"(\w+(\.|::))*[A-Z][A-Z\d_]{2,}|(\w+::|http\.)+[A-Z]\w*|\w+(Error|Exception)"
_SEPARATORS = frozenset({",", "|", "||", "or"})
_BESIDE_THE_POINT = (
    r"(?i)^(import|from|use|using|require|export [{*]|#\s*include)\b|version|__all__|assert|cast\("
    r"|\) -> |^\w+\??: [^=]* \| |^[\w ]+\[\w+\];"  # types and sizes
)


class _Line(NamedTuple):
    number: int
    tokens: tuple[str, ...]
    text: str  # without indentation or a trailing comment


class _Retuned(NamedTuple):
    path: str
    symbol: str
    old: _Line
    new: _Line
    was: str  # empty where a list gained a member
    now: str  # empty where it lost one


def retuning_questions(change: Change, added: str) -> Iterator[Candidate]:
    """`added` is the text of every added line of the change."""
    firsts: dict[tuple[str, str], _Retuned] = {}  # the same edit in several places is one question
    for file in parsable(change):
        for item in _retuned(change, file):
            firsts.setdefault((item.was, item.now), item)
    for item in firsts.values():
        # Where the change itself defines the new name, it most likely holds the old value.
        definition = rf"(?<![\w.]){re.escape(item.now)} *(:[^=\n]{{0,200}})?=[^=]"
        if item.was and item.now and re.search(definition, added):
            continue
        value = 2.5 - min(change.size / 100, 1.5) - worth.of_sideshow(item.path)
        function = f"{item.path}:{item.symbol.rpartition('.')[2]}"
        yield Candidate(_question(item), value, function, frozenset({item.new.number}))


def _retuned(change: Change, file: FileChange) -> Iterator[_Retuned]:
    numbers: dict[str, tuple[set[int], set[int]]] = defaultdict(lambda: (set(), set()))
    for edit in file.edits if file.removed_lines else ():
        numbers[edit.symbol][not edit.removed].update(edit.lines)
    if not numbers:
        return
    versions = [(change.source(file.path, removed=removed) or "").split("\n") for removed in (True, False)]
    for symbol, sides in numbers.items():
        if "test" in symbol.lower() or max(map(len, sides)) > 10 * MOST_LINES:
            continue
        old, new = (
            [_line(rows, n) for n in sorted(side)] for rows, side in zip(versions, sides, strict=True)
        )
        kept = {line.tokens for line in old} & {line.tokens for line in new}
        old, new = ([line for line in side if line.tokens not in kept] for side in (old, new))
        if max(len(old), len(new)) > MOST_LINES:
            continue
        pairs = itertools.product(old, new)
        found = [_Retuned(file.path, symbol, *pair, *swap) for pair in pairs if (swap := _difference(*pair))]
        for item in found:
            is_only_match = sum(item.old == other.old or item.new == other.new for other in found) == 1
            if is_only_match and not any(item.was in line.tokens for line in new):
                yield item


def _line(rows: list[str], number: int) -> _Line:
    row = rows[number - 1][:500] if number <= len(rows) else ""
    tokens = [token for token in _TOKEN.finditer(row) if not re.match(r"/[/*]|#\s", token[0])]
    return _Line(
        number, tuple(token[0] for token in tokens), row[: tokens[-1].end()].strip() if tokens else ""
    )


def _difference(old: _Line, new: _Line) -> tuple[str, str] | None:
    """The one value that was replaced, added to a list or dropped from it."""
    if (
        len(old.text) > LONGEST_LINE
        or re.search(r"[`\\]", old.text)
        or wording.is_logging(old.text.partition("(")[0])
    ):
        return None
    if re.search(_BESIDE_THE_POINT, old.text) or min(len(old.tokens), len(new.tokens)) < 3:
        return None
    start = _shared(old.tokens, new.tokens)
    end = _shared(old.tokens[start:][::-1], new.tokens[start:][::-1])
    was, now = (tokens[start : len(tokens) - end] for tokens in (old.tokens, new.tokens))
    if len(was) == len(now) == 1:
        is_null = was[0] in ("null", "nil", "None", "NULL") and now[0].isidentifier()
        is_value = _sort(was[0]) and (_sort(now[0]) or is_null) and _spelling(was[0]) != _spelling(now[0])
        is_plain = start and old.tokens.count(was[0]) == 1 and old.tokens[-1] != "|"
        return (was[0], now[0]) if is_value and is_plain else None
    if was and now:
        return None
    shorter = new if was else old
    extra = set(was or now) - set(shorter.tokens) - _SEPARATORS
    if len(extra) != 1 or _SEPARATORS.isdisjoint(was or now):
        return None
    (member,) = extra
    is_argument = "," in (was or now) and not re.search(r"[\[{]|\b(in|case|when|except)\b", shorter.text)
    if is_argument or not _sort(member) or _sort(member) not in map(_sort, shorter.tokens):
        return None
    return (member, "") if was else ("", member)


def _shared(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    return sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


def _spelling(token: str) -> str:
    """Answers are matched without regard to case or quotes, and `8u` is still 8."""
    return re.sub(r"(?<=\d)[ul]+$", "", token.strip("\"'").lower()).rpartition("::")[2]


def _sort(token: str) -> str:
    return "literal" if re.fullmatch(_LITERAL, token) else "name" if re.fullmatch(_CONSTANT, token) else ""


def _question(item: _Retuned) -> Question:
    name, file = item.symbol.rpartition(".")[2], item.path.rpartition("/")[2]
    place = f"{code(name)} ({file}:{item.new.number})" if name else f"{file}:{item.new.number}"
    if item.was and item.now:
        asked = f"What does it now have in place of {code(item.was)}?"
        lesson = f"It now has {code(item.now)} where it had {code(item.was)}."
    elif item.now:
        asked, lesson = "Which value does it now cover as well?", f"It now covers {code(item.now)} too."
    else:
        asked, lesson = "Which value does it no longer cover?", f"It no longer covers {code(item.was)}."
    key = item.now or item.was
    return Question(
        "short",
        "data-flow" if item.was and item.now else "edge-cases",
        f"{name or file}: what became of {wording.brief(item.old.text, 40) or 'one of its values'}",
        f"Before this change, {place} had {code(item.old.text.rstrip(';{, '))}. {asked}",
        f"{lesson} Nothing else on that line changed, so it is easy to read past.",
        (
            Evidence(item.path, item.new.text[:200], item.new.number),
            Evidence(item.path, item.old.text, item.old.number, removed=True),
        ),
        accept=tuple(dict.fromkeys((key, key if _sort(key) == "literal" else re.split(r"\.|::", key)[-1]))),
        family="retuning",
    )
