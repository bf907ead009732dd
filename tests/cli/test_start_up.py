import sys

from tests.support.quizzes import SCHEMA
from tests.support.sandbox import UNMEASURED

REPORT = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); "
REPORT += "from knowledge_check.cli import main; main()"


def test_a_settled_commit_loads_no_parser_screen_or_sdk(sandbox):
    sandbox.commit({".knowledge-check.yaml": "mode: strict  # für alle\nignore: [build/]\n"})
    sandbox.stage(SCHEMA)
    sandbox.cli("override")
    sandbox.cli("hook", "pre-commit")
    loaded = set(
        sandbox.run(sys.executable, "-c", REPORT, "hook", "pre-commit", env=UNMEASURED).stdout.split()
    )
    assert "knowledge_check.hooks.commit" in loaded
    assert not loaded & {"click", "rich", "anthropic", "tree_sitter", "unidiff", "dataclasses", "termios"}
    assert not loaded & {"chardet", "pathspec", "regex"}


def test_every_command_loads_without_posix_only_modules(sandbox):
    block = (
        "import sys; sys.modules.update(dict.fromkeys(['termios', 'fcntl', 'tty', 'pty', 'pwd', 'resource']))"
    )
    done = sandbox.run(sys.executable, "-c", f"{block}; {REPORT}", "--help", env=UNMEASURED)
    assert done.stderr == ""
    assert "practice" in done.stdout
