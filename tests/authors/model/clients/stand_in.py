"""Plays a scene that record.py took from a real client, and notes how it was started.

Its arguments are the scene's file, then the client's own. Where the client had not exited, it hangs.
"""

import json
import os
import sys
import time
from pathlib import Path

path, *arguments = sys.argv[1:]
scene = json.loads(Path(path).read_text())
files = {str(file): file.read_text() for file in Path().rglob("*") if file.is_file()}
with open(Path(path).with_name("started"), "a") as notes:
    start = {"arguments": arguments, "env": dict(os.environ), "files": files, "stdin": sys.stdin.read()}
    print(json.dumps({**start, "cwd": os.getcwd()}), file=notes)
if scene.get("report"):
    Path(arguments[arguments.index("--usage-output-file") + 1]).write_text("\n".join(scene["report"]))
for name in ("stderr", "stdout"):
    for line in scene.get(name, ()):
        print(line, file=getattr(sys, name), flush=True)
if scene["status"] is None:
    time.sleep(600)
sys.exit(scene["status"])
