"""A repository with one tool's native hook in it, and ways to time that hook."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from benchmarks.speed.workloads import module
from tests.support.claude_server import ClaudeServer, Request
from tests.support.sandbox import Sandbox, Session

HOOK = ".git/hooks/pre-commit"
GRIP_QUESTION = "Which branch pays first"


class Contender(Sandbox):
    def __init__(self, folder: Path, program: Path, env: dict[str, str], *install_options: str) -> None:
        folder.mkdir()
        super().__init__(folder)
        self.program = program
        self.env |= {"PATH": "/usr/bin:/bin", "TERM": "xterm-256color", "NO_COLOR": "", **env}
        self.commit({"shop/base.py": module(300, "base"), ".knowledge-check.yaml": "mode: on\ncooldown: 0\n"})
        self.git("checkout", "-qb", "work")
        self.call("install", *install_options)

    def call(self, *arguments: str, env: dict[str, str] | None = None) -> None:
        done = self.run(self.program, *arguments, env=env)
        if done.returncode:
            sys.exit(f"{self.program.name} {arguments[0]} failed: {done.stderr}")

    def only_stage(self, files: dict[str, str]) -> None:
        self.git("reset", "-q", "--hard")
        if files:
            self.stage(files)

    def hook(self, env: dict[str, str] | None = None) -> float:
        """The whole hook, with no terminal."""
        return timed([HOOK], self, {"GIT_INDEX_FILE": ".git/index", **(env or {})})

    def start(self, env: dict[str, str] | None = None) -> Session:
        return self.terminal(self.root / HOOK, env={"GIT_INDEX_FILE": ".git/index", **(env or {})})

    def until(self, shown: str, env: dict[str, str] | None = None) -> float:
        """From the hook's start until the text is on the screen."""
        began = time.perf_counter()
        session = self.start(env)
        session.child.expect(shown)
        seconds = time.perf_counter() - began
        session.child.close(force=True)
        return seconds


def timed(command: list[str], box: Sandbox, env: dict[str, str] | None = None) -> float:
    quiet = subprocess.DEVNULL
    began = time.perf_counter()
    process = subprocess.Popen(
        command,
        cwd=box.root,
        env={**box.env, **(env or {})},
        stdin=quiet,
        stdout=quiet,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    _, status = os.waitpid(process.pid, 0)
    seconds = time.perf_counter() - began
    said = process.communicate()[1].decode()
    if status or "Going on without" in said or "missing or broken" in said:
        sys.exit(f"{command[0]} failed: {said}")
    return seconds


def grip_environment(server: ClaudeServer) -> dict[str, str]:
    """Its provider pinned, and every address that it knows pointed at the stand-in."""
    return {
        **server.env,
        "GRIP_PROVIDER": "anthropic",
        "GRIP_BASE_URL": server.url,
        "KEEPAGRIP_URL": server.url,
    }


def reply(request: Request) -> dict[str, Any]:
    """Enough of an answer to keep either tool going."""
    fields = request.schema["properties"]
    if "summary" in fields:
        question = {"question": f"{GRIP_QUESTION}?", "rubric": "The gift branch.", "focus": "behaviour"}
        return {"summary": "Charges.", "questions": [question] * 5}
    if "verdict" in fields:
        return {
            "grades": [{"question_index": n, "score": 20, "feedback": "Yes."} for n in range(5)],
            "verdict": "Good.",
        }
    if "grades" in fields:
        return {
            "grades": [{"id": case["id"], "form": "explanation", "credits": []} for case in request.cases]
        }
    question = {
        "type": "open",
        "topic": "patterns",
        "concept": "order of the guards",
        "prompt": "Why does the limit come first?",
        "concepts": ["nothing is written", "every route is covered", "callers see an error"],
        "explanation": "The ledger would otherwise hold a charge that never happened.",
        "evidence": [{"path": "shop/part_0.py", "quote": "ledger.record(order, amount)"}],
    }
    return {"brief": "Charges are added.", "questions": [question]}
