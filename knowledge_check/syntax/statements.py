"""Split two versions of a file into statements whose tokens no formatter can change."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from knowledge_check.syntax import definitions, imports, jsx, literals
from knowledge_check.syntax.directives import is_directive
from knowledge_check.syntax.language import Outline
from knowledge_check.syntax.languages import Grammar
from knowledge_check.syntax.statement import Order, Statement

if TYPE_CHECKING:
    from tree_sitter import Node

_OPEN, _CLOSE = b"\x01", b"\x02"  # around each inner node, so that the tokens keep the tree's shape
# A token that starts with one of these belongs to fingerprint 1 alone, or to the later ones alone.
_FORMER, _LATER = b"\0former", b"\0later"
# Where the grammar gives one expression different shapes, the shape no longer counts.
_LOOSE_OPEN, _LOOSE_CLOSE = _FORMER + _OPEN, _FORMER + _CLOSE
_JSX_SPACE = [_FORMER + token for token in (_OPEN, b"{", b'" ', b"}", _CLOSE)]
_SEPARATORS = frozenset({",", ";", "\n", "line_continuation", "empty_statement"})
_MEANINGFUL_SEPARATORS = frozenset({"token_tree", "array_pattern", "array_expression", "for_statement"})
_GROUPING = frozenset(
    {"parenthesized_expression", "parenthesized_type", "formal_parameters", "required_parameter"}
)
_OPTIONAL_IF_EMPTY = frozenset({"class_definition", "new_expression"})  # `class A():` and `new A()`
_OPTIONAL_BRACES = frozenset({"match_arm", "closure_expression"})
_ATTRIBUTES = ("decorator", "attribute_item")  # these stand beside what they apply to
_STRINGS = ("string", "concatenated_string", "template_string")
_LITERAL = re.compile(
    r"^(?!concatenated).*(?:string|char_literal|character_literal|heredoc_body|regex|format_spec)"
)
_DIRECTIVES = (b"//go:", b"#!")
_VISIBILITIES = (b"public", b"protected", b"private", b"module_function")
_DECLARING = re.compile(
    r"declarator|param|^(?:assignment|let_declaration|for_statement|short_var_declaration)$"
)
_FUNCTION_BODY = re.compile(r"(?:function|method|constructor|func_literal)[^/]*(?:/(?!class)[^/]*)*$")


class Definition(NamedTuple):
    node: Node
    symbol: str
    nesting: str
    visibility: bytes = b""  # where a line such as `private` sets it for all that follow


class Version(NamedTuple):
    statements: list[Statement]
    released: list[Statement]  # the same code as fingerprint 1 divided it
    differing: list[Definition]  # the file itself comes first
    unchanged: list[Definition]  # these were not read
    variables: dict[str, set[bytes]]  # the names declared inside each function


class _Cut(NamedTuple):
    """Where a block interrupts its statement."""

    tokens: int
    rows: int
    end: int


# A node or a finished token, its statement, and the kind of its parent.
_Step = tuple["Node | bytes", Statement, str]


def differing_statements(grammar: Grammar, old: str, new: str) -> tuple[Version, Version]:
    """Both versions' statements, less the definitions that are the same to the letter."""
    outline: Outline = grammar.tables().OUTLINE
    readers = (_Reader(outline), _Reader(outline))
    pending = [[Definition(grammar.parse(text).root_node, "", "")] for text in (old, new)]
    while any(pending):
        old_keys, new_keys = ([(item.node.text, *item[1:]) for item in side] for side in pending)
        for side, keys in enumerate((old_keys, new_keys)):
            same = Counter(old_keys) & Counter(new_keys)
            inner = []
            for definition, key in zip(pending[side], keys, strict=True):
                same[key] -= 1
                if same[key] < 0:
                    inner += readers[side].read(definition)
                else:
                    readers[side].unchanged.append(definition)
            pending[side] = inner
    return readers[0].version(), readers[1].version()


