"""What a plan or a decision record chose, and what it turned down."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from knowledge_check.authors.builtin.plans import phrases
from knowledge_check.authors.builtin.plans.outline import Node
from knowledge_check.authors.builtin.plans.plan import Statement

_REJECTED = (
    r"((rejected|discarded|other|considered) )?alternatives?( (approaches|designs|solutions))?"
    r"( (considered|rejected|considered and rejected))?|rejected( (approaches|options|ideas))?"
)
_OPTIONS = r"considered options|(options|approaches)( considered)?"
_DECISIONS = r"((key|technical|design|architecture|architectural) )*decisions( made)?"
_TAG = r"(?i)^\W*?((alternative|option|approach|decision) ?(\d+|[A-Z]\b)?|[A-Z]{0,3}-?\d+|[A-Z])\s*[:.)—–]\s+"
_VERDICT = r"(?i)\b(?:was |is )?(?:rejected|dismissed|ruled out|not chosen)\b(?: because| as| since| due to)?"
_NOT_REJECTED = r"(?i)\b(accept\w*|chosen(?! over)|selected|adopt\w*|recommended|preferred|fallback)\b|✅"
_CHOSEN_MARK = r"(?i)[(\[—–-]\s*(chosen|selected|recommended)\b[)\]]?|✅"


class Rejection(NamedTuple):
    approach: Statement
    reason: str  # "" where the plan gives none that can be told from the description


class Choice(NamedTuple):
    chosen: Statement
    others: list[Statement]
    stated_in: Node


def read_rejections(root: Node) -> list[Rejection]:
    entries = dict.fromkeys(node for part in root.named(_REJECTED) for node in _entries(part))
    listed = [_rejection(node) for node in entries if not re.search(_NOT_REJECTED, _whole(node))]
    return listed + [rejection for node in root.walk() for rejection in _passed_over(node)]


def read_adoptions(root: Node) -> list[Statement]:
    listed = [
        node
        for part in root.named(_DECISIONS)
        for node in part.children
        if node.kind == "heading" or node.label
    ]
    stated = [
        node for node in root.walk() if node.kind == "heading" and re.match(r"Decision\b.*:", node.text)
    ]
    for part in root.named("decision|chosen approach"):
        stated += part.children[:1] if part.kind == "heading" else [part] if part.label else []
    adoptions = []
    for node in dict.fromkeys(listed + stated):
        text = re.sub(r"^(Chosen approach: )?We (will |decided to )?", "", re.sub(_TAG, "", node.text))
        if not re.fullmatch(f"{_REJECTED}|{_OPTIONS}|rationale|why.*", node.name):
            choice = phrases.split(phrases.headline(text), r",? (not|instead of|rather than|over) ")[0]
            # "Config file format" is a subject, and no decision.
            adoptions += [Statement(choice, node)] if phrases.as_action(choice) else []
    return adoptions


def read_choices(root: Node) -> Iterator[Choice]:
    """Lists of options of which exactly one is named as the winner."""
    parts = root.named(f"{_OPTIONS}|{_REJECTED}")
    outcomes = [node for node in root.named("chosen option") if node.body]
    for part in parts:
        nodes = [node for node in _entries(part) if node is not part]
        options = [Statement(_name(node), node) for node in nodes]
        winners = [(option, option.node) for option in options if re.search(_CHOSEN_MARK, option.node.text)]
        if len(outcomes) == 1 and not winners:
            winners = [(option, outcomes[0]) for option in options if _is_named(option, outcomes[0])]
        if len(winners) == 1:
            chosen, node = winners[0]
            yield Choice(chosen, [option for option in options if option is not chosen], node)


def _is_named(option: Statement, outcome: Node) -> bool:
    winner = re.split(r",? because\b", outcome.body)[0]
    names = (re.sub(r"\W", "", text).casefold() for text in (option.text, option.node.text))
    return re.sub(r"\W", "", re.sub(_TAG, "", winner)).casefold() in names


def _entries(part: Node) -> list[Node]:
    if part.kind == "cell":
        return []
    if part.kind != "heading" and part.body:
        # Under an alternative of its own, "Rejected: ..." is the reason.
        return [part] if part.label and part.name != "rejected" else []
    if part.name == "rejected" and part.kind != "heading":
        return []
    if headings := [node for node in part.children if node.kind == "heading"]:
        return headings
    tagged = [node for node in part.children if node.kind == "paragraph" and re.match(_TAG, node.text)]
    return tagged or [node for node in part.children if node.kind in ("item", "row")]


def _whole(node: Node) -> str:
    return " ".join(part.text for part in (node, *node.walk()))


def _description(node: Node) -> str:
    own_label = node.label and re.fullmatch(_REJECTED, node.name)
    return re.sub(_TAG, "", node.body if own_label else node.text)


def _name(node: Node) -> str:
    text = re.sub(_CHOSEN_MARK, "", _description(node))
    return phrases.headline(phrases.split(text, _VERDICT)[0]).strip(" ,.—–-")


def _rejection(node: Node) -> Rejection:
    return Rejection(Statement(_name(node), node), _reason(node))


def _reason(node: Node) -> str:
    for child in node.walk():
        if re.match(r"(why|reason|rejected|cons\b)", child.name):
            return child.body or next((inner.text for inner in child.children), "")
    verdict = re.split(_VERDICT, _description(node), maxsplit=1)
    if len(verdict) == 2:
        reason = verdict[1].strip(" :.,—–-")
        return reason.rstrip(")") if reason.count(")") > reason.count("(") else reason
    drawback = re.search(r",? but (.*)", _description(node))
    return drawback[1] if drawback else ""


def _passed_over(node: Node) -> Iterator[Rejection]:
    """ "... chosen over a nightly batch: it would be a day late"."""
    if node.kind != "row" and "chosen over" in node.source:
        for match in re.finditer(r"chosen over ([^:;.()]{1,300})(?:: ([^()]{1,900})\)|[.)])", node.text):
            if not re.search(r"\b(over|and|or)\b", match[1]):
                yield Rejection(Statement(match[1], node), match[2] or "")
