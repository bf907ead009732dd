"""Find what one file's new version merely calls by another name, so that the rest can be compared."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from knowledge_check.change.edits import Edit, digest, statement_digest
from knowledge_check.syntax import definitions
from knowledge_check.syntax.definitions import Reach
from knowledge_check.syntax.statement import Statement
from knowledge_check.syntax.statements import Definition, Version

MOST_COMPARED = 40  # definitions on each side, under one owner; past it only identical bodies pair up

_NAME = r"[\w$#]+[?!]?"


class Swap(NamedTuple):
    """One name for another. A variable has a `scope`: its function, as the new version calls that."""

    old: str
    new: str
    scope: str | None = None


class Rename(NamedTuple):
    """A renamed definition, and the edits that stand for it where the name matters."""

    swap: Swap
    reach: Reach
    edits: tuple[Edit, ...]


class Renaming(NamedTuple):
    before: list[Statement]  # the old version, as if the new names had always been there
    renames: tuple[Rename, ...]
    variables: tuple[Swap, ...]
    followed: tuple[str, ...]  # the old names of definitions whose use here changed with them


def renaming(before: Version, after: Version, language: str, elsewhere: Sequence[Swap] = ()) -> Renaming:
    """`elsewhere` holds the definitions that other files renamed."""
    old, new = _Side(before), _Side(after)
    pairs = list(_paired_definitions(old, new))
    symbols = {was.symbol: now.symbol for was, now in pairs}
    renamed = [(was, now) for was, now in pairs if _last(was.symbol) != _last(now.symbol)]
    own = [Swap(_last(was.symbol), _last(now.symbol)) for was, now in renamed]
    borrowed = [swap for swap in elsewhere if old.uses(swap.old) and not old.uses(swap.new)]
    names = _spelling([*borrowed, *own])
    variables = tuple(_variables(old, new, symbols, names))
    if not names and not variables:
        return Renaming(before.statements, (), (), ())

    wanted, respell = set(map(statement_digest, after.statements)), Respelling(variables, names)
    declared = {definitions.name_row(was.node) for was, _ in renamed}
    read_by_name = {swap.scope for swap in variables if new.is_passed_by_name(swap, language)}
    statements, followed = [], set()
    for statement in before.statements:
        kept = statement._replace(symbol=symbols.get(statement.symbol, statement.symbol))
        # Where a parameter's name matters, the header still shows the change.
        is_read = kept.defines and kept.symbol in read_by_name
        changed = kept._replace(tokens=respell.tokens(kept, variables=not is_read))
        # A word that stayed as it was may mean something else, such as another object's method.
        if changed == kept or statement_digest(kept) in wanted:
            statements.append(kept)
            continue
        statements.append(changed)
        if statement_digest(changed) in wanted and _is_a_use(statement, declared):
            inside = set(statement.symbol.split("."))
            followed |= {token.decode() for token in statement.tokens if token in names} - inside
    renames = tuple(
        Rename(swap, _reach(was, now, swap, old, new, language), _header_edits(was, now))
        for swap, (was, now) in zip(own, renamed, strict=True)
    )
    return Renaming(statements, renames, variables, tuple(sorted(followed)))


class Respelling:
    def __init__(self, variables: Iterable[Swap], names: dict[bytes, bytes]) -> None:
        self._names = names
        self._variables: dict[str, dict[bytes, bytes]] = defaultdict(dict)
        for swap in variables:
            self._variables[swap.scope or ""] |= _spelling([swap])

    @classmethod
    def undoing(cls, swaps: Iterable[Swap]) -> Respelling:
        back = [Swap(swap.new, swap.old, swap.scope) for swap in swaps]
        variables = (swap for swap in back if swap.scope is not None)
        return cls(variables, _spelling(swap for swap in back if swap.scope is None))

    def __call__(self, statement: Statement) -> Statement:
        symbol = re.sub(_NAME, lambda word: self._word(word[0].encode()).decode(), statement.symbol)
        return statement._replace(symbol=symbol, tokens=self.tokens(statement))

    def tokens(self, statement: Statement, *, variables: bool = True) -> list[bytes]:
        tokens = statement.tokens
        for scope in _scopes(statement.symbol) if variables else ():
            if local := self._variables.get(scope):
                tokens = [local.get(token, token) for token in tokens]
        return list(map(self._word, tokens))

    def _word(self, word: bytes) -> bytes:
        return self._names.get(word, word)


class _Side:
    """One version, looked up by symbol."""

    def __init__(self, version: Version) -> None:
        self.version = version
        self.definitions = {item.symbol: item for item in (*version.unchanged, *version.differing)}
        self._words: dict[str, set[bytes]] = {}

    @cached_property
    def within(self) -> dict[str, list[Statement]]:
        """Each symbol's statements, with those of the definitions inside it."""
        found = defaultdict(list)
        for statement in self.version.statements:
            for scope in _scopes(statement.symbol):
                found[scope].append(statement)
        return found

    @cached_property
    def unread(self) -> dict[str, list[bytes]]:
        found = defaultdict(list)
        for item in self.version.unchanged:
            for scope in _scopes(_owner(item.symbol)):
                found[scope].append(item.node.text or b"")
        return found

    def uses(self, name: str, scope: str = "") -> bool:
        if scope not in self._words:
            words = {token for statement in self.within[scope] for token in statement.tokens}
            self._words[scope] = words.union(re.findall(_NAME.encode(), b" ".join(self.unread[scope])))
        return name.encode() in self._words[scope]

    def reach(self, definition: Definition, language: str) -> Reach:
        owner = self.definitions.get(_owner(definition.symbol)) if "." in definition.symbol else None
        return definitions.reach(definition.node, _last(definition.symbol), owner and owner.node, language)

    def is_passed_by_name(self, swap: Swap, language: str) -> bool:
        """Whether a framework may fill this variable by its name, or a call here still does."""
        if not swap.scope or not (function := self.definitions.get(swap.scope)):
            return False
        name, keyword = re.escape(_last(swap.scope)), re.escape(swap.old)
        call = rf"\b{name}\((?:[^()]|\([^()]{{0,200}}\)){{0,500}}?\b{keyword} ?[=:]"
        is_named = re.search(call.encode(), self.definitions[""].node.text or b"")
        return bool(is_named) or self.reach(function, language) == "bound"

    def body(self, symbol: str) -> Counter[tuple[object, ...]]:
        """Its statements, less the names that a rename would change."""
        blank = {_last(symbol).encode()}.union(*(self.version.variables.get(s, ()) for s in _scopes(symbol)))
        return Counter(_shape(statement, blank) for statement in self.within[symbol])


