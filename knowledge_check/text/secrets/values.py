"""How much a value looks like a secret, whatever it is called."""

from __future__ import annotations

import re
from enum import IntEnum
from functools import lru_cache

LONGEST = 400  # characters that are judged
_HEX = r"(?:0x)?[\da-fA-F]{16,}|[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}"


class Look(IntEnum):
    ORDINARY = 0  # a reference, placeholder, setting, path, name or message
    WORDS = 1  # swordfish, correct horse battery, blue-heron-42
    MIXED = 2  # hunter2, 483920
    PASSWORD = 3  # a capital and a year, or digits for letters
    RANDOM = 4

    @property
    def stricter(self) -> Look:
        return Look(min(self + 1, Look.RANDOM))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SETTINGS = word_set(
    "true false yes no on off none null nil undefined empty default auto required optional enabled disabled "
    "read write include omit same origin inherit always never ask prompt hidden masked text plain string "
    "str bytes int integer number bool boolean object any array list basic digest bearer oauth jwt bcrypt "
    "scrypt md env file stdin keyring vault unset not set unknown await fail failed error success skip deny "
    "allow passed ascii hex"
)
_PLACEHOLDERS = word_set(
    "test testing fake dummy demo mock mocked stub example sample placeholder your here todo tbd fixme "
    "redacted filtered removed changeme replaceme replace insert foo bar baz invalid wrong bad expired "
    "valid unused"
)
_SECRET_WORDS = word_set(
    "password passwords passwd pass pwd passphrase secret secrets token tokens key keys apikey credentials"
)
_NAME_WORDS = _SECRET_WORDS | word_set(
    "x a an the me some change api access refresh id client auth authorization bearer db database user "
    "app new old current confirm session csrf xsrf private github oauth value name header reset other post "
    "basic jwt cookie"
)
_MESSAGE_WORDS = word_set(
    "must should cannot required invalid incorrect please enter missing expired failed characters least "
    "match wrong error provide optional used unable"
)

_REFERENCE = (
    r"[$#%@]?\{\{.*|[$#%]\{.*|\{%.*|<%.*|\$\(.*|\\\(.*|\{[\w.\[\]()!:]*\}|<[\w .:/|-]+>"
    r"|(?:\$[A-Z_][A-Z\d_]+|(?<![\w$])\$(?:env:\w+|[A-Za-z_]+|[a-z_]*\d))(?![\w!@#$%^&*])"
    r"|%[A-Za-z_]+%|@\w+@|__\w+__|%(?:\(\w+\))?[sdvq]\b|^\[[A-Za-z _]+\]$"
)
# The secret is kept somewhere else, or has been struck out.
_ELSEWHERE = (
    r"[a-zA-Z][\w+.-]{1,20}://|(?:arn|vault|env|file|classpath|ssm|secretsmanager|unix|urn|ref\+\w+):\S"
    r"|ENC[\[(]|\$ANSIBLE_VAULT|\$\{|\{\{|(?:~|\.{1,2}|[A-Z]:)[/\\]"
    r"|.*(?:\.\.\.|…|\*{3}|[xX]{5}|\[REDACTED\])"
    r"|.*(?:\(\?[:=!iP]|\\[sSwd][*+{\\\]]|\[\^|\[\S{0,60}(?:a-z|0-9)|\\x\w\w-)"  # or is a pattern
)
_OTHER_KINDS = (
    r"[!*&][A-Za-z_:.-]+(?: |$)|--?[a-z][a-z-]*(?:[ =]|$)"  # a YAML tag or alias, a pointer, an option
    r"|\^.*[$+*}\]]$|[a-z_]+(?:\|[\w:,]+)+$|[.#][a-z_-]+$|\w+(?:::\w+)+$"  # rules, a selector, a type
    r"|[/@]?(?:[a-z_.][a-z\d_.-]*/)+[\w.:-]*$|/[a-z_.-]+$"  # a path
    r"|[\w./-]+\.(?:pem|key|crt|json|ya?ml|txt|env|p12|jks|pub|html|js|ts|py|php|conf|png|svg|dll|com|org)$"
    r"|[\w.+-]+@[a-z][\w-]*(?:\.[a-z][\w-]*)+$|(?:[a-z][\w.-]*|\d+):\d{2,5}$"  # an address
    r"|(?:[\w@/.-]+@)?[\^~=<>v ]*\d+(?:\.[\dx*]+)+(?:[-+:][\w.:]+)?$"  # a version
    r"|\d{4}-\d\d-\d\d\b|(?:[\d.]{1,6}(?:ms|[smhd]|px|r?em|%))+$"  # a date, a measure
    r"|#[\da-fA-F]{3,8}$|0x[\da-fA-F]{1,15}[uUL]*$|&\[|[A-Z_]+=$"  # a colour, a number, a piece of code
)
# The digits in these say nothing about the word that holds them.
_TECHNICAL = (
    r"(?ai)(?:sha|md|utf|base|u?int|float|aes|rsa|[hrep]s|crc|win|arm|amd|ed|curve|poly|secp"
    r"|(?<![a-z\d])[uifpx])[_-]?(?:16|32|64|86|128|192|256|384|512|509|1305|2048|4096|25519)(?!\d)"
    r"|(?:rfc|iso|pkcs|oauth|https?|tlsv?|ipv|socks|argon|pbkdf|chacha)[_-]?\d+|\\u[\da-f]{4}"
    r"|md5|sha1|latin-?1|utf-?8|i18n|l10n|a11y|k8s|log4j|w3c|(?<![a-z\d])(?:s3|ec2|e2e|2fa|v\d+)(?![a-z\d])"
)
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+"
_SYLLABLES = r"(?:[^aeiouy\d]{0,3}+[aeiouy]{1,3}+)++[^aeiouy\d]{0,4}"


