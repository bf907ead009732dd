"""Where the secrets in a text are: by their own shape, by the name they are given, or by their place.

Patterns stay strings until they are used, as compiling them all costs more than reading a change. Each
has a bounded reach or never goes back, so the time is linear.
"""

from collections.abc import Iterator

from knowledge_check.text.secrets import calls, commands, named, places, shapes
from knowledge_check.text.secrets.source import ScannedText, Span
from knowledge_check.text.secrets.values import Look, look

_MOST_REPEATED = 20  # each costs a search of the whole text


def find_secrets(text: str, path: str) -> list[Span]:
    """In order, and without overlaps."""
    source = ScannedText(text, path)
    found = [span for rule in (named, calls, commands, places) for span in rule.find(source)]
    starts = {span.start for span in found}  # a rule that read the syntax knows best where the value ends
    found += [span for span in shapes.find(source) if span.start not in starts]
    merged: list[Span] = []
    for span in sorted([*found, *_repeats(source, found)]):
        if merged and span.start <= merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged


def _repeats(source: ScannedText, found: list[Span]) -> Iterator[Span]:
    """A secret is one wherever else the text has it, unless it is made of ordinary words."""
    text = source.text
    values = dict.fromkeys(text[span.start : span.end] for span in found if span.end - span.start <= 200)
    telling = [value for value in values if look(value) >= (Look.MIXED if value.isalnum() else Look.PASSWORD)]
    for value in telling[:_MOST_REPEATED]:
        end = 0
        while (start := text.find(value, end)) >= 0:
            end = start + len(value)
            is_whole = not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum()
            if is_whole and source.setting_at(start) != "code":
                yield Span(start, end)
