"""The options that `check`, `ask`, `preview`, `prompt` and `prepare` share."""

from __future__ import annotations

import functools
import json
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from knowledge_check.change.plans import Document
from knowledge_check.check.check import Check
from knowledge_check.check.compose import FILE
from knowledge_check.check.standalone import Request
from knowledge_check.errors import UsageError
from knowledge_check.quiz.question import QuestionSet
from knowledge_check.quiz.question_format import load_json, read_question_set
from knowledge_check.settings.schema import AUTHORS, DIFFICULTIES, MODES
from knowledge_check.settings.sources import read_text
from knowledge_check.text.decoding import decode
from knowledge_check.text.redaction import is_secret_file, redact
from knowledge_check.workspace import Workspace

_CURRENT_PLAN = "\0"

_OPTIONS = (
    click.argument("work", required=False, metavar="[PLAN|FEATURE]"),
    click.option("--staged", is_flag=True, help="Check the index, not the working tree."),
    click.option("--base", metavar="REF", help="Compare from the merge base with REF."),
    click.option(
        "--range", "commits", metavar="A..B", help="Check these commits; works in a bare repository."
    ),
    click.option(
        "--plan", is_flag=False, flag_value=_CURRENT_PLAN, metavar="[FILE]", help="Ask about a plan only."
    ),
    click.option("--pr", is_flag=True, help="Ask about the code only."),
    click.option("--author", type=click.Choice(AUTHORS), help="Who writes the questions."),
    click.option("--difficulty", type=click.Choice(DIFFICULTIES), help="How many questions, and how hard."),
    click.option("--mode", type=click.Choice(MODES), help="Whether gaps warn or block."),
    click.option("--questions", metavar="FILE", help="Use a question set written elsewhere."),
    click.option("--auto", is_flag=True, help="An unattended run: ask nothing and settle nothing."),
)


@dataclass(frozen=True)
class CheckOptions:
    work: str | None
    staged: bool
    base: str | None
    commits: str | None
    plan: str | None
    pr: bool
    author: str | None
    difficulty: str | None
    mode: str | None
    questions: str | None
    auto: bool

    @property
    def flags(self) -> dict[str, Any]:
        return {
            "author": self.author,
            "difficulty": self.difficulty,
            "mode": self.mode,
            "auto": self.auto or None,
        }

    def request(self, workspace: Workspace) -> Request:
        if self.commits and (self.staged or self.base):
            raise UsageError("--range names both ends, so leave out --staged and --base.")
        if self.plan is not None and self.pr:
            raise UsageError("Use --plan or --pr, not both; with neither, you get whichever fits.")
        only = "pr" if self.pr else "" if self.plan is None else "plan"
        named = self.plan if self.plan not in (None, _CURRENT_PLAN) else self.work
        request = Request(self.staged, self.base or "", self.commits or "", only, named or "")
        return with_plan_file(workspace, request, Path(named)) if named and os.path.isfile(named) else request

    def question_set(self) -> QuestionSet | None:
        if not self.questions:
            return None
        text = read_stdin() if self.questions == "-" else read_text(self.questions)
        if text is None:
            raise UsageError(f"There is no question set at {self.questions}. Check the path.")
        return read_question_set(load_json(text, self.questions), self.questions, FILE)


def check_options(command: Callable[..., int | None]) -> Callable[..., int | None]:
    """Hands the command one CheckOptions, then its own options."""

    @functools.wraps(command)
    def bundled(**values: Any) -> int | None:
        shared = {name: values.pop(name) for name in CheckOptions.__dataclass_fields__}
        return command(CheckOptions(**shared), **values)

    return functools.reduce(lambda function, option: option(function), reversed(_OPTIONS), bundled)


def read_stdin() -> str:
    return decode(sys.stdin.buffer.read()) or ""


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2))


def why_nothing(check: Check) -> str:
    reasons = dict.fromkeys(item.reason for item in check.material.change.not_quizzed)
    if reasons:
        return f"Nothing to ask: no change here is quizzed ({', '.join(reasons)})."
    return "Nothing to ask: there is no change since the base. For the last commit, use --range HEAD~1..HEAD."


def with_plan_file(workspace: Workspace, request: Request, file: Path) -> Request:
    repository, file = workspace.repository, file.resolve()
    if is_secret_file(file.name):
        raise UsageError(f"{file.name} may hold secrets, so it is never read. Name a plan instead.")
    if not (text := read_text(file) or "").strip():
        raise UsageError(f"The plan {file.name} is empty. Write it first, or name another.")
    inside = repository.root is not None and file.is_relative_to(repository.root.resolve())
    path = file.relative_to(repository.worktree.resolve()).as_posix() if inside else file.name
    ignored = inside and repository.maybe(
        "ls-files", "--others", "--ignored", "--exclude-standard", "--", path
    )
    if inside and not ignored and not request.staged and not request.range:
        return request._replace(named=path)
    return request._replace(named="", outside=Document(path, redact(text)))