def pieces(name: str) -> list[str]:
    """`dbPassword_2` is db, password, 2."""
    return [piece.lower() for piece in re.findall(_PIECE, name)]


def look(value: str) -> Look:
    return _look(value[:LONGEST].strip()) if len(value) >= 4 else Look.ORDINARY


def is_random(value: str) -> bool:
    """Whether it is long, and falls into short pieces of which few can be pronounced."""
    chunks = [pieces(chunk) for chunk in re.findall(r"[A-Za-z\d]+", re.sub(_TECHNICAL, "-", value))]
    found = [piece for chunk in chunks for piece in chunk]
    length, turns = sum(map(len, found)), len(found) - len(chunks)
    if length < 12 or turns < max(4, length / 8):
        return False
    spoken = sum(len(piece) - 1 for piece in found if len(piece) > 2 and re.fullmatch(_SYLLABLES, piece))
    return spoken < 0.4 * length


@lru_cache(maxsize=4096)
def _look(value: str) -> Look:
    if len(set(value)) < 3 or re.match(_ELSEWHERE, value):
        return Look.ORDINARY
    is_bytes = value.count("\\x") >= 6 and len(set(value)) > 8
    if is_bytes or re.fullmatch(_HEX, value) or is_random(value):
        return Look.RANDOM
    if re.match(_OTHER_KINDS, value):
        return Look.ORDINARY
    rest = re.sub(_REFERENCE, "", value)
    found = _strength(rest)
    if rest != value:  # a template, unless its braces or its dollar are part of a password
        return found if found == Look.PASSWORD else Look.ORDINARY
    if found == Look.WORDS and _describes(value):
        return Look.ORDINARY
    return Look.MIXED if re.fullmatch(r"(?:[A-Z][a-z]+[._-])+\d\d+", value) else found


def _strength(value: str) -> Look:
    plain = re.sub(_TECHNICAL, "a", value)
    if plain != value and len(plain) < 4:
        return Look.ORDINARY
    if " " in value or len(value) < 6:
        return Look.WORDS
    has_letter, has_symbol = re.search("[A-Za-z]", plain), re.search(r"[!@#$%^&*?~]", plain)
    if (
        has_letter
        and re.search(r"\d", plain)
        and len(value) >= 8
        and not re.search(r"[/\\;]|%[\dA-F]{2}", plain)
    ):
        is_capitalised = re.search(r"[A-Z][a-z\d]", plain) and re.search(r"[a-z]\d(?:\d|[A-Za-z])", plain)
        if has_symbol or is_capitalised or re.search(r"\d[A-Za-z]+\d|[a-z]\d[a-z]+[_-].*\d", plain):
            return Look.PASSWORD
    is_mixed = (has_letter and has_symbol) or re.search(r"[A-Za-z]\d|\d[A-Za-z]|^\d+$", plain)
    return Look.MIXED if is_mixed else Look.WORDS


def _describes(value: str) -> bool:
    """Whether words stand for a secret, or speak of one, without being one."""
    parts = pieces(value)
    words = {word for word in parts if not word.isdigit()}
    if not words:
        return not re.search(r"\w", value)
    # One such word among many is chance, unless the value starts with it or speaks of a secret.
    is_dummy = words & _PLACEHOLDERS and (
        len(words) < 3 or words & _SECRET_WORDS or parts[0] in _PLACEHOLDERS
    )
    if is_dummy or words <= _SETTINGS or words <= _NAME_WORDS:
        return True
    if " " in value or value.endswith(":"):
        is_sentence = value[-1] in "?:" or (value[0].isupper() and words & _SECRET_WORDS)
        return bool(is_sentence or words & _MESSAGE_WORDS or re.search(r"[=<>|]|\w\(|\\n", value))
    is_variable = re.fullmatch(r"[A-Z][A-Z\d]*(?:_[A-Z][A-Z\d]*)+|[A-Za-z_][\w.:]*[(\[=].+", value)
    return bool(is_variable or (words & _SECRET_WORDS and re.search(r"\w[.:/]+\w", value)))
