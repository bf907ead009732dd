"""A plan's steps and the dependencies that it declares. Order in a list is never taken for one."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from knowledge_check.authors.builtin.plans import phrases
from knowledge_check.authors.builtin.plans.outline import Node

MOST_STEPS = 80

_WORD = r"(?i:step|task|unit|phase|milestone|stage|slice|todo|PR)"
_NUMBER = r"\d{1,4}(?:\.\d{1,3})*[a-z]?\b"
_PREFIX = rf"\b(?:{_WORD}s?\s*#?|(?:U|T|S|M|P|WP|TASK)-?)"
_HEAD = re.compile(rf"[^\w`]*(?P<prefix>{_PREFIX})?(?P<number>{_NUMBER})[\s.:)\]—–-]*(?P<title>.*)")
_REFERENCE = re.compile(
    rf"(?:(?P<prefix>{_PREFIX})|\b)(?P<first>{_NUMBER})"
    rf"(?:\s*(?:[-–—]|\.\.|through|to)\s*(?:{_PREFIX})?(?P<last>{_NUMBER}))?"
)
_LIST = re.compile(rf"(?:(?:{_PREFIX}|#)?{_NUMBER}|[\s,&+/–-]|\.\.|\b(?:and|through|to)\b)*")
_FIELD = r"depends( on)?|dependenc(y|ies)|deps|blocked by|requires|prerequisites?|after|needs"
_INLINE = (
    r"(?i)[\s(\[_—–-]{0,4}\b(?:depends on|blocked by|requires|after|needs):?\s+(?=" + _PREFIX + r"\d|\d+\.\d)"
)
_NOTHING = r"(?i)(none|nothing|n/a|no dependencies|[—–-]*$)"
_VAGUE = r"(?i)\b(all|every\w*|previous|prior|preceding|earlier|above|other)\b"

Id = tuple[str, str]  # ("U", "3") for both "Unit 3" and "U3"


@dataclass(eq=False)
class Step:
    id: Id
    title: str  # "" where it cannot be read alone
    node: Node
    declarations: list[Node] = field(default_factory=list)
    needs: list[Step] = field(default_factory=list)  # certainly
    may_need: list[Step] = field(default_factory=list)  # also those merely named in a declaration
    complete: bool = False  # it has a declaration, and all of that was understood


def read_steps(root: Node) -> list[Step]:
    found = [step for node in root.walk() if (step := _step(node))]
    by_node = {step.node: step for step in found}
    declared = [(by_node[owner], node, text) for owner, node, text in _declarations(root) if owner in by_node]
    steps = _definitions(found, {step for step, _, _ in declared if step.title})
    for step, node, text in declared:
        # "T5 depends on T2", in a section of its own, speaks of a step that is defined elsewhere.
        if owner := steps.get(step.id) if not step.title else step if step in steps.values() else None:
            _declare(owner, node, text, steps)
    return list(steps.values())


def closure(step: Step, links: Callable[[Step], Iterable[Step]]) -> dict[Step, Step]:
    """Every step that this one waits for, with the step through which it does."""
    reached: dict[Step, Step] = {}
    queue = [step]
    for current in queue:
        for linked in links(current):
            if linked not in reached:
                reached[linked] = current
                queue.append(linked)
    return reached


def named_in(step: Step) -> set[Id]:
    """The steps that this one's description refers to, for whatever reason."""
    texts = " ".join(node.source for node in step.node.walk())
    return {_id(match[1], match[2]) for match in re.finditer(rf"({_PREFIX})({_NUMBER})", texts)}


def _id(prefix: str, number: str) -> Id:
    word = re.sub(r"\W", "", prefix).upper()
    word = word.removesuffix("S") if len(word) > 2 else word
    letters = {"UNIT": "U", "TASK": "T", "STEP": "S", "MILESTONE": "M", "PHASE": "P"}
    return letters.get(word, word), number.lstrip("0") or "0"


