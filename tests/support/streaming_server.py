"""A loopback model whose replies are written by the test, a piece at a time.

    with StreamingServer() as server:
        session = sandbox.terminal("knowledge-check", env=server.env("openai"))
        call = server.next_call()
        call.send('{"questions": [')

It streams as Anthropic's Messages API or as OpenAI's chat completions, by the path that was called.
"""

import contextlib
import json
import queue
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PATIENCE = 100  # seconds


class Call:
    def __init__(self, path, body, connection):
        self.body = body
        self.is_over = threading.Event()
        self._connection = connection
        self._is_openai = "chat/completions" in path
        connection.sendall(
            b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
        )
        if not self._is_openai:
            about = {
                "id": "msg_1",
                "type": "message",
                "role": "assistant",
                "model": "stand-in",
                "content": [],
            }
            self._event("message_start", message={**about, "usage": {"input_tokens": 9, "output_tokens": 0}})
            self._event("content_block_start", index=0, content_block={"type": "text", "text": ""})

    def send(self, text):
        if self._is_openai:
            self._choice(delta={"content": text}, finish_reason=None)
        else:
            self._event("content_block_delta", index=0, delta={"type": "text_delta", "text": text})

    def end(self, text=""):
        if text:
            self.send(text)
        if self._is_openai:
            self._choice(delta={}, finish_reason="stop")
            self._chunk("data: [DONE]\n\n")
        else:
            self._event("content_block_stop", index=0)
            self._event("message_delta", delta={"stop_reason": "end_turn"}, usage={"output_tokens": 9})
            self._event("message_stop")
        with contextlib.suppress(OSError):  # the client need not wait for this
            self._chunk("")

    def cut(self):
        self._connection.shutdown(socket.SHUT_RDWR)

    def _choice(self, **fields):
        self._chunk(f"data: {json.dumps({'choices': [{'index': 0, **fields}]})}\n\n")

    def _event(self, kind, **fields):
        self._chunk(f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n")

    def _chunk(self, text):
        self._connection.sendall(f"{len(text):x}\r\n{text}\r\n".encode())


class StreamingServer:
    def __init__(self):
        self.calls = []
        self._arrivals = queue.Queue()

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.stand_in = self
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        for call in self.calls:
            with contextlib.suppress(OSError):
                call.cut()
        self._http.server_close()

    @property
    def url(self):
        return f"http://127.0.0.1:{self._http.server_port}"

    def env(self, provider):
        if provider == "anthropic":
            return {"ANTHROPIC_API_KEY": "stand-in-key-0123456789", "ANTHROPIC_BASE_URL": self.url}
        settings = {"PROVIDER": provider, "BASE_URL": f"{self.url}/v1", "MODEL": "stand-in"}
        return {f"KNOWLEDGE_CHECK_{name}": value for name, value in settings.items()}

    def next_call(self):
        return self._arrivals.get(timeout=PATIENCE)

    def arrive(self, call):
        self.calls.append(call)
        self._arrivals.put(call)


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        call = Call(self.path, self.rfile.read(int(self.headers["Content-Length"])).decode(), self.connection)
        self.server.stand_in.arrive(call)
        with contextlib.suppress(OSError):
            self.rfile.read(1)  # until the client hangs up
        call.is_over.set()

    def log_message(self, *_):
        pass


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def opening(first, *more):
    """A reply up to the end of these questions."""
    return '{"decision_points": [], "questions": [' + json.dumps(first) + entries(*more)


def entries(*questions):
    return "".join(f", {json.dumps(question)}" for question in questions)


def rest(*questions):
    return entries(*questions) + '], "brief": "Orders gain columns."}'
