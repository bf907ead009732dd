"""Put candidates in the order in which they should be asked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from knowledge_check.authors.port import Material
from knowledge_check.quiz.question import Question
from knowledge_check.text.redaction import REDACTED

LEAST_WORTH = 1.55  # below this a question is padding
GOOD_WORTH = 2.0
MOST_VARIANTS = 3  # of one point


class Candidate(NamedTuple):
    question: Question
    worth: float  # a guess at how much it matters; see worth.py
    function: str  # path and name
    lines: frozenset[int]  # the tests that it turns on: two that share one are one point


def ranked(candidates: Iterable[Candidate], material: Material, *, variants: bool = True) -> list[Question]:
    """One question on each point, missed points first and then the best; after those, their variants."""
    misses, asked = set(material.misses), set(material.asked)
    fit = {_gist(c): c for c in sorted(candidates, key=lambda c: (c.worth, c.question.prompt)) if _is_fit(c)}
    order = sorted(
        fit.values(), key=lambda c: (c.question.prompt in asked, c.question.concept not in misses, -c.worth)
    )
    points = _points(order)
    firsts = _varied([point[0] for point in points], misses, asked)
    others = [point[rank] for rank in range(1, MOST_VARIANTS) for point in points if rank < len(point)]
    most = max(12, 2 * material.closed)
    return [candidate.question for candidate in firsts[:most] + others[: (most // 2 + 4) * variants]]


def is_plenty(candidates: Iterable[Candidate], material: Material) -> bool:
    """Whether there are good new questions for a quiz and a spare, and no missed point to look for."""
    good = [c for c in candidates if c.worth >= GOOD_WORTH and c.question.prompt not in material.asked]
    if material.misses or len({candidate.function for candidate in good}) < 2:
        return False
    return len(_points(sorted(filter(_is_fit, good), key=lambda c: -c.worth))) > material.closed


def _gist(candidate: Candidate) -> tuple[str, ...]:
    """The same for two questions that differ only in where they start, or in a fact beside the point."""
    question = candidate.question
    if question.type == "short":
        return candidate.function, question.prompt.rpartition(". ")[2], question.accept[0]
    return candidate.function, question.prompt.split(" Suppose ")[-1], question.options[question.answer]


def _is_fit(candidate: Candidate) -> bool:
    question = candidate.question
    shown = " ".join(
        (question.prompt, *question.options, *question.accept, *(e.quote for e in question.evidence))
    )
    return candidate.worth >= LEAST_WORTH and bool(question.evidence) and REDACTED not in shown


def _points(candidates: list[Candidate]) -> list[list[Candidate]]:
    """Questions that turn on the same test would repeat or reveal each other, so they share a concept."""
    points: list[list[Candidate]] = []
    for candidate in candidates:
        point = next((point for point in points if _same_point(point[0], candidate)), None)
        if point is None:
            points.append([candidate])
        else:
            question = replace(candidate.question, concept=point[0].question.concept)
            point.append(candidate._replace(question=question))
    return points


def _same_point(one: Candidate, other: Candidate) -> bool:
    shares_a_test = one.function == other.function and not one.lines.isdisjoint(other.lines)
    return shares_a_test or one.question.concept == other.question.concept


def _varied(firsts: list[Candidate], misses: set[str], asked: set[str]) -> list[Candidate]:
    """Each pick makes its function and its family a little less attractive."""
    chosen: list[Candidate] = []
    used: Counter[str] = Counter()

    def appeal(item: Candidate) -> tuple[bool, bool, float]:
        worth = item.worth - 0.5 * used[item.function] - 0.3 * used[item.question.family]
        return item.question.prompt not in asked, item.question.concept in misses, worth

    while firsts:
        chosen.append(best := max(firsts, key=appeal))
        firsts = [item for item in firsts if item is not best]
        used.update((best.function, best.question.family))
    return chosen
