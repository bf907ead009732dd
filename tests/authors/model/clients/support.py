"""What the tests of recorded and of real clients share."""

import json
import os
import shlex
import shutil
import sys
import time
from pathlib import Path

from knowledge_check.authors.model.exchange import TEXT, ModelRequest, record
from knowledge_check.authors.model.providers import PROVIDERS
from knowledge_check.settings.schema import Settings
from tests.authors.model.samples import CHOICE, NEW, OLD, OPEN, QUESTIONS
from tests.support.quizzes import front_matter, options_on, play
from tests.support.sandbox import BIN

AGENTS = [name for name, row in PROVIDERS.items() if row.is_agent]
STREAMING = ("claude-code", "copilot", "gemini")
RECORDINGS = Path(__file__).with_name("recordings")
REQUEST = ModelRequest("Be brief.", "Say hello.", record(reply=TEXT))
EXPLANATION = "both routes are covered, a credit is hard to undo, and the total is the ceiling"

# One reply that serves for writing, grading, a dispute and a follow-up.
_CREDITS = [{"quote": concept, "concept": n} for n, concept in enumerate(OPEN["concepts"], 1)]
REPLY = json.dumps(
    {
        **QUESTIONS,
        "grades": [{"id": 1, "form": "explanation", "credits": _CREDITS}],
        "outcome": "stands",
        "reason": "The limit is inclusive.",
        "reply": 'See `amount <= LIMIT`:\n"50" passes.',
    }
)


def built_path(folder, *more):
    """A PATH on which no client of this machine can be found."""
    folder.mkdir(exist_ok=True)
    for name in ("git", "sh", "bash", "env", "cat", "sleep", "touch", "true", "echo", "yes", *more):
        if not (folder / name).exists():
            (folder / name).symlink_to(shutil.which(name))
    if not (folder / "knowledge-check").exists():
        (folder / "knowledge-check").symlink_to(BIN / "knowledge-check")
    return str(folder)


def put(path, content, mode=0o644):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    path.chmod(mode)
    return path


def connect(name, env, **settings):
    return PROVIDERS[name].connect(Settings(provider=name, **settings), env)


def how_it_starts(name):
    """The options that a recording was taken with."""
    client, folder = PROVIDERS[name].load().CLIENT, Path("/run")
    parts = client.lock(folder, {"HOME": "/nowhere"}), client.call(folder, REQUEST, "")
    return {
        "arguments": [word for part in parts for word in part.arguments],
        "env": {**client.trust, **parts[0].env, **parts[1].env},
        "files": {**parts[0].files, **parts[1].files},
    }


def recording(name):
    return json.loads((RECORDINGS / f"{name}.json").read_text())


def stand_in(folder, name, scene):
    """A new PATH, with a program of the client's name. `scene` is a scene, or a recorded one's name."""
    played = put(folder / "scene.json", recording(name)["scenes"][scene] if isinstance(scene, str) else scene)
    command = shlex.join([sys.executable, "-IS", str(Path(__file__).with_name("stand_in.py")), str(played)])
    put(folder / "bin" / PROVIDERS[name].program, f'#!/bin/sh\nexec {command} "$@"\n', 0o755)
    return built_path(folder / "bin")


def starts(folder):
    """How the stand-in in `folder` was started, each time."""
    return list(map(json.loads, (folder / "started").read_text().splitlines()))


def ready_to_commit(sandbox, files=NEW):
    sandbox.commit(OLD)
    sandbox.git("checkout", "-qb", "gifts")
    sandbox.env |= {"KNOWLEDGE_CHECK_MODE": "strict", "KNOWLEDGE_CHECK_MIN_LINES": "1"}
    assert sandbox.cli("install").returncode == 0
    sandbox.stage(files)


def commit_with_a_quiz(sandbox):
    """Commit at a terminal, answering what the model asks. Returns the screen and the log's front matter."""

    def answer(screen):
        options = options_on(screen)
        return next((key for key, text in options.items() if text == CHOICE["options"][0]), None) or (
            EXPLANATION if OPEN["prompt"] in screen else "?"
        )

    session = sandbox.terminal("git", "commit", "-m", "gifts", env={"KNOWLEDGE_CHECK_MODE": "on"})
    assert play(session, answer) == 0, session.seen
    assert sandbox.git("log", "-1", "--format=%s") == "gifts"
    return session.seen, front_matter(sandbox.logs()[0]) if sandbox.logs() else {}


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def leftovers(temporary):
    """Runs' folders, and the processes that work in one."""
    found = [path.name for path in temporary.glob("knowledge-check-*")]
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if os.readlink(process / "cwd").startswith(f"{temporary}/"):
                found.append((process / "cmdline").read_text())
        except OSError:
            continue
    return found
