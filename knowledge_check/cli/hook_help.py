"""`hook`, as click knows it: for help and completion. Real calls go straight to `run_hook`."""

import click

from knowledge_check.cli.hook import run_hook


@click.command("hook")
@click.argument("stage", type=click.Choice(["pre-commit", "pre-push"]))
@click.argument("git_arguments", nargs=-1)
@click.option("--auto", is_flag=True, help="An unattended run: ask nothing and settle nothing.")
def hook_command(stage: str, git_arguments: tuple[str, ...], auto: bool) -> int:
    """What git calls."""
    return run_hook(stage, auto=auto)
