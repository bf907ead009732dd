import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge_check.errors import UsageError
from knowledge_check.settings.sources import load_settings, parse_settings


def load(box, repository="", user="", claude="", flags=None, **env):
    box.write({".knowledge-check.yaml": repository, "../home/.config/knowledge-check/config.yaml": user})
    box.write({"../home/.claude/settings.json": claude})
    return load_settings(box.root, {**box.env, **env}, flags)


def test_flag_then_variable_then_repository_then_user(sandbox):
    settings = load(
        sandbox,
        "difficulty: easy\nmin_lines: 2\ncooldown: 2\n",
        "difficulty: easy\nmin_lines: 1\ncooldown: 1\npass_mark: 80%\n",
        flags={"difficulty": "hard"},
        KNOWLEDGE_CHECK_DIFFICULTY="normal",
        KNOWLEDGE_CHECK_MIN_LINES="3",
    )
    assert (settings.difficulty, settings.min_lines, settings.cooldown, settings.pass_mark) == (
        "hard",
        3,
        2,
        80,
    )


@pytest.mark.parametrize(
    ("sources", "mode"),
    [
        ({}, "off"),
        ({"repository": "mode: on"}, "on"),
        ({"repository": "mode: off", "user": "mode: strict"}, "strict"),
        ({"repository": "mode: on", "claude": '{"knowledgeCheck": "strict"}'}, "strict"),
        ({"claude": '{"knowledgeCheck": '}, "off"),
        ({"repository": "mode: strict", "KNOWLEDGE_CHECK_MODE": "off"}, "off"),
    ],
)
def test_among_files_the_strictest_mode_wins(sandbox, sources, mode):
    assert load(sandbox, **sources).mode == mode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it(sandbox, encoding):
    text = "# réglages\r\nMode: ON\r\nbase: 010\r\nlanguage: no\r\nignore:\r\n\t- a/*\r\n"
    settings = load(sandbox, text.encode(encoding))
    assert (settings.mode, settings.base, settings.language, settings.ignore) == ("on", "010", "no", ("a/*",))


@given(
    st.lists(
        st.sampled_from(["model: a1", "base: on", "model", ": ", " ", "#", " # x", "\n", "\n", "b", "\u2028"])
    )
)
def test_the_shortcut_for_plain_files_agrees_with_yaml(parts):
    def outcome(text):
        try:
            return parse_settings(text, "file", personal=False)
        except UsageError:
            return None

    assert outcome("".join(parts)) == outcome("---\n" + "".join(parts))
