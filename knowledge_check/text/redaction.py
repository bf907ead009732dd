"""Remove secrets before text reaches a model, a log or a comment. The rules are in `secrets/`."""

import re

REDACTED = "[REDACTED]"

_SECRET_NAMES = frozenset(
    {".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", "pgpass.conf", ".htpasswd", "htpasswd"}
    | {"credentials", "credentials.json", "credentials.toml", ".git-credentials", ".dockercfg", ".s3cfg"}
    | {"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_ecdsa_sk", "id_ed25519_sk", "kubeconfig"}
    | {"secrets.json", "secrets.yaml", "secrets.yml", "secrets.toml", ".secrets", ".vault-token"}
)
_SECRET_PREFIXES = (".env", ".dev.vars", ".vault_pass", ".vault-pass")
_SECRET_SUFFIXES = (
    *(".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".keytab", ".kdbx"),
    *(".tfvars", ".tfvars.json", ".tfstate", ".tfplan", ".kubeconfig", ".secret", ".password"),
    *("password.txt", "secret.txt", "token.txt", "api_key.txt", "/.kube/config", "/.docker/config.json"),
)
_COPY_SUFFIXES = (".bak", ".backup", ".old", ".orig", "~")
_MOST_PASSES = 4


def is_secret_file(path: str) -> bool:
    """Whether the file holds secrets by convention, or is a backup copy of one that does."""
    path = f"/{path.lower()}"
    for suffix in _COPY_SUFFIXES:
        path = path.removesuffix(suffix)
    name = path.rpartition("/")[2]
    is_state = ".tfstate." in name or "/.pulumi/" in path
    return (
        is_state
        or name in _SECRET_NAMES
        or name.startswith(_SECRET_PREFIXES)
        or path.endswith(_SECRET_SUFFIXES)
    )


def redact(text: str, path: str = "") -> str:
    """Replace secrets in place. Line numbers and the quotes around a value stay as they were.

    The path tells code from configuration. Without one, the text is taken for prose.
    """
    from knowledge_check.text.secrets import find_secrets  # an idle hook reads no text

    # Hiding one secret shortens its line, which can bring another within reach of a name.
    for _ in range(_MOST_PASSES):
        pieces, position = [], 0
        for start, end, needs_quotes in find_secrets(text, path):
            hidden = re.sub(r"\S(?:[^\n]*\S)?", REDACTED, text[start:end])
            pieces += [
                text[position:start],
                f'"{hidden}"' if needs_quotes else hidden,
            ]
            position = end
        if not pieces:
            break
        text = "".join([*pieces, text[position:]])
    return text
