"""`demo`: a real commit through the real hook, in a repository that is thrown away."""

from __future__ import annotations

import json
import os
import site
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from knowledge_check.check.views import QuestionView
from knowledge_check.cli.demo_shop import AFTER, BEFORE
from knowledge_check.cli.offer import offer_model
from knowledge_check.errors import Failure, UsageError
from knowledge_check.quiz.question_format import read_question
from knowledge_check.settings.sources import load_settings
from knowledge_check.terminal.asking import show_question
from knowledge_check.terminal.presence import Absence, find_person
from knowledge_check.terminal.screen import Screen

_PROGRAM = (sys.executable, "-P", "-m", "knowledge_check")
_FOREIGN = ("GIT_", "GITHUB_", "ANTHROPIC_", "CLAUDE", "KNOWLEDGE_CHECK_", "XDG_", "PRE_COMMIT", "SKIP")


@click.command("demo")
def demo_command() -> int:
    """Try a check on a sample commit. Sends no code, and leaves no repository behind."""
    screen = Screen(sys.stdout, os.environ)
    attended = sys.stdin.isatty() and not isinstance(find_person(os.environ, hook=True), Absence)
    with tempfile.TemporaryDirectory(prefix="knowledge-check-demo-") as folder:
        shop = _Shop(Path(folder))
        shop.run("git", "init", "-q")
        shop.stage(BEFORE)
        shop.run("git", "commit", "-qm", "Add the shop")
        shop.run("git", "checkout", "-qb", "feat/SHOP-12-gift-refunds")
        shop.run(*_PROGRAM, "install")
        shop.stage(AFTER)
        screen.heading("An agent wrote this change, and you are about to commit it")
        screen.patch(shop.run("git", "diff", "--cached", "shop").split("\n", 2)[2])
        if not attended:
            _show_questions(screen, shop)
        screen.show()
        screen.say('$ git commit -m "Refund small gifts to the wallet"', "bold")
        commit = ["git", "commit", "-qm", "Refund small gifts to the wallet"]
        if subprocess.run(commit, cwd=shop.root, env=shop.env, start_new_session=not attended).returncode:
            raise Failure("The demo's commit failed. The lines above say why.")
        screen.say("$ git show --name-only --oneline", "bold")
        screen.say(shop.run("git", "show", "--name-only", "--oneline"))
    _offer(screen)
    screen.say("To get this in your own repository, run `knowledge-check install` there.")
    return 0


def _offer(screen: Screen) -> None:
    try:
        settings = load_settings(None, os.environ)
    except UsageError as error:  # the demo itself does not read them
        screen.say(str(error))
        return
    for line in filter(None, offer_model(settings)):
        screen.say(line)


def _show_questions(screen: Screen, shop: _Shop) -> None:
    written = json.loads(shop.run(*_PROGRAM, "preview", "--staged"))
    screen.heading("With a terminal, you would be asked")
    screen.say(written["brief"])
    for number, question in enumerate(map(read_question, written["questions"]), 1):
        screen.heading(f"Question {number} of {len(written['questions'])}", question.topic)
        show_question(screen, QuestionView.of(question))


class _Shop:
    def __init__(self, folder: Path) -> None:
        self.root = folder / "shop"
        self.root.mkdir()
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(_FOREIGN)}
        self.env |= {"HOME": str(folder), "XDG_DATA_HOME": str(folder), "XDG_CONFIG_HOME": str(folder)}
        self.env |= {"GIT_CONFIG_NOSYSTEM": "1", "KNOWLEDGE_CHECK_AUTHOR": "builtin"}
        self.env["PYTHONUSERBASE"] = (
            site.getuserbase()
        )  # where `pip install --user` put us, under the real home
        (folder / ".gitconfig").write_text("[user]\nname = Demo\nemail = demo@example.invalid\n")

    def stage(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.root / name).parent.mkdir(exist_ok=True)
            (self.root / name).write_text(text, encoding="utf-8")
        self.run("git", "add", *files)

    def run(self, *command: str) -> str:
        try:
            done = subprocess.run(
                command, cwd=self.root, env=self.env, input="", capture_output=True, text=True
            )
        except FileNotFoundError:
            raise Failure("The demo needs git. Install it and try again.") from None
        if done.returncode:
            raise Failure(f"The demo could not be set up: {done.stderr}")
        return done.stdout
