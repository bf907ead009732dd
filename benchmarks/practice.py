"""Time how long `practice` and `map` take to start. The target is 2 s on a 5,000-file repository.

    python -m benchmarks.practice             a generated repository of 5,000 files
    python -m benchmarks.practice CLONE...    these repositories

Each is timed with no history, then with 40 modules that were last asked about at 40 different commits.
"""

from __future__ import annotations

import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click

from knowledge_check.learner import mastery
from knowledge_check.learner.history import History
from knowledge_check.settings import locations
from tests.support.sandbox import Sandbox

TARGET = 2.0
FILES, MODULES, COMMITS, KNOWN = 5000, 400, 400, 40

_FUNCTIONS = {
    "py": """def {name}(order, user):
    if user.{a} and order.{b} > {n}:
        raise Refused("{name}")
    for item in order.items:
        if item.{c} is None:
            continue
        {other}(item, user)
    try:
        return store.save_{a}(order)
    except Timeout:
        return None

""",
    "ts": """export function {name}(order: Order, user: User) {{
  if (user.{a} && order.{b} > {n}) {{
    throw new Refused("{name}");
  }}
  for (const item of order.items) {{
    if (!item.{c}) continue;
    {other}(item, user);
  }}
  return store.{a}(order);
}}

""",
}
_WORDS = ("banned", "total", "gift", "region", "trial", "weight", "credit", "coupon", "stock", "tax")


def generate(sandbox: Sandbox) -> None:
    """Python and TypeScript files of uneven size, and commits that each rewrite five of them."""
    rng = random.Random(0)
    paths = [f"app/area{n % 20}/part{n % MODULES}/file{n}.{rng.choice(['py', 'ts'])}" for n in range(FILES)]

    def source(path: str) -> str:
        functions = []
        for _ in range(min(400, 1 + int(rng.lognormvariate(2.8, 1)))):
            a, b, c = rng.sample(_WORDS, 3)
            name, other = (f"{word}_{rng.randrange(9999)}" for word in (a, b))
            template = _FUNCTIONS[path.rpartition(".")[2]]
            functions.append(template.format(name=name, other=other, a=a, b=b, c=c, n=rng.randrange(999)))
        return "".join(functions)

    stream = []
    for number in range(COMMITS):
        stream.append(f"commit refs/heads/main\ncommitter Dev <d@example.invalid> {10**9 + number} +0000\n")
        stream.append("data 0\n")
        for path in rng.sample(paths, 5) if number else paths:
            text = source(path)
            stream.append(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n")
    sandbox.git("fast-import", "--quiet", stdin="".join(stream))
    sandbox.git("reset", "-q", "--hard")
    time.sleep(1)  # git rereads files that are as new as its index
    sandbox.git("status")


def give_history(sandbox: Sandbox) -> None:
    modules = [item["module"] for item in sandbox.json("map", "--json")["modules"]]
    commits = sandbox.git("rev-list", f"-{5 * KNOWN}", "HEAD").split()[::5]
    path = Path(locations.history_file(sandbox.env))
    with History(str(path), str(sandbox.repository.common_dir)) as history:
        for number, (module, commit) in enumerate(zip(modules, commits, strict=False)):
            mastery.save(history, mastery.Mastery(module).moved(2 * number, time.time() - 5 * 86400, commit))


def until_prompt(sandbox: Sandbox, *arguments: str) -> float:
    started = time.perf_counter()
    session = sandbox.terminal("knowledge-check", *arguments, env={"NO_COLOR": ""})
    session.expect("›")
    seconds = time.perf_counter() - started
    session.type("q")
    session.finish()
    return seconds


def until_end(sandbox: Sandbox, *arguments: str) -> float:
    started = time.perf_counter()
    if (done := sandbox.cli(*arguments)).returncode:
        raise subprocess.CalledProcessError(done.returncode, arguments, stderr=done.stderr)
    return time.perf_counter() - started


def measure(sandbox: Sandbox, runs: int) -> float:
    """Prints a line for each start, and returns the slowest median."""
    starts: dict[str, Callable[[], float]] = {
        "practice, to the menu": lambda: until_prompt(sandbox, "practice"),
        "practice quick, to the first question": lambda: until_prompt(sandbox, "practice", "quick"),
        "map": lambda: until_end(sandbox, "map"),
    }
    medians = []
    for name, start in starts.items():
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        seconds = [start() for _ in range(runs)]
        cpu = (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) / runs
        medians.append(statistics.median(seconds))
        click.echo(f"    {name:<40}median {medians[-1]:.2f} s, worst {max(seconds):.2f} s, CPU {cpu:.2f} s")
    return max(medians)


@click.command(help=__doc__)
@click.argument("clones", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--runs", default=5, show_default=True)
def main(clones: tuple[Path, ...], runs: int) -> None:
    slowest = 0.0
    for clone in clones or (None,):
        with tempfile.TemporaryDirectory() as folder:
            sandbox = Sandbox(folder)
            if clone:
                sandbox.root = clone.resolve()
            else:
                generate(sandbox)
            sizes = [line.split()[3] for line in sandbox.git("ls-tree", "-rl", "HEAD").split("\n")]
            megabytes = sum(int(size) for size in sizes if size.isdigit()) / 1e6
            click.echo(f"{clone.name if clone else 'generated'}: {len(sizes):,} files, {megabytes:.0f} MB")
            click.echo("  no history")
            slowest = max(slowest, measure(sandbox, runs))
            give_history(sandbox)
            click.echo("  with history")
            slowest = max(slowest, measure(sandbox, runs))
    click.echo(f"Slowest median {slowest:.2f} s; the target is {TARGET:g} s.")
    sys.exit(slowest > TARGET)


if __name__ == "__main__":
    main()
