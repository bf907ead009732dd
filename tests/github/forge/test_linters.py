"""actionlint and zizmor on the Action and both workflows."""

import pytest

from knowledge_check.github.setup import workflow_text
from tests.github.forge.act import logs_workflow
from tests.github.forge.gitea import TOOLS
from tests.support.sandbox import PROJECT

INJECTION = "      - run: echo '${{ github.event.comment.body }}'\n"


@pytest.mark.parametrize("command", [("actionlint",), ("zizmor", "--offline", ".")])
def test_the_files_are_clean_and_an_injection_would_not_be(sandbox, command):
    program, *options = command
    files = {".github/workflows/quiz.yml": workflow_text(), ".github/workflows/logs.yml": logs_workflow()}
    sandbox.write({**files, "action.yml": (PROJECT / "action.yml").read_text()})
    done = sandbox.run(TOOLS / "forge/bin" / program, *options)
    assert done.returncode == 0, done.stdout + done.stderr
    sandbox.write({".github/workflows/quiz.yml": workflow_text() + INJECTION})
    done = sandbox.run(TOOLS / "forge/bin" / program, *options)
    assert done.returncode and "comment.body" in done.stdout
