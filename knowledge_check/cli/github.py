"""`github`, which the Action calls, and `logs pull`."""

from __future__ import annotations

import os
import random
import sys
import time

import click

from knowledge_check.cli.parts import find_repository, say
from knowledge_check.settings.sources import load_settings

_bot_option = click.option(
    "--bot",
    envvar="KNOWLEDGE_CHECK_BOT",
    default="",
    metavar="LOGIN",
    help="The account that posts the comments, if it is not github-actions[bot].",
)


@click.command("github")
@click.option(
    "--max-model-calls",
    envvar="KNOWLEDGE_CHECK_MAX_MODEL_CALLS",
    type=click.IntRange(min=0),
    default=20,
    show_default=True,
    help="Per pull request. After that the built-in author asks.",
)
@click.option(
    "--accept-local-log",
    envvar="KNOWLEDGE_CHECK_ACCEPT_LOCAL_LOG",
    is_flag=True,
    help="Trust a committed passing log whose fingerprint matches the diff.",
)
@click.option(
    "--agents",
    envvar="KNOWLEDGE_CHECK_AGENTS",
    default="",
    metavar="LOGINS",
    help="More accounts to treat as coding agents, separated by commas.",
)
@_bot_option
def github_command(max_model_calls: int, accept_local_log: bool, agents: str, bot: str) -> int:
    """Check a pull request. The GitHub Action calls this.

    Reads the usual GITHUB_* variables, GITHUB_TOKEN among them.
    """
    from knowledge_check.github.action import run_action
    from knowledge_check.github.options import Options

    logins = frozenset(agents.lower().replace(",", " ").split())
    options = Options(max_model_calls, accept_local_log, logins, bot)
    return run_action(dict(os.environ), options, sys.stderr, time.time, time.sleep, random.SystemRandom())


@click.group("logs")
def logs_command() -> None:
    """Fetch the logs of checks that were answered on a pull request."""


@logs_command.command("pull")
@click.argument("number", type=click.IntRange(min=1), required=False)
@click.option("--repo", default="", metavar="OWNER/NAME", help="By default, the upstream or origin remote.")
@_bot_option
def pull_command(number: int | None, repo: str, bot: str) -> int:
    """Stage a pull request's logs for the next commit.

    NUMBER is by default the current branch's pull request. A private repository needs GH_TOKEN or a
    signed-in `gh`.
    """
    from knowledge_check.github.logs import pull_logs
    from knowledge_check.github.remotes import find_remote

    repository = find_repository()
    log_dir = load_settings(repository.worktree, os.environ).log_dir
    remote = find_remote(repository, os.environ, repo)
    with remote.connect(time.time, time.sleep) as github:
        number = number or remote.pull_for(github, repository.branch)
        written, known = pull_logs(github, number, bot, repository, log_dir)
    for path in written:
        click.echo(path)
    if written:
        say("Staged for the next commit. Logs do not count as a change, so a pass carries over.")
    elif known:
        say(f"The logs of #{number} are already in {log_dir}.")
    else:
        say(f"#{number} has no log yet. If the Action posts from another account, name it with --bot.")
    return 0
