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
from knowledge_check.authors.builtin.plans.plan import Plan, Statement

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
    r"|everything|entire\w*|itself|etc|tbd|it|them|this|these|those)\b|n['’]t\b"
)


class Item(NamedTuple):
    text: str  # in the same grammatical form as its partner
    done: bool
    statement: Statement


class Pair(NamedTuple):
    first: Item
    second: Item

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
        return [item.statement.node for item in self]


def pairs(
    plan: Plan, done: Sequence[Statement], not_done: Sequence[Statement], rng: random.Random
) -> Iterator[Pair]:
    done, not_done = done[:MOST_ITEMS], not_done[:MOST_ITEMS]
    # What is on both lists in nearly the same words is on neither for sure.
    doubtful = {
        one for pair in itertools.product(done, not_done) if alike(pair[0].text, pair[1].text) for one in pair
    }
    # That the plan does what its title says is no news.
    done = [one for one in done if one not in doubtful and len(stems(one.text) & stems(plan.title)) < 2]
    not_done = [one for one in not_done if one not in doubtful]
    by_answer: dict[tuple[bool, bool], list[Pair]] = {answer: [] for answer in _ANSWERS}
    for form in (_action, _thing):
        sides = _worded(done, form, True), _worded(not_done, form, False)
        # A form that only one list uses would name that list.
        for first, second in itertools.permutations([*sides[0], *sides[1]] if all(sides) else [], 2):
            pair = Pair(first, second)
            if plan.is_open(*pair.nodes) and not alike(first.text, second.text):
                by_answer[first.done, second.done].append(pair)
    # The answer is drawn before the items, so that no answer is commoner for having a longer list.
    groups = [group for group in by_answer.values() if group]
    while groups:
        group = rng.choice(groups)
        yield group.pop(rng.randrange(len(group)))
        groups = [group for group in groups if group]


def _worded(statements: Sequence[Statement], form: Callable[[Statement], str], done: bool) -> list[Item]:
    items = (Item(phrases.option(form(statement)), done, statement) for statement in statements)
    return [item for item in items if _stands_alone(item.text)]


def _stands_alone(text: str) -> bool:
    """Two words are usually a bare heading, and code alone says nothing of what happens to it."""
    words = re.sub(r"`[^`]*`", "", text)
    return (
        len(re.findall(r"\w\S*", words)) >= 3
        and not re.search(r"\. |, just ", words)
        and not re.search(_TELLING, words)
        and not phrases.is_routine(text)
    )


def _action(statement: Statement) -> str:
    return phrases.as_action(statement.text)


def _thing(statement: Statement) -> str:
    """In a list of instructions, an item that opens with an unknown word is probably one too."""
    listed = statement.node.parent.children[:MOST_ITEMS] if statement.node.parent else []
    instructions = sum(bool(phrases.as_action(node.text)) for node in listed)
    if not phrases.as_action(statement.text) and 2 * instructions > len(listed):
        return ""
    return phrases.as_thing(statement.text)
