import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from knowledge_check.authors.model import choose_model, writing_prompt
from knowledge_check.authors.port import AuthorError
from knowledge_check.settings.schema import Settings
from tests.authors.model.clients.support import built_path
from tests.authors.model.samples import QUESTIONS


def model(command, timeout=60, **env):
    settings = Settings(author="command", command=command, timeout=timeout)
    return choose_model(settings, {"PATH": built_path(Path(os.environ["HOME"], "bin")), **env})


def python(program):
    return shlex.join([sys.executable, "-c", f"import json, os, sys\n{program}"])


def test_it_reads_the_prompt_in_an_empty_folder_and_prints_the_reply(material, tmp_path):
    seen = tmp_path / "seen"
    program = (
        f"json.dump([sys.stdin.read(), os.listdir(), os.getenv('GIT_DIR')], open({str(seen)!r}, 'w'))\n"
        f"print('```json', json.dumps({QUESTIONS!r}), '```', sep='\\n')"
    )
    written = model(python(program), GIT_DIR=".git").write(material)
    assert [question.author for question in written.questions] == ["command", "command"]
    assert json.loads(seen.read_text()) == [writing_prompt(material, Settings()), [], None]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "needs `command`"),
        ("no-such-program --x", "cannot run `no-such-program`: No such file"),
        ("llm 'unclosed", "cannot run `llm`: No closing quotation"),
        ("sh -c 'echo starting >&2; echo bad key $LLM_KEY >&2; exit 3'", "exited with 3: bad key [REDACTED]"),
        ("true", "reply was empty"),
        ("echo '[1]'", "not valid JSON"),
        ("echo '{}'", "not a question set"),
        ("yes", "printed more than 2 MB"),
    ],
)
def test_every_fault_is_one_line(material, command, cause):
    with pytest.raises(AuthorError) as raised:
        model(command, LLM_KEY="open-sesame").write(material)
    assert cause in str(raised.value)


def test_a_hang_ends_with_everything_that_it_started(material, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with pytest.raises(AuthorError, match="within 2 s"):
        model(f"sh -c '(echo up; sleep 600) > {pipe} & wait'", timeout=2).write(material)
    os.set_blocking(reader, True)
    with open(reader) as file:
        assert file.read() == "up\n"  # which returns only once the last writer is gone
