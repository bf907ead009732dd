"""Errors that reach the person as one line: the cause, then the next step."""


class Failure(Exception):
    """Something on our side went wrong. Hooks warn and let the commit through."""

    exit_code = 3

    @property
    def cause(self) -> str:
        """The message, to stand inside another sentence."""
        return str(self).rstrip(".")


class UsageError(Failure):
    """The command, the settings or an input file needs correcting."""

    exit_code = 2


def cause_of(error: Exception) -> str:
    """For an error that may not be one of ours."""
    return error.cause if isinstance(error, Failure) else f"Unexpected {type(error).__name__}: {error}"
