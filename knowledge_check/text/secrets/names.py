"""How secret a name says that its value is. The stronger the name, the less the value has to show."""

from __future__ import annotations

import re
from functools import lru_cache

from knowledge_check.text.secrets.values import Look, pieces, word_set

# Every name that counts holds one of these.
HINTS = word_set(
    "pass pw psw secret tok key cred auth salt pepper psk pin sig seed mnemonic cookie licen community "
    "bearer otp hmac appid _pat login _code senha contrase clave kennwort wachtwoord haslo mdp"
)

_PASSWORD = (
    r".*(?:pass(?:word|wd|phrase|code|wort)|secret|pwd|(?:api|secret|access|private|master|auth|app)key"
    r"|(?:auth|api|access)tok(?:en)?)|(?:db|store|key|require|ssh|smtp|mail|root|admin|user|wifi|bind|sql"
    r"|ftp)p(?:ass|w)|pass|pw|pswd?|psk|mnemonic|masterauth"
    r"|senha|contrase(?:na)?|kennwort|wachtwoord|haslo|passe|mdp"
)
_NO_PASS = r"(?:by|(?:en)?com|sur|over|under|tres|low|high|band|multi|render|sub|ask|get)pass"
_UNSURE = word_set(
    "token credential credentials cred creds auth authorization bearer pin pincode otp totp salt pepper "
    "passkey clave community rocommunity rwcommunity"
)
_VAGUE = word_set("key sig signature seed cookie license licence hmac appid pat login")
# Before `key` or `token`, these make it one that opens something.
_OPENS = word_set(
    "api access secret private priv signing sign encryption encrypt crypto cipher auth master hmac "
    "jwt aes license licence account app admin client consumer service subscription webhook deploy bot "
    "bearer refresh personal oauth security recovery unseal root wifi wpa ssh vault github slack verify or"
)
_OPENS_WITH_CODE = word_set("access secret admin unlock master door recovery backup invite security auth")
# Before `key`, `token` or `pin`, these make it something else.
_HARMLESS = word_set(
    "public pub publishable site cache primary foreign sort partition idempotency storage object row map "
    "translation routing group page next continuation cancellation progress sync design eos bos pad unk "
    "gpio led max min num total input output"
)
_OTHER_PASSES = word_set("render compiler first second multi single low high proxy fastcgi uwsgi grpc")
# Before the word, these say that the value is about a secret, which it may still be.
_SPEAKS = word_set(
    "get read load fetch find is has use show hide require allow enable need missing invalid forgot reset "
    "existing pull tls error err msg label field param prop env header column col attr pref extra enter "
    "confirm change persist generate create delete list route type kind"
)
# After the word, these leave it what it was.
_QUALIFIERS = word_set(
    "prod production dev development staging stage test live local old new default value base hex b str "
    "bytes raw plain plaintext text confirmation confirm admin root db phrase word words data string "
    "material"
)
# After the word, these name something else: its address, its name, its rules.
_ABOUT = word_set(
    "url uri endpoint path file filename dir name id ids header field param label type kind length len size "
    "count min max limit ttl timeout expiry expires expiration lifetime at policy pattern regex format "
    "prefix suffix message msg error hint prompt placeholder title description env var ref arn method mode "
    "scheme algorithm alg provider version scope scopes host server domain user username email alias sha "
    "digest fingerprint checksum class selector column index encoder manager store issuer audience address "
    "chars alphabet mechanism template challenge"
)


@lru_cache(maxsize=4096)
def least_look(name: str) -> Look:
    """What a value must look like to be hidden under this name. ORDINARY if the name is no secret's."""
    words = [word for word in pieces(name) if not word.isdigit()]
    for index in reversed(range(len(words))):
        before, word, after = words[:index], words[index], words[index + 1 :]
        if word in _ABOUT or (
            word.rstrip("s") in ("key", "token", "pin") and _HARMLESS.intersection(before[-2:])
        ):
            break
        if least := _least(word, before, name):
            is_plain = _QUALIFIERS.issuperset(after) or after[0] in ("for", "of", "de", "do")
            return least if is_plain and _SPEAKS.isdisjoint(before[:1] + before[-1:]) else least.stricter
        if word.endswith("s") and (least := _least(word[:-1], before, name)):
            return least if word in ("passwords", "keys") and not after else least.stricter
    return Look.ORDINARY


def _least(word: str, before: list[str], name: str) -> Look:
    previous = before[-1] if before else ""
    if re.fullmatch(_PASSWORD, word):
        return Look.MIXED if word == "pass" and previous in _OTHER_PASSES else Look.WORDS
    if word == "key" and "".join(before[-2:]).endswith("preshared"):
        return Look.WORDS
    if word in ("key", "token") and (previous in _OPENS or (word == "token" and before and name.isupper())):
        return Look.WORDS
    if word.endswith("pass") and not re.fullmatch(_NO_PASS, word):
        return Look.MIXED
    if word in _UNSURE or (word == "code" and previous in _OPENS_WITH_CODE):
        return Look.MIXED
    return Look.PASSWORD if word in _VAGUE else Look.ORDINARY
