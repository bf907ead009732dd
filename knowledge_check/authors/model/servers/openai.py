"""Any server that speaks OpenAI's chat completions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial

import httpx2

from knowledge_check import network
from knowledge_check.authors.model import fitting, retrying
from knowledge_check.authors.model.exchange import ModelReply, count, wasted
from knowledge_check.authors.model.remote import Call, ServerConnection
from knowledge_check.authors.model.retrying import Body, Dropped
from knowledge_check.authors.model.servers import wire
from knowledge_check.quiz.question import Tokens
from knowledge_check.settings.schema import Settings

# Complaints about the schema come in any words, so a bad request with no other cause is put down to it.
_OPTIONAL = {
    "stream_options": "stream_options|include_usage",
    "stream": r"(?i)\bstream",
    "response_format": "^4[^0]|^400|(?i:response.format|schema|grammar)",
}


def connect(settings: Settings, env: dict[str, str]) -> ServerConnection:
    return ServerConnection("openai", __name__, settings, env)


def default_model(settings: Settings, env: Mapping[str, str]) -> str:
    with wire.client(settings, env) as http:
        return str(_served(http, "").get("id", ""))


def ask(call: Call) -> ModelReply:
    http = wire.client(call.settings, call.env)
    served = _served(http, call.settings.model)
    # As llama.cpp, vLLM and gateways spell it.
    context = (
        count(served.get("meta"), "n_ctx")
        or count(served, "max_model_len")
        or count(served, "context_length")
    )
    fitting.require_fit(call.request, context)
    model = call.settings.model or served.get("id")
    schema = {"name": "reply", "strict": True, "schema": call.request.schema}
    # With no limit on the reply: servers disagree on the field's name, and some count it against the context.
    body = {
        **({"model": model} if model else {}),
        "messages": wire.messages(call.request),
        "response_format": {"type": "json_schema", "json_schema": schema},
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    return retrying.persist(call, partial(_attempt, call, http), body, _OPTIONAL)


def _served(http: httpx2.Client, name: str) -> Body:
    """The named model's entry. With no name, the only model, or the first if they are on this machine."""
    models = wire.records(wire.look_up(http, "models").get("data"))
    if named := [model for model in models if model.get("id") == name]:
        return named[0]
    models = [model for model in models if "embed" not in str(model.get("id"))]
    is_clear = len(models) == 1 or (models and not name and network.is_local(http.base_url.host))
    return models[0] if is_clear else {}


def _attempt(call: Call, http: httpx2.Client, body: Body) -> ModelReply:
    ending: Body = {}
    text = retrying.gather(call, _pieces(call, http, body, ending))
    if ending.get("finish_reason") == "length":
        raise wasted(f"{retrying.CUT_OFF}; give the model a larger context", _tokens(ending))
    if ending.get("finish_reason") == "content_filter" or ending.get("refusal"):
        raise wasted("the model declined to answer", _tokens(ending))
    return ModelReply(text, _tokens(ending))


def _pieces(call: Call, http: httpx2.Client, body: Body, ending: Body) -> Iterator[str]:
    """The reply's text. How it ended is left in `ending`."""
    for event in wire.events(call, http, "chat/completions", body):
        choice = next(iter(wire.records(event.get("choices"))), {})
        part = next(iter(wire.records([choice.get("delta"), choice.get("message")])), {})
        facts = event | choice | part
        ending |= {name: value for name, value in facts.items() if value}
        content = part.get("content")
        yield (
            content if isinstance(content, str) else "".join(p.get("text", "") for p in wire.records(content))
        )
    if ending.keys().isdisjoint(("finish_reason", "done", "message")):
        raise Dropped if "choices" in ending else retrying.not_a_message(call)
    tokens = _tokens(ending)
    fitting.require_whole(call.request, tokens.sent)
    if ending.get("finish_reason") == "length" and tokens.sent >= fitting.SMALLEST_CONTEXT / 2:
        fitting.require_fit(call.request, tokens.sent + tokens.received)  # the prompt left too little


def _tokens(ending: Body) -> Tokens:
    usage = ending.get("usage")
    return Tokens(count(usage, "prompt_tokens"), count(usage, "completion_tokens"))