class _Reader:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._statements: list[Statement] = []
        self._cuts: dict[int, list[_Cut]] = {}  # by the id of the statement
        self._imports: dict[int, Node] = {}  # by where they start
        self._visibilities: dict[int, bytes] = {}  # likewise
        self._remarks: list[Statement] = []  # what fingerprint 1 did not see
        self._differing: list[Definition] = []
        self._variables: dict[str, set[bytes]] = defaultdict(set)
        self._roles: dict[str, str] = {}
        self.unchanged: list[Definition] = []

    def version(self) -> Version:
        arms = (
            arm for item in self._statements for arm in _arms(item, self._cuts.get(id(item), [])) if arm.rows
        )
        read = sorted(arms, key=lambda arm: arm.start)
        statements = sorted([*self._remarks, *self._refined(read)], key=lambda item: item.start)
        released = [self._seen_by(_FORMER, item) for item in read]
        return Version(
            imports.without_repeats(statements), released, self._differing, self.unchanged, self._variables
        )

    @staticmethod
    def _seen_by(version: bytes, statement: Statement) -> Statement:
        if b"\0" not in b"".join(statement.tokens):
            return statement
        other = _LATER if version == _FORMER else _FORMER
        tokens = [token.removeprefix(version) for token in statement.tokens if not token.startswith(other)]
        return statement._replace(tokens=tokens)

    def _refined(self, statements: list[Statement]) -> Iterator[Statement]:
        end_of_import = 0
        for item in statements:
            if item.start < end_of_import:
                continue
            item = self._seen_by(_LATER, item)
            if node := self._imports.get(item.start):
                end_of_import = node.end_byte
                yield from imports.bindings(node, item)
            elif item.defines and (visibility := self._visibilities.get(item.start)):
                yield item._replace(tokens=[visibility, *item.tokens])
            else:
                yield item

    def read(self, definition: Definition) -> list[Definition]:
        """Read one definition and return those nested in it. No recursion: trees can be very deep."""
        self._differing.append(definition)
        inner: list[Definition] = []
        root, symbol, nesting, _ = definition
        annotation = call = 0  # where the last type annotation ends, and the last call inside one
        header = Statement(symbol, nesting, [], [], defines=bool(symbol), start=root.start_byte)
        self._statements.append(header)
        stack: list[_Step] = [(root, header, "")]
        while stack:
            node, statement, parent = stack.pop()
            if isinstance(node, bytes):
                statement.tokens.append(node)
                continue
            kind = node.type
            role = self._roles.get(kind) or self._roles.setdefault(kind, self._role(kind))
            if role != "plain" and self._is_dropped(node, role, parent):
                continue
            children = [] if role in ("literal", "comment", "string") else node.children
            if role == "block" and node.is_named:
                stack += reversed(self._block(node, children, statement, parent))
            elif role == "string" and node.is_named:
                stack += reversed(self._string(node, statement, parent))
            elif not children:
                self._add_leaf(node, kind, role, statement, parent)
            elif role == "symbol" and node is not root and (name := self._name(node, parent)):
                visibility = self._visibilities.get(node.start_byte, b"")
                inner.append(
                    Definition(node, f"{symbol}.{name}" if symbol else name, statement.nesting, visibility)
                )
                self._mark_place(node, name, statement)
                if statement.rows and not statement.defines:  # `export`, `const f =`
                    statement.tokens.append(name.encode())
            elif kind == "jsx_element":
                stack += reversed(self._jsx(node, statement))
            elif kind == "union_type" and len(children) == 2:  # a leading `|`
                stack.append((children[1], statement, kind))
            else:
                if kind == self._outline.annotation:
                    annotation = max(annotation, node.end_byte)
                elif annotation and kind == "call":
                    call = max(call, node.end_byte)
                is_loose = (
                    kind in self._outline.loose
                    or call <= node.start_byte < annotation
                    or (kind == "tuple_pattern" and len(children) == 3)  # `for (a) in b`
                )
                if kind not in _GROUPING:
                    statement.tokens.append(_LOOSE_OPEN if is_loose else _OPEN)
                    stack.append((_LOOSE_CLOSE if is_loose else _CLOSE, statement, ""))
                stack += [(child, statement, kind) for child in reversed(children)]
        self._mark_namesakes(inner, header)
        return inner

    def _mark_place(self, node: Node, name: str, holder: Statement) -> None:
        """Definitions may move, but decorators run in order: the first route that matches wins."""
        if self._outline.definitions_run and (decorators := definitions.registrations(node)):
            words = [re.sub(rb"[\s'\",]", b"", decorator.text or b"") for decorator in decorators]
            self._remark(holder, [*words, name.encode()], node, "only")

    def _mark_namesakes(self, inner: list[Definition], owner: Statement) -> None:
        """Of two definitions with one name the later wins, or they run in turn, as Go's `init` do."""
        counts = Counter(item.symbol for item in inner)
        for item in inner:
            if counts[item.symbol] > 1 and (self._outline.definitions_run or item.symbol == "init"):
                self._remark(owner, [item.node.text or b""], item.node, "only")

    def _remark(self, beside: Statement, tokens: list[bytes], node: Node, order: Order) -> None:
        row, start = node.start_point[0], node.start_byte
        self._remarks.append(
            Statement(beside.symbol, beside.nesting, tokens, [row], order=order, start=start)
        )

    def _is_dropped(self, node: Node, role: str, parent: str) -> bool:
        if role == "separator":
            following = node.next_sibling if parent in _MEANINGFUL_SEPARATORS else None
            return following is None or following.type in (")", "]", "}")
        if role == "parenthesis":
            return parent in _GROUPING or parent in self._outline.optional_parentheses
        if role == "comment":
            return not (node.text or b"").startswith(_DIRECTIVES)
        return role == "arguments" and parent in _OPTIONAL_IF_EMPTY and not node.named_child_count

    def _block(self, block: Node, children: list[Node], owner: Statement, parent: str) -> list[_Step]:
        if parent in _OPTIONAL_BRACES and len(children) == 3:
            return [(children[1], owner, parent)]
        nesting = f"{owner.nesting}/{parent}" if parent else owner.nesting
        if parent == "if_statement" and (before := block.prev_sibling) and before.type == "else":
            nesting += "/else"
        self._cuts.setdefault(id(owner), []).append(_Cut(len(owner.tokens), len(owner.rows), block.end_byte))
        steps: list[_Step] = []
        visibility = b"public"
        for child in children:
            kind = child.type
            if not child.is_named:
                if kind not in ("{", "}", "(", ")", "then", "do", "end"):
                    steps.append((child, owner, ""))
            elif not (self._outline.docstrings and _is_docstring(child)):
                tokens = [_applied_to(child)] if kind in _ATTRIBUTES else []
                statement = Statement(owner.symbol, nesting, tokens, [], start=child.start_byte)
                if kind in self._outline.imports:
                    statement = statement._replace(order="free")
                    self._imports[child.start_byte] = child
                elif "comment" in kind and is_directive((child.text or b"").decode(errors="replace")):
                    self._remark(statement, (child.text or b"").split(), child, "free")
                elif self._outline.visibility_lines and kind == "identifier" and child.text in _VISIBILITIES:
                    visibility = child.text or b""
                elif self._outline.visibility_lines and kind == "method":
                    self._visibilities[child.start_byte] = visibility
                self._statements.append(statement)
                steps.append((child, statement, ""))
        return steps

    def _jsx(self, element: Node, statement: Statement) -> list[_Step]:
        parts: list[Node | bytes] = []
        for part in jsx.with_text(element):
            parts += (
                [_LATER + part] if isinstance(part, bytes) else _JSX_SPACE if jsx.is_space(part) else [part]
            )
        return [(part, statement, "jsx_element") for part in (_OPEN, *parts, _CLOSE)]

    def _string(self, node: Node, statement: Statement, parent: str) -> list[_Step]:
        _add_rows(statement, node.start_point[0], node.end_point[0])
        parts = literals.string_parts(node)
        is_key = self._outline.bare_keys and parent == "pair" and len(parts) == 1 and not node.prev_sibling
        return [(part[1:] if is_key and isinstance(part, bytes) else part, statement, "") for part in parts]

    def _add_leaf(self, node: Node, kind: str, role: str, statement: Statement, parent: str) -> None:
        text = node.text or b""
        first = last = node.start_point[0]
        if role == "literal":
            last = node.end_point[0]
        elif role == "spaced":
            text = text.strip() and _FORMER + b" ".join(text.split())  # `_jsx` has it as it is rendered
        elif role == "macro":
            text = literals.macro_body(text)
        elif role == "number":
            text = literals.number(text)
        elif role == "directive":
            text = b"".join(text.split())
        elif role == "name" and _DECLARING.search(parent) and _is_variable(node, statement):
            self._variables[statement.symbol].add(text)
        if text:
            statement.tokens.append(text)
            _add_rows(statement, first, last)

    def _name(self, node: Node, parent: str) -> str:
        if parent == "decorated_definition":  # already named by its wrapper
            return ""
        if node.type in self._outline.closures:
            holder = node.parent if parent in ("variable_declarator", "public_field_definition") else None
            name = holder and holder.child_by_field_name("name")
        else:
            node = node.child_by_field_name("definition") or node
            name = node.child_by_field_name("name") or node.child_by_field_name("declarator")
            while name and (deeper := name.child_by_field_name("declarator")):
                name = deeper
            name = name or node.child_by_field_name("type")
        return "".join((name.text or b"").decode(errors="replace").split()) if name else ""

    def _role(self, kind: str) -> str:
        outline = self._outline
        roles = {
            "separator": kind in _SEPARATORS,
            "comment": "comment" in kind,
            "parenthesis": kind in ("(", ")"),
            "block": kind in outline.blocks,
            "symbol": kind in outline.symbols or kind in outline.closures,
            "string": outline.either_quote and kind in _STRINGS,
            "literal": bool(_LITERAL.match(kind)),
            "spaced": kind == "jsx_text",
            "macro": kind == "preproc_arg",
            "number": kind in ("integer", "float", "number"),
            "directive": kind.startswith("#") or kind == "preproc_directive",
            "arguments": kind in ("argument_list", "arguments"),
            "name": kind == "identifier",
        }
        return next((role for role, applies in roles.items() if applies), "plain")


