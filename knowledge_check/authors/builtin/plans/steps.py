"""A plan's steps, by title: headings, tasks, table rows and numbered items."""

from __future__ import annotations

import re
from typing import NamedTuple

from knowledge_check.authors.builtin.plans import phrases
from knowledge_check.authors.builtin.plans.outline import Node

_PREFIX = r"(?i:step|task|unit|phase|milestone|stage|slice|todo|PR)\s*#?|(?:U|T|S|M|P|WP|TASK)-?"
_HEAD = re.compile(
    rf"(?s)[^\w`]*(?P<prefix>{_PREFIX})?\d{{1,4}}(?:\.\d{{1,3}})*[a-z]?\b[\s.:)\]—–-]*(?P<title>.*)"
)
_LIST_OF_STEPS = r"(implementation )?(steps|tasks|plan)|implementation"


class Step(NamedTuple):
    title: str
    node: Node


def read_steps(root: Node) -> list[Step]:
    return [Step(title, node) for node in root.walk() if (title := _title(node))]


def _title(node: Node) -> str:
    if node.kind == "cell" or not (node.number or re.search(r"\d", node.source[:30])):
        return ""
    text = " ".join(cell.text for cell in node.children[:2]) if node.kind == "row" else node.lead
    head = _HEAD.fullmatch(text)
    # A bare number may as well count questions or findings.
    listed = node.parent and re.fullmatch(_LIST_OF_STEPS, node.parent.name) and (head or node.number)
    if not listed and not (head and head["prefix"]):
        return ""
    title = phrases.headline(re.sub(r"^(\[\w+\]\s*)+", "", head["title"] if head else text))
    return re.sub(r" (in|at) `?[\w.-]+/\S+$", "", title)
