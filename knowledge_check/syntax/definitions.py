"""Who may depend on a definition's name or place, besides the code that calls it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from tree_sitter import Node

#   private: only this file     plain: whoever imports it, or a tool that looks for the name
#   exported: meant for others  bound: a framework, a base class or a test runner may read the name
Reach = Literal["private", "plain", "exported", "bound"]

_DECORATORS = ("decorator", "attribute_item", "attribute_list", "annotation", "marker_annotation")
# These change the definition itself, and enter it in no registry.
_INERT = (
    rb"[@#\[]*(?:\w+\.)?(?:staticmethod|classmethod|property|cached_property|setter|getter|deleter|dataclass"
    rb"|abstractmethod|cache|lru_cache|wraps|(?:async)?contextmanager|final|total_ordering|mark|fixture|patch"
    rb"|derive|inline|must_use|allow|doc|SuppressWarnings|Nullable|Deprecated)\b"
)
_BASES = ("superclass", "superclasses", "interfaces", "trait")


def registrations(node: Node) -> list[Node]:
    """The decorators that may register this definition somewhere, as a route's does."""
    beside = []
    sibling = node.prev_named_sibling
    while sibling and (sibling.type in _DECORATORS or "comment" in sibling.type):
        beside.append(sibling)
        sibling = sibling.prev_named_sibling
    inside = [
        part for child in node.children for part in (child.children if child.type == "modifiers" else [child])
    ]
    found = (part for part in (*beside, *inside) if part.type in _DECORATORS)
    return [part for part in found if not re.match(_INERT, part.text or b"")]


def reach(node: Node, name: str, owner: Node | None, language: str) -> Reach:
    """`owner` is the definition around it."""
    header, holder = header_words(node), _exporter(node)
    is_dunder = name.startswith("__") and name.endswith("__")
    is_fixture = b"fixture" in header
    if (
        is_dunder
        or is_fixture
        or name.lower().startswith("test")
        or registrations(node)
        or b"override" in header
    ):
        return "bound"
    if name[0] in "_#" or b"private" in header or (language == "c" and b"static" in header):
        # A base class or an engine may call a private method by its name.
        return "plain" if owner else "private"
    if _has_bases(node) or (owner and _has_bases(owner)):
        return "bound"
    if holder and any(child.type == "default" for child in holder.children):
        return "private"
    is_public = holder or {b"pub", b"public"} & header or (language == "go" and name[0].isupper())
    return "exported" if is_public else "plain"


def header_words(node: Node) -> set[bytes]:
    """The words before the name."""
    name = _unwrapped(node).child_by_field_name("name") or node.child_by_field_name("declarator")
    return set(re.findall(rb"\w+", (node.text or b"")[: name.start_byte - node.start_byte if name else 0]))


def name_row(node: Node) -> int:
    return (_unwrapped(node).child_by_field_name("name") or node).start_point[0]


def _exporter(node: Node) -> Node | None:
    holder = node.parent
    while holder and holder.type in ("variable_declarator", "lexical_declaration", "variable_declaration"):
        holder = holder.parent
    return holder if holder and holder.type == "export_statement" else None


def _has_bases(node: Node) -> bool:
    node = _unwrapped(node)
    named = (node.child_by_field_name(field) for field in _BASES)
    lists = (child for child in node.children if child.type in ("class_heritage", "base_list"))
    return any(part and part.text != b"()" for part in (*named, *lists))


def _unwrapped(node: Node) -> Node:
    return node.child_by_field_name("definition") or node
