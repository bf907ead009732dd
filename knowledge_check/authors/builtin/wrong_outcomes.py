"""Choose the wrong outcomes to offer beside the right one."""

from __future__ import annotations

import itertools
import random
from collections.abc import Sequence

from knowledge_check.authors.builtin import describe
from knowledge_check.authors.builtin.outcomes import PathOutcome


def options(
    key: PathOutcome,
    real: Sequence[PathOutcome],
    invented: Sequence[PathOutcome],
    rng: random.Random,
    rival: PathOutcome | None = None,
) -> tuple[str, ...]:
    """The key, then two or three others, or nothing. `real` ones are the code's own, and are preferred.

    Neither the key's kind nor its length should mark it. The rival, one of the real, is always offered.
    """
    pool: list[PathOutcome] = []
    for item in (*sorted(real, key=lambda item: not rival or item.phrase != rival.phrase)[:5], *invented[:4]):
        is_echo = "…" in key.phrase and key.phrase.partition(" ")[2].partition("…")[0] in item.phrase
        if not is_echo and not any(describe.may_coincide(item.phrase, other.phrase) for other in pool):
            pool.append(item)
    # "Carries on" is seldom the key, so it is offered only where there would be too few options without it.
    if len(exits := [item for item in pool if item.kind != "onward"]) > 1:
        pool = exits
    if (count := min(3, len(pool))) < 2:
        return ()
    rank = rng.randint(0, count)

    def flaws(wrong: tuple[PathOutcome, ...]) -> float:
        shorter = sum(len(item.phrase) < len(key.phrase) for item in wrong)
        alike = sum(item.kind == key.kind for item in wrong)
        made_up = sum(item not in real for item in wrong)
        lacks_the_best = pool[0] in real and (pool[0] not in wrong if rival else made_up == count)
        return 9 * lacks_the_best + 0.7 * made_up + abs(shorter - rank) - 0.6 * alike

    wrong = min(itertools.combinations(pool, count), key=flaws)
    return tuple(describe.sentence(item.phrase) for item in (key, *wrong))
