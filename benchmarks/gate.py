"""Time the edit gate against `python -c pass`, taking turns so that both meet the same load.

Run it with the Python of an environment that has the wheel installed: an editable install slows the
baseline, which flatters the ratio.

    python benchmarks/gate.py [RUNS]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TARGET = 3
PROGRAM = str(Path(sys.executable).with_name("knowledge-check"))

# name: (the repository's settings, a `gate` command to run first, whether the edit is denied)
CASES = {
    "no settings": ("", (), False),
    "not armed": ("mode: strict\nenforce: false\n", (), False),
    "armed, locked": ("enforce: true\n", (), True),
    "armed, open": ("enforce: true\n", ("skip", "rename"), False),
    "armed, overridden": ("enforce: true\n", ("override", "--session", "one"), False),
}


class Case:
    def __init__(self, folder, settings, first, denied):
        self.root, self.denied = folder / "repo", denied
        self.env = {"HOME": str(folder), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        (self.root / "src/shop").mkdir(parents=True)
        self.run("git", "init", "-q")
        if settings:
            (self.root / ".knowledge-check.yaml").write_text(settings)
        if first:
            self.run(PROGRAM, "gate", *first)

    def run(self, *command, stdin=b""):
        """Milliseconds, and the output."""
        start = time.perf_counter()
        done = subprocess.run(
            command, cwd=self.root, env=self.env, input=stdin, capture_output=True, check=True
        )
        return 1000 * (time.perf_counter() - start), done.stdout

    def edit(self):
        tool_input = {"file_path": str(self.root / "src/shop/refund.py"), "content": "total = 1\n" * 500}
        payload = {"session_id": "one", "cwd": str(self.root), "hook_event_name": "PreToolUse"}
        payload |= {"tool_name": "Write", "tool_input": tool_input}
        took, output = self.run(PROGRAM, "gate", stdin=json.dumps(payload).encode())
        if bool(output) != self.denied or any(self.root.parent.rglob("gate-error.json")):
            sys.exit(f"The gate failed or decided wrongly: {output!r}")
        return took


def main(runs):
    print("| Case | `python -c pass` | `gate` | Ratio | First call after a change of settings |")
    print("| --- | --- | --- | --- | --- |")
    ratios = []
    for name, setup in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            case = Case(Path(folder), *setup)
            first = case.edit()
            pairs = [(case.run(sys.executable, "-c", "pass")[0], case.edit()) for _ in range(runs)]
        bare, gate = map(statistics.median, zip(*pairs, strict=True))
        ratios.append(gate / bare)
        print(f"| {name} | {bare:.1f} ms | {gate:.1f} ms | {gate / bare:.2f} | {first:.0f} ms |")
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 100))
