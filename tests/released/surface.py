"""The names that people and their scripts rely on, read from whichever version is being run."""

import click
import yaml

from knowledge_check.cli.app import app
from knowledge_check.settings.schema import Settings
from tests.support.sandbox import PROJECT


def surface():
    action = yaml.safe_load((PROJECT / "action.yml").read_text())
    hooks = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    return [
        *_usages(app, "knowledge-check"),
        *(f"setting {name} = {default!r}" for name, default in Settings()._asdict().items()),
        *(f"action input {name} = {spec.get('default')!r}" for name, spec in action["inputs"].items()),
        *(f"action output {name}" for name in action["outputs"]),
        *(f"pre-commit hook {hook['id']}" for hook in hooks),
    ]


def _usages(command, words):
    yield words
    arguments = [parameter for parameter in command.params if isinstance(parameter, click.Argument)]
    for parameter in command.params:
        if parameter in arguments:
            names = [f"ARGUMENT{arguments.index(parameter) + 1}{'...' * (parameter.nargs < 0)}"]
        else:
            names = [name + " VALUE" * (not parameter.is_flag) for name in parameter.opts]
            names += parameter.secondary_opts
        for name in names:
            yield f"{words} {name}"
            yield from (f"{words} {name}={value}" for value in getattr(parameter.type, "choices", ()))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _usages(command.get_command(context, name), f"{words} {name}")
