"""The models that a person could choose. Nothing here sends code, or picks one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from knowledge_check.authors.model import access
from knowledge_check.authors.model.providers import PROVIDERS
from knowledge_check.errors import Failure
from knowledge_check.isolation import Child
from knowledge_check.settings.schema import Settings

SECONDS = 2.5  # for all of them to answer, side by side


class AvailableModel(NamedTuple):
    provider: str
    title: str
    base_url: str = ""
    model: str = ""
    obstacle: str = ""  # why it cannot be used as it is

    @property
    def settings(self) -> Settings:
        return Settings(provider=self.provider, base_url=self.base_url, model=self.model)


_OLLAMA = AvailableModel("ollama", "Ollama")
_LM_STUDIO = AvailableModel("openai", "LM Studio", "http://localhost:1234/v1")
_LLAMA_CPP = AvailableModel("openai", "llama.cpp", "http://localhost:8080/v1")


def at_hand(env: Mapping[str, str]) -> Iterator[AvailableModel]:
    """By PATH and variables alone: it starts no program and opens no connection."""
    for row in PROVIDERS.values():
        if access.find_program(row.program, env) or (row.name == "ollama" and _has_address("ollama", env)):
            yield AvailableModel(row.name, row.title)
    if access.credentials(env):
        yield AvailableModel("anthropic", PROVIDERS["anthropic"].title)
    if _has_address("openai", env):
        yield AvailableModel("openai", "Your OpenAI-compatible server")
        return
    for program, server in (("lms", _LM_STUDIO), ("llama-server", _LLAMA_CPP)):
        if access.find_program(program, env):
            yield server
    if access.server_key(Settings(provider="openai"), env):
        yield AvailableModel("openai", PROVIDERS["openai"].title)


def within_reach(env: Mapping[str, str], *, guess: bool = False) -> list[AvailableModel]:
    """Asks each agent whether it is signed in, and each server for its models.

    A server in a container leaves no sign on PATH. With `guess`, the ports that only one uses are tried too.
    """
    known = list(at_hand(env))
    guesses = [each for each in (_OLLAMA, _LM_STUDIO) if guess and not _has_address(each.provider, env)]
    candidates = dict.fromkeys([*known, *guesses])
    for option in candidates:  # once for all the children, and before their time starts
        PROVIDERS[option.provider].load()
    asked = [(option, Child(_examined, option, dict(env), seconds=SECONDS)) for option in candidates]
    options = []
    for option, child in asked:
        try:
            found = child.result()
        except Failure:  # a slow agent may still be signed in
            found = option._replace(obstacle="" if PROVIDERS[option.provider].is_agent else "not answering")
        if option in known or not found.obstacle:
            options.append(found)
    return options


def default_model(settings: Settings, env: Mapping[str, str]) -> str:
    """The model that a server would be asked for if none were named, or ""."""
    row = PROVIDERS[settings.provider]
    if not row.url or access.lack(settings, env):
        return ""
    name: str = row.load().default_model(settings, env)
    return name


def _examined(option: AvailableModel, env: dict[str, str]) -> AvailableModel:
    row = PROVIDERS[option.provider]
    if not row.url:
        return option._replace(obstacle="signed out" * row.is_signed_out(env))
    if option.base_url:  # a guess, which is owed no key
        env.pop(row.key_variable, None)
    if model := default_model(option.settings, env):
        return option._replace(model=model)
    is_local = row.name == "ollama" or option.base_url
    return option._replace(obstacle="not running, or without a model" if is_local else "needs --model NAME")


def _has_address(provider: str, env: Mapping[str, str]) -> bool:
    return bool(env.get(PROVIDERS[provider].url_variable, "").strip())
