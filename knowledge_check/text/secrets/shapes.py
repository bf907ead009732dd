"""Secrets that need no name: private keys, tokens with a known prefix, and words that look made up."""

from __future__ import annotations

import bisect
import re
import string
from collections.abc import Iterator

from knowledge_check.text.secrets import unnamed
from knowledge_check.text.secrets.expressions import bare_value
from knowledge_check.text.secrets.source import ScannedText, Span
from knowledge_check.text.secrets.values import LONGEST, Look, is_random, look

_TOKEN = (
    r"(?<![A-Za-z\d_-])(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|gl(?:pat|rt|dt)-|glsa_|A[KS]IA|AIza"
    r"|xox[abeprs]-|xapp-|ya29\.|GOCSPX-|npm_|hf_|whsec_|pypi-|SG\.|eyJ|shp(?:at|ss|ca)_|do[opr]_v1_|dapi"
    r"|hvs\.|key-|PMAK-|NRAK-|sntry[su]_|sbp_|pul-|lin_api_|xkeysib-|rubygems_|AGE-SECRET-KEY-"
    r"|SK(?=[\da-f]{32}))([\w+-]{12,}+(?:\.[\w+-]{6,}+){0,4})"
)
_PASSWORD_HASH = r"\$(?:2[abxy]|[156y]|apr1|argon2i?d?|pbkdf2[\w-]{0,10})\$[\w$./+=,-]{20,}[\w/=]"
_IDENTIFIER = (
    r"(?:pk|price|prod|cus|sub|acct|pi|ch|evt|msg|req|toolu|call|org|user|sha\d+|md5|xn|GHSA)[_-]|age1"
)
_SECRET_ADDRESS = r"hook|/bot|rpc|infura|alchemy|secret|private"

_ARMOUR = r"-----BEGIN ([A-Z\d ]{1,40})-----"
_ARMOURED = (
    r"""(?:[\w\s+/=\\"',:.#*()]|-(?!----)){0,20000}+(?=-----END )|(?:(?:\s|\\n)++[A-Za-z\d+/=]{16,}+)*+"""
)
_KEY_MATERIAL = r"(?:(?<=\\[nr])|(?<![\\\w+/]))[A-Za-z\d+/]{4,}+=*+(?![\w(.:]|-\w)"
_SYMBOLS = "!@#$%^&*"


def _mask(**classes: str) -> bytes:
    """A table that turns each character into the mark of its class, so that a plain search finds a run."""
    table = bytearray(b" " * 256)
    for mark, members in classes.items():
        for code in members.encode():
            table[code] = ord(mark)
    return bytes(table)


_WORDS = _mask(w=string.ascii_letters + string.digits + _SYMBOLS + "+/_-.~")
_KINDS = _mask(a=string.ascii_letters + _SYMBOLS, d=string.digits)


def find(source: ScannedText) -> Iterator[Span]:
    public: list[int] = []  # where certificates and public keys start and end
    for armour in source.each(_ARMOUR) if "-----BEGIN " in source.text else ():
        if body := source.match(_ARMOURED, armour.end()):
            if "PRIVATE" not in armour[1] and "SECRET" not in armour[1]:
                public += body.span()
            elif re.search(r"[A-Za-z\d+/]{16}", body[0]):  # not code that only looks for the markers
                yield from (Span(*found.span()) for found in source.each(_KEY_MATERIAL, *body.span()))
    for position in source.places(["bearer ", "basic ", "token "]):
        least = Look.MIXED if source.text.startswith("Bearer", position) else Look.PASSWORD
        yield from bare_value(source, r"\w+ +([\w.~+/=!@#$%-]{7,}[\w=!])", position, len(source.text), least)
    for start, end in _odd_words(source):
        if bisect.bisect_right(public, start) % 2 == 0:
            yield from _in_word(source, start, end)


def _odd_words(source: ScannedText) -> Iterator[tuple[int, int]]:
    """Words of eight characters with a digit after a letter, and longer ones with a token's prefix."""
    words, kinds = source.ascii.translate(_WORDS) + b" ", source.ascii.translate(_KINDS)
    for mask, needle in ((kinds, b"ad"), (words, b"w" * 20)):
        end = 0
        while (position := mask.find(needle, end)) >= 0:
            start, end = words.rfind(b" ", 0, position) + 1, words.find(b" ", position)
            if mask is kinds:
                if end - start >= 8:
                    yield start, end
            elif kinds.find(b"ad", start, end) < 0 and source.search(_TOKEN, start, end):
                yield start, end


def _in_word(source: ScannedText, start: int, end: int) -> Iterator[Span]:
    start += source.text.startswith(":-", start - 1)  # a shell's default
    word, before = source.text[start:end].rstrip("."), source.before(start)
    if re.match(_IDENTIFIER, word) or "arn:" in before.rpartition(" ")[2]:
        return
    if tokens := [Span(*found.span()) for found in source.each(_TOKEN, start, end) if _is_real(found[1])]:
        yield from tokens
    elif word.startswith("$") and (hashed := source.match(_PASSWORD_HASH, start)):
        yield Span(*hashed.span())
    elif word.startswith("//"):  # the path of an address, which is the key to a webhook
        if re.search(_SECRET_ADDRESS, f"{before}{word[:LONGEST]}".lower()) and "git" not in word[:20]:
            parts = source.each(r"(?<=/)[\w@-]{16,}+(?!\.\w)", start + 3, end)
            yield from (Span(*part.span()) for part in parts if look(part[0]) == Look.RANDOM)
    elif unnamed.is_secret(source, start, word):
        # A bot's token starts with its number, and base64 ends with padding.
        number = re.search(r"\d{6,13}:$", before[-14:])
        padding = source.match(r"={1,2}(?!\w)", end)
        yield Span(start - len(number[0] if number else ""), padding.end() if padding else start + len(word))


def _is_real(body: str) -> bool:
    """Whether what follows a token's prefix is more than `your-key-here`, `xxxx` or `config_registry`."""
    body = body[:LONGEST]
    longest = max(re.split(r"[._-]", body), key=len)
    is_filler = len(set(longest)) <= 2 or re.fullmatch(r"(?:[A-Z]?[a-z]{2,14}+(?![a-z]))+", longest)
    return "EXAMPLE" not in body and (is_random(body) or (len(longest) >= 16 and not is_filler))
