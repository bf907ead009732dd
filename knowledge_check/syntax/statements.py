"""Split two versions of a file into statements whose tokens no formatter can change."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from knowledge_check.syntax.language import Outline
from knowledge_check.syntax.languages import Grammar

if TYPE_CHECKING:
    from tree_sitter import Node

_SEPARATORS = frozenset({",", ";", "\n", "line_continuation", "empty_statement"})
# Only the tree's shape, which is kept, tells what these group.
_GROUPING = frozenset(
    {"parenthesized_expression", "parenthesized_type", "formal_parameters", "required_parameter"}
)
_LITERAL = re.compile(r"^(?!concatenated).*(?:string|char_literal|character_literal|heredoc_body|regex)")
_QUOTED = re.compile(rb"([A-Za-z]*)('''|\"\"\"|'|\")(.*)\2", re.DOTALL)
_DIRECTIVES = (b"//go:", b"#!")
_DECLARING = re.compile(
    r"declarator|param|^(?:assignment|let_declaration|for_statement|short_var_declaration)$"
)


class Statement(NamedTuple):
    symbol: str
    nesting: str
    tokens: list[bytes]
    rows: list[int]  # where its own tokens are, from 0; nested statements have their own
    defines: bool = False
    ordered: bool = True
    start: int = 0  # in bytes


class Version(NamedTuple):
    statements: list[Statement]
    declared: set[bytes]  # names that these statements introduce


class _Definition(NamedTuple):
    node: Node
    symbol: str
    nesting: str


def differing_statements(grammar: Grammar, old: str, new: str) -> tuple[Version, Version]:
    """Both versions' statements, less the definitions that are the same to the letter."""
    outline: Outline = grammar.tables().OUTLINE
    readers = (_Reader(outline), _Reader(outline))
    pending = [[_Definition(grammar.parse(text).root_node, "", "")] for text in (old, new)]
    while any(pending):
        old_keys, new_keys = (
            [(item.symbol, item.nesting, item.node.text) for item in side] for side in pending
        )
        for side, keys in enumerate((old_keys, new_keys)):
            same = Counter(old_keys) & Counter(new_keys)
            inner = []
            for definition, key in zip(pending[side], keys, strict=True):
                same[key] -= 1
                if same[key] < 0:
                    inner += readers[side].read(definition)
            pending[side] = inner
    return readers[0].version(), readers[1].version()


class _Reader:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._statements: list[Statement] = []
        self._declared: set[bytes] = set()
        self._roles: dict[str, str] = {}

    def version(self) -> Version:
        in_order = sorted((item for item in self._statements if item.rows), key=lambda item: item.start)
        return Version(in_order, self._declared)

    def read(self, definition: _Definition) -> list[_Definition]:
        """Read one definition and return those nested in it. No recursion: trees can be very deep."""
        inner: list[_Definition] = []
        root, symbol = definition.node, definition.symbol
        header = Statement(symbol, definition.nesting, [], [], defines=bool(symbol), start=root.start_byte)
        self._statements.append(header)
        # Each entry: a node (None closes one), its statement, and the kind of its parent.
        stack: list[tuple[Node | None, Statement, str]] = [(root, header, "")]
        roles, outline = self._roles, self._outline
        while stack:
            node, statement, parent = stack.pop()
            if node is None:
                statement.tokens.append(b"\x02")
                continue
            kind = node.type
            role = roles.get(kind) or roles.setdefault(kind, self._role(kind))
            if role == "separator" or (role == "comment" and not (node.text or b"").startswith(_DIRECTIVES)):
                continue
            if role == "parenthesis" and (parent in _GROUPING or parent in outline.optional_parentheses):
                continue
            children = () if role in ("literal", "comment") else node.children
            if role == "block" and node.is_named:
                self._open_block(children, statement, parent, stack)
            elif not children:
                self._add_leaf(node, kind, role, statement, parent)
            elif role == "symbol" and node is not root and (name := self._name(node, parent)):
                inner.append(_Definition(node, f"{symbol}.{name}" if symbol else name, statement.nesting))
                if not statement.rows or statement.defines or not statement.ordered:
                    continue
                statement.tokens.append(name.encode())
            else:
                if kind not in _GROUPING:
                    statement.tokens.append(b"\x01")
                    stack.append((None, statement, ""))
                stack += [(child, statement, kind) for child in reversed(children)]
        return inner

    def _open_block(
        self,
        children: list[Node] | tuple[()],
        owner: Statement,
        parent: str,
        stack: list[tuple[Node | None, Statement, str]],
    ) -> None:
        nesting = f"{owner.nesting}/{parent}" if parent else owner.nesting
        entries: list[tuple[Node | None, Statement, str]] = []
        for child in children:
            if not child.is_named:
                if child.type not in ("{", "}", "(", ")", "then", "do", "end"):
                    entries.append((child, owner, ""))
            elif not (self._outline.docstrings and _is_docstring(child)):
                ordered = child.type not in self._outline.imports
                statement = Statement(owner.symbol, nesting, [], [], ordered=ordered, start=child.start_byte)
                self._statements.append(statement)
                entries.append((child, statement, ""))
        stack += reversed(entries)

    def _add_leaf(self, node: Node, kind: str, role: str, statement: Statement, parent: str) -> None:
        text = node.text or b""
        first = last = node.start_point[0]
        if role == "literal":
            last = node.end_point[0]
            if self._outline.either_quote and (quoted := _QUOTED.fullmatch(text)):
                prefix = quoted[1].lower().replace(b"u", b"")
                text = prefix + b'"' + quoted[3].replace(b"\\'", b"'").replace(b'\\"', b'"')
        elif role == "spaced":
            text = b" ".join(text.replace(b"\\\n", b" ").split())
        elif role == "number":
            text = text.lower()
        elif kind == "identifier" and parent and _DECLARING.search(parent) and _is_declared(node):
            self._declared.add(text)
        if text:
            statement.tokens.append(text)
            if not statement.rows or statement.rows[-1] != last:
                statement.rows.extend(range(first, last + 1))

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
        if not name or not name.text:
            return ""
        self._declared.add(name.text)
        return "".join(name.text.decode(errors="replace").split())

    def _role(self, kind: str) -> str:
        outline = self._outline
        roles = {
            "separator": kind in _SEPARATORS,
            "comment": "comment" in kind,
            "parenthesis": kind in ("(", ")"),
            "block": kind in outline.blocks,
            "symbol": kind in outline.symbols or kind in outline.closures,
            "literal": bool(_LITERAL.match(kind)),
            "spaced": kind in ("jsx_text", "preproc_arg"),
            "number": kind in ("integer", "float", "number"),
        }
        return next((role for role, applies in roles.items() if applies), "plain")


def _is_docstring(node: Node) -> bool:
    string = node.child(0) if node.type == "expression_statement" and node.child_count == 1 else node
    if string is None or string.type != "string":
        return False
    return all(part.type != "interpolation" for part in string.children)


def _is_declared(name: Node) -> bool:
    """The first name in a declaration is the new one; later ones are its type or value."""
    parent = name.parent
    return parent is not None and (parent.type.endswith("parameters") or parent.named_child(0) == name)
