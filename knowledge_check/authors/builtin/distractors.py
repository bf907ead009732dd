"""Choose wrong options so that neither length nor wording points at the right one."""

from __future__ import annotations

import itertools
import random
import re
from collections.abc import Iterable
from functools import lru_cache

from knowledge_check.quiz.giveaways import giveaway
from knowledge_check.quiz.question import Question

_COMMON = frozenset(
    re.findall(
        r"\w+",
        """
        the and for with that this from into are was will not its but can may has have does all any each per
        via when then than only plan which what these new use
        """,
    )
)


def wrong_options(prompt: str, key: str, pool: Iterable[str], rng: random.Random) -> tuple[str, ...]:
    """Three from the pool, or two; none if the key would stand out among any of them."""
    others = [text for text in dict.fromkeys(pool) if text != key]
    by_length = sorted(others, key=lambda text: abs(len(text) - len(key)))
    nearest = [text for text in by_length if len(text) < len(key)][:5]
    nearest += [text for text in by_length if len(text) >= len(key)][:5]
    for count in (3, 2):
        # Aiming at a random rank keeps the key from being the middling one every time.
        rank = rng.randint(0, count)
        sets = [wrong for wrong in itertools.combinations(nearest, count) if _hides(prompt, key, wrong)]
        rng.shuffle(sets)
        for wrong in sorted(sets, key=lambda wrong: abs(sum(len(text) < len(key) for text in wrong) - rank)):
            if not giveaway(Question("choice", "", "", prompt, "", (), (key, *wrong))):
                return wrong
    return ()


@lru_cache(maxsize=4096)
def stems(text: str) -> frozenset[str]:
    words = re.findall(r"[^\W_]{3,}", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    return frozenset(re.sub(r"(ing|ed|es|s|e)$", "", word)[:6] for word in words if word not in _COMMON)


def alike(first: str, second: str) -> bool:
    """Whether two phrases may well say the same thing."""
    one, other = stems(first), stems(second)
    return first.casefold() == second.casefold() or len(one & other) > 0.6 * max(min(len(one), len(other)), 1)


def _hides(prompt: str, key: str, wrong: tuple[str, ...]) -> bool:
    lengths = [len(text) for text in wrong]
    shared = [len(stems(prompt) & stems(text)) for text in wrong]
    return (
        min(lengths) / 1.15 - 2 <= len(key) <= 1.25 * max(lengths) + 5
        and min(shared) <= len(stems(prompt) & stems(key)) <= max(shared)
        and {"`" in text for text in wrong} != {"`" not in key}
    )
