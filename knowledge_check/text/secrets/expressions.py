"""The literals that an expression may evaluate to, read without knowing its language."""

from __future__ import annotations

import re
from collections.abc import Iterator

from knowledge_check.text.secrets.source import ScannedText, Span
from knowledge_check.text.secrets.values import LONGEST, Look, look, word_set

_PREFIX = r"(?:[bBrRuUfLNE@$]{1,2}+#?)?"
QUOTE = rf"""(?:<<)?{_PREFIX}\\*+["'`]"""

_TOKEN = (
    rf"""[ \t\r]*+(?:{_PREFIX}(?:(?P<long>"{{3}}|'{{3}}|`)(?P<lines>(?s:.){{0,4000}}?)(?P=long)"""
    r"""|(?P<escaped>\\++["'])(?P<inner>[^\n]{0,400}?)(?P=escaped)"""
    r"""|(?P<quote>["'])(?P<text>(?:(?!(?P=quote))[^\\\n]|\\.|(?P=quote){2}(?=\w))*+)(?P=quote))"""
    r"""|<<[~<-]?["']?(?P<tag>[A-Z]{2,20}+)["']?\n(?P<here>(?s:.){0,4000}?)\n[ \t]{0,40}+(?P=tag)\b"""
    r"|(?P<bytes>(?:(?:0x[\da-fA-F]{2}|\d{1,3}),\s{0,40}+){15,256}+\w{0,4})"
    r"|(?P<comment>(?://|# )[^\n]{0,400})|(?P<word>\w{1,200}+)"
    r"|(?P<sign>[=!]==?|=>|\|\||\?[?:]|::|&&|[^\"'`]))"
)
_CONTENTS = ("text", "lines", "inner", "here")
# A literal that is passed to one of these is still the value. Any other call may look something up by it.
_WRAPPER = (
    r"(?ai)|\w*(?:string|str|bytes?|chars|text|ptr|encode|of|state|_or|else|default|hash|make|md5)"
    r"|from|some|new|secret|password|sensitive|ref|or|_t"
)
_LOOKUP = r"(?ai)\b(?:get(?!bytes)\w*|pop|fetch)\($"  # its first argument is a key
_FALLBACKS = ("or", "||", "??", "?:", "default", "value", "with")
_KEY_END = r"""(?:: ?| ?=> ?)(?:["'\[{\d]|\w++[,}])"""
_CONTINUED = r"""\s{0,200}+(?:[+.?:]|\|\||["'][^"'\n]{0,400}+["'](?![ \t]*+[:=,]))"""
_ENDS = word_set("and && if then do unless for function def lambda => ; die raise throw return")
_MOST_TOKENS = 60
_DEEPEST = 3  # brackets


def bare_value(source: ScannedText, reach: str, position: int, limit: int, least: Look) -> Iterator[Span]:
    """The first group of `reach`, if it looks secret enough."""
    start = source.match(reach, position, min(limit, position + LONGEST))
    if start and look(start[1]) >= least:
        yield Span(*(source.match(reach, position, limit) or start).span(1))


def value_at(source: ScannedText, position: int, least: Look) -> Iterator[Span]:
    """What stands after a key that is known to hold a secret, quoted or not."""
    limit = len(source.text)
    if source.setting == "code" or source.match(QUOTE, position):
        return literals_given(source, position, limit, least)
    return bare_value(source, r"((?:[^\s<]|[ \t]{1,9}+(?![#\s}]))++)", position, limit, least)


def literals_given(
    source: ScannedText, position: int, limit: int, least: Look, is_call: bool = False
) -> Iterator[Span]:
    """Those that look secret enough, from `position` to the end of the expression, or of the call."""
    needs: list[Look | None] = [least]  # one for each open bracket; None inside a subscript
    previous, is_hidden = "=", False
    for count in range(_MOST_TOKENS):
        if not (token := source.match(_TOKEN, position, limit)):
            return
        kind, position = token.lastgroup or "", token.end()
        word, is_outermost = token[kind], len(needs) == 1 and not is_call
        if kind in _CONTENTS:
            if previous != "?" and source.match(_KEY_END, position):
                previous = word or '"'
                continue
            need = least if previous in _FALLBACKS else needs[-1]
            if re.search(_LOOKUP, source.before(token.start(), 30)):
                need = None
            need = Look.WORDS if is_hidden and previous in ('"', "+", ".", "\\") else need  # a further piece
            is_compared = previous[:2] in ("==", "!=") or source.match(r" ?(?:[=!]=|\| )", position)
            if need and not is_compared and look(word) >= need:
                is_hidden = True
                yield Span(*token.span(kind))
            if source.setting != "code" and is_outermost:
                return
            word = '"'
        elif kind == "bytes":
            rows = source.each(r"\w(?:[^\n]*\w)?", *token.span(kind))
            yield from (Span(*row.span(), needs_quotes=True) for row in rows)
        elif count == 0 and least == Look.WORDS and word.isdigit() and look(word) > least:
            yield Span(*token.span(kind), needs_quotes=True)
        elif word in ("(", "[", "{"):
            opens_block = word == "{" and previous in ('"', ")") and not source.match(f" ?{QUOTE}", position)
            if len(needs) > _DEEPEST or opens_block:
                return
            needs.append(_need_inside(word, previous, needs[-1], least))
        elif word in (")", "]", "}"):
            needs.pop()
        elif word == "," and previous != '"' and len(needs) > 1:  # a tuple of other things
            needs[-1] = needs[-1] and max(needs[-1], Look.MIXED)
        elif word == "\n":
            goes_on = previous in ("=", "+", "\\", ".", *_FALLBACKS) or source.match(_CONTINUED, position)
            if is_outermost and not goes_on:
                return
        # Another name starts another value, with its own claim to secrecy.
        is_renamed = word in (":", "=") and previous not in ('"', "defaultValue", *_FALLBACKS)
        if not needs or is_renamed or word in _ENDS or (word == "," and is_outermost):
            return
        if kind != "comment" and word not in ("\n", ":", "="):
            previous = word


def _need_inside(bracket: str, previous: str, outside: Look | None, least: Look) -> Look | None:
    callee = previous if previous[-1].isalnum() else ""
    if bracket == "[" and (callee or previous in ("]", ")")):
        return None
    return outside if re.fullmatch(_WRAPPER, callee) else max(least, Look.MIXED)
