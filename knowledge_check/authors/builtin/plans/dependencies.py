"""Which step waits for which. Steps are shown by title, since their numbers would tell."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass

from knowledge_check.authors.builtin.distractors import wrong_options
from knowledge_check.authors.builtin.plans.phrases import is_routine, quoted
from knowledge_check.authors.builtin.plans.plan import Plan
from knowledge_check.authors.builtin.plans.steps import Step, closure, named_in
from knowledge_check.quiz.question import Question


@dataclass(frozen=True)
class Graph:
    """Between two steps there are three answers: waits, is free, and not known."""

    certain: dict[Step, dict[Step, Step]]
    possible: dict[Step, dict[Step, Step]]

    def waits(self, step: Step, other: Step) -> bool:
        return other in self.certain[step] and step not in self.possible[other]

    def is_free(self, step: Step, other: Step) -> bool:
        chain = (step, *self.possible[step])
        # A dependency on a phase is one on every step inside it.
        enclosing = {other.node, *other.node.ancestors}
        return all(link.complete and link.node not in enclosing for link in chain) and (
            other.id not in named_in(step) and step.node not in other.node.walk()
        )

    def chain(self, step: Step, other: Step) -> list[Step]:
        """From the step that waits to the one that it waits for."""
        links = [other]
        while links[-1] is not step:
            links.append(self.certain[step][links[-1]])
        return links[::-1]


def dependency_questions(plan: Plan, rng: random.Random) -> Iterator[Question]:
    if not any(step.needs for step in plan.steps):
        return
    graph = Graph(
        {step: closure(step, lambda link: link.needs) for step in plan.steps},
        {step: closure(step, lambda link: link.may_need) for step in plan.steps},
    )
    titles = [step.title for step in plan.steps]
    shown = [step for step in plan.steps if step.title and titles.count(step.title) == 1]
    shown = rng.sample(shown, len(shown))
    telling = [step for step in shown if not is_routine(step.title)]
    for ask in (*rng.sample((_free_to_start, _held_up), 2), _prerequisite):
        for step in telling:
            peers = [other for other in shown if other is not step and other.id[0] == step.id[0]]
            yield from ask(plan, graph, step, peers, rng)


def _free_to_start(
    plan: Plan, graph: Graph, late: Step, peers: list[Step], rng: random.Random
) -> Iterator[Question]:
    prompt = f"In {plan.name}, the step {quoted(late.title)} is delayed. Which step can still go ahead?"
    held = [step for step in peers if graph.waits(step, late) and not is_routine(step.title)]
    for key in peers:
        # That an earlier step can go ahead is no news.
        if key.node.line > late.node.line and graph.is_free(key, late):
            needs = " and ".join(quoted(step.title) for step in key.needs if step.title)
            reason = f"needs {needs}, and not the delayed step" if needs else "does not need the delayed step"
            explanation = (
                f"As the plan states, {quoted(key.title)} {reason}. "
                f"The other options all wait for {quoted(late.title)}, directly or through another step."
            )
            yield from _question(plan, prompt, [key], held, explanation, rng)


def _held_up(
    plan: Plan, graph: Graph, late: Step, peers: list[Step], rng: random.Random
) -> Iterator[Question]:
    prompt = f"In {plan.name}, the step {quoted(late.title)} is delayed. Which step has to wait for it?"
    free = [step for step in peers if graph.is_free(step, late)]
    for key in peers:
        if graph.waits(key, late) and not is_routine(key.title):
            chain = graph.chain(key, late)
            if all(step.title for step in chain):
                explanation = f"{_told(chain)} The other options do not depend on it, even indirectly."
                yield from _question(plan, prompt, chain[:-1], free, explanation, rng)


def _prerequisite(
    plan: Plan, graph: Graph, step: Step, peers: list[Step], rng: random.Random
) -> Iterator[Question]:
    prompt = f"In {plan.name}, which step must be done before {quoted(step.title)} can start?"
    peers = [other for other in peers if not is_routine(other.title)]
    free = [other for other in peers if graph.is_free(step, other) or graph.waits(other, step)]
    for key in peers:
        if key in step.needs and graph.waits(step, key):
            explanation = f"{_told([step, key])} It does not wait for any of the other options."
            yield from _question(plan, prompt, [key, step], free, explanation, rng, declaring=step)


def _told(chain: list[Step]) -> str:
    first, *rest = (quoted(step.title) for step in chain)
    return f"As the plan states, {first} depends on {', which depends on '.join(rest)}."


def _question(
    plan: Plan,
    prompt: str,
    cited: list[Step],
    others: list[Step],
    explanation: str,
    rng: random.Random,
    declaring: Step | None = None,
) -> Iterator[Question]:
    """The first cited step is the key."""
    key = cited[0]
    if not plan.is_open(*(declaring or key).declarations):
        return
    if wrong := wrong_options(prompt, key.title, [step.title for step in others], rng):
        yield plan.choice(
            family="plan-dependencies",
            topic="dependencies",
            concept="order of the steps",
            prompt=prompt,
            options=(key.title, *wrong),
            explanation=explanation,
            nodes=[node for step in cited[:2] for node in (step.node, *step.declarations[:1])],
        )
