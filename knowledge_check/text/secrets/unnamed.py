"""Words with no name that look like a password or were drawn at random, judged with the words around them."""

from __future__ import annotations

import binascii
import re

from knowledge_check.text.secrets.source import ScannedText
from knowledge_check.text.secrets.values import LONGEST, Look, is_random, look, pieces, word_set

# Words before a random-looking value that say what else it is.
_EXPLANATIONS = word_set(
    "sha md hash hashes digest checksum sum integrity fingerprint thumbprint etag commit rev revision oid "
    "id ids kid uuid guid sid nonce cursor public pub pubkey publishable site sitekey cert certificate ssh "
    "boundary trace traceparent challenge alphabet charset chars image png jpeg gif font address "
    "verification uses"
)
_PASSWORD_TALK = r"passw|passphrase|pwd|(?<![a-z])pass(?![a-z])|secret"
_LOGIN_TALK = (
    rf"{_PASSWORD_TALK}|credential|basic.?auth|(?:log|sign).?in(?:\(| as| with|:.{{0,200}} / )|btoa"
    r"""|(?<![a-z])(?:admin|root)["':]"""
)
_ACCESS_TALK = (
    rf"{_LOGIN_TALK}|auth(?!or(?!iz))|log[io]n|connect\w{{0,60}}\("
    r"|jwt|hmac|crypt|cipher|sql|ftp|smtp|ldap|wifi"
    r"|cookie|user(?:name|add|manager)|(?:add|create|/)_?user|keystore|\.(?:pfx|p12|jks)|tochararray"
    r"|(?<![a-z])(?:admin|root)\b"
)
# A word and a number, or a digit for a letter. The likes of `user123` are ids.
_WEAK_PASSWORD = r"(?!password\d$|user|client|test|token|session|id|key|account|example)[A-Za-z]++\d\w++"
_PASSWORD_RULES = (r"[A-Z]", r"[a-z].*[a-z]", r"\w[!@#$%^&*]")
_NO_PASSWORD = r"^[\da-f-]+$|[\da-f]{12}|[/.]|[#&][a-z]|&#|^[-@]|^0x|%.*%|\*\*"  # an id, a path, markup
# Hashes, commit ids and UUIDs are hexadecimal too, but seldom of these lengths.
_HEX_KEY = r"(?:[\da-f]{16}){2,3}(?:-us\d+)?|0x[\da-f]{64}"


def is_secret(source: ScannedText, start: int, word: str) -> bool:
    if source.setting_at(start) == "code" or source.text[start - 1 : start] == "\\":
        # Only what can be no identifier or number, and so is a line of a long string.
        is_drawn = len(word) >= 32 and word.isalnum() and word[:2] != "0x" and _is_drawn(word[:LONGEST])
    elif _is_password(source, start, word):
        return True
    else:
        is_drawn = _is_drawn(word[:LONGEST])
    return is_drawn and not _is_explained(source, start, start + len(word))


def _is_drawn(word: str) -> bool:
    """Whether it is random, and no boundary, quoted address, pinned version or list of coordinates."""
    if len(word) < 16 or re.search(r"^--|%.*%.*%|@[\da-f]{40}|\d\.\d.*\d\.\d", word):
        return False
    if not word.islower() and not word.isupper():
        return look(word) == Look.RANDOM and not _is_encoded_text(word)
    if re.search(r"[\da-f]{12}", word.lower()):
        return bool(re.fullmatch(_HEX_KEY, word)) and len(set(word)) > 8
    longest = max(re.split(r"[./_-]", word), key=len)
    return len(longest) >= 20 and is_random(longest)


def _is_encoded_text(word: str) -> bool:
    try:
        decoded = binascii.a2b_base64(f"{word}==").decode()
    except ValueError:
        return False
    return " " in decoded and not re.search(rf"{_ACCESS_TALK}|key|token|[\0-\10]", decoded.lower())


def _is_explained(source: ScannedText, start: int, end: int) -> bool:
    """Whether the words before it call it a hash or an id, or it is a line of a wrapped attachment."""
    before, after = source.text[max(0, start - 80) : start], source.text[end : end + 80]
    if before.endswith("\n") and re.search(r"\n[\w+/]{60,76}\r?\n", f"{before}\n{after}"):
        return True
    label = before[-60:].rpartition("\n")[2]
    label = label if re.search("[A-Za-z]", label) else before
    words = [word for word in pieces(label) if not word.isdigit()]
    is_hex = source.match(r"(?:0x)?[\da-f]+$", start, end)  # as most digests are, so any word may say so
    return label.endswith(("base64,", "h1:")) or not _EXPLANATIONS.isdisjoint(words if is_hex else words[-4:])


def _is_password(source: ScannedText, start: int, word: str) -> bool:
    """Whether it stands alone and looks like one. The less it does, the plainer the talk must be."""
    text, end = source.folded, start + len(word)
    is_alone = text[start - 1 : start] in " \t\n\"'`=:,(|>" and text[end : end + 1] in " \t\r\n\"'`,.;)|<\\"
    if not is_alone or len(word) > 64 or re.search(_NO_PASSWORD, word) or look(word) < Look.MIXED:
        return False
    before = source.before(start, 30)
    if before.endswith("$(") or not _EXPLANATIONS.isdisjoint(pieces(before)[-2:]):
        return False
    line = source.line(start)
    above = text[max(0, line.start - 120) : line.start].rstrip().rpartition("\n")[2]
    below = text[line.end : line.end + 60].lstrip().partition("\n")[0]
    opening = (
        above if above.endswith(("(", "[", "{", ":", "\\")) and " if " not in f" {above}" else ""
    )  # a call or a key that holds the line
    around = f"{opening} {text[max(line.start, start - 150) : min(line.end, end + 60)]}"
    if len(word) >= 16:  # as long as an identifier, which would be its own company
        around = around.replace(word.lower(), "")
    if look(word) == Look.MIXED:
        return bool(re.fullmatch(_WEAK_PASSWORD, word) and re.search(_LOGIN_TALK, around))
    meets_rules = all(re.search(rule, word) for rule in _PASSWORD_RULES)
    return bool(
        meets_rules or re.search(_ACCESS_TALK, around) or re.search(_PASSWORD_TALK, f"{above} {below}")
    )
