"""A loopback stand-in for llama.cpp and Ollama, which puts a test's words into their recorded replies.

`recorded/` holds what llama.cpp build 9222 and Ollama 0.24.0 sent, serving SmolLM2-135M-Instruct.
Replies are as for ClaudeServer: used in order, with the last one repeating.
"""

import json
from dataclasses import replace
from pathlib import Path

from tests.support.claude_server import ClaudeServer, Raw


def recorded(name):
    return (Path(__file__).parent / "recorded" / name).read_text()


def llama_stream(text, finish="stop", read=87):
    first, piece, *_, last, usage, _ = (line[6:] for line in recorded("llama-stream.txt").split("\n") if line)
    piece, usage = json.loads(piece), json.loads(usage)
    usage["usage"]["prompt_tokens"] = read
    events = [first]
    for part in _pieces(text):
        piece["choices"][0]["delta"]["content"] = part
        events.append(json.dumps(piece, ensure_ascii=False))
    events += [last.replace('"stop"', f'"{finish}"'), json.dumps(usage), "[DONE]"]
    return Raw(
        "".join(f"data: {event}\n\n" for event in events), headers={"Content-Type": "text/event-stream"}
    )


def ollama_stream(text, finish="stop", read=87):
    piece, *_, last = map(json.loads, recorded("ollama-stream.txt").splitlines())
    events = [{**piece, "message": {"role": "assistant", "content": part}} for part in _pieces(text)]
    events.append({**last, "done_reason": finish, "prompt_eval_count": read})
    return Raw("".join(f"{json.dumps(event, ensure_ascii=False)}\n" for event in events))


def cut_short(raw):
    return replace(raw, body="".join(raw.body.splitlines(keepends=True)[:6]))


def _pieces(text):
    return [text[at : at + 40] for at in range(0, len(text), 40)]


class LocalServer(ClaudeServer):
    def __init__(self, *replies, context=100_000):
        """A `context` of 0 is a server that does not tell."""
        super().__init__(*replies)
        self.lookups = []
        self.pages = {
            "/v1/models": recorded("llama-models.json").replace('"n_ctx":4096', f'"n_ctx":{context}'),
            "/api/show": recorded("ollama-show.json").replace('length": 8192', f'length": {context}'),
            "/api/tags": recorded("ollama-tags.json"),
        }

    def page(self, path):
        self.lookups.append(path)
        return Raw(self.pages[path]) if path in self.pages else Raw("File Not Found", 404)

    def respond(self, request):
        if not request.path.endswith(("/v1/chat/completions", "/api/chat")):
            return self.page(request.path)
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        while callable(reply):
            reply = reply(request)
        stream = ollama_stream if request.path.endswith("/api/chat") else llama_stream
        return (
            reply
            if isinstance(reply, Raw)
            else stream(reply if isinstance(reply, str) else json.dumps(reply))
        )
