"""Whether there is a way to reach the chosen provider, and where it leads. Opens no connection."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
from collections.abc import Mapping
from typing import Literal, NamedTuple

from knowledge_check.authors.model.providers import PROVIDERS
from knowledge_check.settings.locations import home
from knowledge_check.settings.schema import Settings


class Lack(NamedTuple):
    what: str
    remedy: str


def is_set_up(settings: Settings, env: Mapping[str, str]) -> bool:
    """Whether the person has chosen a provider, or has credentials for the default one."""
    return settings.provider != "anthropic" or bool(settings.base_url or credentials(env))


def lack(settings: Settings, env: Mapping[str, str]) -> Lack | None:
    """What plainly keeps the provider from working."""
    row = PROVIDERS[settings.provider]
    if not is_set_up(settings, env):
        return Lack("no credentials for Claude", "set ANTHROPIC_API_KEY")
    if row.is_agent and not find_program(row.program, env):
        return Lack(f"`{row.program}` is not on PATH", f"install {row.title}")
    if row.name == "openai" and base_url(settings, env) == row.url:
        if not server_key(settings, env):
            return Lack("no key and no server", f"set {row.key_variable}, or name a server with --base-url")
        if not settings.model:
            return Lack("no model is named", "run `knowledge-check use openai --model NAME`")
    return None


def find_program(name: str, env: Mapping[str, str]) -> str | None:
    """Relative entries of PATH are passed over: they lead into the repository."""
    folders = filter(os.path.isabs, env.get("PATH", "").split(os.pathsep))
    found = shutil.which(name, path=os.pathsep.join(folders)) if name else None
    return found if found and os.path.isabs(found) else None


def credentials(env: Mapping[str, str]) -> Literal["key", "profile", "workload", ""]:
    """What Anthropic's SDK would use, in its own order."""
    if _has(env, "API_KEY", "AUTH_TOKEN"):
        return "key"
    is_federated = (
        _has(env, "IDENTITY_TOKEN", "IDENTITY_TOKEN_FILE")
        and _has(env, "FEDERATION_RULE_ID")
        and _has(env, "ORGANIZATION_ID")
    )
    if is_federated and not _has(env, "PROFILE"):
        return "workload"
    return "profile" if _has(env, "PROFILE") or os.path.isfile(profile_file(env)) else ""


def server_key(settings: Settings, env: Mapping[str, str]) -> str:
    """The key for a server that is not Claude's. Never Anthropic's, even if it was put in that variable."""
    key = env.get(PROVIDERS[settings.provider].key_variable, "").strip()
    anthropics = {env.get(f"ANTHROPIC_{name}", "").strip() for name in ("API_KEY", "AUTH_TOKEN")}
    return "" if key in anthropics or key.startswith("sk-ant-") else key


def base_url(settings: Settings, env: Mapping[str, str]) -> str:
    """For Claude, "" leaves it to the SDK."""
    row = PROVIDERS[settings.provider]
    url = (settings.base_url or env.get(row.url_variable, "")).strip()
    if row.url:
        return _completed(url, row.url) if url else row.url
    if url or row.name != "anthropic" or credentials(env) != "profile":
        return url
    try:
        return str(json.loads(_read(profile_file(env))).get("base_url") or "")
    except (ValueError, AttributeError):
        return ""


def server(settings: Settings, env: Mapping[str, str]) -> str:
    """Who gets the request: the service's name, or the host that stands in for it."""
    row = PROVIDERS[settings.provider]
    if row.is_agent:
        return f"{row.vendor}, through your {row.title}"
    host = re.split(r"[/?#]", re.sub(r"^\w+://|(?<![^/])[^/]*@", "", base_url(settings, env)))[0]
    if row.name == "ollama":
        return f"Ollama's cloud, through {host}" if settings.model.endswith("cloud") else f"Ollama at {host}"
    return row.title if host in ("", "api.anthropic.com", "api.openai.com") else f"the server at {host}"


def program(settings: Settings) -> str:
    """The command's name alone: its arguments may hold a key."""
    words = re.findall(r"\"[^\"]*\"|'[^']*'|\S+", settings.command)
    return os.path.basename(next((word for word in words if "=" not in word), "").strip("\"'"))


def profile_file(env: Mapping[str, str], kind: str = "configs") -> str:
    if sys.platform == "win32":
        default = os.path.join(env.get("APPDATA", ""), "Anthropic")
    else:
        default = os.path.join(home(env), ".config", "anthropic")
    folder = env.get("ANTHROPIC_CONFIG_DIR") or default
    name = env.get("ANTHROPIC_PROFILE") or _read(os.path.join(folder, "active_config")).strip() or "default"
    return os.path.join(folder, kind, f"{name}.json")


def _completed(url: str, usual: str) -> str:
    """An address as people give it: with no scheme, with no `/v1`, or with the endpoint's own path."""
    scheme, _, rest = url.rpartition("://")
    host, _, path = rest.partition("/")
    usual_port, usual_path = re.findall(r"//[^:/]+(:\d+)?(.*)", usual)[0]
    if not scheme:  # as in OLLAMA_HOST
        host = f"localhost{host}" if host.startswith(":") else host
        host += "" if re.search(r":\d+$", host) else usual_port
    path = re.sub(r"/chat/completions$", "", f"/{path}".rstrip("/"))
    path = path or usual_path if usual_path else re.sub(r"/(v1|api|api/chat)$", "", path)
    is_plain = re.search(r":(?!443$)\d+$|^localhost$", host)
    return f"{scheme or ('http' if is_plain else 'https')}://{host}{path}"


def _has(env: Mapping[str, str], *names: str) -> bool:
    return any(env.get(f"ANTHROPIC_{name}", "").strip() for name in names)


def _read(path: str) -> str:
    try:
        with open(path, encoding="utf-8") as file:
            return file.read(100_000)
    except (OSError, ValueError):
        return ""
