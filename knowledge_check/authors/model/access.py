"""Whether there is a way to reach Claude, and where it leads, found without importing the SDK."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Mapping

from knowledge_check.authors.model.providers import PROVIDERS
from knowledge_check.settings.locations import home
from knowledge_check.settings.schema import Settings


def is_set_up(settings: Settings, env: Mapping[str, str]) -> bool:
    return settings.provider != "anthropic" or bool(settings.base_url) or has_credentials(env)


def has_credentials(env: Mapping[str, str]) -> bool:
    """The SDK's own chain: a key, a token, a named profile, workload identity, the active profile."""
    federated = (
        _has(env, "IDENTITY_TOKEN", "IDENTITY_TOKEN_FILE")
        and _has(env, "FEDERATION_RULE_ID")
        and _has(env, "ORGANIZATION_ID")
    )
    return _has(env, "API_KEY", "AUTH_TOKEN", "PROFILE") or federated or os.path.isfile(_profile_file(env))


def server(settings: Settings, env: Mapping[str, str]) -> str:
    """The service's name, or the host that stands in for it."""
    url = re.sub(r"^\w+://|[^/]*@", "", _base_url(settings, env).strip())
    host = re.split(r"[/?#]", url)[0]
    is_other = host and host != "api.anthropic.com"
    return f"the server at {host}" if is_other else PROVIDERS[settings.provider].title


def program(settings: Settings) -> str:
    """The command's name alone: its arguments may hold a key."""
    words = re.findall(r"\"[^\"]*\"|'[^']*'|\S+", settings.command)
    return os.path.basename(next((word for word in words if "=" not in word), "").strip("\"'"))


def _base_url(settings: Settings, env: Mapping[str, str]) -> str:
    if settings.provider != "anthropic":
        return settings.base_url or env.get(f"ANTHROPIC_{settings.provider.upper()}_BASE_URL", "")
    url = settings.base_url or env.get("ANTHROPIC_BASE_URL", "")
    if url or _has(env, "API_KEY", "AUTH_TOKEN"):
        return url
    try:
        return str(json.loads(_read(_profile_file(env))).get("base_url") or "")
    except (ValueError, AttributeError):
        return ""


def _has(env: Mapping[str, str], *names: str) -> bool:
    return any(env.get(f"ANTHROPIC_{name}", "").strip() for name in names)


def _profile_file(env: Mapping[str, str]) -> str:
    if sys.platform == "win32":
        default = os.path.join(env.get("APPDATA", ""), "Anthropic")
    else:
        default = os.path.join(home(env), ".config", "anthropic")
    folder = env.get("ANTHROPIC_CONFIG_DIR") or default
    name = env.get("ANTHROPIC_PROFILE") or _read(os.path.join(folder, "active_config")).strip() or "default"
    return os.path.join(folder, "configs", f"{name}.json")


def _read(path: str) -> str:
    try:
        with open(path, encoding="utf-8") as file:
            return file.read(100_000)
    except (OSError, ValueError):
        return ""
