"""Record what the real clients print, for stand_in.py to play. `make record-agents` runs this."""

import contextlib
import json
import sys
import tempfile
from pathlib import Path
from unittest import mock

from knowledge_check.authors.model.clients import connection
from knowledge_check.authors.model.providers import PROVIDERS
from knowledge_check.authors.port import AuthorError
from tests.authors.model.clients import real
from tests.authors.model.clients.scripted_model import Call, ScriptedModel
from tests.authors.model.clients.support import AGENTS, RECORDINGS, REPLY, REQUEST, connect, how_it_starts
from tests.support.sandbox import Sandbox


def scenes(name):
    replies = iter([Call("shell", {"command": "ls"}), REPLY])
    return {
        "reply": lambda request: REPLY,
        "tool": lambda request: next(replies),
        "rejected": lambda request: real.REJECTED,
        "busy": lambda request: real.BUSY,
        "spent": lambda request: real.SPENT[name],
        "broken": lambda request: real.BROKEN,
        "offline": lambda request: REPLY,  # behind a port at which nothing listens
        "unknown flag": lambda request: REPLY,
        **({} if name == "opencode" else {"signed out": None}),  # OpenCode needs no login
    }


def take(name, scene, script):
    taken = {}

    class Recorded(connection.Run):
        def follow(self, job):
            if scene == "unknown flag":
                job = job._replace(arguments=[*job.arguments, "--retired-flag"])
            return super().follow(job)

        def __exit__(self, *error):
            taken["status"] = self.status  # None: it had not exited
            for stream in ("stdout", "stderr", "report"):
                text = self.read(stream).decode().replace(str(self.folder), "/run")
                for path, neutral in places.items():
                    text = text.replace(path, neutral)
                taken[stream] = text.splitlines()
            super().__exit__(*error)

    with tempfile.TemporaryDirectory() as folder, ScriptedModel(script) as model:
        sandbox = Sandbox(folder)
        real.install(sandbox)
        clients = Path(sandbox.env["PATH"].partition(":")[0]).parent
        places = {folder: "/sandbox", str(clients): "/node_modules", model.url: "http://model.invalid"}
        if script:
            real.sign_in(sandbox, name, "http://127.0.0.1:8787" if scene == "offline" else model.url)
        with mock.patch.object(connection, "Run", Recorded), contextlib.suppress(AuthorError):
            connect(name, sandbox.env).send(REQUEST, 90)
        package = json.loads((clients / PROVIDERS[name].load().CLIENT.package / "package.json").read_text())
    return taken, package["version"]


def main(names):
    for name in names:
        recording = {"version": "", "start": how_it_starts(name), "scenes": {}}
        for scene, script in scenes(name).items():
            recording["scenes"][scene], recording["version"] = take(name, scene, script)
        (RECORDINGS / f"{name}.json").write_text(json.dumps(recording, indent=1) + "\n")


if __name__ == "__main__":
    main(sys.argv[1:] or AGENTS)
