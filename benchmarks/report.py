"""Time `report` on 1,000 and on 10,000 logs.

    python -m benchmarks.report [--runs 5] [--days 730] [--keep FOLDER]

Each repository is two years of a simulated team's work: a commit per check, with its log and its
change. Logs come from the real renderer, but for one in ten, written as other tools write them.
Exits 1 if 10,000 logs take over 3 s, or over ten times as long as 1,000.
"""

from __future__ import annotations

import contextlib
import datetime
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

from tests.report.team import simulate_team
from tests.support.sandbox import Sandbox

SIZES = (1_000, 10_000)
MOST_SECONDS = 3.0
OUTPUTS = {"terminal": (), "--json": ("--json",), "--csv": ("--csv",), "--html": ("--html", "-")}


def build(folder: Path, logs: int, days: int) -> Sandbox:
    is_built = (folder / f"team-{logs}-{days}").exists()
    sandbox = Sandbox(folder, f"team-{logs}-{days}")
    if not is_built:
        simulate_team(sandbox, random.Random(1), checks=logs, days=days, last_day=datetime.date.today())
        sandbox.git("repack", "-adq")
    totals = json.loads(sandbox.cli("report", "--json").stdout)["totals"]
    if totals["checks"] != logs:
        raise click.ClickException(f"the report counted {totals['checks']} of {logs} logs")
    return sandbox


def seconds(sandbox: Sandbox, options: tuple[str, ...]) -> tuple[float, float]:
    """On the clock, and of processor time with git's included, which a busy machine distorts less."""
    start, before = time.perf_counter(), os.times()
    done = sandbox.cli("report", *options)
    if done.returncode:
        raise subprocess.CalledProcessError(done.returncode, done.args, stderr=done.stderr)
    after = os.times()
    used = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - start, used


@click.command(help=__doc__)
@click.option("--runs", default=5, show_default=True)
@click.option("--days", default=730, show_default=True, help="How long the team took over these checks.")
@click.option("--keep", type=click.Path(path_type=Path), help="Build the repositories here, or reuse them.")
def main(runs: int, days: int, keep: Path | None) -> None:
    with contextlib.nullcontext(keep) if keep else tempfile.TemporaryDirectory() as folder:
        Path(folder).mkdir(parents=True, exist_ok=True)
        teams = [build(Path(folder), logs, days) for logs in SIZES]
        click.echo(
            "| Output | 1,000 logs | 10,000 logs | Ratio | Processor time | Ratio |\n" + "| --- " * 6 + "|"
        )
        missed = False
        for name, options in OUTPUTS.items():
            interleaved = [[*seconds(teams[0], options), *seconds(teams[1], options)] for _ in range(runs)]
            small, small_used, large, large_used = map(statistics.median, zip(*interleaved, strict=True))
            clock = f"{small:.2f} s | {large:.2f} s | {large / small:.1f}"
            click.echo(f"| {name} | {clock} | {large_used:.2f} s | {large_used / small_used:.1f} |")
            missed |= large > MOST_SECONDS or large > 10 * small
    sys.exit(missed)


if __name__ == "__main__":
    main()
