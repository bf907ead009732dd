"""JSON over HTTP, for servers that need no SDK."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator, Mapping
from typing import Any

import httpx2

from knowledge_check import __version__, network
from knowledge_check.authors.model import access, retrying
from knowledge_check.authors.model.exchange import ModelRequest
from knowledge_check.authors.model.remote import Call
from knowledge_check.authors.model.retrying import Body, ServerError
from knowledge_check.authors.port import AuthorError
from knowledge_check.settings.schema import Settings

LOOKUP_SECONDS = 3


def client(settings: Settings, env: Mapping[str, str]) -> httpx2.Client:
    """It follows no redirect: code goes only where the person said."""
    headers = {"User-Agent": f"knowledge-check/{__version__}"}
    if key := access.server_key(settings, env):
        headers["Authorization"] = f"Bearer {key}"
    try:
        return network.client(env, base_url=access.base_url(settings, env), headers=headers)
    except httpx2.InvalidURL:
        raise AuthorError("the server's address is not a URL (check `base_url`)") from None


def look_up(http: httpx2.Client, path: str, body: Body | None = None) -> Body:
    """What a server says about its models, or nothing: many have no such page. The call reports faults."""
    with contextlib.suppress(httpx2.HTTPError, ValueError):
        response = http.request("POST" if body else "GET", path, json=body, timeout=LOOKUP_SECONDS)
        if response.is_success and isinstance(data := response.json(), dict):
            return data
    return {}


def records(value: Any) -> list[Body]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def messages(request: ModelRequest) -> list[Body]:
    """The schema is spelled out too: a server may ignore it, and one that enforces it does not show it."""
    user = request.text.removeprefix(request.system).strip()
    return [{"role": "system", "content": request.system}, {"role": "user", "content": user}]


def events(call: Call, http: httpx2.Client, path: str, body: Body) -> Iterator[Body]:
    """The objects of an event stream, of JSON lines, or of a plain reply. `[DONE]` comes as `done`."""
    with http.stream("POST", path, json=body, timeout=call.seconds_left) as response:
        if not response.is_success:
            text = response.read().decode(errors="replace")
            try:
                complaint = json.loads(text)
            except ValueError:
                complaint = text
            raise ServerError(response, complaint)
        for text in _payloads(response):
            event = {"done": True} if text.strip() == "[DONE]" else retrying.parsed(call, text)
            if event.get("error"):
                raise ServerError(response, event)
            yield event


def _payloads(response: httpx2.Response) -> Iterator[str]:
    """Told apart by their look, since servers mislabel them."""
    lines = filter(None, _lines(response))
    for line in lines:
        if line.startswith("data:"):
            yield from filter(None, [line.removeprefix("data:").strip()])
        elif line.startswith("{") and line.endswith("}"):
            yield line
        elif not line.startswith((":", "event:", "id:", "retry:")):
            yield "\n".join([line, *lines])


def _lines(response: httpx2.Response) -> Iterator[str]:
    """The library's own lines also end at U+2028, which JSON may hold."""
    rest = b""
    for chunk in response.iter_bytes():
        *whole, rest = (rest + chunk).split(b"\n")
        yield from (line.decode(errors="replace").strip() for line in whole)
        if len(rest) > 8 * retrying.LONGEST_REPLY:
            break
    yield rest.decode(errors="replace").strip()
