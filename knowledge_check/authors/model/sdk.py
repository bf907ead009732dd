"""The call itself, through the `anthropic` SDK. It runs in a child process."""

from __future__ import annotations

import re
import time
from collections.abc import Mapping
from typing import Any

import anthropic

from knowledge_check.authors.model import access
from knowledge_check.authors.model.exchange import Reply, Request, cause, too_slow, wasted
from knowledge_check.authors.port import AuthorError
from knowledge_check.quiz.question import Tokens
from knowledge_check.settings.schema import Settings

DEFAULT_MODEL = "claude-sonnet-5-6"
LONGEST_PAUSE = 5  # seconds before the one retry; a person is waiting

_STATUSES = {
    401: "rejected the credentials",
    402: "wants payment",
    403: "denied access",
    404: "does not know the model or the address",
    413: "found the request too large",
    429: "is limiting the rate of requests",
    529: "is overloaded",
}
_STOPS = {
    "max_tokens": "the model's reply was cut off at its length limit",
    "model_context_window_exceeded": "the model's reply was cut off: its context window is full",
    "refusal": "the model declined to answer",
    "schema_enforcement_failed": "the model's reply did not fit the schema",
}


def call(request: Request, settings: Settings, env: Mapping[str, str], deadline: float) -> Reply:
    server = access.server(settings, env)
    try:
        return _reply(_create(_client(settings, env), _parameters(request, settings), deadline), server)
    except AuthorError:
        raise
    except anthropic.APITimeoutError:
        raise too_slow(server, settings) from None
    except anthropic.APIStatusError as error:
        raise AuthorError(f"{server} {_complaint(error, env)}") from None
    except anthropic.APIConnectionError as error:
        raise AuthorError(f"cannot reach {server}: {cause(str(error.__cause__ or error), env)}") from None
    except Exception as error:  # credential lookups and broken bodies raise types of their own
        raise AuthorError(_other_failure(error, server, settings, env)) from None


def _client(settings: Settings, env: Mapping[str, str]) -> Any:
    # The SDK's own retries obey any Retry-After, however long.
    options: dict[str, Any] = {"base_url": settings.base_url or None, "max_retries": 0}
    if settings.provider == "anthropic" and not access.has_credentials(env):
        options["api_key"] = "none"  # a local server needs no key, but the SDK insists on one
    if settings.provider == "vertex":
        options["access_token"] = env.get("CLOUDSDK_AUTH_ACCESS_TOKEN", "").strip() or None
    name = "Anthropic" if settings.provider == "anthropic" else f"Anthropic{settings.provider.title()}"
    return getattr(anthropic, name)(**options)


def _parameters(request: Request, settings: Settings) -> dict[str, Any]:
    default = f"global.anthropic.{DEFAULT_MODEL}" if settings.provider == "bedrock" else DEFAULT_MODEL
    model = settings.model or default
    effort = {} if "haiku-4" in model else {"effort": "low"}
    return {
        "model": model,
        "max_tokens": request.max_tokens,
        "system": request.system,
        "messages": [{"role": "user", "content": request.user}],
        "output_config": {**effort, "format": {"type": "json_schema", "schema": request.schema}},
    }


def _create(client: Any, parameters: dict[str, Any], deadline: float) -> Any:
    """At most two attempts: the second after a passing fault, or without the schema."""
    try:
        return client.messages.create(**parameters, timeout=max(0.1, deadline - time.monotonic()))
    except anthropic.APIStatusError as error:
        if error.status_code in (400, 422) and re.search("output_config|effort", str(error)):
            # The prompts spell out the format too, for servers and models without structured output.
            parameters = {name: value for name, value in parameters.items() if name != "output_config"}
        elif _is_passing(error) and _pause(error) <= min(LONGEST_PAUSE, (deadline - time.monotonic()) / 2):
            time.sleep(_pause(error))
        else:
            raise
    return client.messages.create(**parameters, timeout=max(0.1, deadline - time.monotonic()))


def _is_passing(error: anthropic.APIStatusError) -> bool:
    return error.status_code in (408, 409, 429) or error.status_code >= 500


def _pause(error: anthropic.APIStatusError) -> float:
    asked = error.response.headers.get("retry-after", "0.5")
    return float(asked) if re.fullmatch(r"\d+(\.\d+)?", asked) else float("inf")  # it may be a date


def _reply(message: Any, server: str) -> Reply:
    if not isinstance(getattr(message, "content", None), list):
        raise AuthorError(f"{server} sent something other than a message")
    sent = _count(message.usage, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    tokens = Tokens(sent, _count(message.usage, "output_tokens"))
    if message.stop_reason in _STOPS:
        raise wasted(_STOPS[message.stop_reason], tokens)
    return Reply("".join(block.text for block in message.content if block.type == "text"), tokens)


def _count(usage: Any, *names: str) -> int:
    return sum(value for name in names if isinstance(value := getattr(usage, name, 0), int))


def _complaint(error: anthropic.APIStatusError, env: Mapping[str, str]) -> str:
    status = error.status_code
    summary = _STATUSES.get(status, "failed" if status >= 500 else "rejected the request")
    if status == 429 and 1 <= _pause(error) < float("inf"):
        return f"{summary} (429; try again in {_pause(error):.0f} s)"
    body = error.body.get("error", error.body) if isinstance(error.body, dict) else None
    detail = body.get("message") if isinstance(body, dict) and status not in (401, 429, 529) else None
    return f"{summary} ({status}: {cause(str(detail), env)})" if detail else f"{summary} ({status})"


def _other_failure(error: Exception, server: str, settings: Settings, env: Mapping[str, str]) -> str:
    if type(error).__name__ == "JSONDecodeError":
        return f"{server} sent broken JSON"
    if isinstance(error, ImportError) or type(error).__name__ == "MissingDependencyError":
        return f"this provider needs more packages (install 'knowledge-check[{settings.provider}]')"
    return f"cannot use {server}: {cause(str(error) or type(error).__name__, env)}"
