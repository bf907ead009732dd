"""What the plan takes on, and what it says it leaves out."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator

from knowledge_check.authors.builtin.plans import phrases
from knowledge_check.authors.builtin.plans.contrast import pairs
from knowledge_check.authors.builtin.plans.outline import Node
from knowledge_check.authors.builtin.plans.plan import Plan, Statement
from knowledge_check.authors.builtin.plans.steps import Step
from knowledge_check.quiz.question import Question

_OUT = (
    r"(explicit(ly)? )?(non[- ]?goals?|out[- ]of[- ]scope|not in scope|outside th.*|not included|excluded"
    r"|exclusions|((what )?we(['’]re| are) )?not (doing|building)|won['’]t do"
    r"|what this .* not (do|cover|include)"
    r"|future (work|enhancements|improvements)|deferred( (for|to) (later|follow|separate|future).*)?)"
    r"( (for|in|of) .*| items)?"
)
_IN = (
    r"(primary |design )?goals|in[- ]scope( (for|in) .*)?|objectives|deliverables|what changes|included"
    r"|what we(['’]re| are) (building|doing)"
)
_REQUIRED = r"(?:\S+\d:? )?(?i:(?:the )?system) (?:MUST|SHALL) (.+)"
_MIXED = r"scope( boundaries| (and|&) .*)?|boundaries"  # only what is negated there is out
_NEGATION = r"(?i)(no|(?:(?:we|this(?: \w+)?) )?(?:do not|does not|don['’]t|will not|won['’]t|not)) "
_FOR_NOW = (
    r" (?:in|for|as part of) (?:this \w+|v\d|now|the first \w+)$| (?:is|are) (?:out of scope|deferred).*"
)


def scope_questions(plan: Plan, rng: random.Random) -> Iterator[Question]:
    excluded = read_exclusions(plan.root)
    if not excluded:
        return
    steps = [Statement(phrases.headline(step.title), step.node) for step in plan.steps if _is_work(step)]
    for pair in pairs(plan, read_goals(plan.root) + steps, excluded, rng):
        first, second = (
            f"{'takes on' if item.done else 'leaves out'} {phrases.quoted(item.text)}" for item in pair
        )
        yield plan.choice(
            family="plan-scope",
            topic="scope",
            concept="scope",
            prompt=f"Which of these two does {plan.name} take on? {pair.listed}",
            options=pair.options,
            explanation=f"As the plan states, it {first}. It {second}.",
            nodes=pair.nodes,
        )


def read_exclusions(root: Node) -> list[Statement]:
    listed = [item for part in root.named(_OUT) for item in _items(part)]
    negated = [item for part in root.named(_MIXED) for item in _items(part) if re.match(_NEGATION, item.text)]
    return [Statement(_affirmed(item.text), item.node) for item in dict.fromkeys(listed + negated)]


def read_goals(root: Node) -> list[Statement]:
    parts = [part for part in root.named(_IN) if not _is_excluded(part)]
    rules = [node for node in root.walk() if "MUST" in node.source or "SHALL" in node.source]
    required = ((re.fullmatch(_REQUIRED, node.text), node) for node in rules if not _is_excluded(node))
    return [
        *(item for part in parts for item in _items(part)),
        *(
            Statement(phrases.as_action(phrases.headline(match[1])), node)
            for match, node in required
            if match
        ),
    ]


def _is_excluded(node: Node) -> bool:
    return any(re.fullmatch(_OUT, above.name) for above in node.ancestors)


def _is_work(step: Step) -> bool:
    """Numbered things are not all steps: they may be questions, alternatives or findings."""
    names = [above.name for above in step.node.ancestors if above.parent and above.parent.parent]
    listed = any(
        re.fullmatch(r"(implementation )?(steps|tasks|plan)|implementation", name) for name in names[:1]
    )
    aside = any(
        re.search(rf"alternativ|option|question|risk|future|defer|test|verif|{_OUT}", name) for name in names
    )
    return (
        bool(step.id[0] or listed)
        and not aside
        and len(step.title.split()) > 3
        and bool(phrases.as_action(step.title))
    )


def _items(part: Node) -> Iterator[Statement]:
    """A list under the label, or a run of items straight after it."""
    if part.kind != "heading" and part.label and part.body:
        for text in phrases.split(phrases.first_sentence(part.body), r";\s"):
            if len(phrases.split(text, ", ")) < 3:
                yield Statement(phrases.headline(text), part)
        return
    for node in part.children:
        if re.fullmatch(f"{_OUT}|{_IN}", node.name) or "~~" in node.source:
            continue
        if node.kind in ("item", "row"):
            text = re.sub(r"^(\W*\s|[A-Z]{1,3}-?\d+[.:]\s|BREAKING:?\s)", "", node.lead)
            yield Statement(phrases.headline(text), node)
        elif node.kind == "paragraph" and not node.label and node.text.endswith(":"):
            yield from (
                _items(node) if not re.search(r"(?i)\b(but|however|still|does|will)\b", node.text) else ()
            )


def _affirmed(text: str) -> str:
    """ "No changes to the schema in this pass" is "Change the schema"."""
    text = re.sub(_FOR_NOW, "", re.sub(f"^{_NEGATION.removeprefix('(?i)')}", "", text, flags=re.IGNORECASE))
    return re.sub(r"(?i)^(changes?|modifications?) to ", "Change ", text)
