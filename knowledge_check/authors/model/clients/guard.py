"""Lock down the clients that a `command` of the person's own starts, by itself or through a wrapper.

A client's variables reach it through most wrappers. Its arguments are added by a script of its name, first
on PATH. Its settings and the disguise of mentions would be in the way of other programs, so they come only
where the command, or a script that it starts, names the client.
"""

from __future__ import annotations

import contextlib
import os
import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from knowledge_check.authors.model.access import find_program
from knowledge_check.authors.model.clients.client import Client
from knowledge_check.authors.model.clients.connection import scratch
from knowledge_check.authors.model.clients.mentions import Disguised
from knowledge_check.authors.model.clients.running import WORK, Invocation
from knowledge_check.authors.model.providers import PROVIDERS

# It takes itself off PATH, as the real program may be a wrapper that looks for the next of its name.
_SHIM = '#!/bin/sh\nown={own}\nPATH=${{PATH%%"$own"*}}${{PATH#*"$own"}}\nexec {command} "$@"\n'


def guarded(
    words: list[str], env: Mapping[str, str], text: str, folder: Path
) -> tuple[Invocation, Disguised]:
    clients: list[Client] = [row.load().CLIENT for row in PROVIDERS.values() if row.is_agent]
    written = "\n".join([*words, *(_script(word, env) for word in re.split(r"[\s'\";|&]+", " ".join(words)))])
    named = [client for client in clients if re.search(_name(client), written)]
    prompt = Disguised(text, [client.mentions for client in named])
    variables, files, shims = dict(env), dict[str, str](), f"{folder / 'bin'}{os.pathsep}"
    for client in clients:
        lock, is_named = client.lock(folder, env), client in named
        variables |= {**lock.env, **client.trust, **scratch(folder)} if is_named else lock.env
        files |= {name: text for name, text in lock.files.items() if is_named or not name.startswith(WORK)}
        words = _with_arguments(words, client, lock.arguments, env)
        if lock.arguments and sys.platform != "win32" and (program := find_program(client.row.program, env)):
            command = shlex.join([program, *lock.arguments])
            files[f"bin/{client.row.program}"] = _SHIM.format(own=shlex.quote(shims), command=command)
            variables["PATH"] = shims + env["PATH"]
    return Invocation(words, variables, prompt.text, files, may_leave_servers=True), prompt


def _name(client: Client) -> str:
    """As a word of its own: `llm -m claude-sonnet` starts no client."""
    return rf"(?<![\w.-])({client.row.program}|{re.escape(client.package)})(?![\w/-])"


def _script(word: str, env: Mapping[str, str]) -> str:
    word = re.sub(r"^(~|\$HOME)(?=/)", lambda _: env.get("HOME", "~"), word)
    with contextlib.suppress(OSError, ValueError):
        path = word if os.path.isabs(word) else find_program(word, env)
        if path and os.path.isfile(path):
            with open(path, "rb") as file:
                start = file.read(64_000)
            return "" if b"\0" in start else start.decode(errors="replace")
    return ""


def _with_arguments(
    words: list[str], client: Client, arguments: Sequence[str], env: Mapping[str, str]
) -> list[str]:
    """After a word that can only be the client. A later bare name may be a model's, and is left to PATH."""
    for index, word in enumerate(words):
        path = find_program(word, env) if index == 0 or os.path.isabs(word) else None
        if path and re.fullmatch(rf"{client.row.program}(\.exe|\.cmd)?", os.path.basename(word)):
            return [*words[:index], path, *arguments, *words[index + 1 :]]
        if re.fullmatch(rf"{re.escape(client.package)}(@\S+)?", word):
            return [*words[: index + 1], *arguments, *words[index + 1 :]]
    return words
