"""`completion`."""

import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion_command(context: click.Context, shell: str) -> None:
    """Print the shell's completion script: eval "$(knowledge-check completion bash)"."""
    completion = get_completion_class(shell)
    assert completion
    click.echo(
        completion(context.find_root().command, {}, "knowledge-check", "_KNOWLEDGE_CHECK_COMPLETE").source()
    )
