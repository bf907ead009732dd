import json
import subprocess
import sys

import pytest

from knowledge_check.authors.model import choose_model, destination
from knowledge_check.authors.port import AuthorError
from knowledge_check.settings.schema import Settings

KEY = {"ANTHROPIC_API_KEY": "k"}
FEDERATED = {
    f"ANTHROPIC_{name}": "x" for name in ("IDENTITY_TOKEN_FILE", "FEDERATION_RULE_ID", "ORGANIZATION_ID")
}


@pytest.mark.parametrize(
    ("settings", "env", "name", "where"),
    [
        ({}, {}, None, ""),
        ({}, {"ANTHROPIC_API_KEY": " "}, None, ""),
        ({}, {"ANTHROPIC_BASE_URL": "http://localhost:1"}, None, ""),
        ({}, {"ANTHROPIC_ORGANIZATION_ID": "x"}, None, ""),
        ({"command": "llm"}, {}, None, ""),
        ({"author": "builtin"}, KEY, None, ""),
        ({"author": "claude"}, {}, "claude", ""),
        ({}, KEY, "claude", "Anthropic's API"),
        ({}, FEDERATED, "claude", "Anthropic's API"),
        (
            {},
            {**KEY, "ANTHROPIC_BASE_URL": "https://me:pw@gw.invalid/x?key=1"},
            "claude",
            "the server at gw.invalid",
        ),
        ({"base_url": "http://localhost:8080"}, {}, "model", "the server at localhost:8080"),
        ({"base_url": "http://gw.invalid", "model": "claude-x"}, {}, "claude", "the server at gw.invalid"),
        ({"base_url": "http://gw.invalid", "provider": "vertex"}, {}, "claude", "the server at gw.invalid"),
        ({"provider": "bedrock"}, {}, "claude", "Amazon Bedrock"),
        ({"author": "command", "command": "/opt/llm --key hunter2"}, KEY, "command", "your command `llm`"),
    ],
)
def test_who_is_asked_and_where_code_goes(tmp_path, settings, env, name, where):
    arguments = (Settings(**settings), {"HOME": str(tmp_path), **env})
    assert getattr(choose_model(*arguments), "name", None) == name
    assert destination(*arguments) == where


def test_only_the_active_profile_counts(tmp_path):
    folder, env = tmp_path / ".config/anthropic", {"HOME": str(tmp_path)}
    (folder / "configs").mkdir(parents=True)
    (folder / "configs/work.json").write_text(json.dumps({"base_url": "https://work.invalid"}))
    assert choose_model(Settings(), env) is None
    (folder / "active_config").write_text("work\n")
    assert destination(Settings(), env) == "the server at work.invalid"


def test_claude_without_credentials_says_so(material, tmp_path):
    with pytest.raises(AuthorError, match="set ANTHROPIC_API_KEY"):
        choose_model(Settings(author="claude"), {"HOME": str(tmp_path)}).write(material)


def test_the_sdk_is_imported_by_warming_and_not_by_choosing():
    program = (
        "import sys; from knowledge_check.authors.model import Settings, choose_model;"
        f"model = choose_model(Settings(), {KEY}); assert 'anthropic' not in sys.modules;"
        "model.warm(); assert 'anthropic' in sys.modules or sys.platform != 'linux'"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
