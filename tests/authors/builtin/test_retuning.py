import pytest

from knowledge_check.quiz.answers import is_accepted
from tests.authors.builtin.asking import asked


def retunings(sandbox, path, text, was, now):
    change = sandbox.change({path: text.replace("@", was)}, {path: text.replace("@", now)})
    return [question for question in asked(change) if question.family == "retuning"]


@pytest.mark.parametrize(
    ("path", "text", "was", "now", "asks", "answer"),
    [
        ("a.py", "RETRIES = @  # per request\n", "3", "5", "in place of `3`", "5"),
        ("a.py", 'def f(p):\n    return open(p, mode=@)\n', '"w"', '"a"', 'in place of `"w"`', "a"),
        ("a.c", "int f(int fd) {\n  return flush(fd, @);\n}\n", "WAIT", "NO_WAIT", "of `WAIT`", "no_wait"),
        ("a.rs", "fn f() { open(path, @); }\n", "Mode::Read", "Mode::Write", "in place of", "Write"),
        ("a.ts", "const safe = ['GET', 'HEAD'@]\n", "", ", 'PUT'", "now cover", "PUT"),
        ("a.rb", "SAFE = ['GET', @'HEAD']\n", "'PUT', ", "", "no longer cover", "PUT"),
    ],
)  # fmt: skip
def test_one_changed_value_is_asked_for(sandbox, path, text, was, now, asks, answer):
    (question,) = retunings(sandbox, path, text, was, now)
    assert asks in question.prompt
    assert is_accepted(question, answer)
    assert "per request" not in question.prompt


@pytest.mark.parametrize(
    ("text", "was", "now"),
    [
        ("def f(p):\n    raise Refused(@)\n", '"it is too large"', '"it is too big"'),
        ("__version__ = @\n", '"1.2.0"', '"1.3.0"'),
        ("def f(p):\n    log.info(p, @)\n", "1", "2"),
        ("def f(p):\n    send(p, @)\n", "1, 2", "3, 4"),
        ("def f(p):\n    send(p, 1@)\n", "", ", 2"),
        ("def f(p):\n    wait(p, @\n", "30)", "PAUSE)\nPAUSE = 30"),
        ("def f(p):\n    login(p, password=@)\n", '"hunter2hunter2"', '"hunter3hunter3"'),
    ],
    ids=["message", "version", "logging", "two values", "argument", "extracted constant", "secret"],
)
def test_other_small_edits_are_left_alone(sandbox, text, was, now):
    assert not retunings(sandbox, "a.py", text, was, now)
