"""Very large changes and repositories, and what ten times the usual costs."""

from __future__ import annotations

import contextlib
import sqlite3
import statistics
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.speed.contenders import Contender
from benchmarks.speed.workloads import add_to_main, module, modules

PROMPT = "›"
# In kilobytes, of the largest process. A small parent is needed, as a child starts at its parent's size.
_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def rows(folder: Path, program: Path, runs: int) -> Iterator[tuple[str, ...]]:
    def repository(name: str) -> Contender:
        return Contender(folder / name, program, {})

    yield _measure("100,000-line diff in 200 files", repository("long"), runs, 100_000, 200)
    wide = repository("wide")
    add_to_main(wide, {f"pkg{n % 500}/module_{n}.py": module(20, n) for n in range(50_000)})
    yield _measure("50,000-file repository", wide, runs)
    for lines in (500, 5000):
        yield _measure(f"Diff of {lines:,} lines", repository(f"diff{lines}"), runs, lines, lines // 250)
    growths: dict[str, Callable[[Contender, int], None]] = {
        "History of {:,} checks": _grow_history,
        "{:,} logs": _grow_logs,
    }
    for name, grow in growths.items():
        for count in (1000, 10_000):
            box = repository(f"{grow.__name__}{count}")
            grow(box, count)
            yield _measure(name.format(count), box, runs)


def _measure(name: str, box: Contender, runs: int, lines: int = 50, files: int = 1) -> tuple[str, ...]:
    """Time to the first question from cold caches. Memory is `ask`'s, which does the same and ends."""
    seconds = []
    for run in range(runs):
        box.only_stage(modules(lines, files, run))
        seconds.append(box.until(PROMPT))
    box.only_stage(modules(lines, files, "memory"))
    megabytes = int(box.run(sys.executable, "-c", _PEAK, box.program, "ask", "--staged").stdout) / 1024
    return name, f"{statistics.median(seconds):.2f} s", f"{megabytes:.0f} MB"


def _grow_history(box: Contender, checks: int) -> None:
    """Each check settled 50 statements and asked three questions."""
    clone = str((box.root / ".git").resolve())
    with (
        contextlib.closing(sqlite3.connect(box.home / ".local/share/knowledge-check/history.sqlite3")) as db,
        db,
    ):
        db.executemany(
            "INSERT INTO settled VALUES (?, ?, 'a.py', 1)",
            ((clone, f"+{n:016x}") for n in range(checks * 50)),
        )
        db.executemany(
            "INSERT INTO asked VALUES (?, ?, 'a.py', 'Why?', 0)",
            ((clone, f"{n:020x}") for n in range(checks * 3)),
        )
        db.executemany(
            "INSERT INTO checks VALUES (?, ?, ?, 'pr', 100, 'pass', NULL)",
            ((clone, n, n) for n in range(checks)),
        )


def _grow_logs(box: Contender, logs: int) -> None:
    add_to_main(
        box,
        {f"docs/knowledge-checks/2026-01-01-pr-{n}.md": f"---\nticket: T-{n}\n---\n" for n in range(logs)},
    )
