"""Ways to pick the right option without reading the code. The wording cues are for English."""

from __future__ import annotations

import re
from collections.abc import Sequence

from knowledge_check.quiz.question import Question
from knowledge_check.quiz.similarity import prose, states, words

_REASON = re.compile(r"(?i)\b(because|since|so that|in order to|to (avoid|prevent|ensure)|which ensures)\b")
_ABSOLUTE = re.compile(r"(?i)\b(always|never|completely|entirely|impossible|guaranteed?s?)\b")
_MARK = re.compile(r"(?i)[(\[](correct|right)( answer)?[)\]]|[✓✔✅]")


def giveaway(question: Question) -> str:
    """What betrays a choice question's key and how to mend it, or ""."""
    key = question.options[question.answer]
    wrong = [option for option in question.options if option != key]
    # A family's phrases are fixed, and rejecting one whenever it is the key would itself be a cue.
    if not question.family and _is_much_longer(key, wrong):
        return "the right option is much longer than the rest; give all options the same length and detail"
    if _only(_MARK, key, wrong):
        return "the right option is marked as right; remove the mark"
    if _only(_REASON, key, wrong):
        return "only the right option gives a reason; move the reason to the explanation"
    if all(_ABSOLUTE.search(prose(option)) for option in wrong) and not _ABSOLUTE.search(prose(key)):
        return "every wrong option says 'always', 'never' or the like; word them as mildly as the right one"
    if states_key(question.prompt, question) or _echoes(question.prompt, key, wrong):
        return "only the right option repeats the prompt's words; reword the prompt or the options"
    return ""


def states_key(text: str, question: Question) -> bool:
    """Whether the text spells out the question's answer."""
    if question.type == "choice":
        return [states(text, option) for option in question.options] == [
            index == question.answer for index in range(len(question.options))
        ]
    # One key concept earns no points.
    return sum(states(text, concept) for concept in question.concepts) >= 2


def _is_much_longer(key: str, wrong: Sequence[str]) -> bool:
    if not any(" " in option for option in (key, *wrong)) and key.isascii():  # names, paths or values
        return False
    return all(len(form(key)) > 1.3 * max(map(len, map(form, wrong))) + 12 for form in (str, prose))


def _only(cue: re.Pattern[str], key: str, wrong: Sequence[str]) -> bool:
    return bool(cue.search(prose(key))) and not any(cue.search(prose(option)) for option in wrong)


def _echoes(prompt: str, key: str, wrong: Sequence[str]) -> bool:
    asked = {word for word in words(prose(prompt)) if len(word) > 3}
    shared, *others = (asked.intersection(words(prose(option))) for option in (key, *wrong))
    return len(shared) >= 3 and not any(others)
