"""A model on loopback that follows a script, in each of the four protocols that the real clients speak."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

SENT, RECEIVED = 120, 30  # the tokens that every reply claims


class Call(NamedTuple):
    """The model asks for a tool, whether or not it was offered."""

    tool: str
    arguments: dict | str


class Fault(NamedTuple):
    status: int
    error: dict
    headers: tuple = ()


class ScriptedModel:
    """`script(request)` gives text, a Call, a list of Calls, a Fault, or None to hang."""

    def __init__(self, script):
        self.script, self.closing = script, threading.Event()
        self.requests, self.other_paths = [], []
        self.midway = lambda: None  # called before the last piece of a text
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        model, path = self.server.model, self.path.partition("?")[0]
        request = self.rfile.read(int(self.headers["content-length"])).decode()
        speak = next((speak for ending, speak in _PROTOCOLS.items() if path.endswith(ending)), None)
        if not speak:
            model.other_paths.append(path)
            return self.send_error(404)
        model.requests.append(request)
        step = model.script(request)
        with contextlib.suppress(ConnectionError):
            if step is None:
                model.closing.wait()
            elif isinstance(step, Fault):
                self._begin(step.status, "application/json", step.headers)
                self.wfile.write(json.dumps({"type": "error", "error": step.error}).encode())
            else:
                self._begin(200, "text/event-stream")
                text, calls = (step, []) if isinstance(step, str) else ("", _listed(step))
                pieces = _pieces(text)
                for event in speak(pieces, calls, json.loads(request)):
                    if pieces and json.dumps(pieces[-1]) in json.dumps(event):
                        model.midway()
                    name = f"event: {event['type']}\n" if "type" in event else ""
                    self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
                if speak is _chat:
                    self.wfile.write(b"data: [DONE]\n\n")
        return None

    def _begin(self, status, kind, headers=()):
        self.send_response(status)
        for header in (("content-type", kind), *headers):
            self.send_header(*header)
        self.end_headers()


def _listed(step):
    return [step] if isinstance(step, Call) else step


def _pieces(text):
    size = len(text) // 3 + 1
    return [text[start : start + size] for start in range(0, len(text), size)]


def _messages(pieces, calls, request):
    blocks = [({"type": "text", "text": ""}, [{"type": "text_delta", "text": piece} for piece in pieces])]
    if calls:
        blocks = [
            (
                {
                    "type": "tool_use",
                    "id": f"toolu_{len(request['messages'])}_{n}",
                    "name": tool,
                    "input": {},
                },
                [{"type": "input_json_delta", "partial_json": json.dumps(arguments)}],
            )
            for n, (tool, arguments) in enumerate(calls)
        ]
    usage = {"input_tokens": SENT, "output_tokens": 1}
    message = {"id": f"msg_{len(request['messages'])}", "type": "message", "role": "assistant", "content": []}
    yield {"type": "message_start", "message": {**message, "model": request["model"], "usage": usage}}
    for index, (block, deltas) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    stop = {"stop_reason": "tool_use" if calls else "end_turn"}
    yield {"type": "message_delta", "delta": stop, "usage": {"output_tokens": RECEIVED}}
    yield {"type": "message_stop"}


def _responses(pieces, calls, request):
    yield {"type": "response.created", "response": {"id": "resp_1"}}
    for n, call in enumerate(calls):
        item = {"call_id": f"call_{len(request['input'])}_{n}", "name": call.tool}
        if isinstance(call.arguments, str):
            item |= {"type": "custom_tool_call", "input": call.arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(call.arguments)}
        yield {"type": "response.output_item.done", "item": item}
    if pieces:
        item = {"type": "message", "role": "assistant", "id": "msg_1", "content": []}
        yield {"type": "response.output_item.added", "item": item}
        yield from ({"type": "response.output_text.delta", "delta": piece} for piece in pieces)
        content = [{"type": "output_text", "text": "".join(pieces)}]
        yield {"type": "response.output_item.done", "item": {**item, "content": content}}
    usage = {"input_tokens": SENT, "output_tokens": RECEIVED, "total_tokens": SENT + RECEIVED}
    yield {"type": "response.completed", "response": {"id": "resp_1", "usage": usage}}


def _gemini(pieces, calls, request):
    parts = [{"text": piece} for piece in pieces]
    parts += [{"functionCall": {"name": call.tool, "args": call.arguments}} for call in calls]
    for part in parts[:-1]:
        yield {"candidates": [{"content": {"role": "model", "parts": [part]}}]}
    usage = {"promptTokenCount": SENT, "candidatesTokenCount": RECEIVED, "totalTokenCount": SENT + RECEIVED}
    last = {"content": {"role": "model", "parts": parts[-1:]}, "finishReason": "STOP"}
    yield {"candidates": [last], "usageMetadata": usage}


def _chat(pieces, calls, request):
    def chunk(delta, finish=None, **more):
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        return {
            "id": "chat_1",
            "object": "chat.completion.chunk",
            "model": request["model"],
            "choices": choices,
            **more,
        }

    yield chunk({"role": "assistant"})
    yield from (chunk({"content": piece}) for piece in pieces)
    for n, call in enumerate(calls):
        function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
        name = f"call_{len(request['messages'])}_{n}"
        yield chunk({"tool_calls": [{"index": n, "id": name, "type": "function", "function": function}]})
    usage = {"prompt_tokens": SENT, "completion_tokens": RECEIVED, "total_tokens": SENT + RECEIVED}
    yield chunk({}, "tool_calls" if calls else "stop", usage=usage)


_PROTOCOLS = {
    "/v1/messages": _messages,
    "/responses": _responses,
    ":streamGenerateContent": _gemini,
    "/chat/completions": _chat,
}
