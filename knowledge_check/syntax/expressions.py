"""Turn conditions and patterns into steps."""

from __future__ import annotations

import re
from functools import reduce
from itertools import pairwise
from typing import TYPE_CHECKING

from knowledge_check.syntax.steps import Constant, Kind, Step, constant, dotted, is_path, mentions
from knowledge_check.syntax.tree import Tree, children, descendants, span

if TYPE_CHECKING:
    from tree_sitter import Node

_LOGIC: dict[str, Kind] = {"and": "and", "&&": "and", "or": "or", "||": "or", "??": "coalesce"}
_COMPARISONS = {"is": "===", "is not": "!=="} | {
    operator: operator for operator in ("==", "!=", "===", "!==", "<", "<=", ">", ">=")
}
_NAME = r"(?:\w+(?:\.|::))*[A-Z]\w*"
# A variant whose pattern only takes its contents apart, so that every value of it matches.
_VARIANT = rf"({_NAME}) ?[({{](?:[ ,&(){{}}.:]|\b[a-z_]\w*\b(?<!true)(?<!false))*[)}}]"
_LENT = r"(?:[(,] ?&(?:mut )?|&mut |\b(?:ref|out) (?:[\w<>?]+ )?)([A-Za-z_][\w.>-]*)"
_LEAVING = frozenset({"return", "break", "continue", "goto"})