def _paired_definitions(old: _Side, new: _Side) -> Iterator[tuple[Definition, Definition]]:
    """The definitions whose symbol changed, by their own rename or their owner's. Owners come first."""
    gone, came = (_by_owner(side, other) for side, other in ((old, new), (new, old)))
    pending = [(owner, owner) for owner in gone if owner in came]
    while pending:
        old_owner, new_owner = pending.pop()
        olds, news = gone.get(old_owner, {}), came.get(new_owner, {})
        same = [(olds.pop(name), news.pop(name)) for name in list(olds) if name in news]
        for was, now in (*same, *_alike(old, new, [*olds.values()], [*news.values()])):
            pending.append((was.symbol, now.symbol))
            yield was, now


def _by_owner(side: _Side, other: _Side) -> dict[str, dict[str, Definition]]:
    found: dict[str, dict[str, Definition]] = defaultdict(dict)
    for item in side.version.differing:
        if item.symbol not in other.definitions:
            found[_owner(item.symbol)].setdefault(_last(item.symbol), item)
    return found


def _alike(
    old: _Side, new: _Side, olds: list[Definition], news: list[Definition]
) -> Iterator[tuple[Definition, Definition]]:
    """Pairs that share over half of the old one's statements and a third of the new one's, best first."""
    if not olds or not news:
        return
    old_bodies, new_bodies = [old.body(d.symbol) for d in olds], [new.body(d.symbol) for d in news]
    if max(len(olds), len(news)) <= MOST_COMPARED:
        candidates = [(i, j) for i in range(len(olds)) for j in range(len(news))]
    else:
        places = {frozenset(body.items()): j for j, body in enumerate(new_bodies)}
        found = (places.get(frozenset(body.items())) for body in old_bodies)
        candidates = [(i, j) for i, j in enumerate(found) if j is not None]
    scored = []
    for i, j in candidates:
        shared, was, now = (
            (old_bodies[i] & new_bodies[j]).total(),
            old_bodies[i].total(),
            new_bodies[j].total(),
        )
        if 2 * shared > was and 3 * shared >= now:
            scored.append((-shared / (was + now), i, j))
    taken_old, taken_new = set(), set()
    for _, i, j in sorted(scored):
        if i not in taken_old and j not in taken_new:
            taken_old.add(i)
            taken_new.add(j)
            yield olds[i], news[j]


