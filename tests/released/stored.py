"""Puts back what release 0.1.0 wrote. `write_fixtures.py` tells how each file came about."""

import contextlib
import json
import re
import sqlite3
import time
from datetime import date, timedelta
from pathlib import Path

from tests.support.sandbox import BIN

STORED = Path(__file__).with_name("0.1.0")
_WRITTEN = json.loads((STORED / "clone/written.json").read_text())
_SECONDS = re.compile(r"\b1\.\d+e\+09|\b1\d{9}\.\d+")


def as_of_yesterday(text):
    """Quizzes expire and reviews fall due, so every time is moved: the clone is always one day old."""
    days = date.today() - timedelta(1) - date.fromisoformat(_WRITTEN["date"])
    seconds = time.time() - 86400 - _WRITTEN["at"]
    text = _SECONDS.sub(lambda found: repr(float(found[0]) + seconds), text)
    return re.sub(r"\d{4}-\d\d-\d\d", lambda found: str(date.fromisoformat(found[0]) + days), text)


def printed(command):
    """What the release printed, once it had written the rest."""
    return json.loads(as_of_yesterday((STORED / f"clone/printed/{command}.json").read_text()))


def import_repository(box, name, branch):
    """From `git fast-export`, so every object has the id that it had."""
    box.git("fast-import", "--quiet", stdin=(STORED / name).read_text())
    box.git("checkout", "-qf", branch)


def restore_clone(box):
    import_repository(box, "clone/repository.txt", "SHOP-7-fees")
    for script in (STORED / "clone/hooks").iterdir():
        hook = box.root / ".git/hooks" / script.name
        hook.write_text(script.read_text().replace("@PROGRAM@", str(BIN / "knowledge-check")))
        hook.chmod(0o755)
    dump = as_of_yesterday((STORED / "clone/history.sql").read_text())
    folder = box.home / ".local/share/knowledge-check"
    folder.mkdir(parents=True)
    with contextlib.closing(sqlite3.connect(folder / "history.sqlite3")) as history:
        history.executescript(dump.replace("@CLONE@", str(box.root.resolve())))


def restore_log(box, name):
    (log,) = (STORED / "clone/logs" / name).iterdir()
    path = f"docs/knowledge-checks/{as_of_yesterday(log.name)}"
    box.write({path: as_of_yesterday(log.read_text())})
    return path
