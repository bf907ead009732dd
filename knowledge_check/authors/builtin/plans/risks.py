"""What the plan does about a risk that it names."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator

from knowledge_check.authors.builtin.distractors import wrong_options
from knowledge_check.authors.builtin.plans import phrases
from knowledge_check.authors.builtin.plans.outline import Node
from knowledge_check.authors.builtin.plans.plan import Plan, Statement
from knowledge_check.quiz.question import Question

MOST_RISKS = 30

_FAILURES = r"failure modes|error (handling|scenarios|cases)|edge cases"
_SECTION = rf"(.{{0,30}} )?(risks?|pitfalls|{_FAILURES})\b.{{0,30}}"
_REMEDY = r"(mitigations?( strateg(y|ies)| plan)?|fallbacks?|countermeasures?|contingency|response|handling)"
_INLINE_REMEDY = r"(?i)\W\s?\b(?:mitigations?:|mitigated? (?:by|with|through)\b|fallback:)"
_NO_MEASURE = (
    r"(?i)\b(accept\w*|known limitation|intentional|desired|documented|mitigat\w+|see|none|same as)\b"
)
_MINOR = (
    r"(?i)\b(impact|severity)\W+low|\b(low (cost|risk|impact)|negligible|minor|harmless|no \w* ?impact)\b"
)
_COSMETIC = (
    r"(?i)confus|complexity|verbos|bloat|naming|wording|edge case|unusual|slightly|\bdocs?\b|documentation"
)
_DILIGENCE = r"(?i)\b(grep|investigate|review|cross-\w+|follow|monitor|explain|audit|clear error)\b"
_GRAVE = (
    r"(?i)\b(impact|severity)\W+(high|critical)|\b(data|lo(se|ss|st)|corrupt\w*|secur\w+|leak\w*|break\w*"
    r"|overwrit\w+|silent\w*|race|outage|downtime|delet\w+)\b"
)
_RISK_TAG = r"(?i)^\[?(risk|trade-?off|r)[ -]?\d*(\]|\s*[:.—–-])\s*"


def risk_questions(plan: Plan, rng: random.Random) -> Iterator[Question]:
    risks = read_risks(plan)[:MOST_RISKS]
    remedies = {remedy: _measure(remedy.text) for _, remedy in risks}
    grave = [pair for pair in rng.sample(risks, len(risks)) if not _is_minor(*pair)]
    for risk, remedy in sorted(grave, key=lambda pair: not re.search(_GRAVE, _all_about(*pair))):
        prompt = f"In {plan.name}, one risk is {phrases.quoted(risk.text)}. What is the plan's answer to it?"
        if not remedies[remedy] or not plan.is_open(risk.node, remedy.node):
            continue
        if wrong := wrong_options(prompt, remedies[remedy], filter(None, remedies.values()), rng):
            yield plan.choice(
                family="plan-risk",
                topic="risks",
                concept="risks",
                prompt=prompt,
                options=(remedies[remedy], *wrong),
                explanation=f"As the plan states, it meets this risk with {phrases.quoted(remedy.text)}. "
                "The other options answer other risks in its list.",
                nodes=(risk.node, remedy.node),
            )


def read_risks(plan: Plan) -> list[tuple[Statement, Statement]]:
    """Each risk that has a stated mitigation or fallback, with it."""
    nodes = dict.fromkeys(node for part in plan.root.named(_SECTION) for node in (part, *part.walk()))
    pairs = (_row(node) if node.kind == "row" else _inline(node) or _labelled(node) for node in nodes)
    return [pair for pair in pairs if pair and len(pair[0].text) >= phrases.SHORTEST]


def _all_about(risk: Statement, remedy: Statement) -> str:
    parts = (f"{node.column}: {node.text}" for node in (risk.node, *risk.node.walk(), remedy.node))
    return " ".join(parts)


def _is_minor(risk: Statement, remedy: Statement) -> bool:
    """Or met only by being careful: nothing about that has to be known before the plan is approved."""
    measure = phrases.gist(remedy.text)
    return bool(
        re.search(_MINOR, _all_about(risk, remedy))
        or re.search(_COSMETIC, risk.text)
        or re.search(_DILIGENCE, measure)
        or phrases.is_routine(f"{risk.text} {measure}")
    )


def _measure(remedy: str) -> str:
    """ "Accepted" or "regression test" would answer any risk."""
    gist = phrases.gist(remedy)
    gist = phrases.as_action(gist) or gist
    return "" if len(gist.split()) < 4 or re.search(_NO_MEASURE, gist) else gist


def _row(row: Node) -> tuple[Statement, Statement] | None:
    risks = [
        cell for cell in row.children if re.fullmatch(r"risk( description)?|description|failure.*", cell.name)
    ]
    remedies = [cell for cell in row.children if re.match(_REMEDY, cell.name)]
    if not risks or not remedies:
        return None
    return _risk(max((cell.text for cell in risks), key=len), row), Statement(remedies[0].text, row)


def _inline(node: Node) -> tuple[Statement, Statement] | None:
    parts = phrases.split(node.text, _INLINE_REMEDY)
    if len(parts) < 2:
        parts = phrases.split(node.text, r"\s(→|->|=>)\s")
        parts = parts if len(parts) == 2 else _advised(node)
    if node.kind == "cell" or not parts or re.fullmatch(_REMEDY, node.name):
        return None
    return _risk(parts[0].rstrip(" →->—"), node), Statement(parts[1], node)


def _advised(node: Node) -> list[str]:
    """ "Two workers may take one job. Lock the row first": a risk, and then an instruction."""
    if node.kind != "item" or not node.parent or not re.fullmatch(_SECTION, node.parent.name):
        return []
    parts = [part for sentence in phrases.sentences(node.text) for part in phrases.split(sentence, "; ")]
    if node.label and re.fullmatch(_FAILURES, node.parent.name):
        parts = [node.label, *phrases.sentences(node.body)]
    advice = [part for part in parts[1:] if phrases.as_action(part) == phrases.capitalised(part)]
    return (
        [parts[0], advice[0]]
        if advice and not node.children and not phrases.is_sentence(advice[0][:30])
        else []
    )


def _labelled(node: Node) -> tuple[Statement, Statement] | None:
    """A `Mitigation:` field, under its risk or straight after it."""
    if node.kind == "cell" or not node.parent or not re.fullmatch(_REMEDY, node.name):
        return None
    earlier = node.parent.children[max(node.place - 3, 0) : node.place]
    if earlier and re.fullmatch(_REMEDY, earlier[-1].name):
        return None
    stated = [other for other in earlier if re.match(_RISK_TAG, other.text)]
    risk = stated[-1] if stated else node.parent
    if not stated and re.fullmatch(_SECTION, risk.name) and not re.match(_RISK_TAG, risk.text):
        return None
    remedy = node if node.body and node.kind != "heading" else next(node.walk(), None)
    return (_risk(risk.lead, risk), Statement(remedy.body, remedy)) if remedy else None


def _risk(text: str, node: Node) -> Statement:
    text = re.sub(_RISK_TAG, "", text).strip("[] ")
    return Statement(phrases.without_asides(phrases.first_sentence(text)), node)
