"""The road not taken: which approach lost, which won, and why."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Sequence

from knowledge_check.authors.builtin.distractors import wrong_options
from knowledge_check.authors.builtin.plans import phrases
from knowledge_check.authors.builtin.plans.contrast import MOST_ITEMS, Item, pairs
from knowledge_check.authors.builtin.plans.decisions import (
    Rejection,
    read_adoptions,
    read_choices,
    read_rejections,
)
from knowledge_check.authors.builtin.plans.outline import Node
from knowledge_check.authors.builtin.plans.phrases import quoted
from knowledge_check.authors.builtin.plans.plan import Plan
from knowledge_check.quiz.question import Question

MOST_PAIRS = 6  # leaves room for the reasons, as variants


def alternative_questions(plan: Plan, rng: random.Random) -> Iterator[Question]:
    rejections = read_rejections(plan.root)[:MOST_ITEMS]
    yield from _which_won(plan, rng)
    if rejections:
        yield from _which_lost(plan, rejections, rng)
        yield from _why_it_lost(plan, rejections, rng)


def _which_won(plan: Plan, rng: random.Random) -> Iterator[Question]:
    prompt = f"Several options are weighed in {plan.name}. Which one is chosen?"
    for chosen, others, stated_in in read_choices(plan.root):
        key, *pool = (phrases.option(option.text, shortest=2) for option in (chosen, *others))
        # The file's name is on the screen too, and often names the winner.
        seen = f"{prompt} {plan.document.path}"
        wrong = wrong_options(seen, key, filter(None, pool), rng, distinct=True)
        if key and wrong and plan.is_open(stated_in):
            explanation = f"As it states: {quoted(stated_in.text)}. The other options were weighed and lost."
            yield _question(plan, prompt, (key, *wrong), explanation, stated_in)


def _which_lost(plan: Plan, rejections: list[Rejection], rng: random.Random) -> Iterator[Question]:
    reasons = dict(rejections)

    def verdict(item: Item) -> str:
        reason = phrases.first_sentence(reasons.get(item.statement, ""))
        why = f": {quoted(reason)}" if reason else ""
        return f"{'adopts' if item.done else 'rejects'} {quoted(item.text)}{why}"

    for pair in itertools.islice(pairs(plan, read_adoptions(plan.root), list(reasons), rng), MOST_PAIRS):
        prompt = f"Both of these come up in {plan.name}. Which does it adopt? {pair.listed}"
        explanation = f"As the plan states, it {verdict(pair.first)}. It {verdict(pair.second)}."
        yield _question(plan, prompt, pair.options, explanation, *pair.nodes)


def _why_it_lost(plan: Plan, rejections: list[Rejection], rng: random.Random) -> Iterator[Question]:
    reasons = {rejection: phrases.gist(rejection.reason) for rejection in rejections}
    for rejection in rng.sample(rejections, len(rejections)):
        approach, key = rejection.approach, reasons[rejection]
        prompt = f"What reason does {plan.name} give for rejecting {quoted(approach.text)}?"
        if (
            len(key.split()) < 6
            or not phrases.option(approach.text)
            or len(approach.text.split()) < 3
            or not plan.is_open(approach.node)
        ):
            continue
        if wrong := wrong_options(prompt, key, filter(None, reasons.values()), rng):
            explanation = (
                f"As the plan states: {quoted(rejection.reason)}. "
                "The other options are its reasons against other alternatives."
            )
            yield _question(plan, prompt, (key, *wrong), explanation, approach.node)


def _question(plan: Plan, prompt: str, options: Sequence[str], explanation: str, *nodes: Node) -> Question:
    return plan.choice(
        family="plan-alternative",
        topic="alternatives",
        concept="rejected alternatives",
        prompt=prompt,
        options=options,
        explanation=explanation,
        nodes=nodes,
    )
