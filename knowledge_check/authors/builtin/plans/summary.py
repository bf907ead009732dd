"""The brief that comes before a plan's questions, and the open question that needs no key."""

from __future__ import annotations

import re

from knowledge_check.authors.builtin.plans import phrases
from knowledge_check.authors.builtin.plans.outline import Node
from knowledge_check.authors.builtin.plans.plan import Plan
from knowledge_check.quiz.question import EXPLAIN, Question
from knowledge_check.text.escaping import plural

# The parts most worth explaining come first.
_SIGNIFICANT = (
    r"(key |technical |design |architecture )*decisions?( outcome)?",
    r"(.* )?(architecture|approach|solution|design)",
    r"what changes|(proposed )?changes",
)
_ROUTINE = r"(?s).*\b(references?|sources|verification|files|context|research|tests?|testing|contents)\b.*"


def brief(plans: list[Plan]) -> list[str]:
    """Only names and sizes: a plan's own summary would give answers away."""
    first, *others = plans
    minutes = max(1, round(sum(len(plan.document.text.split()) for plan in plans) / 200))
    sentences = [f"This check is about {first.name}, in {first.document.path}."]
    if others:
        sentences.append(f"It also covers {plural(len(others), 'more document')}.")
    if all(plan.is_revision for plan in plans):
        sentences.append("Only the parts that are new since the last version are asked about.")
    else:
        sentences.append(f"Reading it all takes about {plural(minutes, 'minute')}.")
    return sentences


def explain(plan: Plan) -> Question | None:
    written = [
        node for node in plan.root.walk() if len(node.source.replace(" ", "")) > 3 and plan.is_open(node)
    ]
    passages = [node for node in written if _is_passage(node)] or written
    sections: dict[Node, list[Node]] = {}
    for node in passages:
        heading = next((above for above in node.ancestors if above.kind == "heading"), plan.root)
        sections.setdefault(heading, []).append(node)
    if not sections:
        return None
    section = max(sections, key=lambda heading: (_significance(heading), len(sections[heading])))
    whole = section is plan.root or plan.title in section.text or section.name == "plan"
    subject = plan.name if whole else f"the part {phrases.quoted(section.text)} of {plan.name}"
    return Question(
        "open",
        "design",
        f"approach of {plan.title}",
        f"Explain {subject} in your own words: what will be done, why this way, and what could go wrong?",
        f"As the plan states: {phrases.quoted(sections[section][0].text)}. "
        f"Compare your answer with the text from line {sections[section][0].line} on.",
        plan.evidence(*sections[section][:2]),
        family=EXPLAIN,
    )


def _is_passage(node: Node) -> bool:
    return node.kind in ("paragraph", "item", "cell") and len(node.body) >= 20 and " " in node.body


def _significance(heading: Node) -> int:
    names = [node.name for node in (heading, *heading.ancestors) if node.parent and node.parent.parent]
    names = names or [heading.name]
    if re.fullmatch(_ROUTINE, heading.name):
        return -1
    ranks = (-rank for rank, part in enumerate(_SIGNIFICANT) for name in names if re.fullmatch(part, name))
    return len(_SIGNIFICANT) + max(ranks, default=-len(_SIGNIFICANT))
