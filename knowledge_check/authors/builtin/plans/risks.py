"""What the plan does about a risk that it names."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator

from knowledge_check.authors.builtin.distractors import alike, stems
from knowledge_check.authors.builtin.plans import phrases
from knowledge_check.authors.builtin.plans.outline import Node
from knowledge_check.authors.builtin.plans.plan import Phrase, Plan
from knowledge_check.quiz.question import Question

MOST_RISKS = 30

_FAILURES = r"failure modes|error (handling|scenarios|cases)|edge cases"
_SECTION = rf"(.{{0,30}} )?(risks?|pitfalls|go wrong|potential (issues|problems)|{_FAILURES})\b.{{0,30}}"
_REMEDY = r"(mitigations?( strateg(y|ies)| plan)?|fallbacks?|countermeasures?|contingency|response|handling)"
_RISK_COLUMN = (
    r"(potential )?(risks?( description)?|issue|problem|concern|threat)|description|failure.*|.*wrong"
)
_REMEDY_COLUMN = rf"((proposed|planned) )?{_REMEDY}|(how|what) we|(plan|action|solution|prevention|remedy)$"
_INLINE_REMEDY = r"(?i)\W\s?\b(?:mitigations?:|mitigated? (?:by|with|through)\b|fallback:)"
_POINTER = r"(?i)\b(mitigat\w+|see|none|same as|tbd|n/a|benefit)\b"
_ACCEPTED = r"(?i)\b(accept\w*|known limitation|intentional|desired|documented)\b"
_MINOR = (
    r"(?i)\b(impact|severity)\W+low|\b(low (cost|risk|impact)|negligible|minor|harmless|no \w* ?impact)\b"
)
_COSMETIC = (
    r"(?i)confus|complexity|verbos|bloat|naming|wording|edge case|unusual|slightly|\bdocs?\b|documentation"
)
_DILIGENCE = r"(?i)\b(grep|investigate|review|cross-\w+|follow|monitor|explain|audit|document|clear error)\b"
_GRAVE = (
    r"(?i)\b(impact|severity)\W+(high|critical)|\b(data|lo(se|ss|st)|corrupt\w*|secur\w+|leak\w*|break\w*"
    r"|overwrit\w+|silent\w*|race|outage|downtime|delet\w+)\b"
)
_RISK_TAG = r"(?i)^\[?(risk|trade-?off|r)[ -]?\d*(\]|\s*[:.—–-])\s*"


def risk_questions(plan: Plan, rng: random.Random) -> Iterator[Question]:
    risks = read_risks(plan)
    measures = {remedy: _measure(remedy.text) for _, remedy in risks}
    asked = [
        (risk, remedy, wrong)
        for risk, remedy in rng.sample(risks, len(risks))
        if measures[remedy] and plan.is_open(risk.node, remedy.node) and not _is_minor(risk, remedy)
        if (wrong := _wrong_options(risk, remedy, measures, rng))
    ]
    # Risks about tests and releases are asked only where the plan has no others.
    asked = [one for one in asked if not phrases.is_routine(f"{one[0].text} {measures[one[1]]}")] or asked
    for risk, remedy, wrong in sorted(asked, key=lambda entry: not re.search(_GRAVE, _all_about(*entry[:2]))):
        prompt = f"In {plan.name}, one risk is {phrases.quoted(risk.text)}. What is the plan's answer to it?"
        explanation = (
            f"As the plan states, it meets this risk with {phrases.quoted(remedy.text)}. "
            "The other options answer other risks in its list."
        )
        yield plan.choice("risks", prompt, (measures[remedy], *wrong), explanation, (risk.node, remedy.node))


def _wrong_options(
    risk: Phrase, remedy: Phrase, measures: dict[Phrase, str], rng: random.Random
) -> list[str]:
    """Two or three other risks' answers; none if only the key echoes the risk.

    Any of them could as well have been the key, so their lengths say nothing.
    """
    key = measures[remedy]
    others = [text for text in dict.fromkeys(measures.values()) if text and not alike(text, remedy.text)]
    others = sorted((text for text in rng.sample(others, len(others)) if not alike(text, key)), key=_is_vague)
    echoing = (
        text for text in others if len(stems(risk.text) & stems(text)) >= len(stems(risk.text) & stems(key))
    )
    first = next(echoing, None)
    return list(dict.fromkeys([first, *others]))[:3] if first and len(others) > 1 else []


def read_risks(plan: Plan) -> list[tuple[Phrase, Phrase]]:
    """Each risk that has a stated mitigation or fallback, with it."""
    nodes = dict.fromkeys(node for part in plan.root.named(_SECTION) for node in (part, *part.walk()))
    pairs = (_row(node) if node.kind == "row" else _inline(node) or _labelled(node) for node in nodes)
    return [pair for pair in pairs if pair and len(pair[0].text) >= phrases.SHORTEST][:MOST_RISKS]


def mitigations(plan: Plan) -> Iterator[Phrase]:
    """What the plan will do about its risks, less what it does only if one of them comes true."""
    for risk, remedy in read_risks(plan):
        said = f"{remedy.node.parent and remedy.node.parent.name} {_all_about(risk, remedy)}"
        if not re.search(r"(?i)\b(fall ?back|contingen\w+|roll ?back|revert|if|consider|could)s?\b", said):
            yield Phrase(_measure(remedy.text), remedy.node)


def _all_about(risk: Phrase, remedy: Phrase) -> str:
    parts = (f"{node.column}: {node.text}" for node in (risk.node, *risk.node.walk(), remedy.node))
    return " ".join(parts)


def _is_minor(risk: Phrase, remedy: Phrase) -> bool:
    """Or merely accepted, or met by being careful: either would answer any risk."""
    is_slight = re.search(_MINOR, _all_about(risk, remedy)) or re.search(_COSMETIC, risk.text)
    return bool(is_slight) or _is_vague(phrases.gist(remedy.text))


def _is_vague(measure: str) -> bool:
    return bool(re.search(_ACCEPTED, measure) or re.search(_DILIGENCE, measure))


def _measure(remedy: str) -> str:
    gist = phrases.gist(remedy)
    return "" if re.search(_POINTER, gist) else phrases.as_action(gist) or gist


def _row(row: Node) -> tuple[Phrase, Phrase] | None:
    risks = [cell for cell in row.children if re.fullmatch(_RISK_COLUMN, cell.name)]
    remedies = [cell for cell in row.children if re.match(_REMEDY_COLUMN, cell.name)]
    if not risks or not remedies:
        return None
    return _risk(max((cell.text for cell in risks), key=len), row), Phrase(remedies[0].text, row)


def _inline(node: Node) -> tuple[Phrase, Phrase] | None:
    parts = phrases.split(node.text, _INLINE_REMEDY)
    if len(parts) < 2:
        parts = phrases.split(node.text, r"\s(→|->|=>)\s")
        parts = parts if len(parts) == 2 else _advised(node)
    if node.kind == "cell" or not parts or re.fullmatch(_REMEDY, node.name):
        return None
    return _risk(parts[0].rstrip(" →->—"), node), Phrase(parts[1], node)


def _advised(node: Node) -> list[str]:
    """ "Two workers may take one job. Lock the row first": a risk, and then an instruction."""
    if node.kind != "item" or not node.parent or not re.fullmatch(_SECTION, node.parent.name):
        return []
    parts = [
        part for sentence in phrases.sentences(node.text) for part in phrases.split(sentence, "[;:] | [—–-] ")
    ]
    if node.label and re.fullmatch(_FAILURES, node.parent.name):
        parts = [node.label, *phrases.sentences(node.body)]
    # Under "Risks and mitigations", a lone statement after the risk's name can only be the mitigation.
    is_pair = len(parts) == 2 and "mitigation" in node.parent.name and not node.children
    if is_pair and not re.search(r"(?i)\b(may|might|could|can|would|if)\b", parts[1]):
        return parts
    advice = [part for part in parts[1:] if phrases.as_action(part) == phrases.capitalised(part)]
    return (
        [parts[0], advice[0]]
        if advice and not node.children and not phrases.is_sentence(advice[0][:30])
        else []
    )


def _labelled(node: Node) -> tuple[Phrase, Phrase] | None:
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
    return (_risk(risk.lead, risk), Phrase(remedy.body, remedy)) if remedy else None


def _risk(text: str, node: Node) -> Phrase:
    text = re.sub(_RISK_TAG, "", text).strip("[] ")
    return Phrase(phrases.without_asides(phrases.first_sentence(text)), node)
