"""A limit that the plan sets, as a short typed answer: a timeout, a cap, a number of retries."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator

from knowledge_check.authors.builtin.plans import phrases
from knowledge_check.authors.builtin.plans.outline import Node
from knowledge_check.authors.builtin.plans.plan import Plan
from knowledge_check.quiz.question import Question

_UNIT = r"(?:ms|s|seconds?|minutes?|hours?|days?|[KMG]i?B|retries|attempts|times|characters|requests)\b|%"
_AMOUNT = re.compile(
    rf"(?<![\w.,~/–-])(?:\d{{1,3}}(?:,\d{{3}})+|\d+(?:\.\d+)?)(?=[ -]?(?:{_UNIT}))"
    r"|(?:(?<=up to )|(?<=at most )|(?<=maximum of )|(?<=capped at ))\d+(?= [a-z]{3})"
)
_LIMITING = r"(?i)\b(limit|max|cap(s|ped)?\b|time ?out|retr(y|ies)|expire|exceed|at most|up to|ttl|retain)"
_NOT_A_RULE = (
    r"(?i)\b(e\.g|example|current|today|was\b|were\b|about|around|roughly|test|assert|verify|measure)|\?"
)
_ASIDE = (
    r"context|problem|research|alternativ|option|reject|scope|goal|test|verif|question|future|example|risk"
)


def limit_questions(plan: Plan, rng: random.Random) -> Iterator[Question]:
    nodes = [node for node in plan.root.walk() if _states_rules(node) and plan.is_open(node)]
    for node in rng.sample(nodes, len(nodes)):
        for sentence in phrases.sentences(re.sub(r"^[A-Z]*-?[\d.]+:? (\[\w+\] )*", "", node.text)):
            amounts = list(_AMOUNT.finditer(sentence))
            if len(amounts) != 1 or not re.search(_LIMITING, sentence) or re.search(_NOT_A_RULE, sentence):
                continue
            number = amounts[0][0]
            gapped = f"{sentence[: amounts[0].start()]}___{sentence[amounts[0].end() :]}"
            prompt = f"Which number fills the gap in this rule of {plan.name}? {phrases.quoted(gapped)}"
            if number not in prompt and len(gapped.split()) >= 8 and phrases.option(gapped):
                yield Question(
                    "short",
                    "edge-cases",
                    f"limits of {plan.title}",
                    prompt,
                    f"As the plan states: {phrases.quoted(sentence)}. The code will be built to that number.",
                    plan.evidence(node),
                    accept=tuple(dict.fromkeys((number, number.replace(",", "")))),
                    author="builtin",
                    family="plan-limit",
                )


def _states_rules(node: Node) -> bool:
    return (
        node.kind in ("item", "paragraph")
        and bool(_AMOUNT.search(node.source))
        and not any(
            re.search(_ASIDE, above.name) for above in node.ancestors if above.parent and above.parent.parent
        )
    )
