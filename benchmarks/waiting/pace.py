"""The reply at a model's pace. Run as a program, it prints that as `claude -p` would."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path

REPLY = Path(__file__).with_name("reply.json").read_text()
PIECE = 12  # characters, about three tokens


def pieces(silence: float, rate: float) -> Iterator[str]:
    """Nothing for `silence` seconds, then `rate` characters a second."""
    start = time.monotonic() + silence
    for at in range(0, len(REPLY), PIECE):
        time.sleep(max(0, start + (at + PIECE) / rate - time.monotonic()))
        yield REPLY[at : at + PIECE]


def claude_lines(silence: float, rate: float) -> Iterator[str]:
    yield json.dumps({"type": "stream_event", "event": {"type": "message_start"}})
    for piece in pieces(silence, rate):
        event = {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": piece}}
        yield json.dumps({"type": "stream_event", "event": event})
    usage = {"input_tokens": 2000, "output_tokens": 1500}
    yield json.dumps(
        {"type": "result", "subtype": "success", "is_error": False, "result": REPLY, "usage": usage}
    )


if __name__ == "__main__":
    sys.stdin.read()
    for line in claude_lines(*map(float, sys.argv[1:])):
        print(line, flush=True)
