"""Turn a function's syntax tree into steps, by its language's table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from knowledge_check.syntax.expressions import Expressions, joined
from knowledge_check.syntax.functions import body_of, last_name
from knowledge_check.syntax.steps import EXITS, Constant, Kind, Step, always_exits, constant, mentions
from knowledge_check.syntax.tree import Tree, children, span

if TYPE_CHECKING:
    from tree_sitter import Node

_ITERATES = re.compile(r"each\w*|\w+_each|map|flat_map|times|loop|upto")
_FALLBACKS: dict[str, Kind] = {"||=": "or", "??=": "coalesce"}


def lower_function(tree: Tree, function: Node) -> Step | None:
    """The body as a block, or None if it has a syntax error or is nested too deeply to read."""
    body = body_of(tree, function)
    if body is None or function.has_error:
        return None
    lowering = Lowering(tree, function)
    try:
        block = lowering.body(body)
        is_expression = tree.role(body) != "block"
        return _returning(block) if tree.flow.tail_value or is_expression else block
    except RecursionError:
        return None


class Lowering(Expressions):
    def __init__(self, tree: Tree, function: Node) -> None:
        super().__init__(tree, function)
        self._breaks: Kind = "unknown"  # what `break` and `continue` mean here
        self._continues: Kind = "unknown"

    def lower(self, node: Node) -> Step:
        role = self.tree.role(node)
        if role in ("", "list", "closure", "owner", "arm", "rule", "handler", "parameter"):
            return self.term(node)
        return cast(Step, getattr(self, f"_{role}")(node))

    def body(self, node: Node | None, beside: Node | None = None) -> Step:
        if node is None:
            return Step("block", "", (span(beside)[0],) * 2 if beside else (0, 0))
        step = self.lower(node)
        return step if step.kind == "block" else step.like("block", step)

    def _sequence(self, place: Node, nodes: Sequence[Node]) -> Step:
        steps: list[Step] = []
        for node in nodes:
            step = self.lower(node)
            is_wrapper = self.tree.role(node) == "block" and not step.text.startswith("{")
            steps += step.parts if is_wrapper and step.kind == "block" else [step]
        if self.flow.tail_value and self.tree.text(place).endswith(";"):
            steps.append(self.step("nothing", place))  # the semicolon discards the value
        return self.step("block", place, *steps)

    def _block(self, node: Node) -> Step:
        return self._sequence(
            node, self.tree.parts(node, 0) if self.tree.names_parts(node) else children(node)
        )

    def _wrap(self, node: Node) -> Step:
        inner = self.tree.part(node, 0)
        return self.lower(inner) if inner else self.term(node)

    def _either(self, node: Node) -> Step:
        items = children(node)
        return self.lower(items[0]) if len(items) == 1 else self.term(node)

    _label = _wrap

    def _scope(self, node: Node) -> Step:
        body = self.body(inner := self.tree.part(node, 0), node)
        header = self.tree.between(node.start_byte, inner.start_byte if inner else node.end_byte)
        if re.search(r"suppress|raises|catch|ignore", header):  # it may swallow an exception
            return self.step("branches", node, body, self.step("unknown", node))
        names = frozenset(re.findall(r"\bas (\w+)|$", header)[:-1] + re.findall(r"\b(\w+) =[^=]", header))
        return self.step("block", node, self.binding(node, names), *body.parts)

    def _if(self, node: Node, negated: bool = False) -> Step:
        condition, start = self.tree.part(node, 0), self.tree.part(node, 3)
        if condition is None:
            return self._unknown(node)
        test = self.lower(condition)
        test = test.parts[0] if test.kind == "block" and len(test.parts) == 1 else test
        then, otherwise = self.body(self.tree.part(node, 1), node), self._else(node)
        step = self.step("if", node, test, *((otherwise, then) if negated else (then, otherwise)))
        return self.step("block", node, self.lower(start), step) if start else step

    def _else(self, node: Node) -> Step:
        alternatives = self.tree.parts(node, 2)
        # Python lists every `elif` and the `else` side by side, under the first `if`.
        following = node.next_named_sibling if node.type == "elif_clause" else None
        while following and "comment" in following.type:
            following = following.next_named_sibling
        return self.body(alternatives[0] if alternatives else following, node)

    def _unless(self, node: Node) -> Step:
        return self._if(node, negated=True)

    def _switch(self, node: Node) -> Step:
        value, start = self.tree.part(node, 0), self.tree.part(node, 2)
        subject = self.lower(value) if value else None
        arms = [arm for arm in self.tree.parts(node, 1) if arm != value]
        if not all(self.tree.role(arm) in ("arm", "rule", "block") for arm in arms):
            return self._unknown(node)
        outer, self._breaks = self._breaks, "leave" if self.flow.switch_takes_break else self._breaks
        tests, bodies = [self._arm_test(subject, arm) for arm in arms], self._arm_bodies(arms)
        self._breaks = outer
        # With no default arm, the cases may be all that the type allows.
        open_ended = any(s.constant and s.constant.type != "name" for t in tests if t for s in t.walk())
        chain = self.body(None, node) if open_ended or not subject else self.step("unknown", node)
        chain = next((body for test, body in zip(tests, bodies, strict=True) if test is None), chain)
        for test, body in reversed(list(zip(tests, bodies, strict=True))):
            if test:
                chain = Step("if", test.text, (test.line, span(node)[1]), (test, body, chain))
        step = self.step("switch", node, chain)
        return self.step("block", node, self.lower(start), step) if start else step

    def _arm_test(self, subject: Step | None, arm: Node) -> Step | None:
        """None for the default arm."""
        if self.tree.role(arm) == "block":
            return None
        guard = self.tree.part(arm, 1)
        tests = [self.pattern(subject, pattern, guard) for pattern in self.tree.parts(arm, 0)]
        if guard:
            return joined("and", [joined("or", tests or [self.always(arm)]), self.lower(guard)])
        return None if not tests or any(test.kind == "constant" for test in tests) else joined("or", tests)

    def _arm_bodies(self, arms: Sequence[Node]) -> list[Step]:
        bodies: list[Step] = []
        for arm in reversed(arms):
            role = self.tree.role(arm)
            heading = [*self.tree.parts(arm, 0), *self.tree.parts(arm, 1)] if role != "block" else []
            body = self._sequence(arm, [child for child in children(arm) if child not in heading])
            if self.flow.falls_through and role == "arm" and bodies and not always_exits(body):
                body = body.like("block", body, bodies[0]) if body.parts else bodies[0]
            bodies.insert(0, body)
        return bodies

    def _loop(self, node: Node, kind: Kind = "loop") -> Step:
        outer = self._breaks, self._continues
        self._breaks, self._continues = ("break", "continue") if kind == "loop" else ("unknown", "unknown")
        body = self.body(self.tree.part(node, 0), node)
        self._breaks, self._continues = outer
        step = self.step(kind, node, body)
        header = self.tree.between(node.start_byte, (self.tree.part(node, 0) or node).start_byte)
        step.name = " ".join(header.split())
        step.writes |= self.writes(node) | mentions(re.split(r" (?:in|of|range|:) |$", step.name)[0])
        if node.child_by_field_name("alternative"):  # Python's `for ... else`
            step.parts += (self.step("unknown", node),)
        return step

    def _branches(self, node: Node) -> Step:
        outer, self._breaks = self._breaks, "unknown"
        step = self.step("branches", node, *map(self.body, self.tree.parts(node, 0)))
        self._breaks = outer
        step.writes |= self.writes(node)
        step.parts += (self.step("unknown", node),) if self._leaves(node) else ()
        return step

    def _try(self, node: Node) -> Step:
        handlers, last, otherwise = self.tree.parts(node, 1), self.tree.part(node, 2), self.tree.part(node, 3)
        rest = [child for child in children(node) if child not in (*handlers, last, otherwise)]
        body = self.body(inner) if (inner := self.tree.part(node, 0)) else self._sequence(node, rest)
        if not handlers and not last:
            return body
        clauses = (self.body(otherwise, node), self.body(last, node), *map(self._handler, handlers))
        return self.step("try", node, body, *clauses)

    def _handler(self, node: Node) -> Step:
        types = " ".join(self.source(part).split(" as ")[0] for part in self.tree.parts(node, 0))
        condition = self.tree.part(node, 2)
        parts = (
            self.body(self.tree.part(node, 1), node),
            self.lower(condition) if condition else self.always(node),
        )
        return self.step("handler", node, *parts, name=" ".join(re.findall(r"[\w.:*]+", types)))

    def _return(self, node: Node) -> Step:
        value = self.tree.part(node, 0)
        return self.step("return", node, *([self.lower(value)] if value else []))

    def _raise(self, node: Node) -> Step:
        named = re.match(r"\w+[ (]+(?:new )?((?:\w+(?:\.|::))*[A-Z]\w*)(?![\w.])", self.source(node))
        return self.step("raise", node, name=named[1] if named else "")

    def _break(self, node: Node) -> Step:
        return self.step("unknown" if children(node) else self._breaks, node)

    def _continue(self, node: Node) -> Step:
        return self.step("unknown" if children(node) else self._continues, node)

    def _goto(self, node: Node) -> Step:
        return self.step("goto", node, name=self.source(children(node)[0]))

    def _defer(self, node: Node) -> Step:
        return self.term(node, "defer")

    def _propagate(self, node: Node) -> Step:
        return self.step("propagate", node, self._wrap(node))

    def _assign(self, node: Node) -> Step:
        target, value, otherwise = (self.tree.part(node, position) for position in range(3))
        name = ", ".join(map(self.source, self.tree.parts(node, 0))).removeprefix(
            "*" * ("init_" in node.type)
        )
        names = mentions(name.partition("[")[0] or name)
        if target is None or value is None:
            return self.binding(node, names, name="declared")
        if otherwise:  # Rust's `let ... else`
            test = self.pattern(self.lower(value), target)
            return self.step("if", node, test, self.body(None, node), self.body(otherwise))
        sign = re.findall(r"[-+*/%&|^<>?]{0,3}=$|$", self.tree.between(target.end_byte, value.start_byte))[0]
        result = self.lower(value)
        if sign in _FALLBACKS:
            result = result.like(_FALLBACKS[sign], self.lower(target), result)
        elif sign not in ("=", "", ">="):
            return self.binding(node, names | result.writes, name=sign)
        step = self.step("assign", node, result, name=name)
        step.writes |= names
        step.declares = bool(re.search(r"declara|_spec", node.type))
        return step

    def _update(self, node: Node) -> Step:
        return self.binding(node, mentions(self.source(self.tree.part(node, 0))), name="++")

    def _call(self, node: Node) -> Step:
        callee = " ".join(self.tree.callee(node).split())
        method, block = last_name(callee), self.tree.part(node, 1)
        if block:
            return self._loop(block, "loop" if _ITERATES.fullmatch(method) else "branches")
        if (meaning := self.flow.exits.get(callee)) == "raise":
            return self._raise(node)
        if meaning == "fail":
            return self.step("return", node, Step("term", "Err(…)", span(node)))
        if meaning:
            return self.step("stop", node, name=callee)
        if method in self.flow.predicates and (receiver := _receiver(node)):
            expected = Step("constant", self.flow.predicates[method], span(node))
            expected.constant = constant(expected.text, self.flow.words) or Constant("name", expected.text)
            return self.step("compare", node, self.lower(receiver), expected, name="===")
        return self.term(node, "call", callee)

    def _function(self, node: Node) -> Step:
        step = self.step("nothing", node)
        step.writes = self.writes(node)
        return step

    def _nothing(self, node: Node) -> Step:
        return self.step("nothing", node)

    def _unknown(self, node: Node) -> Step:
        return self.term(node, "unknown")


def _receiver(call: Node) -> Node | None:
    function = call.child_by_field_name("function")
    return function.child_by_field_name("value") if function else call.child_by_field_name("receiver")


def _returning(step: Step) -> Step:
    """The same step where its value is the function's result."""
    parts = step.parts
    if step.kind in ("block", "switch") and parts:
        return step.like(step.kind, *parts[:-1], _returning(parts[-1]))
    if step.kind == "if":
        return step.like("if", parts[0], *map(_returning, parts[1:]))
    if step.kind == "try":
        body, otherwise = (
            (parts[0], _returning(parts[1])) if parts[1].parts else (_returning(parts[0]), parts[1])
        )
        return step.like("try", body, otherwise, parts[2], *map(_returning, parts[3:]))
    if step.kind == "handler":
        return step.like("handler", _returning(parts[0]), parts[1], name=step.name)
    is_statement = step.kind in (*EXITS, "block", "loop", "branches", "nothing", "unknown", "bind")
    return step if is_statement else step.like("return", step)