def _variables(old: _Side, new: _Side, symbols: dict[str, str], names: dict[bytes, bytes]) -> Iterator[Swap]:
    """A variable that left a function, where a new one stands in the same statements."""
    for symbol, declared in old.version.variables.items():
        scope = symbols.get(symbol, symbol)
        now_declared = new.version.variables.get(scope, set())
        gone = {name for name in declared - now_declared if not new.uses(name.decode(), scope)}
        came = {name for name in now_declared - declared if not old.uses(name.decode(), symbol)}
        if not gone or not came:
            continue
        shapes = defaultdict(list)
        for statement in reversed(new.within[scope]):
            shapes[_shape(statement, came)].append(statement.tokens)
        votes: Counter[tuple[bytes, bytes]] = Counter()
        for statement in old.within[symbol]:
            tokens = [names.get(token, token) for token in statement.tokens]
            if twins := shapes.get(_shape(statement._replace(tokens=tokens), gone)):
                votes.update(pair for pair in zip(tokens, twins.pop(), strict=True) if pair[0] in gone)
        text = (old.definitions[symbol].node.text or b"").decode(errors="replace")
        for (was, now), _ in votes.most_common(MOST_COMPARED):
            if was in gone and now in came and not _is_also_a_member(was.decode(), text):
                gone.remove(was)
                came.remove(now)
                yield Swap(was.decode(), now.decode(), scope)


def _is_also_a_member(name: str, text: str) -> bool:
    """Then a member, key or keyword changed with the variable, and that is no mere rename."""
    word = re.escape(name)
    return bool(re.search(rf"(?:\.|->|::){word}\b|[(,]\s*{word}=|\{{[^{{}}();]*\b{word}\s*[,:}}]", text))


def _reach(was: Definition, now: Definition, swap: Swap, old: _Side, new: _Side, language: str) -> Reach:
    # A use of the old name that was left behind, or of the new name from before, now means something else.
    if new.uses(swap.old) or old.uses(swap.new):
        return "bound"
    reaches = {old.reach(was, language), new.reach(now, language)}
    if any(_exports(item) and swap.old.encode() in item.tokens for item in old.version.statements):
        reaches.add("exported")
    order: tuple[Reach, ...] = ("bound", "exported", "plain", "private")
    return next(reach for reach in order if reach in reaches)


def _header_edits(was: Definition, now: Definition) -> tuple[Edit, ...]:
    edits = []
    for sign, definition in (("+", now), ("-", was)):
        mark = sign + digest(f"{sign}renamed\0{_last(was.symbol)}\0{now.symbol}".encode())
        edits.append(Edit(mark, now.symbol, (definitions.name_row(definition.node) + 1,), defines=True))
    return tuple(edits)


def _is_a_use(statement: Statement, declared: set[int]) -> bool:
    return statement.order != "only" and declared.isdisjoint(statement.rows) and not _exports(statement)


def _exports(statement: Statement) -> bool:
    """A list of exports, as in `export { handler }` or `module.exports = { handler }`."""
    start = statement.tokens[:8]
    return b"exports" in start or (b"export" in start and b"{" in start)


def _shape(statement: Statement, blank: Collection[bytes]) -> tuple[object, ...]:
    return (statement.nesting, *(None if token in blank else token for token in statement.tokens))


def _spelling(swaps: Iterable[Swap]) -> dict[bytes, bytes]:
    return {swap.old.encode(): swap.new.encode() for swap in swaps}


def _scopes(symbol: str) -> list[str]:
    """The file, then each definition down to this one."""
    parts = symbol.split(".") if symbol else []
    return [".".join(parts[:depth]) for depth in range(len(parts) + 1)]


def _owner(symbol: str) -> str:
    return symbol.rpartition(".")[0]


def _last(symbol: str) -> str:
    return symbol.rpartition(".")[2]
