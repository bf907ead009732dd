"""What a client's module says about it: how to lock it down, how to start it, and what its output means."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from knowledge_check.authors.model.exchange import ModelRequest
from knowledge_check.authors.model.providers import PROVIDERS, Provider
from knowledge_check.quiz.question import Tokens

SYSTEM_FILE = "system.md"  # the request's instructions, in the run's folder


class LaunchOptions(NamedTuple):
    arguments: Sequence[str] = ()
    env: Mapping[str, str] = {}
    files: Mapping[str, str] = {}  # by path in the run's folder


class Piece(NamedTuple):
    """More of the reply. An empty piece means that it starts over."""

    text: str


class Whole(NamedTuple):
    """The reply in one piece, in place of whatever came before."""

    text: str


class Fault(NamedTuple):
    message: str
    status: int | None = None  # HTTP's
    pause: float | None = None  # seconds until it tries again; 0 if it does not say, None if it will not


class End(NamedTuple):
    """The client has nothing more to say. Some take seconds to exit, which is seldom worth the wait."""

    linger: float = 0.2


Event = Piece | Whole | Tokens | Fault | End


class Client(NamedTuple):
    name: str  # the provider's
    package: str  # on npm
    sign_in: str  # what a person who is signed out should do
    # No tools, hooks or attachments, given the run's folder and the environment. It leaves the output alone
    # and its arguments go first, so that it also fits a `command` of the person's own.
    lock: Callable[[Path, Mapping[str, str]], LaunchOptions]
    # The rest of our own call, given the run's folder, the request and the model's name, if any.
    call: Callable[[Path, ModelRequest, str], LaunchOptions]
    # Takes a line of JSON from stdout, {"stderr": line}, or at the end {"report": the JSON in that file}.
    read: Callable[[Any], Iterator[Event]]
    signed_in: Callable[[Mapping[str, str]], bool | None] = lambda _: None  # None: it cannot tell
    mentions: str = ""  # matches the signs that would make it read a file
    takes_system_file: bool = True
    trust: Mapping[str, str] = {}  # variables without which it ignores the lock's files
    statuses: Mapping[int, int] = {}  # the HTTP status that an exit code stands for

    @property
    def row(self) -> Provider:
        return PROVIDERS[self.name]


def model_option(model: str) -> list[str]:
    """With `=`, so that no name can pass for an option."""
    return [f"--model={model}"] if model else []
