"""Ollama, through its own API, which alone can ask for a larger context."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from functools import partial

import httpx2

from knowledge_check.authors.model import fitting, retrying
from knowledge_check.authors.model.exchange import ModelReply, count, wasted
from knowledge_check.authors.model.remote import Call, ServerConnection
from knowledge_check.authors.model.retrying import Body, Dropped
from knowledge_check.authors.model.servers import wire
from knowledge_check.authors.port import AuthorError
from knowledge_check.quiz.question import Tokens
from knowledge_check.settings.schema import Settings

LEAST_CONTEXT = 8_192

_OPTIONAL = {"format": "format|schema|grammar", "think": "think"}


def connect(settings: Settings, env: dict[str, str]) -> ServerConnection:
    return ServerConnection("ollama", __name__, settings, env)


def default_model(settings: Settings, env: Mapping[str, str]) -> str:
    with wire.client(settings, env) as http:
        return _newest(wire.look_up(http, "api/tags"))


def ask(call: Call) -> ModelReply:
    http = wire.client(call.settings, call.env)
    listed = {} if call.settings.model else wire.look_up(http, "api/tags")
    if not (model := call.settings.model or _newest(listed)) and listed:
        raise AuthorError(f"{call.server} has no model that can write (get one with `ollama pull`)")
    limit = _context_limit(wire.look_up(http, "api/show", {"model": model}))
    fitting.require_fit(call.request, limit)
    # A power of two, because each new size reloads the model.
    needed = max(LEAST_CONTEXT, fitting.tokens_in(call.request) + fitting.REPLY_TOKENS)
    context = 2 ** math.ceil(math.log2(needed))
    body = {
        "model": model,
        "messages": wire.messages(call.request),
        "format": call.request.schema,
        "stream": True,
        "think": False,
        # By default it drops the start of a prompt that is too long, or to make room for the reply.
        "truncate": False,
        "shift": False,
        "options": {"num_ctx": min(context, limit or context), "num_predict": call.request.max_tokens},
    }
    return retrying.persist(call, partial(_attempt, call, http), body, _OPTIONAL)


def _newest(listed: Body) -> str:
    """Never a cloud model: that sends code away, so the person has to name it."""
    names = (str(each.get("name")) for each in wire.records(listed.get("models")) if _writes_here(each))
    return next(names, "")


def _writes_here(model: Body) -> bool:
    kind = f"{model.get('name')} {model.get('details')}"
    return not model.get("remote_host") and not any(word in kind for word in ("embed", "bert", "cloud"))


def _context_limit(shown: Body) -> int:
    facts = next(iter(wire.records([shown.get("model_info")])), {})
    return count(facts, *[name for name in facts if name.partition(".")[2] == "context_length"][:1])


def _attempt(call: Call, http: httpx2.Client, body: Body) -> ModelReply:
    ending: Body = {}
    text = retrying.gather(call, _pieces(call, http, body, ending))
    tokens = Tokens(count(ending, "prompt_eval_count"), count(ending, "eval_count"))
    if ending.get("done_reason") == "length":
        raise wasted(retrying.CUT_OFF, tokens)
    return ModelReply(text, tokens)


def _pieces(call: Call, http: httpx2.Client, body: Body, ending: Body) -> Iterator[str]:
    """The reply's text. How it ended is left in `ending`."""
    for event in wire.events(call, http, "api/chat", body):
        ending |= event
        yield from (str(part.get("content") or "") for part in wire.records([event.get("message")]))
    if not ending.get("done"):
        raise Dropped if "message" in ending else retrying.not_a_message(call)
    if count(ending, "prompt_eval_count") >= body["options"]["num_ctx"] - 4:
        raise fitting.overflowed(call.request)  # older versions do not know `truncate`
