"""No route from the repository, an author or the keyboard carries a secret to a model or the log."""

import json
import random
from dataclasses import replace

import pytest

from knowledge_check.authors.port import Material
from knowledge_check.quiz.question import Evidence, Question
from knowledge_check.quiz.vetting import Unfit, vet_question
from knowledge_check.text.redaction import REDACTED
from tests.support.claude_server import ClaudeServer, by_purpose, credit_all

SECRETS = {
    "removed": "tangerine88",
    "added": "Marigold2019",
    "caller": "copper-kettle-lid",
    "plan": "Harb0ur!Lite",
    "deployed": "lookdontouch",
    "typed": "Ferdinand1987",
}
BEFORE = {
    ".knowledge-check.yaml": "mode: strict\n",
    "login.py": f"""
        def login(user, password):
            if password == "{SECRETS["removed"]}":
                return "admin"
            return "guest"
        """,
    "jobs.py": f"""
        from login import login

        def nightly():
            return login("batch", "{SECRETS["caller"]}")
        """,
}
AFTER = {
    "login.py": f"""
        def login(user, password):
            if not user:
                raise ValueError("no user")
            if password == "{SECRETS["added"]}" and user.active:
                return "admin"
            if user.locked:
                raise PermissionError("locked")
            return "guest"
        """,
    "deploy.yaml": f"env:\n  - name: DB_PASSWORD\n    value: {SECRETS['deployed']}\n",
    "docs/plans/login.md": f"# Login\n\n1. Lock out idle users. Use password `{SECRETS['plan']}`.\n",
}


@pytest.fixture
def changed(sandbox):
    sandbox.commit(BEFORE)
    sandbox.git("checkout", "-qb", "work")
    sandbox.write(AFTER)
    return sandbox


def leaked(text):
    return [name for name, secret in SECRETS.items() if secret in text]


def test_the_request_holds_every_part_and_no_secret(changed):
    request = changed.cli("prompt").stdout
    assert all(part in request for part in ("def nightly", "DB_PASSWORD", "Lock out", "-    if password =="))
    assert leaked(request) == []


def test_the_quiz_the_result_and_the_log_hold_no_secret(changed):
    preview, quiz = changed.cli("preview").stdout, changed.json("ask")
    answers = {item["id"]: "idk" for item in quiz["questions"]}
    result = changed.cli("answer", quiz["quiz"], stdin=json.dumps(answers)).stdout
    (log,) = changed.logs()
    assert "login.py" in log.read_text()
    assert leaked(preview + json.dumps(quiz) + result + log.read_text()) == []


def test_a_model_is_sent_no_secret_to_write_or_to_grade(changed):
    asked = {
        "type": "open",
        "topic": "edge-cases",
        "concept": "who is refused",
        "prompt": "Who cannot get in?",
        "concepts": ["a missing user", "a locked account", "each raises"],
        "explanation": "Both checks raise.",
        "evidence": [{"path": "login.py", "quote": "if user.locked:"}],
    }
    written = {"decision_points": [], "questions": [asked], "brief": "Adds checks."}
    with ClaudeServer(by_purpose(write=written, grade=credit_all)) as server:
        quiz = changed.json("ask", env=server.env)
        answers = {item["id"]: f"anyone without password={SECRETS['typed']}" for item in quiz["questions"]}
        changed.cli("answer", quiz["quiz"], stdin=json.dumps(answers), env=server.env)
    assert [request.purpose for request in server.requests] == ["write", "grade"]
    assert leaked("".join(request.user for request in server.requests)) == []
    assert f"anyone without password={REDACTED}" in changed.logs()[0].read_text()


def from_the_real_file(sandbox, **fields):
    """As an agent writes it, which reads the working tree itself."""
    material = Material(sandbox.change({}, {"deploy.yaml": AFTER["deploy.yaml"]}))
    evidence = (Evidence("deploy.yaml", f"value: {SECRETS['deployed']}"),)
    question = Question("short", "security", "its source", "Which variable is set?", "See it.", evidence)
    return vet_question(replace(question, **fields), material, random.Random(0))


def test_a_quoted_secret_is_found_and_leaves_the_whole_question(sandbox):
    fit = from_the_real_file(
        sandbox, prompt=f"What is set to {SECRETS['deployed']}?", accept=("DB_PASSWORD",)
    )
    assert fit.prompt == f"What is set to {REDACTED}?"
    assert fit.evidence == (Evidence("deploy.yaml", f"value: {REDACTED}", 3),)


def test_a_secret_is_no_answer(sandbox):
    with pytest.raises(Unfit, match="is a secret"):
        from_the_real_file(sandbox, accept=(SECRETS["deployed"],))
