import json

import pytest

from knowledge_check.agent import setup
from knowledge_check.agent.diagnosis import diagnose
from knowledge_check.errors import UsageError
from knowledge_check.text.front_matter import split_front_matter
from tests.support.sandbox import BIN, PROJECT

PROGRAM = str(BIN / "knowledge-check")
THEIRS = {
    "permissions": {"allow": ["Bash(make:*)"]},
    "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "audit é"}]}]},
}


def settings(sandbox):
    return json.loads((sandbox.root / setup.SETTINGS).read_text())


def failures(sandbox):
    return [diagnosis for ok, diagnosis, _ in diagnose(sandbox.root, sandbox.env) if not ok]


def test_the_plugin_is_what_install_writes(sandbox):
    sandbox.cli("install", "--claude-code")
    skill = (PROJECT / "skills/knowledge-check/SKILL.md").read_text()
    assert skill == (sandbox.root / setup.SKILL_FILE).read_text()
    assert split_front_matter(skill)[0]["name"] == "knowledge-check"
    hooks = json.loads((PROJECT / "hooks/hooks.json").read_text())
    assert hooks == {"hooks": setup.hook_groups("knowledge-check gate")}
    plugin, market = (
        json.loads((PROJECT / f".claude-plugin/{name}.json").read_text())
        for name in ("plugin", "marketplace")
    )
    assert [entry["name"] for entry in market["plugins"]] == [plugin["name"]]


def test_install_merges_repeats_and_is_undone(sandbox):
    sandbox.write({setup.SETTINGS: json.dumps(THEIRS, indent=4).encode("utf-8-sig")})
    setup.install(sandbox.root, sandbox.env, "/old/knowledge-check")
    setup.install(sandbox.root, sandbox.env, PROGRAM)
    merged = settings(sandbox)
    assert merged["permissions"] == THEIRS["permissions"] and "/old/" not in json.dumps(merged)
    assert [group["matcher"][:4] for group in merged["hooks"]["PreToolUse"]] == ["Bash", "Edit"]
    assert failures(sandbox) == []
    assert len(setup.uninstall(sandbox.root, sandbox.env)) == 2
    assert (sandbox.root / setup.SETTINGS).read_text() == json.dumps(
        THEIRS, indent=4, ensure_ascii=False
    ) + "\n"
    assert setup.uninstall(sandbox.root, sandbox.env) == []


def test_uninstall_leaves_no_empty_files_and_keeps_a_skill_of_the_persons_own(sandbox):
    setup.install(sandbox.root, sandbox.env, PROGRAM)
    setup.uninstall(sandbox.root, sandbox.env)
    assert not (sandbox.root / ".claude").exists()
    sandbox.write({setup.SKILL_FILE: "Mine."})
    setup.install(sandbox.root, sandbox.env, PROGRAM)
    setup.uninstall(sandbox.root, sandbox.env)
    assert (sandbox.root / setup.SKILL_FILE).read_text() == "Mine."


@pytest.mark.parametrize("text", ['{"hooks": {', "[]", '{"hooks": {"PreToolUse": {}}}'])
def test_broken_settings_are_left_untouched(sandbox, text):
    sandbox.write({setup.SETTINGS: text})
    with pytest.raises(UsageError, match=r"settings\.json"):
        setup.install(sandbox.root, sandbox.env, PROGRAM)
    assert (sandbox.root / setup.SETTINGS).read_text() == text


def test_the_installed_command_runs_off_path_and_from_an_awkward_folder(claude, sandbox):
    program = sandbox.folder / "it's here" / "knowledge-check"
    program.parent.mkdir()
    program.symlink_to(PROGRAM)
    setup.install(sandbox.root, sandbox.env, str(program))
    (command,) = setup.our_commands(settings(sandbox), "PreToolUse")
    payload = json.dumps({"tool_name": "Write", "tool_input": {"file_path": "x.py"}})
    assert '"deny"' in sandbox.run("/bin/sh", "-c", command, stdin=payload, env={"PATH": "/nowhere"}).stdout


def test_doctor_finds_a_gate_that_cannot_work(claude, sandbox):
    assert "armed, and Claude Code does not call it" in failures(sandbox)[0]
    sandbox.write({"../home/.claude/settings.json": '{"enabledPlugins": {"knowledge-check@x": true}}'})
    assert failures(sandbox) == []
    sandbox.write({".claude/settings.local.json": '{"disableAllHooks": true}'})
    assert failures(sandbox) == ["Claude Code's hooks are turned off."]
