"""The functions of a file: where they are, what they call and how much they decide."""

from __future__ import annotations

import bisect
import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, NamedTuple

from knowledge_check.syntax.languages import grammar_for
from knowledge_check.syntax.tree import Tree, descendants, span

if TYPE_CHECKING:
    from tree_sitter import Node

_BRANCHES = frozenset({"if", "unless", "arm", "rule", "loop"})
_ERROR_HANDLING = frozenset({"handler", "raise", "propagate"})
_TEST_CASE = re.compile(r"""(?:it|test|specify)(?:\.\w+)?[ (]\s*(["'`])(.+?)\1""")
_LAST_NAME = re.compile(r"([A-Za-z_$][\w$]{0,120}+[?!]?)(?:(?:::)?<[^()]{0,120}>)?(?:\?\.)?$")


class Function(NamedTuple):
    name: str  # for a test written as `it("...")`, its title
    qualified_name: str  # after its classes and enclosing functions, joined with dots
    first_line: int  # from 1
    last_line: int
    calls: tuple[str, ...]  # the last name of each callee, once, in source order
    branches: int
    error_handling: int  # handlers, raises and returned errors
    is_test: bool = False  # by its own form, whatever file it is in


class FunctionNode(NamedTuple):
    node: Node
    name: str  # empty for a callback
    owners: tuple[str, ...]
    nested: bool  # inside another function
    is_test: bool

    @property
    def qualified_name(self) -> str:
        return ".".join(filter(None, (*self.owners, self.name)))


def functions_in(path: str, text: str, lines: Collection[int] | None = None) -> list[Function]:
    """Named functions in source order, or those that hold any of `lines`. Empty with no grammar.

    This parses, so give it untrusted text only inside `isolation.isolated`.
    """
    if not (grammar := grammar_for(path)):
        return []
    tree = Tree(grammar, text)
    return [describe(tree, found) for found in definitions(tree, lines) if found.name]


def definitions(tree: Tree, lines: Collection[int] | None = None) -> Iterator[FunctionNode]:
    """Functions and callbacks, outer before inner."""
    wanted = None if lines is None else sorted(lines)
    stack: list[tuple[Node, tuple[str, ...], bool, bool]] = [(tree.root, (), False, False)]
    while stack:
        node, owners, nested, in_test = stack.pop()
        role = tree.role(node)
        if role == "owner":
            owners = (*owners, _plain(tree.text(tree.part(node, 0))))
            in_test = in_test or _is_marked_as_test(tree, node)
        elif role == "call" and (title := _TEST_CASE.match(tree.text(node)[:300])) and not nested:
            yield FunctionNode(node, title[2], owners, nested, True)
            continue
        elif role in ("function", "closure") and body_of(tree, node):
            name, receiver = _name(tree, node), _plain(tree.text(tree.part(node, 2)))
            owners = (*owners, receiver) if receiver else owners
            in_test = in_test or _is_marked_as_test(tree, node)
            yield FunctionNode(node, name, owners, nested, in_test)
            owners, nested = (*owners, name) if name else owners, nested or bool(name)
        inner = [child for child in node.named_children if child.child_count and _holds(child, wanted)]
        stack += [(child, owners, nested, in_test) for child in reversed(inner)]


def describe(tree: Tree, definition: FunctionNode) -> Function:
    calls: dict[str, None] = {}
    branches = error_handling = 0
    for node in descendants(definition.node):
        role = tree.role(node)
        branches += role in _BRANCHES
        error_handling += role in _ERROR_HANDLING
        if role == "call":
            callee = tree.callee(node)
            calls[last_name(callee)] = None
            error_handling += callee in tree.flow.exits
        elif role == "return" and tree.flow.error_value:
            error_handling += bool(re.search(tree.flow.error_value, tree.text(tree.part(node, 0))))
    names = (definition.name, definition.qualified_name)
    called = tuple(filter(None, calls))
    return Function(*names, *span(definition.node), called, branches, error_handling, definition.is_test)


def body_of(tree: Tree, function: Node) -> Node | None:
    return tree.part(function, 1 if tree.role(function) == "function" else 0)


def last_name(callee: str) -> str:
    found = _LAST_NAME.search(callee[-120:])
    return found[1] if found else ""


def _holds(node: Node, lines: list[int] | None) -> bool:
    if lines is None:
        return True
    position = bisect.bisect_left(lines, node.start_point[0] + 1)
    return position < len(lines) and lines[position] <= node.end_point[0] + 1


def _name(tree: Tree, node: Node) -> str:
    if tree.role(node) == "function":
        name = tree.part(node, 0)
        while name and (deeper := name.child_by_field_name("declarator")):
            name = deeper
        return tree.text(name)
    holder = node.parent
    if holder and tree.role(holder) == "either":  # Go's list of assigned values
        holder = holder.parent
    if holder and (tree.role(holder) == "assign" or holder.type == "pair"):
        return last_name(
            tree.text(holder.child_by_field_name("key") if holder.type == "pair" else tree.part(holder, 0))
        )
    return tree.text(node.child_by_field_name("name"))


def _plain(owner: str) -> str:
    """A type's name without pointers and parameters."""
    return re.split(r"[<\[]", owner.lstrip("*&"))[0]


def _is_marked_as_test(tree: Tree, node: Node) -> bool:
    """Rust keeps its tests beside the code, under `#[test]` or `#[cfg(test)]`."""
    before = node.prev_named_sibling
    while before and before.type == "attribute_item":
        if re.search(r"(?<!not\()\b(rs)?test\b", tree.text(before)):
            return True
        before = before.prev_named_sibling
    return False
