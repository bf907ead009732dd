"""Questions about a plan. Every key is something that the plan itself states."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from knowledge_check.authors.builtin.distractors import alike
from knowledge_check.authors.builtin.plans import summary
from knowledge_check.authors.builtin.plans.plan import Plan, plans_of
from knowledge_check.authors.builtin.plans.risks import risk_questions
from knowledge_check.authors.builtin.plans.scope import scope_questions
from knowledge_check.authors.port import Material
from knowledge_check.quiz.giveaways import giveaway
from knowledge_check.quiz.question import Question

MOST_PLANS = 8
VARIANTS = 3  # of one concept, for retries
TRIES = 12  # candidates looked at for each concept


class PlanFamily(NamedTuple):
    name: str
    roles: tuple[str, ...]  # of the documents that it asks about
    write: Callable[[Plan, random.Random], Iterator[Question]]


FAMILIES = (
    PlanFamily("plan-scope", ("plan", "spec"), scope_questions),
    PlanFamily("plan-risk", ("plan",), risk_questions),
)


def plan_questions(material: Material) -> list[Question]:
    """Candidates, best first: one for each concept, then their variants."""
    streams = list(_streams(material))
    kept: list[Question] = []
    for stream in streams * VARIANTS:
        fresh = (question for question in stream if not any(_overlaps(question, other) for other in kept))
        kept += itertools.islice(fresh, 1)
    return kept


def plan_brief(material: Material) -> list[str]:
    plans = plans_of(material, "plan")
    return summary.brief(plans) if plans else []


def explain_plan(material: Material) -> Question | None:
    """An open question with no key, for when nothing can be graded."""
    plans = sorted(plans_of(material, "plan"), key=lambda plan: plan.document.path.endswith("tasks.md"))
    return next(filter(None, map(summary.explain, plans)), None)


def _streams(material: Material) -> Iterator[Iterator[Question]]:
    """One stream of candidates for each concept, the best first."""
    rng = random.Random(material.seed)
    plans = plans_of(material, "plan")[:MOST_PLANS]
    # The spec behind a plan was fair to ask about when the plan was new.
    specs = [] if all(plan.is_revision for plan in plans) else plans_of(material, "spec")[:MOST_PLANS]
    for documents in (plans, specs):
        for family, plan in itertools.product(FAMILIES, documents):
            if plan.document.role in family.roles:
                yield _written(family, plan, rng)


def _written(family: PlanFamily, plan: Plan, rng: random.Random) -> Iterator[Question]:
    named = (replace(question, family=family.name) for question in family.write(plan, rng))
    return itertools.filterfalse(giveaway, itertools.islice(named, TRIES))


def _overlaps(one: Question, other: Question) -> bool:
    """Whether the two rest on the same statement, or one shows what the other asks."""
    if any(alike(a.quote, b.quote) for a, b in itertools.product(one.evidence, other.evidence)):
        return True
    return one.concept != other.concept and (_shows(one, other) or _shows(other, one))


def _shows(shown: Question, asked: Question) -> bool:
    told = f"{shown.prompt} {shown.explanation}".casefold()
    return any(option.casefold() in told for option in asked.options) or any(
        alike(option, item.quote)
        for option in shown.options
        for item in asked.evidence
        if len(option.split()) > 3
    )
