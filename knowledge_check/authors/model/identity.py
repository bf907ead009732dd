"""How the SDK signs in to Anthropic's API. Token exchanges use our HTTP client, and so our proxy rule."""

from __future__ import annotations

import contextlib
import hashlib
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import httpx2
from anthropic.lib.credentials import CredentialsFile, IdentityTokenFile, InMemoryConfig

from knowledge_check.authors.model import access
from knowledge_check.settings import locations
from knowledge_check.settings.schema import Settings

KEPT_SECONDS = 24 * 3600  # by when an exchanged token has expired


def sign_in(settings: Settings, env: Mapping[str, str], http: httpx2.Client) -> dict[str, Any]:
    """Options for the SDK's client."""
    kind, url = access.credentials(env), access.base_url(settings, env) or None
    if kind == "key":
        return {}
    if not kind:
        return {"api_key": "none"}  # a local server needs no key, but the SDK insists on one
    source = _workload(env, url, http) if kind == "workload" else CredentialsFile(http_client=http)
    return {"credentials": source, "default_headers": source.extra_headers(), "base_url": url}


def _workload(env: Mapping[str, str], url: str | None, http: httpx2.Client) -> InMemoryConfig:
    """An identity token can be exchanged only once, and each call is a new process: they share a file."""

    def value(name: str) -> str | None:
        return env.get(f"ANTHROPIC_{name.upper()}", "").strip() or None

    token = IdentityTokenFile()() if value("identity_token_file") else value("identity_token") or ""
    rule = {name: value(name) for name in ("federation_rule_id", "service_account_id", "scope")}
    account = {name: value(name) for name in ("organization_id", "workspace_id")}
    name = hashlib.sha256(ascii((token, url, rule, account)).encode()).hexdigest()
    authentication = {"type": "oidc_federation", **rule, "credentials_path": _token_file(env, name)}
    config = {**account, "authentication": authentication}
    return InMemoryConfig(config, identity_token_provider=lambda: token, http_client=http)


def _token_file(env: Mapping[str, str], name: str) -> str:
    # A runner empties its temporary folder after each job.
    folder = Path(env.get("RUNNER_TEMP") or locations.data_dir(env)) / "knowledge-check-tokens"
    with contextlib.suppress(OSError):
        for file in folder.iterdir():
            if file.stat().st_mtime < time.time() - KEPT_SECONDS:
                file.unlink()
    return str(folder / f"{name}.json")
