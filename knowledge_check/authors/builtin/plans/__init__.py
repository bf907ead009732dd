"""Questions about a plan. Every key is something that the plan itself states."""

from __future__ import annotations

import itertools
import random

from knowledge_check.authors.builtin.plans import summary
from knowledge_check.authors.builtin.plans.plan import plans_of
from knowledge_check.authors.builtin.plans.risks import risk_questions
from knowledge_check.authors.port import Material
from knowledge_check.quiz.question import Question


def plan_questions(material: Material) -> list[Question]:
    """Candidates, best first."""
    rng = random.Random(material.seed)
    return [q for plan in plans_of(material, "plan") for q in itertools.islice(risk_questions(plan, rng), 3)]


def plan_brief(material: Material) -> str:
    plans = plans_of(material, "plan")
    return summary.brief(plans) if plans else ""


def explain_plan(material: Material) -> Question | None:
    """An open question with no key, for when nothing can be graded."""
    plans = sorted(plans_of(material, "plan"), key=lambda plan: plan.document.path.endswith("tasks.md"))
    return next(filter(None, map(summary.explain, plans)), None)