def _step(node: Node) -> Step | None:
    if node.kind == "cell" or not (node.number or re.search(r"\d", node.source[:30])):
        return None
    text = node.lead
    if node.kind == "row":
        text = " ".join(cell.text for cell in node.children[: 1 if len(node.text) > 14 else 2])
    head = _HEAD.fullmatch(text)
    if head and (head["prefix"] or node.kind != "paragraph"):
        return Step(_id(head["prefix"] or "", head["number"]), _title(head["title"]), node)
    return Step(_id("", node.number), _title(text), node) if node.number else None


def _title(text: str) -> str:
    text = re.split(_INLINE, re.sub(r"^(\[\w+\]\s*)+", "", text))[0]
    text = re.sub(r" (in|at) `?[\w.-]+/\S+$", "", phrases.without_asides(phrases.first_sentence(text)))
    return "" if re.match(rf"(?i)({_FIELD})\b", text) else phrases.option(text, shortest=6)


def _declarations(root: Node) -> Iterable[tuple[Node | None, Node, str]]:
    """The owner, the node that declares, and what follows "depends on"."""
    for node in root.walk():
        if re.fullmatch(_FIELD, node.name):
            listed = ", ".join(child.text for child in node.children)
            yield node.parent, node, listed if node.kind == "heading" else node.body or listed
        elif node.kind != "row" and re.search(r"(?i)depends|blocked|requires|after|needs", node.source):
            subject, *rest = re.split(_INLINE, node.text, maxsplit=1)
            if rest and not re.search(r"(?i)\b(not|never|longer)$", subject):
                yield node if subject else node.parent, node, rest[0].partition(")")[0]


def _definitions(found: list[Step], declaring: set[Step]) -> dict[Id, Step]:
    """One step for each id. Where two have an equal claim to it, neither does."""
    claims: dict[Id, list[Step]] = {}
    for step in found:
        claims.setdefault(step.id, []).append(step)

    def strength(step: Step) -> tuple[bool, bool, bool]:
        return step in declaring, step.node.kind == "heading", bool(step.title)

    steps = []
    for rivals in claims.values():
        first, *others = sorted(rivals, key=strength, reverse=True)
        if not others or strength(others[0]) < strength(first):
            steps.append(first)
    return {step.id: step for step in sorted(steps, key=lambda step: step.node.line)[:MOST_STEPS]}


def _declare(step: Step, node: Node, text: str, steps: dict[Id, Step]) -> None:
    bare = phrases.without_asides(text)
    listed = match[0] if (match := _LIST.match(bare)) else ""
    # "U1 or U2", "U1 is not needed" and "3 new packages" are not plain lists of steps.
    plain = re.match(r"$|[.;:(—]|(must|complete|done|for|being|to be|because)\b", bare[len(listed) :])
    hedged = re.search(r"(?i)\b(soft|optional\w*|ideally|prefer\w*|parallel|not|only if)\b", text)
    needs = _resolve(listed, step, steps) if plain and not hedged else []
    named = _resolve(text, step, steps)
    understood = bool(needs or re.match(_NOTHING, bare)) and None not in named and not re.search(_VAGUE, bare)
    step.complete = understood and (step.complete or not step.declarations)
    step.declarations.append(node)
    step.needs += [other for other in needs if other and other is not step]
    step.may_need += [other for other in named if other and other is not step]


def _resolve(text: str, owner: Step, steps: dict[Id, Step]) -> list[Step | None]:
    """None stands for a reference to no known step."""
    resolved: list[Step | None] = []
    prefix = owner.id[0]
    for reference in _REFERENCE.finditer(text):
        prefix = reference["prefix"] or prefix
        numbers = (reference["first"], reference["last"] or reference["first"])
        first, last = (steps.get(_id(prefix, n)) or _unprefixed(n, owner, steps) for n in numbers)
        if not first or not last:
            resolved.append(None)
        else:
            kin = (step for step in steps.values() if step.id[0] == first.id[0])
            resolved += [step for step in kin if _order(first) <= _order(step) <= _order(last)] or [None]
    return resolved


def _unprefixed(number: str, owner: Step, steps: dict[Id, Step]) -> Step | None:
    """Steps that are only numbered get called "step 2" or "task 2"."""
    return None if owner.id[0] else steps.get(_id("", number))


def _order(step: Step) -> list[tuple[int, str]]:
    return [(int(number), letter) for number, letter in re.findall(r"(\d+)([a-z]?)", step.id[1])]
