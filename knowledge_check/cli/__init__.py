"""The command line. `hook` and `gate` run so often that they start before click is imported."""

import gc
import sys


def main() -> int:
    # A run is short: collections as it goes cost a tenth of it, and the one on the way out as much again.
    gc.set_threshold(200_000)
    arguments = sys.argv[1:]
    if arguments == ["gate"] and not sys.stdin.isatty():
        from knowledge_check.agent.hook import main as gate

        code = gate()
        gc.freeze()
        return code
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    if (
        arguments[:1] == ["hook"]
        and arguments[1:2] in (["pre-commit"], ["pre-push"])
        and "--help" not in arguments
    ):
        from knowledge_check.cli.hook import run_hook

        code = run_hook(arguments[1], auto="--auto" in arguments)
        gc.freeze()
        return code
    from knowledge_check.cli.app import run

    return run(arguments)
