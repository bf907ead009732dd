"""Time the commands on awkward text at two sizes, and attack every regular expression.

    python -m benchmarks.growth [--size 100000] [--only WORD] [--program PATH]

Prints CPU seconds, so a busy machine matters little. Exits 1 if anything grows faster than its input.
"""

import os
import sys
import tempfile

import click

from benchmarks.growth import patterns, workloads
from tests.support.sandbox import BIN, Sandbox

MOST_SECONDS = 30
_QUIZ = (("preview", "--author", "builtin"), ("prompt",))
_SOURCE = {f"a/{'a/' * 20}{'a' * 60}.py": "def f(n):\n    return n\n"}
# The file that holds the text, the shapes of that text, and the commands that read it.
KINDS = {
    "plan": (workloads.PLAN, workloads.PLANS, _QUIZ),
    "backlog": ("docs/backlog.md", workloads.BACKLOGS, _QUIZ[:1]),
    "log": ("docs/knowledge-checks/2026-01-02-pr-a.md", workloads.LOGS, [("report", "--uncommitted")]),
    "settings": (".knowledge-check.yaml", workloads.SETTINGS, [("status",)]),
    "attributes": (".gitattributes", workloads.ATTRIBUTES, [("status",)]),
    "code": ("shop.py", workloads.CODE, _QUIZ),
}


def cpu_seconds(program, files, commands):
    """Infinite if a command ran out of time or failed. A refusal is no failure."""
    with tempfile.TemporaryDirectory() as folder:
        box = Sandbox(folder)
        box.commit({"README.md": "Shop\n"})
        box.git("checkout", "-qb", "work")
        box.write({path: text.encode() for path, text in (_SOURCE | files).items()})
        limited = ("sh", "-c", f'ulimit -t {MOST_SECONDS}; ulimit -v 2000000; exec "$@"', "sh", program)
        began = sum(os.times()[2:4])
        is_done = all(box.run(*limited, *command).returncode in (0, 2) for command in commands)
        return sum(os.times()[2:4]) - began if is_done else float("inf")


@click.command()
@click.option(
    "--size", default=100_000, help="Characters in the smaller text; the larger has four times as many."
)
@click.option("--only", default="", help="Only the rows whose name holds this.")
@click.option("--program", default=str(BIN / "knowledge-check"))
def main(size, only, program):
    faults = 0
    click.echo(f"| Text | {size:,} characters | {4 * size:,} | |\n| --- | --- | --- | --- |")
    for kind, (path, shapes, commands) in KINDS.items():
        for name, shape in shapes.items():
            if only in f"{kind}: {name}":
                small, large = (cpu_seconds(program, {path: shape(n)}, commands) for n in (size, 4 * size))
                faults += (is_fault := large >= min(6 * small, MOST_SECONDS / 2))
                click.echo(f"| {kind}: {name} | {small:.2f} s | {large:.2f} s | {'too slow' * is_fault} |")
    uses = list(patterns.uses()) if only in "patterns" else []
    slow = [(use, attack) for use in uses if (attack := patterns.worst(use))]
    for use, attack in slow:
        click.echo(f"{use.place}: {use.pattern.pattern!r} is slow on {attack}")
    click.echo(f"\n{len(slow)} of {len(uses)} uses of a regular expression grow faster than their input.")
    sys.exit(bool(faults or slow))


if __name__ == "__main__":
    main()
