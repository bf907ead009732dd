"""Saving a choice, and whose settings apply to it."""

from pathlib import Path

import pytest

from knowledge_check.errors import UsageError
from knowledge_check.settings.saving import own_settings, save_settings
from knowledge_check.settings.schema import own_that_apply, shared_that_apply

CHOICE = {"provider": "codex", "base_url": ""}


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "knowledge-check/config.yaml"
    path.parent.mkdir()
    return path, {"XDG_CONFIG_HOME": str(tmp_path)}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "provider: codex\n"),
        ("# provider: vertex", "# provider: vertex\nprovider: codex\n"),
        ("---\n# é\n", "---\n# é\nprovider: codex\n"),
        ("\ufeffmode: on\r\n# end", "mode: on\r\n# end\r\nprovider: codex\r\n"),
        ("'Provider' :\t\"vertex\"   # work\nmode: on\n", "provider: codex   # work\nmode: on\n"),
        ("provider:  # later\nmode: on\n", "provider: codex  # later\nmode: on\n"),
        ("provider: >\n  vertex\n\nmode: on\n", "provider: codex\n\nmode: on\n"),
        ("base-url: http://a/#b  # the gateway\nmode: on\n", "# the gateway\nmode: on\nprovider: codex\n"),
        ("  base_url: x\n  ignore:\n    - a\n...\n", "  ignore:\n    - a\n  provider: codex\n...\n"),
        ('{"base_url": "x"}  # JSON\n', '{provider: codex, base_url: ""}  # JSON\n'),
    ],
)
def test_the_rest_of_the_file_stays_as_it_was(saved, before, after):
    path, env = saved
    path.write_bytes(before.encode())
    save_settings(env, CHOICE)
    assert path.read_bytes().decode() == after


@pytest.mark.parametrize("value", ["a: b # c", "x\nmode: strict", "'", "*a", "qwen3:", "模型", "[x]"])
def test_any_value_comes_back(saved, value):
    save_settings(saved[1], {"model": value})
    assert own_settings(saved[1]) == {"model": value}


def test_a_link_and_its_permissions_stay(saved, tmp_path):
    path, env = saved
    (target := Path(tmp_path, "dotfile")).write_text("mode: on\n")
    target.chmod(0o640)
    path.symlink_to(target)
    save_settings(env, CHOICE)
    assert path.is_symlink() and target.stat().st_mode & 0o777 == 0o640
    assert target.read_text() == "mode: on\nprovider: codex\n"


@pytest.mark.parametrize("text", ["mode: [on\n", "base_url: &a x\nmodel: *a\n"])
def test_a_file_that_cannot_be_edited_is_left_alone(saved, text):
    path, env = saved
    path.write_text(text)
    with pytest.raises(UsageError, match=r"config\.yaml"):
        save_settings(env, CHOICE)
    assert path.read_text() == text


@pytest.mark.parametrize(
    ("saved_for", "given", "applies"),
    [
        ("openai", None, True),
        ("openai", "openai", True),
        ("openai", "anthropic", False),
        (None, "bedrock", True),
        (None, "ollama", False),
    ],
)
def test_an_address_and_a_model_belong_to_one_provider(saved_for, given, applies):
    own = {"model": "m", "base_url": "u"} | ({"provider": saved_for} if saved_for else {})
    kept = own_that_apply(own, {"provider": given} if given else {})
    assert ("model" in kept, "base_url" in kept) == (applies, applies)


@pytest.mark.parametrize(
    ("shared", "personal", "applies"),
    [
        ({"model": "claude-x"}, {}, True),
        ({"model": "claude-x"}, {"provider": "vertex"}, True),
        ({"model": "claude-x"}, {"provider": "ollama"}, False),
        ({"author": "command"}, {"command": "llm"}, True),
        ({"author": "command"}, {"provider": "codex"}, False),
        ({"author": "claude"}, {"author": "builtin"}, False),
        ({"author": "auto"}, {"author": "command"}, False),
        ({"author": "builtin"}, {"provider": "codex"}, True),
    ],
)
def test_a_repository_does_not_redirect_or_break_the_choice(shared, personal, applies):
    assert shared_that_apply(shared, personal) == (shared if applies else {})
