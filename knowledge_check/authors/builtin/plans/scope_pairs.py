"""Two items, each from either of two lists, such as goals and non-goals: which of them does the plan do?

One non-goal among three goals is the odd one out, and can be picked without reading the plan. Here each item
has to be known on its own.
"""

from __future__ import annotations

import itertools
import random
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from knowledge_check.authors.builtin.distractors import alike, stems
from knowledge_check.authors.builtin.plans import phrases
from knowledge_check.authors.builtin.plans.outline import Node
from knowledge_check.authors.builtin.plans.plan import Phrase, Plan

MOST_ITEMS = 25  # of each list

_ANSWERS = {
    (True, True): "Both of them",
    (True, False): "Only the first",
    (False, True): "Only the second",
    (False, False): "Neither of them",
}
# Words that say on which side of the line an item stands, or that turn its meaning round.
_TELLING = (
    r"(?i)\b(no|not|never|without|nothing|only|any|beyond|other|future|later|defer\w*|follow-ups?|v\d|yet|unless"
    r"|keep\w*|preserv\w+|maintain\w*|leav\w+|avoid\w*|unchanged|untouched|still|separate|scope|instead|rather"
    r"|everything|entire\w*|itself|etc|tbd|it|they|them|this|these|those)\b|n['’]t\b"
)


class WorkItem(NamedTuple):
    text: str  # in the same grammatical form as its partner
    done: bool
    node: Node


class ItemPair(NamedTuple):
    first: WorkItem
    second: WorkItem

    @property
    def listed(self) -> str:
        return f"(1) {self.first.text}. (2) {self.second.text}."

    @property
    def options(self) -> list[str]:
        """The key comes first."""
        key = _ANSWERS[self.first.done, self.second.done]
        return [key, *(answer for answer in _ANSWERS.values() if answer != key)]

    @property
    def nodes(self) -> list[Node]:
        return [item.node for item in self]


def pairs(plan: Plan, done: Sequence[Phrase], not_done: Sequence[Phrase]) -> list[ItemPair]:
    done, not_done = done[:MOST_ITEMS], not_done[:MOST_ITEMS]
    # What is on both lists in nearly the same words is on neither for sure.
    doubtful = {
        one for pair in itertools.product(done, not_done) if alike(pair[0].text, pair[1].text) for one in pair
    }
    # That the plan does what its title says is no news.
    done = [one for one in done if one not in doubtful and len(stems(one.text) & stems(plan.title)) < 2]
    not_done = [one for one in not_done if one not in doubtful]
    # A form that only one list uses hints at that list, so nouns and verbs are mixed only as a last resort.
    worded = [
        (_worded(done, form, True), _worded(not_done, form, False)) for form in (_action, _thing, _either)
    ]
    usable = list(filter(all, worded[:2])) or list(filter(all, worded[2:]))
    found = (ItemPair(*two) for one, other in usable for two in itertools.permutations(one + other, 2))
    return [
        pair for pair in found if plan.is_open(*pair.nodes) and not alike(pair.first.text, pair.second.text)
    ]


def drawn(found: Sequence[ItemPair], rng: random.Random) -> Iterator[ItemPair]:
    """The answer is drawn before the items, so that no answer is commoner for having a longer list."""
    by_answer = ([pair for pair in found if (pair.first.done, pair.second.done) == key] for key in _ANSWERS)
    groups = list(filter(None, by_answer))
    while groups:
        group = rng.choice(groups)
        yield group.pop(rng.randrange(len(group)))
        groups = [group for group in groups if group]


def _worded(listed: Sequence[Phrase], form: Callable[[Phrase], str], done: bool) -> list[WorkItem]:
    items = (WorkItem(phrases.option(form(phrase)), done, phrase.node) for phrase in listed)
    return [item for item in items if _stands_alone(item)]


def _stands_alone(item: WorkItem) -> bool:
    """A word or two that open a longer text may only name its topic, and code alone says nothing."""
    words = re.sub(r"`[^`]*`", "", item.text)
    is_topic = item.node.label.casefold() == item.text.casefold()
    least = 3 if is_topic or "`" in item.text else 2 if item.done else 1
    return (
        len(re.findall(r"\w\S*", re.sub(r"^(The|An?) ", "", words))) >= least
        and not re.search(r"\. |, just ", words)
        and not re.search(_TELLING, words)
        and not phrases.is_routine(item.text)
    )


def _action(phrase: Phrase) -> str:
    return phrases.as_action(phrase.text)


def _thing(phrase: Phrase) -> str:
    """In a list of instructions, an item that opens with an unknown word is probably one too."""
    parent = phrase.node.parent
    listed = parent.children[:MOST_ITEMS] if parent and phrase.node.kind in ("item", "row") else []
    instructions = sum(bool(phrases.as_action(node.text)) for node in listed)
    if not phrases.as_action(phrase.text) and 2 * instructions > len(listed):
        return ""
    return phrases.as_thing(phrase.text)


def _either(phrase: Phrase) -> str:
    """Two words stay as they are: "Log export" may be a noun or an instruction."""
    is_short = len(phrase.text.split()) < 3 and not phrases.is_sentence(phrase.text)
    return phrase.text if is_short else _thing(phrase) or phrases.as_activity(phrase.text)
