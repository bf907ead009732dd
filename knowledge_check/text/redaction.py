"""Remove secrets before text reaches a model, a log or a comment."""

import re
from collections.abc import Sequence

REDACTED = "[REDACTED]"

_SECRET_NAMES = frozenset(
    {".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials"}
    | {"credentials", "credentials.json", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "kubeconfig"}
    | {"secrets.json", "secrets.yaml", "secrets.yml", "secrets.toml"}
)
_SECRET_SUFFIXES = (".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".jks", ".keystore", ".tfvars", ".tfstate")
_CONFIG_SUFFIXES = (".yaml", ".yml", ".ini", ".cfg", ".conf", ".properties", ".toml", ".sh", "Dockerfile")

_PRIVATE_KEY = r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----"
_PRIVATE_KEY_BODY = (
    rf"{_PRIVATE_KEY}(?:([\w\s+/=\\\"',:.-]{{1,20000}}?)(?=-----END )|((?:\s+[A-Za-z0-9+/=]{{16,}})+))"
)
_TOKEN = (
    r"\b(?:sk-[\w-]{20,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|(?:AKIA|ASIA)[A-Z0-9]{16}"
    r"|xox[abeprs]-[\w-]{10,}|AIza[\w-]{30,}|(?:npm|hf|whsec)_[A-Za-z0-9]{24,}|[sr]k_(?:live|test)_\w{12,}"
    r"|pypi-[\w-]{40,}|SG\.[\w-]{16,}\.[\w-]{16,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})"
)
# Whatever a pattern matches must hold one of its hints, in any case, on its first line.
_TOKEN_HINTS = (
    *("sk-", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "_pat_", "glpat-", "akia", "asia", "xox", "aiza"),
    *("npm_", "hf_", "whsec_", "k_live_", "k_test_", "pypi-", "sg.", "eyj"),
)
_PASSWORD = r"(?i:password|passwd|passphrase|_pass|pwd)"
_NAME = (
    rf"(?:{_PASSWORD}|(?i:secret|token|credentials?"
    r"|(?:api|access|secret|private|signing|encryption|auth|account)[_-]?key(?:_base)?))"
)
_GIVEN = r"[\"']?[\])]?(?: ?:? ?\w+)? *(?::=|=>|[:=]|\|\||\?\?| or ) *(?:\(\s*)?b?[\"']"
_NOT_A_REFERENCE = r"(?![<{\[]|\$[{(]|\$[A-Z_]+[\"'])"
# Each of these keeps its first group and loses the rest of the match.
_LABELLED = (
    r"(://[^\s/:@'\"]{0,100}:)[^\s/'\"{$]{3,200}(?=@)",
    r"(://)[0-9a-f]{32}(?=@)",
    r"(hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/)[\w/-]{16,}",
    r"((?:Bearer|Basic) )(?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{16,}",
)
_LABEL_HINTS = ("://", "hooks", "bearer ", "basic ")
_NAMED = (
    rf"({_PASSWORD}{_GIVEN}|PASSWORD '){_NOT_A_REFERENCE}\w[^\n\"'\\]{{5,}}(?=[\"'])",
    rf"({_NAME}{_GIVEN}){_NOT_A_REFERENCE}[^\s\"'\\]{{6,}}(?=[\"'])",
    # A vaguer name, as in STRIPE_KEY or SECRET_PROD, needs a value that looks random.
    rf"((?:{_NAME}\w{{1,30}}|_KEY){_GIVEN})(?=[\w+/=-]{{0,200}}\d)[\w+/=-]{{12,}}(?=[\"'])",
    rf"((?i:env\w{{0,10}}|\.get|\.fetch)\([\"'][A-Z_]{{0,40}}{_NAME}[\"'], *[\"'])[^\n\"'\[]{{4,}}(?=[\"'])",
    rf"({_NAME} *[:=] *)(?=[\w+/=!@#%^&*-]{{0,200}}\d)(?![\w-]+[(\[.])[\w+/=!@#%^&*-]{{8,}}(?=[\s;\"']|$)",
    rf"({_NAME}>|ENV \w{{0,40}}{_NAME} +|{_NAME}[\"']?\s+value[:=] *[\"']?)[\w+/=!@#%^&*.-]{{6,}}",
)
_NAME_HINTS = ("pass", "pwd", "secret", "token", "credential", "key")
# Outside source code, a bare word after `password:` is the password and not a variable.
_CONFIG_VALUE = (
    rf"(?m)({_NAME}[\"']? *[:=] *[\"']?)(?![$<{{\[\"'|>]|(?:true|false|null|none)\b)[^\s\"'][^\n\"']{{3,}}"
)


def is_secret_file(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return name in _SECRET_NAMES or name.startswith((".env", ".dev.vars")) or name.endswith(_SECRET_SUFFIXES)


def redact(text: str, path: str = "") -> str:
    """Replace secrets in place. Line numbers and the quotes around a value stay as they were."""
    if "PRIVATE KEY" in text:
        text = re.sub(_PRIVATE_KEY_BODY, _without_key_material, text)
    text = _near(_TOKEN_HINTS, [f"(){_TOKEN}"], text)
    text = _near(_LABEL_HINTS, _LABELLED, text)
    config = path.endswith(_CONFIG_SUFFIXES)
    return _near(_NAME_HINTS, [*_NAMED, _CONFIG_VALUE] if config else _NAMED, text)


def _near(hints: Sequence[str], patterns: Sequence[str], text: str) -> str:
    """The patterns are slow, so they see only the lines with a hint, and the next that is not blank."""
    lowered = text.lower()
    if not (hints := [hint for hint in hints if hint in lowered]):
        return text
    rows, probes = text.split("\n"), lowered.split("\n")
    picked: set[int] = set()
    for first in {number for hint in hints for number, probe in enumerate(probes) if hint in probe}:
        last = next((number for number in range(first + 1, len(rows)) if rows[number].strip()), first)
        picked.update((first, last))
    numbers = sorted(picked)
    excerpt = "\n".join(rows[number] for number in numbers)
    for pattern in patterns:
        excerpt = re.sub(pattern, rf"\1{REDACTED}", excerpt)
    for number, row in zip(numbers, excerpt.split("\n"), strict=True):
        rows[number] = row
    return "\n".join(rows)


def _without_key_material(match: re.Match[str]) -> str:
    body = match[1] or match[2]
    return match[0].removesuffix(body) + re.sub(r"(?<!\\)[A-Za-z0-9+/=]{4,}", REDACTED, body)
