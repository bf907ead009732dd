"""Choose who writes one person's questions: try it with no code, then save it in their settings."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping

from knowledge_check.authors.model import access, connect, outages, reach
from knowledge_check.authors.model.exchange import ModelRequest, one_of, record
from knowledge_check.authors.model.providers import PROVIDERS
from knowledge_check.authors.port import AuthorError
from knowledge_check.errors import Failure, UsageError
from knowledge_check.isolation import ChildFailed, isolated
from knowledge_check.settings.saving import own_settings, save_settings
from knowledge_check.settings.schema import Settings, own_that_apply
from knowledge_check.settings.sources import Root, choices, load_settings

BUILTIN = "builtin"

_TRIAL = ModelRequest(
    "You reply with JSON and nothing else.",
    'This is a test of the connection. Reply with {"ready": "yes"}.',
    record(ready=one_of("yes")),
    max_tokens=1_000,
)


def proposed(env: Mapping[str, str], provider: str, *, model: str | None, base_url: str | None) -> Settings:
    """What was saved for this provider carries over, and what was saved for another does not."""
    row = PROVIDERS[provider]
    if base_url and row.is_agent:
        raise UsageError(f"{row.title} has its own settings for a server. Leave out --base-url.")
    kept = own_that_apply(own_settings(env), {"provider": provider})
    model, base_url = (
        (env.get(f"KNOWLEDGE_CHECK_{key.upper()}") or kept.get(key, "") if given is None else given).strip()
        for key, given in (("model", model), ("base_url", base_url))
    )
    timeout = load_settings(None, env).timeout
    settings = Settings(author="claude", provider=provider, model=model, base_url=base_url, timeout=timeout)
    if row.url and (base_url or env.get(row.url_variable, "").strip()):
        # Saved, so that code goes to the same place from an editor that lacks the variable.
        settings = settings._replace(base_url=access.base_url(settings, env))
    if row.url and not model:
        with contextlib.suppress(ChildFailed):  # the trial will say what is wrong
            model = isolated(reach.default_model, settings, dict(env), seconds=2 * reach.SECONDS)
    return settings._replace(model=model)


def adopt(settings: Settings, env: Mapping[str, str]) -> None:
    """Nothing is saved unless the trial call works."""
    outages.forget(env)
    try:
        if lack := access.lack(settings, env):
            raise AuthorError(f"{lack.what} ({lack.remedy})")
        connect(settings, env).send(_TRIAL, settings.timeout).data()
    except AuthorError as error:
        raise Failure(f"Could not use {settings.provider}: {error.cause}. Nothing was saved.") from None
    chosen = {"provider": settings.provider, "model": settings.model, "base_url": settings.base_url}
    save_settings(env, {**chosen, "author": ""})


def adopt_builtin(env: Mapping[str, str]) -> None:
    """The provider's settings stay, for the way back."""
    outages.forget(env)
    save_settings(env, {"author": BUILTIN})


def overruled(saved: Settings, root: Root, env: Mapping[str, str]) -> Iterator[str]:
    """A line for each variable or file that keeps the choice from having effect here."""
    keys = ("author",) if saved.author == BUILTIN else ("author", "provider", "model", "base_url")
    with contextlib.suppress(UsageError):  # a repository's broken file is no part of this choice
        for key, (value, origin) in choices(root, env).items():
            is_same = value == getattr(saved, key) or (value, saved.author) == ("auto", "claude")
            if key in keys and not is_same:
                yield f"Here, {origin} sets `{key}`, and wins over your choice."
