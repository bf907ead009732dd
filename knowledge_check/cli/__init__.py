"""The command line. `hook` and `gate` run so often that they start before click is imported."""

import gc
import sys


def main() -> int:
    arguments = sys.argv[1:]
    if arguments == ["gate"] and not sys.stdin.isatty():
        from knowledge_check.agent.hook import main as gate

        return gate()
    gc.set_threshold(200_000)  # a run is short, and the default costs a tenth of it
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
        gc.freeze()  # spares a last collection on the way out
        return code
    from knowledge_check.cli.app import run

    return run(arguments)
