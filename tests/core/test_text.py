import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from knowledge_check.text.escaping import code_span, fenced, markdown, one_line
from knowledge_check.text.globs import matches
from knowledge_check.text.redaction import redact

SECRET = "Zx9" * 12
HOSTILE = st.lists(
    st.sampled_from([*"`*_[]()<>!#@\\&|~-+=\n\t\x1b a", "```", "1.", "<b>", "http://x", "&amp;"])
).map("".join)


@pytest.mark.parametrize(
    "text",
    [
        f"key = 'sk-ant-{SECRET}'",
        f"use(ghp_{SECRET})",
        f'DB_PASSWORD = "{SECRET}"',
        f'{{"apiKey": "{SECRET}"}}',
        f'token := "{SECRET}"',
        f'secret: str = "{SECRET}"',
        f"export AWS_SECRET_ACCESS_KEY={SECRET}",
        f'os.getenv("DB_PASSWORD", "{SECRET}")',
        f'process.env.API_TOKEN || "{SECRET}"',
        f'STRIPE_KEY = "{SECRET}"',
        f'CLIENT_SECRET_PROD = "{SECRET}"',
        f'DB_PASS = "two {SECRET}"',
        f'SECRET_KEY = (\n    "${SECRET}"\n)',
        f'var apiKey string = "{SECRET}"',
        f"- name: DB_PASSWORD\n  value: {SECRET}",
        f"<password>{SECRET}</password>",
        f"ENV API_TOKEN {SECRET}",
        f"CREATE USER app PASSWORD '{SECRET}'",
        f"redis://:a@{SECRET}@db",
        f"postgres://app:{SECRET}@db/shop",
        f"Authorization: Bearer {SECRET}",
        f"-----BEGIN RSA PRIVATE KEY-----\n{SECRET}\n{SECRET}\n-----END RSA PRIVATE KEY-----\n",
        f"-----BEGIN PRIVATE KEY-----\n{SECRET}\n",
    ],
)
def test_secrets_go_and_lines_stay(text):
    assert "Zx9Zx9" not in redact(text)
    assert redact(text).count("\n") == text.count("\n")
    assert redact(redact(text)) == redact(text)


@pytest.mark.parametrize(
    "code",
    [
        "token = next_token(lexer)",
        "password: str",
        "if token == 'newline':",
        "secret = sha256digest(x)",
        'key = "${API_KEY}"',
    ],
)
def test_ordinary_code_is_left_alone(code):
    assert redact(code) == code


def test_a_bare_password_in_a_config_file():
    assert redact("password: correct horse\nuser: app\n", "a.yaml") == "password: [REDACTED]\nuser: app\n"


@given(HOSTILE)
def test_markdown_stays_text(text):
    render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
    assert set(re.findall(r"<(\w+)", render(markdown(text)))) <= {"p", "code"}
    assert html.unescape(re.sub("<.*?>", "", render(code_span(text)))).strip() == one_line(text)
    assert re.findall(r"<(\w+)", render(fenced(text))) == ["pre", "code"]


@pytest.mark.parametrize(
    ("path", "patterns", "expected"),
    [
        ("a/b/c.py", ["*.py"], True),
        ("a/b/c.py", ["b/"], True),
        ("a/b/c.py", ["/b"], False),
        ("a/b/c.py", ["a/*.py"], False),
        ("a/c.py", ["a/**/*.py"], True),
        ("a/c.py", ["a", "!c.py"], False),
    ],
)
def test_patterns_read_as_in_gitignore(path, patterns, expected):
    assert matches(path, patterns) == expected
