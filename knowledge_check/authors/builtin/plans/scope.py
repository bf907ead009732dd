"""What the plan takes on, and what it says it leaves out."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator

from knowledge_check.authors.builtin.distractors import alike
from knowledge_check.authors.builtin.plans import phrases
from knowledge_check.authors.builtin.plans.outline import Node
from knowledge_check.authors.builtin.plans.plan import Phrase, Plan
from knowledge_check.authors.builtin.plans.risks import mitigations
from knowledge_check.authors.builtin.plans.scope_pairs import MOST_ITEMS, drawn, pairs
from knowledge_check.authors.builtin.plans.steps import read_steps
from knowledge_check.quiz.question import Question

_OUT = (
    r"(?s)(explicit(ly)? )?(non[- ]?goals?|out[- ]of[- ]scope|not in (scope|this .*)|outside th.*"
    r"|not (included|covered|planned)|excluded|exclusions"
    r"|((what )?we(['’]re| are) )?not (doing|building)|won['’]t do"
    r"|what this .* not (do|cover|include)"
    r"|future (work|enhancements|improvements)|deferred( (for|to) (later|follow|separate|future).*)?)"
    r"( (for|in|of) .*| items| (/|&|and) (future|deferred|non-goals|out of scope|follow).*)?"
)
_IN = (
    r"(primary |design )?goals|in[- ]scope( (for|in) .*)?|objectives|deliverables|what changes|included"
    r"|what we(['’]re| are) (building|doing)"
)
_REQUIRED = r"(?:\S+\d:? )?(?i:(?:the )?system) (?:MUST|SHALL) (.+)"
_HEDGE = r"(?i)[(\[][^()\[]*\b(not|optional|separate|later|future|deferred|stretch|if)\b"
_TURNING = r"(?i)\b(but|however|still|does|will)\b"  # a lead-in to a list of another kind
_MIXED = r"scope( boundaries| (and|&) .*)?|boundaries"  # only what is negated there is out
_NEGATION = r"(?i)^(no|(?:(?:we|this(?: \w+)?) )?(?:do not|does not|don['’]t|will not|won['’]t|not)) "
_FOR_NOW = (
    r" (?:in|for|as part of) (?:this \w+|v\d|now|the first \w+)$"
    r"| (?:is|are) (?:out of scope|deferred|not (?:part of|included)|handled (?:by|separately|elsewhere)).*"
)


def scope_questions(plan: Plan, rng: random.Random) -> Iterator[Question]:
    excluded = read_exclusions(plan.root)
    if not excluded:
        return
    steps = [step for step in read_steps(plan) if not _is_excluded(step.node)]
    # Plans contradict themselves: what is "out of scope" may still have a step.
    excluded = [item for item in excluded[:MOST_ITEMS] if not any(alike(item.text, s.text) for s in steps)]
    work = [step for step in steps if not _is_aside(step.node)]
    sources = (  # of work that it takes on, the surest first
        [*read_goals(plan.root), *filter(_is_instruction, work)],
        [step for step in work if step.node.kind == "item" and step.node.number],
        filter(_is_instruction, mitigations(plan)),
    )
    certain = ([item for item in source if not re.search(_HEDGE, item.node.lead)] for source in sources)
    found = (pairs(plan, included, excluded) for included in certain)
    for pair in drawn(next(filter(None, found), []), rng):
        first, second = (
            f"{'takes on' if item.done else 'leaves out'} {phrases.quoted(item.text)}" for item in pair
        )
        prompt = f"Which of these two does {plan.name} take on? {pair.listed}"
        explanation = f"As the plan states, it {first}. It {second}."
        yield plan.choice("scope", prompt, pair.options, explanation, pair.nodes)


def read_exclusions(root: Node) -> list[Phrase]:
    listed = [item for part in root.named(_OUT) for item in _items(part)]
    negated = [item for part in root.named(_MIXED) for item in _items(part) if re.match(_NEGATION, item.text)]
    return [Phrase(_affirmed(item.text), item.node) for item in dict.fromkeys(listed + negated)]


def read_goals(root: Node) -> list[Phrase]:
    parts = [part for part in root.named(_IN) if not _is_excluded(part)]
    rules = [node for node in root.walk() if "MUST" in node.source or "SHALL" in node.source]
    required = ((re.fullmatch(_REQUIRED, node.text), node) for node in rules if not _is_excluded(node))
    return [
        *(item for part in parts for item in _items(part)),
        *(Phrase(phrases.as_action(phrases.headline(match[1])), node) for match, node in required if match),
    ]


def _is_excluded(node: Node) -> bool:
    return any(re.fullmatch(_OUT, above.name) for above in node.ancestors)


def _is_aside(node: Node) -> bool:
    names = " ".join(above.name for above in node.ancestors if above.parent and above.parent.parent)
    return bool(re.search(r"alternativ|option|question|risk|future|defer|test|verif", names))


def _is_instruction(step: Phrase) -> bool:
    """Not "rendering already shows them", which only mentions a step."""
    return (
        len(step.text.split()) > 2
        and bool(phrases.as_action(step.text))
        and not re.match(r"[a-z]+ing ", step.text)
    )


def _items(part: Node) -> Iterator[Phrase]:
    """A list under the label, or a run of items straight after it."""
    if part.kind != "heading" and part.label and part.body:
        for text in phrases.split(phrases.first_sentence(part.body), r";\s"):
            yield from (Phrase(phrases.headline(item), part) for item in _comma_separated(text))
        return
    for node in part.children:
        if re.fullmatch(f"{_OUT}|{_IN}", node.name) or "~~" in node.source:
            continue
        if node.kind in ("item", "row"):
            text = re.sub(r"^(\W*\s|[A-Z]{1,3}-?\d+[.:]\s|BREAKING:?\s)", "", node.lead)
            yield Phrase(phrases.headline(text), node)
        elif node.text.endswith(":") and not node.label and not re.search(_TURNING, node.text):
            yield from _items(node)


def _comma_separated(text: str) -> list[str]:
    """None where the first item's words may govern the rest, as in "caching for users, orders and carts"."""
    items = phrases.split(text, r", (and |or )?")
    if len(items) < 3:
        return [text]
    governs = phrases.as_action(items[0]) or re.search(r" (of|for|to|in|on|with|from|like|as) ", items[0])
    return [] if governs or phrases.is_sentence(text) else items


def _affirmed(text: str) -> str:
    """ "No changes to the schema in this pass" is "Change the schema"."""
    text = re.sub(_FOR_NOW, "", re.sub(_NEGATION, "", text))
    return re.sub(r"(?i)^(changes?|modifications?) to ", "Change ", text)
