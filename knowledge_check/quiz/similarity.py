"""Compare the wording of prompts and options."""

import re

CODE_SPAN = re.compile(r"`[^`]+`")

_FILLER = re.compile(r"a|an|the|is|are|was|were|be|it|its|of|to|in|on|at|for|and|as|by|that|this|with|s")


def words(text: str) -> list[str]:
    """The words that carry meaning, in order. Operators count: `<` is not `<=`."""
    return [
        word for word in re.findall(r"\w+|[<>=!]+|-(?=\d)", text.casefold()) if not _FILLER.fullmatch(word)
    ]


def prose(text: str) -> str:
    """The text with each code span as one short word: a name's length is not its writer's choice."""
    return CODE_SPAN.sub("_", text)


def states(text: str, claim: str) -> bool:
    """Whether the text holds the claim word for word. A word or two in common is chance."""
    return len(words(prose(claim))) >= 3 and f" {' '.join(words(claim))} " in f" {' '.join(words(text))} "


def likeness(first: str, second: str) -> float:
    """The share of words in common, from 0 to 1."""
    one, other = set(words(first)), set(words(second))
    return len(one & other) / max(1, len(one | other))
