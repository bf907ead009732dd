"""A sandbox with the real clients on its PATH, each signed in to a scripted model with a dummy key."""

import os
import socket

from tests.authors.model.clients.scripted_model import Fault
from tests.authors.model.clients.support import built_path, put

REJECTED = Fault(401, {"type": "authentication_error", "code": 401, "message": "no"})
BUSY = Fault(429, {"type": "rate_limit_error", "code": 429, "message": "Too many requests"})
BROKEN = Fault(500, {"type": "api_error", "code": 500, "message": "out of order"})

# Imitations of what each service says when a plan is used up.
_RESET = 1_893_456_000
_DAILY = {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": "PerDay"}]}
SPENT = {
    "claude-code": BUSY._replace(
        headers=(
            ("anthropic-ratelimit-unified-status", "rejected"),
            ("anthropic-ratelimit-unified-reset", str(_RESET)),
            ("anthropic-ratelimit-unified-representative-claim", "five_hour"),
        )
    ),
    "codex": Fault(429, {"type": "usage_limit_reached", "plan_type": "plus", "resets_at": _RESET}),
    "copilot": Fault(402, {"code": "quota_exceeded", "message": "You have no quota"}),
    "gemini": Fault(429, {"code": 429, "message": "You exceeded your quota", "details": [_DAILY]}),
    "opencode": Fault(429, {"code": "insufficient_quota", "message": "You exceeded your quota"}),
}


def install(sandbox):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "only `make test-agents` may start these"
    clients = os.path.join(os.environ["AGENT_TOOLS"], "node_modules", ".bin")
    (sandbox.folder / "tmp").mkdir()
    sandbox.env |= {
        "PATH": os.pathsep.join([clients, built_path(sandbox.folder / "bin", "node", "npx", "timeout")]),
        "TMPDIR": str(sandbox.folder / "tmp"),
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "npm_config_offline": "true",
    }


def sign_in(sandbox, name, url, settings=None):
    """`settings` join the person's own. For Codex they are TOML, in two parts: keys, then tables."""
    home = sandbox.home
    if name == "claude-code":
        sandbox.env |= {"ANTHROPIC_BASE_URL": url, "CLAUDE_CODE_OAUTH_TOKEN": "dummy"}
        put(home / ".claude/settings.json", settings or {})
    elif name == "codex":
        keys, tables = settings or ("", "")
        server = f'name="scripted"\nbase_url="{url}/v1"\nwire_api="responses"\nenv_key="DUMMY"'
        config = f'{keys}\nmodel_provider="scripted"\n[model_providers.scripted]\n{server}\n{tables}'
        sandbox.env["DUMMY"] = "dummy"
        put(home / ".codex/config.toml", config)
    elif name == "copilot":
        sandbox.env |= {"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": f"{url}/v1"}
        sandbox.env["COPILOT_MODEL"] = "gpt-4.1"
        put(home / ".copilot/settings.json", settings or {})
    elif name == "gemini":
        sandbox.env |= {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "dummy"}
        security = {"auth": {"selectedType": "gemini-api-key"}}
        own = {"security": security, "privacy": {"usageStatisticsEnabled": False}}
        put(home / ".gemini/settings.json", own | (settings or {}))
    else:
        options = {"baseURL": f"{url}/v1", "apiKey": "dummy"}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"model": {}}}
        own = {"model": "scripted/model", "provider": {"scripted": provider}}
        put(home / ".config/opencode/opencode.json", own | (settings or {}))
