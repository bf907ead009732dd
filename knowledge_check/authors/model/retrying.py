"""What every HTTP provider does about a failure: leave out a field, try again, or say what is wrong."""

from __future__ import annotations

import contextlib
import json
import re
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import httpx2

from knowledge_check import network
from knowledge_check.authors.model import fitting
from knowledge_check.authors.model.exchange import ModelReply, cause, too_slow
from knowledge_check.authors.model.providers import PROVIDERS
from knowledge_check.authors.model.remote import Call
from knowledge_check.authors.port import AuthorError, Unavailable

Body = dict[str, Any]

PAUSE = 0.5  # seconds before the one retry, unless the server asks for another pause
LONGEST_PAUSE = 5  # where a person is waiting
LONGEST_REPLY = 500_000  # characters
CUT_OFF = "the model's reply was cut off at its length limit"

_STATUSES = {
    401: "rejected the credentials",
    402: "wants payment",
    403: "denied access",
    404: "does not know the model or the address",
    407: "needs the proxy's password",
    429: "is limiting the rate of requests",
    529: "is overloaded",
}


class ServerError(Exception):
    """An error from the server, as a response or in the middle of a stream."""

    def __init__(self, response: httpx2.Response, body: object) -> None:
        error = body.get("error", body) if isinstance(body, dict) else None
        self.said = str(
            error.get("message") or error.get("detail") or "" if isinstance(error, dict) else error or ""
        )
        self.text = str(body)[:4_000]
        self.status = response.status_code if response.status_code >= 300 else 500
        self.route = network.route(response)
        asked = response.headers.get("retry-after", str(PAUSE))
        self.pause = float(asked) if re.fullmatch(r"\d+(\.\d+)?", asked) else float("inf")  # it may be a date


class Dropped(httpx2.TransportError):
    def __init__(self) -> None:
        super().__init__("the connection ended in the middle of the reply")


def persist(
    call: Call, attempt: Callable[[Body], ModelReply], body: Body, optional: Mapping[str, str]
) -> ModelReply:
    """`optional` maps each field that a server may refuse to a pattern for its complaint."""
    may_retry = True
    while True:
        try:
            return attempt(body)
        except ServerError as refusal:
            fitting.require_no_complaint(call.request, refusal.status, refusal.text)
            if field := _refused_field(refusal, body, optional):
                body = {name: value for name, value in body.items() if not name.startswith(field)}
                continue
            is_passing = refusal.status in (408, 409, 429) or refusal.status >= 500
            failure, pause = _verdict(call, refusal), refusal.pause if is_passing else float("inf")
        except httpx2.TimeoutException:
            raise too_slow(call.server, call.settings) from None
        except httpx2.HTTPError as error:
            failure, pause = _unreachable(call, error), PAUSE
        patience = call.seconds_left / 2 if call.env.get("CI") else min(LONGEST_PAUSE, call.seconds_left / 2)
        if not may_retry or pause > patience:
            raise failure
        may_retry = False
        time.sleep(pause)


def gather(call: Call, pieces: Iterable[str]) -> str:
    """The whole text, told piece by piece. Should the stream fail, the listener hears that it is void."""
    text = ""
    try:
        for piece in filter(None, pieces):
            if len(text := text + piece) > LONGEST_REPLY:
                raise AuthorError(f"{call.server} sent more than {LONGEST_REPLY:,} characters")
            if call.tell:
                call.tell(piece)
    except (ServerError, httpx2.HTTPError, fitting.TooLong):
        if text and call.tell:
            call.tell("")
        raise
    return text


def parsed(call: Call, text: str | bytes) -> Body:
    with contextlib.suppress(ValueError):
        if isinstance(data := json.loads(text), dict):
            return data
    raise not_a_message(call) if text.lstrip()[:1] not in ("{", b"{") else broken_json(call)


def not_a_message(call: Call) -> AuthorError:
    return AuthorError(f"{call.server} sent something other than a message (check `base_url`)")


def broken_json(call: Call) -> AuthorError:
    return AuthorError(f"{call.server} sent broken JSON")


def _refused_field(refusal: ServerError, body: Body, optional: Mapping[str, str]) -> str:
    if refusal.status not in (400, 403, 415, 422, 500, 501):
        return ""
    complaint = f"{refusal.status} {refusal.text}"
    return next((name for name, said in optional.items() if name in body and re.search(said, complaint)), "")


def _verdict(call: Call, refusal: ServerError) -> AuthorError:
    status, key = refusal.status, PROVIDERS[call.settings.provider].key_variable
    summary = _STATUSES.get(status, "failed" if status >= 500 else "rejected the request")
    detail = f": {cause(refusal.said, call.env)}" if refusal.said and status not in (401, 529) else ""
    if status == 429 and 1 <= refusal.pause < float("inf"):
        detail = f"; try again in {refusal.pause:.0f} s"
    remedy = f"; check {key}" if status == 401 and key else ""
    if status == 404 or status < 400:
        remedy = "; check `model` and `base_url`"
    lasts = status in (401, 402, 403) or (status == 429 and (refusal.pause >= 300 or "quota" in refusal.text))
    kind = Unavailable if lasts else AuthorError
    return kind(f"{call.server} {summary} ({status}{refusal.route}{detail}){remedy}")


def _unreachable(call: Call, error: httpx2.HTTPError) -> AuthorError:
    """Not remembered: it fails at once, and a server that has just been started should be used."""
    remedy = PROVIDERS[call.settings.provider].start if isinstance(error, httpx2.ConnectError) else ""
    reason = cause(str(error) or type(error).__name__, call.env)
    return AuthorError(f"cannot reach {call.server}: {reason}{f'; {remedy}' if remedy else ''}")
