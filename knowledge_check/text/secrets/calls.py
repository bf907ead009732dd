"""Secrets that are known by their position in a list: the arguments of a login, or a row of SQL."""

from __future__ import annotations

import re
from collections.abc import Iterator

from knowledge_check.text.secrets.expressions import literals_given
from knowledge_check.text.secrets.names import least_look
from knowledge_check.text.secrets.source import ScannedText, Span
from knowledge_check.text.secrets.values import Look

# Calls that take a secret without naming it, and its places among the arguments, likeliest first.
_CALLS = {
    r"log_?[io]n(?:_?as|_?user)?|sign_?in(?:withemailandpassword)?|cred(?:ential)?s?(?:::new)?": (2, 1),
    r"auth(?:enticat(?:e|ion))?(?:token|entry)?|bind_s|wifi\.begin|username_pw_set": (2, 1),
    r"connect(?:ion)?|pdo|mysqli|sequelize|create_(?:super)?user": (2,),
    r"jwt\.(?:sign|verify|encode|decode)|createhmac|(?:en|de)crypt|signwith": (1,),
    r"hmac(?:\.new|\d{3})|cookie(?:parser|store)|secretkeyspec|signedstring": (0,),
    r"hashpw|bcrypt\.hash(?:sync)?|password_hash": (0,),
}
_HINTS = (
    *("login", "log_in", "logon", "sign", "create_", "auth", "cred", "bind_s", "wifi.", "username_pw"),
    *("connect", "pdo", "mysqli", "sequelize", "jwt.", "createhmac", "hmac", "encrypt", "decrypt"),
    *("cookie", "secretkeyspec", "hashpw", "bcrypt.", "password_hash"),
)
_OPENING = r"""((?:[\w.]|::){1,30}+)(?:\(|["']? ?(?:=>?|:) ?[(\[])"""  # a call, or `auth=(user, password)`
_ITEM = (
    r"""\s{0,80}+((?:"[^"\n]{0,400}+"|'[^'\n]{0,400}+'|\((?:[^()]{1,200}+|\([^()]{0,80}+\)){0,9}+\)"""
    r"""|\{[^{}]{0,200}+\}|\[\]|[^"'(){}\[\],]{1,200}+){1,9}+)[,)\]]"""
)
_USER = r"""(?ai)["']|user|mail|name|login|sender|from|ssid"""


def find(source: ScannedText) -> Iterator[Span]:
    end = 0
    for position in source.places(_HINTS):
        if position >= end and (call := source.match(_OPENING, position)):
            for callee, places in _CALLS.items():
                if re.fullmatch(callee, call[1].lower()):
                    end = call.end()
                    yield from _in_arguments(source, _items(source, end, 4), places)
    for position in source.places(["insert into"]):
        if insert := source.match(r"(?ai)[^(;]{1,100}+\(([^()]{1,1000}+)\)\s*+values", position):
            yield from _in_rows(source, insert.end(), [least_look(name) for name in insert[1].split(",")])


def _in_arguments(
    source: ScannedText, arguments: list[re.Match[str]], places: tuple[int, ...]
) -> Iterator[Span]:
    for place in [place for place in places if place < len(arguments)][:1]:
        # In a login, a password follows a user. After anything else, only its look can tell.
        is_sure = places[0] < 2 or re.search(_USER, arguments[place - 1][1])
        yield from literals_given(source, *arguments[place].span(1), Look.WORDS if is_sure else Look.MIXED)


def _in_rows(source: ScannedText, position: int, needs: list[Look]) -> Iterator[Span]:
    while any(needs) and (row := source.match(r"[\s,]*+\(", position)):
        cells = _items(source, row.end(), len(needs))
        for cell, least in zip(cells, needs, strict=False):
            if least:
                yield from literals_given(source, *cell.span(1), least)
        position = cells[-1].end() if cells else row.end()


def _items(source: ScannedText, position: int, most: int) -> list[re.Match[str]]:
    """The comma-separated items from here to the closing bracket."""
    items: list[re.Match[str]] = []
    while len(items) < most and (item := source.match(_ITEM, position)):
        items.append(item)
        position = item.end()
        if not item[0].endswith(","):
            break
    return items
