"""A real forge on loopback, with real users and a real protected branch."""

import contextlib
import os
import pwd
import re
import subprocess
import time
from pathlib import Path

import httpx2

TOOLS = Path(os.environ["FORGE_TOOLS"])
URL = "http://127.0.0.1:3917"  # the namespace is ours alone, so the port is free

_SETTINGS = """\
RUN_MODE = prod
RUN_USER = {user}
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = 3917
ROOT_URL = {url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {folder}/gitea.db
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
"""


def eventually(check, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, "Gitea did not get there in time"
        time.sleep(0.3)
    return value


class Gitea:
    def __init__(self, folder, logins):
        folder.mkdir()
        user = pwd.getpwuid(os.getuid()).pw_name
        (folder / "app.ini").write_text(_SETTINGS.format(user=user, folder=folder, url=URL))
        self._command = [TOOLS / "forge/bin/gitea", "-c", folder / "app.ini"]
        self._env = {"HOME": str(folder), "USER": user, "PATH": os.environ["PATH"]}
        self._log = folder / "web.log"
        self._run("migrate")
        self.tokens = {login: self._create_user(login) for login in logins}

    def __enter__(self):
        with self._log.open("w") as log:
            self._server = subprocess.Popen([*self._command, "web"], env=self._env, stdout=log, stderr=log)
        self._client = httpx2.Client(base_url=f"{URL}/api/v1", trust_env=False, timeout=60)
        try:
            eventually(self._is_up)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._client.close()
        self._server.kill()
        self._server.wait()

    def attempt(self, login, method, path, **body):
        headers = {"Authorization": f"Bearer {self.tokens[login]}"}
        return self._client.request(method, path, json=body or None, headers=headers)

    def call(self, login, method, path, **body):
        response = self.attempt(login, method, path, **body)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def remote(self, login, name):
        return f"{URL.replace('//', f'//{login}:{self.tokens[login]}@')}/{name}.git"

    def _is_up(self):
        assert self._server.poll() is None, self._log.read_text()
        with contextlib.suppress(httpx2.TransportError):
            return self._client.get("version").is_success

    def _create_user(self, login):
        who = ("--username", login, "--email", f"{login}@example.invalid", "--random-password")
        token = ("--must-change-password=false", "--access-token", "--access-token-scopes", "all")
        return re.search(r"\b[0-9a-f]{40}\b", self._run("admin", "user", "create", *who, *token))[0]

    def _run(self, *args):
        done = subprocess.run([*self._command, *args], env=self._env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout
