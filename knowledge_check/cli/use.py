"""`use`."""

from __future__ import annotations

import os
import sys
from pathlib import Path

import click

from knowledge_check.authors.model import destination, outages, reach
from knowledge_check.authors.model.providers import PROVIDERS
from knowledge_check.authors.model.suggesting import command_for
from knowledge_check.cli.parts import find_repository
from knowledge_check.errors import Failure, UsageError
from knowledge_check.settings import locations
from knowledge_check.settings.schema import Settings, suggestion
from knowledge_check.settings.sources import load_settings
from knowledge_check.setup import choosing
from knowledge_check.setup.author import what_leaves
from knowledge_check.terminal.screen import Screen

_NAMES = (*PROVIDERS, choosing.BUILTIN)


@click.command("use", epilog=f"PROVIDER is one of: {', '.join(_NAMES)}.")
@click.argument(
    "provider", required=False, shell_complete=lambda _, __, start: [n for n in _NAMES if n.startswith(start)]
)
@click.option("--model", help="The model's id, as the provider spells it.")
@click.option("--base-url", help="The server's address.")
def use_command(provider: str | None, model: str | None, base_url: str | None) -> None:
    """List the models within reach, or choose one after a trial call that holds no code.

    The choice is saved in your own settings, for every repository. `use builtin` sends nothing.
    """
    screen, env = Screen(sys.stdout, os.environ), os.environ
    provider = (provider or "").strip().lower()
    if provider and provider not in _NAMES:
        raise UsageError(f"There is no provider '{provider}'. {suggestion(provider, _NAMES)}")
    if provider not in PROVIDERS and (model or base_url):
        raise UsageError("--model and --base-url go with a provider, as in `use ollama --model NAME`.")
    if not provider:
        outages.forget(env)
        _list(screen)
        return
    if provider == choosing.BUILTIN:
        choosing.adopt_builtin(env)
        saved = Settings(author=choosing.BUILTIN)
        screen.say(f"Saved in {locations.user_file(env)}.")
    else:
        saved = choose(screen, provider, model, base_url)
    screen.say(what_leaves(saved, env))
    for line in choosing.overruled(saved, _root(), env):
        screen.say(line, "yellow")


def choose(screen: Screen, provider: str, model: str | None, base_url: str | None) -> Settings:
    with screen.working(f"Trying {provider}, with no code"):
        settings = choosing.proposed(os.environ, provider, model=model, base_url=base_url)
        choosing.adopt(settings, os.environ)
    who = f"{provider} ({settings.model})" if settings.model else provider
    screen.say(f"{who} answered, and is saved in {locations.user_file(os.environ)}.", "green")
    return settings


def _list(screen: Screen) -> None:
    env = os.environ
    screen.say(what_leaves(load_settings(_root(), env), env))
    options = reach.within_reach(env, guess=True)
    screen.heading("Within reach" if options else "Nothing else was found")
    for option in sorted(options, key=lambda option: bool(option.obstacle)):
        notes = ", ".join(filter(None, (option.title, option.model, option.obstacle)))
        screen.say(command_for(option), "dim" if option.obstacle else "bold")
        screen.say(f"{notes}: code would go to {destination(option.settings, env)}", indent=4)
    others = [name for name in _NAMES if all(option.provider != name for option in options)]
    screen.show()
    screen.say(f"`knowledge-check use PROVIDER` also takes {', '.join(others)}, with --model and --base-url.")


def _root() -> Path | None:
    try:
        return find_repository().root
    except Failure:  # the choice is the person's, and needs no repository
        return None