class Expressions:
    """The half of lowering that reads values; `Lowering` adds statements."""

    def __init__(self, tree: Tree, function: Node) -> None:
        self.tree = tree
        self.flow = tree.flow
        self._bare_names = set(re.findall(r"(?<![\w.])[a-z_]\w*\b(?![.:])", tree.text(function)))

    def lower(self, node: Node) -> Step:
        raise NotImplementedError

    def step(self, kind: Kind, node: Node, *parts: Step, name: str = "") -> Step:
        return Step(kind, self.source(node), span(node), parts, name)

    def source(self, node: Node | None) -> str:
        return " ".join(self.tree.text(node).split())

    def term(self, node: Node, kind: Kind = "term", name: str = "") -> Step:
        """An expression that is not taken apart, with whatever it may change."""
        step = self.step(kind, node, name=name)
        if kind == "term" and (value := constant(step.text, self.flow.words)):
            step.kind, step.constant = "constant", value
        elif not is_path(step.text):
            step.writes = self.writes(node)
            if re.search(r"\b(return|break|continue|next)\b", step.text) and self._leaves(node):
                step.kind = "unknown"
        return step

    def writes(self, node: Node) -> frozenset[str]:
        text = self.source(node)
        found = {dotted(name) for name in re.findall(_LENT, text)}
        for inner in descendants(node) if re.search(r"=|\+\+|--|\bdel", text) else ():
            role = self.tree.role(inner)
            if role in ("assign", "update"):
                found |= mentions(self.source(self.tree.part(inner, 0)))
            elif role == "unary" and re.search(r"\+\+|--|^delete ", self.source(inner)):
                found |= mentions(self.source(inner))
        return frozenset(found)

    def binding(self, node: Node, names: frozenset[str], name: str = "") -> Step:
        step = self.step("bind", node, name=name)
        step.writes = names
        return step

    def _leaves(self, node: Node) -> bool:
        stack = [node]
        while stack:
            role = self.tree.role(node := stack.pop())
            if role in _LEAVING:
                return True
            stack += node.named_children if role not in ("closure", "function") else ()
        return False

    def _binary(self, node: Node) -> Step:
        sides = children(node)
        signs = [self._operator(node, left, right) for left, right in pairwise(sides)]
        if len(signs) == 1 and signs[0] in _LOGIC:
            return self.step(_LOGIC[signs[0]], node, *map(self.lower, sides))
        if signs in (["in"], ["not in"]):
            member = self._membership(node, *sides)
            return member if signs == ["in"] else self.step("not", node, member)
        if not signs or not all(sign in _COMPARISONS for sign in signs):
            return self.term(node)
        operands = [self.lower(side) for side in sides]
        tests = [self._compare(node, sign, *operands[at : at + 2]) for at, sign in enumerate(signs)]
        return joined("and", tests)

    def _operator(self, node: Node, left: Node, right: Node) -> str:
        between = (c for c in node.children if left.end_byte <= c.start_byte < right.start_byte)
        return " ".join(self.source(child) for child in between if not child.is_named)

    def _compare(self, node: Node, sign: str, left: Step, right: Step) -> Step:
        if "<" not in sign and ">" not in sign and not (left.constant or right.constant):
            named = next((side for side in (right, left) if self._is_constant_name(side)), None)
            if named:
                named.kind, named.constant = "constant", Constant("name", named.text)
        return self.step("compare", node, left, right, name=_COMPARISONS[sign])

    def _is_constant_name(self, step: Step) -> bool:
        root = step.text.partition(".")[0]
        return step.kind == "term" and bool(re.fullmatch(_NAME, step.text)) and root not in self._bare_names

    def _membership(self, node: Node, item: Node, collection: Node) -> Step:
        if self.tree.role(collection) == "list" and (members := children(collection)):
            value = self.lower(item)
            tests = [self._compare(node, "==", value, self.lower(member)) for member in members]
            if all(test.parts[1].constant for test in tests):
                return joined("or", tests)
        step = self.term(node)
        step.text = f"{self.source(item)} in {self.source(collection)}"
        return step

    def _unary(self, node: Node) -> Step:
        operand = children(node)[-1]
        sign = self.source(node).replace(self.source(operand), "", 1).strip()
        if sign in ("++", "--", "delete"):
            return self.binding(node, mentions(self.source(operand)), name=sign)
        if sign in ("!", "not"):
            is_prefix = operand.start_byte > node.start_byte
            return self.step("not", node, self.lower(operand)) if is_prefix else self.lower(operand)
        return self.term(node)

    def _all(self, node: Node) -> Step:
        return joined("and", [self.lower(child) for child in children(node)], self.step("term", node))

    def _matches(self, node: Node) -> Step:
        value, pattern = self.tree.parts(node, 0)[0], self.tree.part(node, 1)
        test = self.pattern(self.lower(value), pattern) if pattern else self.step("unknown", node)
        return self.step("block", node, test)

    def pattern(self, subject: Step | None, node: Node, guard: Node | None = None) -> Step:
        """The test that `subject` matches; with no subject, the pattern is a condition itself."""
        choices = [child for child in children(node) if child != guard]
        text = self.source(node)
        if self.tree.role(node) == "either" and choices and not (len(choices) == 1 and text[0] == "-"):
            if re.search(r"\| _$|, default$", text):
                return self.always(node)
            return joined("or", [self.pattern(subject, choice) for choice in choices])
        if self.tree.role(node) == "either" and not choices and re.match(r"(_|default)\b", text):
            return self.always(node)
        return self._simple_pattern(subject, node, text) if subject else self.lower(node)

    def always(self, node: Node) -> Step:
        step = self.step("constant", node)
        step.constant = Constant("boolean", True)
        return step

    def _simple_pattern(self, subject: Step, node: Node, text: str) -> Step:
        sign, rest = re.findall(r"(?s)^(not |[<>]=? ?)?(.*)", text)[0]
        variant = re.fullmatch(_VARIANT, text) if self.flow.error_value else None
        captures = self.flow.patterns_bind and bool(re.fullmatch(r"[a-z_]\w*", text))
        value = constant(rest, self.flow.words)
        if not value and (text == "_" or captures):
            test = self.always(node)
        elif value or variant or (re.fullmatch(_NAME, text) and not self.flow.patterns_call):
            shown = f"{variant[1]}(…)" if variant else rest
            right = Step("constant", shown, span(node))
            right.constant = value or Constant("name", shown)
            test = self.step(
                "compare", node, subject, right, name=sign.strip().replace("not", "!==") or "==="
            )
            test.text = f"{subject.text} is {text}"
        else:
            test = self.step("term", node, name="matches")
            test.text = f"{subject.text} is {text}"
        introduces = self.flow.patterns_bind or " " in text
        names = frozenset(n for n in mentions(text) if n.islower() and introduces and not value)
        return test.like("and", test, self.binding(node, names)) if names else test


def joined(kind: Kind, tests: list[Step], place: Step | None = None) -> Step:
    def join(left: Step, right: Step) -> Step:
        step = (place or left).like(kind, left, right)
        if not place and left.text != right.text:
            step.text = f"{left.text} {kind} {right.text}"
        return step

    return reduce(join, tests)
