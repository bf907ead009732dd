import pytest

from tests.support.quizzes import SCHEMA, choice, save_questions


def one_line(done, code=2):
    assert (done.returncode, done.stderr.count("\n"), done.stdout) == (code, 1, "")
    return done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--base", "nope"], "Unknown ref 'nope'"),
        (["preview", "--range", "main..nope"], "Unknown ref 'nope'"),
        (["preview", "--range", "main"], "two commits"),
        (["--plan", "docs/plans/gone.md"], "no plan"),
        (["--plan"], "No plan was found"),
        (["FEAT-404"], "FEAT-404"),
        (["--questions", "gone.json"], "no question set"),
        (["--questions", "README.md"], "not valid JSON"),
        (["--difficulty", "brutal"], "easy"),
        (["instal"], "Did you mean 'install'?"),
        (["answer", "0000"], "JSON"),
    ],
)
def test_wrong_usage(box, arguments, cause):
    assert cause in one_line(box.cli(*arguments))


def test_outside_a_repository(sandbox):
    assert "not a git repository" in one_line(sandbox.cli(cwd=sandbox.home))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("mode: [on\n", "broken YAML"),
        ("dificulty: hard\n", "Did you mean 'difficulty'?"),
        ("mode: strcit\n", "Did you mean 'strict'?"),
        ("mode: on\nmode: off\n", "set twice"),
        ("pass_mark: 140\n", "0 to 100"),
        ("command: touch owned\n", "may not set 'command'"),
        ("base_url: http://127.0.0.1:1\n", "may not set 'base_url'"),
        ("log_dir: ../out\n", "inside the repository"),
        ("log_dir: .git/hooks\n", "inside the repository"),
        ("version: 2\n", "upgrade"),
    ],
)
def test_wrong_settings(box, text, cause):
    box.write({".knowledge-check.yaml": text})
    assert cause in one_line(box.cli("preview"))


def test_override_works_despite_broken_settings(box):
    box.write({".knowledge-check.yaml": "mode: [on\n"})
    assert box.cli("override", "hot", "fix").returncode == 0
    assert "**Reason:** hot fix" in box.logs()[0].read_text()


def test_a_question_set_with_nothing_valid_says_why(box):
    invented = choice(0, quote="DROP TABLE orders")
    cause = one_line(
        box.cli("ask", "--questions", save_questions(box, invented, {**choice(1), "answer": "B"}))
    )
    assert "not a quotation" in cause
    assert "'answer' must be" in cause


def test_an_unreadable_diff_is_an_error_but_does_not_block_a_commit(box):
    box.stage(SCHEMA)
    box.git("write-tree")
    blob = box.git("rev-parse", ":db/orders.sql")
    (box.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert blob in one_line(box.cli("preview", "--staged"), 3)
    assert "Going on" in one_line(box.cli("hook", "pre-commit", env={"KNOWLEDGE_CHECK_MODE": "strict"}), 0)


def test_a_check_that_cannot_be_asked(box):
    assert "no terminal" in one_line(box.cli(), 1)
