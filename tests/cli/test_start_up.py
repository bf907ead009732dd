import sys

from tests.support.quizzes import SCHEMA

REPORT = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); "
REPORT += "from knowledge_check.cli import main; main()"


def test_a_settled_commit_loads_no_parser_screen_or_sdk(sandbox):
    sandbox.commit({".knowledge-check.yaml": "mode: strict\n"})
    sandbox.stage(SCHEMA)
    sandbox.cli("override")
    sandbox.cli("hook", "pre-commit")
    loaded = set(sandbox.run(sys.executable, "-c", REPORT, "hook", "pre-commit").stdout.split())
    assert "knowledge_check.hooks.commit" in loaded
    assert not loaded & {"click", "rich", "anthropic", "tree_sitter", "unidiff", "dataclasses", "termios"}


def test_every_command_loads_without_posix_only_modules(sandbox):
    block = (
        "import sys; sys.modules.update(dict.fromkeys(['termios', 'fcntl', 'tty', 'pty', 'pwd', 'resource']))"
    )
    done = sandbox.run(sys.executable, "-c", f"{block}; {REPORT}", "--help")
    assert done.stderr == ""
    assert "practice" in done.stdout
