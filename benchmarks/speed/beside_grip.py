"""Our hook and grip's on the same changes, in turns."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Iterator
from pathlib import Path

import pexpect

from benchmarks.speed.contenders import GRIP_QUESTION, Contender, grip_environment, reply, timed
from benchmarks.speed.workloads import module, modules, schema
from tests.support.claude_server import ClaudeServer

MODEL_SECONDS = 8
PROMPT = "›"


def rows(folder: Path, program: Path, grip_program: Path, runs: int) -> Iterator[tuple[str, ...]]:
    with ClaudeServer(reply, strict=False) as server:
        ours = Contender(folder / "ours", program, {})
        grip = Contender(folder / "grip", grip_program, grip_environment(server), "--stage", "pre-commit")
        yield from _idle(ours, grip, runs)
        server.delay = MODEL_SECONDS
        yield from _first_question(ours, grip, server, runs)
        server.delay = 0
        yield _characters(ours, grip, server)


def _interleaved(
    name: str, runs: int, ours: Callable[[int], float], theirs: Callable[[int], float]
) -> tuple[str, ...]:
    pairs = [(ours(run), theirs(run)) for run in range(runs + 1)][1:]  # the first warms caches
    our_time, their_time = (statistics.median(side) for side in zip(*pairs, strict=True))
    return (
        name,
        f"{our_time:.3f} s",
        f"{their_time:.3f} s",
        f"{statistics.median(a / b for a, b in pairs):.2f}",
    )


def _idle(ours: Contender, grip: Contender, runs: int) -> Iterator[tuple[str, ...]]:
    def nothing_staged(_: int) -> float:
        return grip.hook()

    def mechanical(run: int) -> float:
        ours.only_stage(
            {"shop/base.py": f"# note {run}\n" + module(300, "base").replace("amount):", "amount,):", 3)}
        )
        return ours.hook()

    python = [str(ours.program.with_name("python")), "-c", "pass"]
    yield _interleaved("`python -c pass`", runs, lambda _: timed(python, ours), nothing_staged)
    yield _interleaved("Nothing staged", runs, lambda _: ours.hook(), nothing_staged)
    ours.only_stage(modules(50, 1, "idle"))
    yield _interleaved("Mode off", runs, lambda _: ours.hook({"KNOWLEDGE_CHECK_MODE": "off"}), nothing_staged)
    ours.call("override")
    yield _interleaved("All settled", runs, lambda _: ours.hook(), nothing_staged)
    yield _interleaved("Mechanical change (grip: nothing staged)", runs, mechanical, nothing_staged)


def _first_question(
    ours: Contender, grip: Contender, server: ClaudeServer, runs: int
) -> Iterator[tuple[str, ...]]:
    def fresh(box: Contender, salt: str, shown: str, env: dict[str, str] | None = None) -> float:
        box.only_stage(modules(50, 1, salt))
        return box.until(shown, env)

    def prepared(run: int) -> float:
        ours.only_stage(modules(50, 1, f"prepared{run}"))
        ours.call("prepare", "--wait", env=server.env)
        return ours.until(PROMPT, server.env)

    def brief(run: int) -> float:
        ours.only_stage(schema(run))
        return ours.until("Waiting for", server.env)

    alone = statistics.median(fresh(ours, f"alone{run}", PROMPT) for run in range(runs))
    yield "First question, built-in author, 50 lines", f"{alone:.3f} s", "", ""
    cases: dict[str, Callable[[int], float]] = {
        "a built-in question opens": lambda run: fresh(ours, f"opener{run}", PROMPT, server.env),
        "prepared quiz": prepared,
        "neither, until the brief and progress": brief,
    }
    for number, (name, case) in enumerate(cases.items()):
        yield _interleaved(
            f"First question, model taking {MODEL_SECONDS} s: {name}",
            max(1, runs // 7),
            case,
            lambda run, number=number: fresh(grip, f"case{number}_{run}", GRIP_QUESTION),  # type: ignore[misc]
        )


def _characters(ours: Contender, grip: Contender, server: ClaudeServer) -> tuple[str, ...]:
    sent, calls = [], []
    for box in (ours, grip):
        box.only_stage(modules(5000, 20, "large"))
        server.requests.clear()
        session = box.start(server.env)
        while len(server.requests) < 2 and session.child.expect([pexpect.EOF, pexpect.TIMEOUT], timeout=1):
            is_choice = box is ours and "to answer" in session.child.before[-150:]
            # grip reads an answer up to an empty line.
            session.type("?" if is_choice else "The limit is checked before the ledger is written.\n")
        session.child.close(force=True)
        sent.append(sum(request.size for request in server.requests))
        calls.append(f"{sent[-1]:,} in {len(server.requests)} calls")
    return "Characters sent for 5,000 lines in 20 files", *calls, f"{sent[0] / sent[1]:.2f}"
