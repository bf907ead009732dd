"""A loopback stand-in for the Claude API that rejects what the API rejects.

    with ClaudeServer({"brief": "...", "questions": [...]}, credit_all) as server:
        sandbox.cli("preview", env=server.env)
        server.requests[0].user

Replies are used in order and the last one repeats. Each is a dict (sent as JSON text), a string (sent as
it is), a `Raw` response such as `FAULTS["overloaded"]`, or a function from the Request to one of those.
A message is streamed if the request asks for that.
The same server answers on the paths of Bedrock, Vertex and Foundry.
"""

import contextlib
import json
import re
import threading
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

KEY = "stand-in-key-0123456789"

_MODELS = r"(global\.anthropic\.)?claude-(haiku-(4-5|5-5)|(sonnet|opus)-5-[56]|fable-5-2)"
_FIELDS = {"model", "max_tokens", "messages", "system", "output_config", "metadata", "stop_sequences"}
_FIELDS |= {"stream"}
_KEYWORDS = {"type", "properties", "required", "additionalProperties", "items", "enum", "const", "anyOf"}
_KEYWORDS |= {"allOf", "description", "title", "pattern", "minItems", "$ref", "$defs"}


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    size: int  # characters on the wire

    @property
    def system(self):
        return self.body.get("system", "")

    @property
    def user(self):
        return self.body["messages"][-1]["content"]

    @property
    def schema(self):
        return self.body.get("output_config", {}).get("format", {}).get("schema", {})

    @property
    def purpose(self):
        """write, grade, reconsider or discuss; "" for another program's request."""
        purposes = {"questions": "write", "grades": "grade", "outcome": "reconsider", "reply": "discuss"}
        return next((purposes[name] for name in self.schema.get("properties", {}) if name in purposes), "")

    @property
    def cases(self):
        """The questions and answers of a request to grade (a list), reconsider or discuss (one)."""
        return json.loads(self.user.rpartition("\n\n")[2])


@dataclass(frozen=True)
class Raw:
    body: str
    status: int = 200
    headers: dict = field(default_factory=dict)
    pace: str = ""  # "hang": never answer; "trickle": a byte at a time, for ever; "drop": close at once
    pause: float = 0.0  # seconds after each event of a stream


def message(text, stop_reason="end_turn"):
    content = [{"type": "thinking", "thinking": "", "signature": "c2ln"}, {"type": "text", "text": text}]
    usage = {"input_tokens": 1200, "output_tokens": 300}
    about = {"id": "msg_1", "type": "message", "role": "assistant", "model": "stand-in"}
    return Raw(json.dumps({**about, "content": content, "stop_reason": stop_reason, "usage": usage}))


def streamed(raw, piece=40):
    """A message as the API's events."""
    whole = json.loads(raw.body)
    text, usage = whole["content"][-1]["text"], whole["usage"]
    opening = {**whole, "content": [], "stop_reason": None, "usage": {**usage, "output_tokens": 1}}
    deltas = [{"type": "text_delta", "text": text[at : at + piece]} for at in range(0, len(text), piece)]
    ending = {
        "delta": {"stop_reason": whole["stop_reason"]},
        "usage": {"output_tokens": usage["output_tokens"]},
    }
    events = [
        {"type": "message_start", "message": opening},
        {"type": "content_block_start", "index": 0, "content_block": whole["content"][0]},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "thinking_delta", "thinking": "{hm}"}},
        {"type": "content_block_stop", "index": 0},
        {"type": "content_block_start", "index": 1, "content_block": {"type": "text", "text": ""}},
        *({"type": "content_block_delta", "index": 1, "delta": delta} for delta in deltas),
        {"type": "content_block_stop", "index": 1},
        {"type": "message_delta", **ending},
        {"type": "message_stop"},
    ]
    body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return replace(raw, body=body, headers={"Content-Type": "text/event-stream"})


def error(status, kind, text, headers=None):
    return Raw(json.dumps({"type": "error", "error": {"type": kind, "message": text}}), status, headers or {})


FAULTS = {
    "unauthorized": error(401, "authentication_error", f"invalid key {KEY}"),
    "rate limited": error(429, "rate_limit_error", "Too many requests", {"Retry-After": "3600"}),
    "overloaded": error(529, "overloaded_error", "Overloaded", {"Retry-After": "0"}),
    "refusal": message("", "refusal"),
    "truncated": message('{"questions": [{"type": "cho', "max_tokens"),
    "schema failed": message("{}", "schema_enforcement_failed"),
    "not json": message("Here are some questions for you."),
    "broken body": Raw('{"content": ['),
    "empty body": Raw("{}"),
    "html": Raw("<html>Sign in</html>", headers={"Content-Type": "text/html"}),
    "hang": Raw("", pace="hang"),
    "trickle": Raw("", pace="trickle"),
    "drop": Raw("", pace="drop"),
}


