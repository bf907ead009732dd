"""The work that a plan lists: headings, tasks, table rows and list items."""

from __future__ import annotations

import re

from knowledge_check.authors.builtin.plans import phrases
from knowledge_check.authors.builtin.plans.outline import Node
from knowledge_check.authors.builtin.plans.plan import Phrase, Plan

_PREFIX = r"(?i:step|task|unit|phase|milestone|stage|slice|todo|PR)\s*#?|(?:U|T|S|M|P|WP|TASK)-?"
_HEAD = re.compile(
    rf"(?s)[^\w`]*(?P<prefix>{_PREFIX})?\d{{1,4}}(?:\.\d{{1,3}})*[a-z]?\b[\s.:)\]—–-]*(?P<title>.*)"
)
_STEPS = r"((the|implementation|proposed|planned|migration) )?(steps|tasks|plan)|implementation"
_WORK = rf"{_STEPS}|((proposed|planned|key|code) )?(changes|work( items)?|to-?dos?|approach|solution)"


def read_steps(plan: Plan) -> list[Phrase]:
    """Plain list items count only where no step is numbered: under numbered steps they are details."""
    numbered = [Phrase(title, node) for node in plan.root.walk() if (title := _title(node, plan))]
    items = (node for part in plan.root.named(_WORK) for node in part.walk() if node.kind == "item")
    return numbered or [Phrase(phrases.headline(node.lead), node) for node in dict.fromkeys(items)]


def _title(node: Node, plan: Plan) -> str:
    if node.kind == "cell" or not node.parent or not (node.number or re.search(r"\d", node.source[:30])):
        return ""
    text = " ".join(cell.text for cell in node.children[:2]) if node.kind == "row" else node.lead
    head = _HEAD.fullmatch(text)
    # A bare number may as well count questions or findings.
    is_named = re.fullmatch(_WORK if node.parent.kind == "heading" else _STEPS, node.parent.name)
    is_listed = is_named or (node.number and plan.is_top(node.parent))
    if not (is_listed and (head or node.number)) and not (head and head["prefix"]):
        return ""
    title = phrases.headline(re.sub(r"^(\[\w+\]\s*)+", "", head["title"] if head else text))
    return re.sub(r" (in|at) `?[\w.-]+/\S+$", "", title)
