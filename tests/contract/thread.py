"""A pull request as its people see it: they read and write comments."""

import contextlib
import re

from tests.support.github_server import GitHubServer
from tests.support.pull_request import PullRequestFixture


class Thread(PullRequestFixture):
    def questions(self):
        """The open quiz's prompts and options, by number."""
        (quiz,) = self.open_quizzes
        parts = re.findall(r"(?s)### Question (\d+)(.*?)(?=### Question|\Z)", quiz["body"])
        return {
            number: (text.split("\n\n")[2], dict(re.findall(r"(?m)^- \*\*([A-F])\.\*\* (.*)$", text)))
            for number, text in parts
        }

    def reply(self, *answers):
        """Each answer is an option's text, or the words to write."""
        lines = [re.search(r"(?m)^/answer \w+", self.open_quizzes[0]["body"])[0]]
        for (number, (_, options)), answer in zip(self.questions().items(), answers, strict=True):
            lines.append(f"{number}. {typed(options, answer)}")
        return self.say("\n".join(lines))


def typed(options, answer):
    """The letter of the option that says this, or else the words themselves."""
    return next((letter for letter, text in (options or {}).items() if text == answer), answer)


@contextlib.contextmanager
def served_thread(sandbox, kind=Thread):
    bare = sandbox.folder / "github.git"
    sandbox.git("init", "-q", "--bare", "--template=", "-b", "main", bare)
    with GitHubServer(bare, sandbox.env) as server:
        yield kind(sandbox, server)
