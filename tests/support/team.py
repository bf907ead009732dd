import datetime
import itertools

import pytest

from tests.report.team import LOGS, log_text


class Team:
    """Commits work and logs to a sandbox, some days ago."""

    def __init__(self, sandbox):
        self.sandbox = sandbox
        self._numbers = itertools.count(1)

    def day(self, ago):
        return datetime.date.today() - datetime.timedelta(ago)

    def commit(self, files, ago=0, author="Test Developer <dev@example.invalid>"):
        """A number in `files` is that many more lines."""
        for path, content in files.items():
            if isinstance(content, int):
                file, number = self.sandbox.root / path, next(self._numbers)
                before = file.read_text() if file.exists() else ""
                content = before + "".join(f"value_{number}_{line} = 1\n" for line in range(content))
            self.sandbox.write({path: content})
        self.sandbox.git("add", "-A")
        dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{self.day(ago)}T12:00:00")
        self.sandbox.git("commit", "-qm", "change", f"--author={author}", env=dates)

    def log(self, grades, developer="Developer A", ago=0, **fields):
        """A file to commit."""
        quiz = f"{next(self._numbers):08x}"
        return {
            f"{LOGS}/{quiz}.md": log_text(self.day(ago), grades, developer, quiz_id=quiz, **fields).encode()
        }

    def report(self, *options):
        return self.sandbox.json("report", "--json", *options)


@pytest.fixture
def team(sandbox):
    return Team(sandbox)
