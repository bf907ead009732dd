"""The literal values that a function falls back on."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from knowledge_check.syntax.functions import last_name
from knowledge_check.syntax.steps import Constant, constant
from knowledge_check.syntax.tree import Tree, children, descendants, span

if TYPE_CHECKING:
    from tree_sitter import Node


class Default(NamedTuple):
    # parameter: `subject` is left out. lookup: `subject` finds nothing. or, coalesce: it is the left side.
    kind: Literal["parameter", "lookup", "or", "coalesce"]
    subject: str
    text: str
    value: Constant
    line: int


def defaults_in(tree: Tree, function: Node, lines: Collection[int]) -> Iterator[Default]:
    for node in descendants(function):
        role = tree.role(node)
        if role not in ("parameter", "binary", "call") or span(node)[1] not in lines:
            continue
        found = {"parameter": _parameter, "binary": _operator, "call": _lookup}[role](tree, node, function)
        if found and (value := constant(text := tree.text(found[2]), tree.flow.words)):
            yield Default(found[0], " ".join(found[1].split()), text, value, span(found[2])[0])


_Found = tuple[Literal["parameter", "lookup", "or", "coalesce"], str, "Node"] | None


def _parameter(tree: Tree, node: Node, function: Node) -> _Found:
    value = tree.part(node, 1)
    is_own = node.parent is not None and node.parent.parent == function
    return ("parameter", tree.text(tree.part(node, 0)), value) if value and is_own else None


def _operator(tree: Tree, node: Node, _: Node) -> _Found:
    left, right = children(node)[0], children(node)[-1]
    sign = tree.between(left.end_byte, right.start_byte)
    if tree.role(left) == "binary" or (sign != "??" and tree.flow.falsy != "zero") or not tree.flow.raises:
        return None
    return (
        ("coalesce" if sign == "??" else "or", tree.text(left), right) if sign in ("??", "||", "or") else None
    )


def _lookup(tree: Tree, node: Node, _: Node) -> _Found:
    callee, arguments = tree.callee(node), tree.part(node, 0)
    given = children(arguments) if arguments else []
    if not given or tree.flow.lookups.get(last_name(callee)) != len(given):
        return None
    keys = ", ".join(map(tree.text, given[:-1]))
    return "lookup", f"{callee}({keys}, …)" if keys else callee.rpartition(".")[0], given[-1]
