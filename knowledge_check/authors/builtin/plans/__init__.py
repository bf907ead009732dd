"""Questions about a plan. Every key is something that the plan itself states."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator

from knowledge_check.authors.builtin.distractors import alike
from knowledge_check.authors.builtin.plans import summary
from knowledge_check.authors.builtin.plans.alternatives import alternative_questions
from knowledge_check.authors.builtin.plans.plan import plans_of
from knowledge_check.authors.builtin.plans.risks import risk_questions
from knowledge_check.authors.builtin.plans.scope import scope_questions
from knowledge_check.authors.port import Material
from knowledge_check.quiz.question import Question

MOST_PLANS = 8
VARIANTS = 3  # of one concept, for retries
TRIES = 12  # candidates looked at for each concept


def plan_questions(material: Material) -> list[Question]:
    """Candidates, best first: one for each concept, then their variants."""
    streams = [itertools.islice(stream, TRIES) for stream in _streams(material)]
    kept: list[Question] = []
    for stream in streams * VARIANTS:
        fresh = (question for question in stream if not any(_spoils(question, other) for other in kept))
        kept += itertools.islice(fresh, 1)
    return kept


def plan_brief(material: Material) -> str:
    plans = plans_of(material, "plan")
    return summary.brief(plans) if plans else ""


def explain_plan(material: Material) -> Question | None:
    """An open question with no key, for when nothing can be graded."""
    plans = sorted(plans_of(material, "plan"), key=lambda plan: plan.document.path.endswith("tasks.md"))
    return next(filter(None, map(summary.explain, plans)), None)


def _streams(material: Material) -> Iterator[Iterator[Question]]:
    """One stream of candidates for each concept, the best families first."""
    rng = random.Random(material.seed)
    plans = plans_of(material, "plan")[:MOST_PLANS]
    # What stands behind a plan was fair to ask when the plan was new.
    is_new = not all(plan.is_revision for plan in plans)
    specs, records = (
        plans_of(material, role)[:MOST_PLANS] if is_new else [] for role in ("spec", "decision")
    )
    yield from (scope_questions(plan, rng) for plan in plans)
    yield from (alternative_questions(plan, rng) for plan in plans)
    yield from (risk_questions(plan, rng) for plan in plans)
    yield from (alternative_questions(record, rng) for record in records)
    yield from (scope_questions(spec, rng) for spec in specs)


def _spoils(one: Question, other: Question) -> bool:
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
