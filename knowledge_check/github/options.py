"""The Action's inputs that are not settings: they belong to the workflow, never to the repository's file."""

from typing import NamedTuple


class Options(NamedTuple):
    max_model_calls: int = 20  # per pull request
    accept_local_log: bool = False
    agents: frozenset[str] = frozenset()  # further coding agents' logins, in lower case
    bot: str = ""  # the login behind the token, where GitHub will not say