def credit_all(request):
    """A grader that credits every key concept that an answer holds word for word, and only those."""
    grades = []
    for case in request.cases:
        found = {n: text for n, text in case["key_concepts"].items() if text in case["developer_answer"]}
        credits = [{"quote": text, "concept": int(number)} for number, text in found.items()]
        grades.append({"id": case["id"], "form": "explanation", "credits": credits})
    return {"grades": grades}


def by_purpose(**replies):
    """One reply for each of write, grade, reconsider and discuss, in whatever order they are called."""
    return lambda request: {"grade": credit_all, **replies}[request.purpose]


class ClaudeServer:
    def __init__(self, *replies, delay=0.0, strict=True):
        """`delay` is in seconds. With `strict` off it takes any key and request, as local servers do."""
        self.replies = list(replies)
        self.delay = delay
        self.strict = strict
        self.requests = []
        self.closing = threading.Event()
        self._lock = threading.Lock()

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.stand_in = self
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    @property
    def url(self):
        return f"http://127.0.0.1:{self._http.server_port}"

    @property
    def env(self):
        return {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": self.url}

    def page(self, path):
        return error(404, "not_found_error", "Not found")

    def respond(self, request):
        with self._lock:
            self.requests.append(request)
            if self.strict and (rejection := _rejection(request)):
                return rejection
            if not self.replies:
                return error(400, "invalid_request_error", "the stand-in was given no reply")
            reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        self.closing.wait(self.delay)
        while callable(reply):
            reply = reply(request)
        if not isinstance(reply, Raw):
            reply = message(reply if isinstance(reply, str) else json.dumps(reply))
        return streamed(reply) if request.body.get("stream") and reply.body.startswith('{"id"') else reply


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(self.server.stand_in.page(self.path), self.server.stand_in.closing)

    def do_POST(self):
        stand_in = self.server.stand_in
        text = self.rfile.read(int(self.headers["Content-Length"])).decode()
        headers = {name.lower(): value for name, value in self.headers.items()}
        raw = stand_in.respond(Request(unquote(self.path), headers, json.loads(text), len(text)))
        if raw.pace == "hang":
            stand_in.closing.wait()
        elif raw.pace != "drop":
            with contextlib.suppress(OSError):  # the client gave up
                self._send(raw, stand_in.closing)

    def _send(self, raw, closing):
        body = raw.body.encode()
        self.send_response(raw.status)
        length = 10**6 if raw.pace else len(body)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": length,
            **raw.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        for event in re.split(rb"(?<=\n\n)", body):
            self.wfile.write(event)
            closing.wait(raw.pause)
        while raw.pace and not closing.wait(0.1):
            self.wfile.write(b" ")

    def log_message(self, *_):
        pass


def _rejection(request):
    path = request.path.partition("?")[0]
    cloud = re.fullmatch(
        r"/model/(.+)/invoke|.*/publishers/anthropic/models/(.+):(?:streamR|r)awPredict", path
    )
    if not cloud and not path.endswith("/v1/messages"):
        return error(404, "not_found_error", "Not found")
    if not any(KEY in request.headers.get(name, "") for name in ("authorization", "x-api-key", "api-key")):
        return FAULTS["unauthorized"]
    body = dict(request.body)
    if not (body.pop("anthropic_version", "") if cloud else request.headers.get("anthropic-version")):
        return error(400, "invalid_request_error", "anthropic-version: required")
    model = (cloud[1] or cloud[2]) if cloud else body.get("model", "")
    if not re.fullmatch(_MODELS, model):
        return error(404, "not_found_error", f"model: {model}")
    problem = next(_problems(body, model), None)
    return error(400, "invalid_request_error", problem) if problem else None


def _problems(body, model):
    yield from (f"{name}: Extra inputs are not permitted" for name in body.keys() - _FIELDS)
    if not 1 <= body.get("max_tokens", 0) <= 128_000:
        yield "max_tokens: out of range"
    if not body.get("messages") or body["messages"][-1]["role"] != "user":
        yield "messages: the conversation must end with a user message"
    elif not all(item["content"] for item in body["messages"]):
        yield "messages: content must not be empty"
    config = body.get("output_config", {})
    if "effort" in config and (
        "haiku-4" in model or config["effort"] not in ("low", "medium", "high", "xhigh", "max")
    ):
        yield "This model does not support this effort"
    if "format" in config:
        yield from (f"Invalid schema: {problem}" for problem in _schema_problems(config["format"]["schema"]))


def _schema_problems(schema):
    yield from (f"'{keyword}' is not supported" for keyword in schema.keys() - _KEYWORDS)
    if schema.get("minItems", 0) > 1:
        yield "'minItems' must be 0 or 1"
    if schema.get("type") == "object" and schema.get("additionalProperties") is not False:
        yield "'additionalProperties' must be false"
    parts = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    parts += [*schema.get("anyOf", ()), *schema.get("allOf", ()), *filter(None, [schema.get("items")])]
    for part in parts:
        yield from _schema_problems(part)
