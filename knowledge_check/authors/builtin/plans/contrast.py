"""Options from two lists, such as goals and non-goals, worded so that they cannot be told apart by form."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence

from knowledge_check.authors.builtin.distractors import alike, wrong_options
from knowledge_check.authors.builtin.plans import phrases
from knowledge_check.authors.builtin.plans.plan import Plan, Statement

# Words that say on which side of the line an item stands, or that turn its meaning round.
_TELLING = (
    r"(?i)\b(no|not|never|without|nothing|only|any|beyond|other|future|later|defer\w*|follow-ups?|v\d|yet|unless"
    r"|keep\w*|preserv\w+|maintain\w*|leav\w+|avoid\w*|unchanged|untouched|still|separate|scope|instead|rather"
    r"|everything|entire\w*|etc|tbd|it|them|this|these|those)\b|n['’]t\b"
)


def contrasts(
    plan: Plan, prompt: str, keys: Sequence[Statement], others: Sequence[Statement], rng: random.Random
) -> Iterator[tuple[Statement, tuple[str, ...]]]:
    """Each key that can be hidden among the others, with its options."""
    # Something that is on both lists in nearly the same words is on neither for sure.
    clear = [other for other in others if not any(alike(other.text, key.text) for key in keys)]
    forms = [
        (form, [text for other in clear if (text := _neutral(form(other)))]) for form in (_action, _thing)
    ]
    for key in rng.sample(keys, len(keys)):
        if not plan.is_open(key.node) or any(alike(key.text, other.text) for other in others):
            continue
        worded = [(text, pool) for form, pool in forms if (text := _neutral(form(key)))]
        options = max(
            ((text, *wrong_options(prompt, text, pool, rng)) for text, pool in worded), key=len, default=()
        )
        if len(options) > 1:
            yield key, options


def _action(statement: Statement) -> str:
    return phrases.as_action(statement.text)


def _thing(statement: Statement) -> str:
    """In a list of instructions, an item that opens with an unknown word is probably one too."""
    listed = statement.node.parent.children if statement.node.parent else []
    instructions = sum(bool(phrases.as_action(node.text)) for node in listed[:12])
    if not phrases.as_action(statement.text) and 2 * instructions > len(listed[:12]):
        return ""
    return phrases.as_thing(statement.text)


def _neutral(text: str) -> str:
    telling = re.search(_TELLING, re.sub(r"`[^`]*`", "", text))
    return "" if telling else phrases.option(text)
