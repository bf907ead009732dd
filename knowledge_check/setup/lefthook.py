"""lefthook rewrites the hooks that it is configured for, so it has to call us itself."""

from __future__ import annotations

import re
from pathlib import Path

from knowledge_check.setup.scripts import call_pattern, calls_us, read, without_comments

# It skips a push job when the current branch has nothing new, unless the job names files of its own.
_JOBS = {
    "pre-commit": ["run: knowledge-check hook pre-commit"],
    "pre-push": ['run: "knowledge-check hook pre-push # {files}"', "files: git rev-parse --git-path config"],
}
_FILES = ("lefthook*.*", ".lefthook*.*", ".config/lefthook*.*")


def recipe(stage: str) -> str:
    job = "".join(f"\n      {line}" for line in (*_JOBS[stage], "interactive: true"))
    return f"{stage}:\n  commands:\n    knowledge-check:{job}"


def owns(hook: Path) -> bool:
    return b"call_lefthook" in read(hook)


def lists(root: Path, stage: str) -> bool:
    """Whether the next `lefthook install` will take this hook."""
    return bool(re.search(rb'(?m)^(?:\[{0,2}|\s{0,8}\{?")%b["\].:]' % stage.encode(), _settings(root)))


def calls(root: Path, stage: str) -> list[bytes]:
    """The commands and scripts that run the check."""
    commands = re.findall(rb"""%b[^"'\n]*""" % call_pattern(stage), _settings(root))
    scripts = [read(script) for script in root.glob(f".lefthook*/{stage}/*")]
    return commands + [text for text in scripts if calls_us(text, stage)]


def hides_terminal(root: Path) -> bool:
    return not re.search(rb"interactive\W{1,5}true", _settings(root))


def _settings(root: Path) -> bytes:
    """As text, since they come in YAML, TOML and JSON."""
    return without_comments(b"\n".join(read(path) for pattern in _FILES for path in root.glob(pattern)))
