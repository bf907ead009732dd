"""Split two versions of a file into statements whose tokens no formatter can change."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from knowledge_check.syntax import literals
from knowledge_check.syntax.language import Outline
from knowledge_check.syntax.languages import Grammar

if TYPE_CHECKING:
    from tree_sitter import Node

_OPEN, _CLOSE = b"\x01", b"\x02"  # around each inner node, so that the tokens keep the tree's shape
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
_DECLARING = re.compile(
    r"declarator|param|^(?:assignment|let_declaration|for_statement|short_var_declaration)$"
)
_FUNCTION_BODY = re.compile(r"(?:function|method|constructor|func_literal)[^/]*(?:/(?!class)[^/]*)*$")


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
    definitions: set[bytes]  # names that only their callers depend on: top-level or private ones
    variables: set[bytes]  # names declared inside a function


class _Definition(NamedTuple):
    node: Node
    symbol: str
    nesting: str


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
        self._cuts: dict[int, list[_Cut]] = {}  # by the id of the statement
        self._definitions: set[bytes] = set()
        self._variables: set[bytes] = set()
        self._roles: dict[str, str] = {}

    def version(self) -> Version:
        arms = (
            arm for item in self._statements for arm in _arms(item, self._cuts.get(id(item), [])) if arm.rows
        )
        return Version(sorted(arms, key=lambda arm: arm.start), self._definitions, self._variables)

    def read(self, definition: _Definition) -> list[_Definition]:
        """Read one definition and return those nested in it. No recursion: trees can be very deep."""
        inner: list[_Definition] = []
        root, symbol, nesting = definition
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
                inner.append(_Definition(node, f"{symbol}.{name}" if symbol else name, statement.nesting))
                if (not symbol or name[0] in "_#") and not name.lower().startswith("test"):
                    self._definitions.add(name.encode())
                if statement.rows and not statement.defines:  # `export`, `const f =`
                    statement.tokens.append(name.encode())
            elif kind == "union_type" and len(children) == 2:  # a leading `|`
                stack.append((children[1], statement, kind))
            else:
                if kind not in _GROUPING:
                    statement.tokens.append(_OPEN)
                    stack.append((_CLOSE, statement, ""))
                stack += [(child, statement, kind) for child in reversed(children)]
        return inner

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
        for position, child in enumerate(children):
            kind = child.type
            if not child.is_named:
                if kind not in ("{", "}", "(", ")", "then", "do", "end"):
                    steps.append((child, owner, ""))
            elif not (self._outline.docstrings and _is_docstring(child)):
                tokens = [_applied_to(children[position:])] if kind in _ATTRIBUTES else []
                ordered = kind not in self._outline.imports
                statement = Statement(
                    owner.symbol, nesting, tokens, [], ordered=ordered, start=child.start_byte
                )
                self._statements.append(statement)
                steps.append((child, statement, ""))
        return steps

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
            text = b" ".join(text.split())
        elif role == "macro":
            text = literals.macro_body(text)
        elif role == "number":
            text = literals.number(text)
        elif role == "directive":
            text = b"".join(text.split())
        elif role == "name" and _DECLARING.search(parent) and _is_variable(node, statement):
            self._variables.add(text)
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
    ends = [*cuts, _Cut(len(statement.tokens), len(statement.rows), 0)]
    for begin, end in zip([_Cut(0, 0, statement.start), *cuts], ends, strict=True):
        tokens, rows = statement.tokens[begin.tokens : end.tokens], statement.rows[begin.rows : end.rows]
        while tokens and _CLOSE in (tokens[0], tokens[-1]):
            tokens.pop(0 if tokens[0] == _CLOSE else -1)
        if set(tokens) - {_OPEN, _CLOSE, b")"}:
            defines = statement.defines and not begin.tokens
            yield statement._replace(
                tokens=tokens, rows=rows or statement.rows[-1:], start=begin.end, defines=defines
            )


def _add_rows(statement: Statement, first: int, last: int) -> None:
    if not statement.rows or statement.rows[-1] != last:
        statement.rows.extend(range(first, last + 1))


def _applied_to(siblings: list[Node]) -> bytes:
    target = next(
        (node for node in siblings if node.type not in _ATTRIBUTES and "comment" not in node.type), None
    )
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
