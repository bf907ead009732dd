"""One request to a model and its reply, whatever carries them."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import resources
from typing import Any, Protocol

from knowledge_check.authors.port import AuthorError, Unavailable
from knowledge_check.errors import UsageError
from knowledge_check.quiz.question import Tokens
from knowledge_check.quiz.question_format import load_json
from knowledge_check.settings.schema import Settings
from knowledge_check.text.escaping import one_line
from knowledge_check.text.redaction import REDACTED, redact

Schema = dict[str, Any]
Listener = Callable[[str], None]

LEAST_SOURCE = 600  # characters

TEXT: Schema = {"type": "string"}
NUMBER: Schema = {"type": "integer"}


@dataclass(frozen=True)
class ModelRequest:
    system: str
    user: str
    schema: Schema
    max_tokens: int = 8_000  # thinking counts towards it

    @property
    def text(self) -> str:
        """The request in one piece, as a command reads it."""
        schema = json.dumps(self.schema, separators=(",", ":"))
        return (
            f"{self.system}\n\n{self.user}\n\nReply with one JSON object that fits this schema:\n{schema}\n"
        )


@dataclass(frozen=True)
class ModelReply:
    text: str
    tokens: Tokens

    def data(self) -> dict[str, Any]:
        # Local reasoning models think aloud first, braces and all.
        text = re.sub(r"(?s)^\s*<think>.*?</think>", "", self.text)
        try:
            data = load_json(text, "the reply")
        except UsageError:
            data = None
        if not isinstance(data, dict):
            raise AuthorError(f"the model's reply was {'not valid JSON' if text.strip() else 'empty'}")
        return data


class Connection(Protocol):
    @property
    def name(self) -> str: ...

    def warm(self) -> None:
        """Do now, once, whatever would otherwise slow every call. It sends nothing."""

    def send(self, request: ModelRequest, seconds: float, listener: Listener | None = None) -> ModelReply:
        """Raises AuthorError, within `seconds`.

        Where the provider streams, `listener` gets each new piece of the reply's text, in this process.
        An empty piece means that the reply starts over.
        """


def source_budget(most: int, room: int | None, bare: ModelRequest) -> int:
    """How many characters of source may join the `bare` request."""
    if room is None:
        return most
    if (left := room - len(bare.text)) < LEAST_SOURCE:
        raise AuthorError("the model's context is too small for the request (give it 8,000 tokens or more)")
    return min(most, left)


def prompt_text(name: str) -> str:
    return (resources.files(__package__) / "prompts" / f"{name}.txt").read_text(encoding="utf-8").strip()


def record(**fields: Schema) -> Schema:
    """Structured output wants closed objects, and writes required fields in the order given."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def list_of(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def one_of(*words: str) -> Schema:
    return {"type": "string", "enum": list(words)}


def sendable(text: str) -> str:
    """Without secrets, and without the lone surrogates that no encoder accepts."""
    return redact(text).encode(errors="replace").decode()


def cause(text: str, env: Mapping[str, str]) -> str:
    """Another program's complaint as one short line. Servers do echo the key that they were sent."""
    for name, value in env.items():
        if len(value.strip()) >= 8 and re.search("KEY|TOKEN|SECRET|PASSWORD|HEADERS", name):
            text = text.replace(value.strip(), REDACTED)
    line = one_line(redact(text[:4000])).rstrip(".")
    return line if len(line) <= 160 else f"{line[:157]}..."


def count(usage: object, *names: str) -> int:
    values = map(usage.get, names) if isinstance(usage, dict) else ()
    return sum(value for value in values if isinstance(value, int))


def wasted(problem: str, tokens: Tokens) -> AuthorError:
    """A reply that is of no use was still paid for."""
    return AuthorError(f"{problem} ({tokens})" if tokens else problem)


def too_slow(who: str, settings: Settings) -> AuthorError:
    return Unavailable(f"{who} did not answer within {settings.timeout} s (the `timeout` setting)")