def _arms(statement: Statement, cuts: list[_Cut]) -> Iterator[Statement]:
    """`elif x:` and `} else {` stand alone, so that moving a statement past one is seen."""
    if not cuts:
        yield statement
        return
    closers = (_CLOSE, _LOOSE_CLOSE)
    ends = [*cuts, _Cut(len(statement.tokens), len(statement.rows), 0)]
    for begin, end in zip([_Cut(0, 0, statement.start), *cuts], ends, strict=True):
        tokens, rows = statement.tokens[begin.tokens : end.tokens], statement.rows[begin.rows : end.rows]
        while tokens and (tokens[0] in closers or tokens[-1] in closers):
            tokens.pop(0 if tokens[0] in closers else -1)
        if set(tokens) - {_OPEN, _LOOSE_OPEN, *closers, b")"}:
            defines = statement.defines and not begin.tokens
            yield statement._replace(
                tokens=tokens, rows=rows or statement.rows[-1:], start=begin.end, defines=defines
            )


def _add_rows(statement: Statement, first: int, last: int) -> None:
    if not statement.rows or statement.rows[-1] != last:
        statement.rows.extend(range(first, last + 1))


def _applied_to(attribute: Node) -> bytes:
    target = attribute.next_sibling
    while target and (target.type in _ATTRIBUTES or "comment" in target.type):
        target = target.next_sibling
    name = target and target.child_by_field_name("name")
    return (name and name.text) or b""


def _is_docstring(node: Node) -> bool:
    string = node.child(0) if node.type == "expression_statement" and node.child_count == 1 else node
    if string is None or string.type != "string":
        return False
    return all(part.type != "interpolation" for part in string.children)


def _is_variable(name: Node, statement: Statement) -> bool:
    """The first name in a declaration is the new one; later ones are its type or value."""
    parent = name.parent
    if not parent or not ("param" in parent.type or _FUNCTION_BODY.search(statement.nesting)):
        return False
    return parent.type.endswith("parameters") or parent.named_child(0) == name
