"""A hook in the clone's own folder still runs once, with the same input, and can still refuse."""

import os
import shutil
import sys

import pytest

from tests.support.quizzes import SCHEMA
from tests.support.sandbox import Sandbox
from tests.support.team_hooks import (
    RECORD,
    add_hook,
    blocks,
    blocks_push,
    commit,
    files,
    imitate_lefthook,
    install,
    problems,
    runs,
    start,
)

HOOK = ".git/hooks/pre-commit"
PARTS = 'for part in "$folder/$name.d"/*; do "$part" || exit; done\n'


@pytest.mark.parametrize(
    "script",
    [
        '#!/bin/sh\nfolder=$(dirname "$0") name=$(basename "$0")\n' + PARTS,
        '#!/bin/bash\nme=$(realpath "$BASH_SOURCE"); folder=${me%/*}/../hooks name=${me##*/}\n' + PARTS,
        '#!/bin/sh\n[ "$BASH" ] || exec bash "$0" "$@"\n[[ 1 ]] && folder=${0%/*} name=${0##*/}\n' + PARTS,
        '#!/bin/sh\nme=$0; [ "$AGAIN" ] || AGAIN=1 exec "$me"\n.git/hooks/pre-commit.d/lint\n',
        f"#!{sys.executable}\nimport os\nos.execv(__file__ + '.d/lint', ['lint'])\n",
        "[ ! -p /dev/stdin ] && cd .git && exec hooks/pre-commit.d/lint",
    ],
    ids=["by name", "by real path", "restarts in bash", "restarts by a variable", "python", "no shebang"],
)
def test_a_hook_that_looks_around_sees_what_it_saw(tmp_path, script):
    box = start(Sandbox(tmp_path, "my shop"))
    add_hook(box, HOOK, script)
    add_hook(box, f"{HOOK}.d/lint", f'#!/bin/sh\n{RECORD}\nexit "${{LINT:-0}}"\n')
    box.stage(SCHEMA)
    before = files(box)
    install(box)
    install(box)
    assert (blocks(box), runs(box)) == (True, ["ran"])
    refused = commit(box, env={"LINT": "1"})
    assert (refused.returncode, refused.stderr, runs(box)) == (1, "", ["ran"])
    box.cli("uninstall")
    assert files(box) == before
    assert [path.name for path in box.root.glob(".git/hooks*")] == ["hooks"]


@pytest.mark.skipif(not shutil.which("ps"), reason="needs ps")
@pytest.mark.parametrize("folder", [".git/hooks", ".githooks"])
@pytest.mark.parametrize("call", [". ./guard", 'exec ./guard "$@"'], ids=["sourced", "exec"])
def test_a_guard_that_reads_gits_command_line_still_refuses(sandbox, folder, call):
    guard = f"#!/bin/sh\n{RECORD}\ncase $(ps -o args= -p $PPID) in *--force*) exit 1 ;; esac\n"
    add_hook(sandbox, "guard", guard)
    add_hook(sandbox, f"{folder}/pre-push", f"#!/bin/sh\n{call}\n")
    sandbox.git("config", "core.hooksPath", folder)
    install(start(sandbox))
    assert sandbox.run("git", "push", "--force", "origin", "work", "work:more").returncode == 1
    update = f"refs/heads/work {sandbox.git('rev-parse', 'HEAD')} refs/heads/%s {'0' * 40}"
    assert runs(sandbox) == [f"ran origin {update % 'work'}", update % "more"]
    for expected in (f"ran origin {update % 'work'}", "ran origin"):  # the second time, all is up to date
        sandbox.git("push", "origin", "work")
        assert runs(sandbox) == [expected]
    sandbox.commit(SCHEMA)
    assert (blocks_push(sandbox), len(runs(sandbox))) == (True, 1)


@pytest.mark.skipif(not shutil.which("ps"), reason="needs ps")
@pytest.mark.parametrize("folder", [".git/hooks", ".githooks"])
def test_a_guard_against_amending_still_refuses(sandbox, folder):
    guard = "#!/bin/sh\ncase $(ps -o args= -p $(ps -o ppid= -p $$)) in *--amend*) exit 1 ;; esac\n"
    add_hook(sandbox, f"{folder}/pre-commit", guard)
    sandbox.git("config", "core.hooksPath", folder)
    install(start(sandbox))
    assert sandbox.run("git", "commit", "--amend", "-m", "again").returncode == 1
    assert blocks(sandbox)


@pytest.mark.parametrize("folder", [".git/hooks", ".githooks"])
def test_a_push_hook_that_runs_the_commit_hook_is_not_asked_about_staged_work(sandbox, folder):
    add_hook(sandbox, f"{folder}/pre-commit", f"#!/bin/sh\n{RECORD}\n")
    add_hook(sandbox, f"{folder}/pre-push", f"#!/bin/sh\nsh {folder}/pre-commit </dev/null\n")
    sandbox.git("config", "core.hooksPath", folder)
    install(start(sandbox))
    sandbox.stage(SCHEMA)
    pushed = sandbox.run("git", "push", "-q", "origin", "work")
    assert (pushed.returncode, pushed.stderr, runs(sandbox), blocks(sandbox)) == (0, "", ["ran"], True)


def test_a_newer_hook_copied_over_ours_is_taken_and_the_older_kept(sandbox):
    start(sandbox)
    versions = [f'#!/bin/sh\necho {number} >> "$HOME/ran"\n' for number in range(3)]
    for number, version in enumerate(versions):
        add_hook(sandbox, HOOK, version)
        install(sandbox)
        assert (blocks(sandbox), runs(sandbox)) == (True, [str(number)])
    sandbox.cli("uninstall")
    kept = [f"{HOOK}.before-knowledge-check.1", f"{HOOK}.before-knowledge-check.2", HOOK]
    assert [(sandbox.root / name).read_text() for name in kept] == versions


def test_a_stage_that_cannot_be_installed_does_not_stop_the_other(sandbox):
    add_hook(start(sandbox), f"{HOOK}.before-knowledge-check", f"#!/bin/sh\n{RECORD}\n")
    add_hook(sandbox, HOOK, '#!/bin/sh\n"$0.before-knowledge-check"\n')
    assert "Merge them" in install(sandbox)
    assert problems(sandbox) == "✘ The pre-commit hook is not installed."


def test_a_call_that_cannot_refuse_is_not_vouched_for(sandbox):
    add_hook(start(sandbox), HOOK, "#!/bin/sh\nknowledge-check hook pre-commit\necho done\n")
    said = install(sandbox)
    assert ("already called" in said, "its refusal" in said) == (False, True)
    assert (blocks(sandbox), "its refusal" in problems(sandbox)) == (False, True)
    add_hook(sandbox, HOOK, "#!/bin/sh\nknowledge-check hook pre-commit || exit\necho done\n")
    sandbox.git("reset", "-q", "main")
    assert (blocks(sandbox), problems(sandbox)) == (True, "")


@pytest.mark.parametrize(("scope", "path"), [("--local", os.devnull), ("--global", "")])
def test_hooks_that_are_turned_off(sandbox, scope, path):
    start(sandbox).git("config", scope, "core.hooksPath", path)
    before, said = files(sandbox), install(sandbox)
    assert ("turned off" in said, f"git config {scope} --unset core.hooksPath" in said) == (True, True)
    assert (files(sandbox), sandbox.cli("uninstall").returncode) == (before, 0)


def test_a_hook_that_hands_itself_to_python(sandbox):
    add_hook(start(sandbox), HOOK, f'#!/bin/sh\n"exec" "{sys.executable}" "$0"\nprint("lint")\n')
    install(sandbox)
    assert blocks(sandbox)


def wrap(box, call):
    """As another tool does: move the hook aside, and call it from a new one."""
    (box.root / HOOK).replace(box.root / f"{HOOK}-user")
    add_hook(box, HOOK, f'#!/bin/sh\n[ "$DEPTH" != xxx ] || exit 9\nexport DEPTH=x$DEPTH\n{RECORD}\n{call}\n')


@pytest.mark.parametrize(
    "call", ['"${0%/*}/pre-commit-user"', '"$0-user"', 'for h in "$0"?user; do "$h"; done'], ids=range(3)
)
def test_a_tool_that_wraps_our_hook(sandbox, call):
    add_hook(start(sandbox), HOOK, '#!/bin/sh\necho mine >> "$HOME/ran"\n')
    install(sandbox)
    wrap(sandbox, call)
    install(sandbox)
    assert (blocks(sandbox), runs(sandbox), problems(sandbox)) == (True, ["ran", "mine"], "")
    sandbox.cli("uninstall")
    assert (commit(sandbox).returncode, runs(sandbox)) == (0, ["ran", "mine"])


def test_a_wrapper_that_comes_back_on_top_makes_no_loop(sandbox):
    wrapper = f'#!/bin/sh\n{RECORD}\n[ ! -x "$0-user" ] || "$0-user"\n'
    add_hook(start(sandbox), HOOK, wrapper)
    install(sandbox)
    (sandbox.root / HOOK).replace(sandbox.root / f"{HOOK}-user")
    add_hook(sandbox, HOOK, wrapper)
    assert (blocks(sandbox), runs(sandbox)) == (True, ["ran"])
    add_hook(sandbox, HOOK, f"{wrapper}exit # a newer version\n")
    assert (blocks(sandbox), runs(sandbox)) == (True, ["ran", "ran"])


def test_uninstall_leaves_a_wrapper_something_to_call(sandbox):
    install(start(sandbox))
    wrap(sandbox, '"$0-user"')
    sandbox.cli("uninstall")
    assert (commit(sandbox).returncode, runs(sandbox)) == (0, ["ran"])


def test_pre_commit_installed_after_us(sandbox):
    sandbox.write({".pre-commit-config.yaml": "repos: []\n"})
    add_hook(start(sandbox), HOOK, f"#!/bin/sh\n{RECORD}\n")
    install(sandbox)
    assert sandbox.run("pre-commit", "install").returncode == 0
    assert (blocks(sandbox), runs(sandbox), problems(sandbox)) == (True, ["ran"], "")
    sandbox.cli("uninstall")
    assert (commit(sandbox).returncode, runs(sandbox)) == (0, ["ran"])


def test_appended_lines_and_an_earlier_push_hook_both_get_the_refs(sandbox):
    add_hook(start(sandbox), ".git/hooks/pre-push", f"#!/bin/sh\n{RECORD}\n")
    install(sandbox)
    with (sandbox.root / ".git/hooks/pre-push").open("a") as hook:
        hook.write(f"{RECORD}\n")
    sandbox.git("push", "origin", "work")
    assert [line.split()[:3] for line in runs(sandbox)] == [["ran", "origin", "refs/heads/work"]] * 2


def test_lines_appended_to_our_hook_run_and_are_kept(sandbox):
    install(start(sandbox))
    with (sandbox.root / ".git/hooks/pre-push").open("a") as hook:
        hook.write(f"{RECORD}\n")
    for command in ("install", "uninstall"):
        sandbox.cli(command)
        sandbox.git("push", "origin", f"work:{command}")
        assert f"refs/heads/{command}" in runs(sandbox)[0]


def test_a_hook_wired_by_hand_is_not_doubled(sandbox):
    add_hook(start(sandbox), HOOK, "#!/bin/sh\nknowledge-check hook pre-commit\n")
    add_hook(sandbox, ".git/hooks/pre-push", "#!/bin/sh\n# knowledge-check hook pre-push\n")
    assert problems(sandbox) == "✘ The pre-push hook is not installed."
    install(sandbox)
    assert commit(sandbox, env={"KNOWLEDGE_CHECK_MODE": "on"}).stderr.count("is due") == 1
    assert "not on PATH" in problems(sandbox, env={"PATH": os.path.dirname(shutil.which("git"))})
    assert "still calls the pre-commit check" in sandbox.cli("uninstall").stderr


def test_lefthooks_hook_is_left_to_lefthook(sandbox):
    imitate_lefthook(sandbox)
    before = (sandbox.root / HOOK).read_bytes()
    assert "lefthook" in install(start(sandbox))
    assert (sandbox.root / HOOK).read_bytes() == before
    assert blocks(sandbox) != ("lefthook" in problems(sandbox))  # which one depends on git's version


def test_what_goes_round_the_hooks_is_named(sandbox):
    sandbox.write({".jj/.gitignore": "/*", ".husky/pre-commit": "true"})
    said = install(sandbox)
    assert ("Jujutsu" in said, "husky is not set up" in said) == (True, True)
    assert "Jujutsu" in problems(sandbox)
    sandbox.git("config", "core.hooksPath", os.devnull)
    assert "git runs no hooks" in problems(sandbox)


@pytest.mark.parametrize(
    ("real", "own_path"),
    [
        ("dispatch", "BASH_SOURCE"),
        ("pre-commit", "0"),
        ("pre-commit", "BASH_SOURCE"),
        ("pre-push", "BASH_SOURCE"),
    ],
)
def test_hooks_that_are_links_to_a_neighbour(sandbox, real, own_path):
    add_hook(start(sandbox), f".git/hooks/{real}", f'#!/bin/bash\necho "${{{own_path}##*/}}" >> ~/ran\n')
    for name in {"pre-commit", "commit-msg", "pre-push"} - {real}:
        (sandbox.root / ".git/hooks" / name).symlink_to(real)
    before = {path: file for path, file in files(sandbox).items() if "hooks" in path.parts}
    install(sandbox)
    assert commit(sandbox, env={"KNOWLEDGE_CHECK_MODE": "on"}).stderr.count("is due") == 1
    install(sandbox)
    assert blocks_push(sandbox)
    assert runs(sandbox) == ["pre-commit", "commit-msg", "pre-push"]
    sandbox.cli("uninstall")
    assert {path: file for path, file in files(sandbox).items() if "hooks" in path.parts} == before


def test_a_submodule_has_its_own_hooks(sandbox):
    library = Sandbox(sandbox.folder, "library")
    library.commit({"README.md": "Library\n"})
    start(sandbox).git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "library")
    library.root = sandbox.root / "library"
    assert "Added a line" not in install(library)
    assert (blocks(library), blocks(sandbox)) == (True, False)


def test_shared_hooks_stay_until_the_last_repository_leaves(sandbox):
    other, shared = start(Sandbox(sandbox.folder, "other")), sandbox.home / "hooks"
    add_hook(sandbox, shared / "pre-commit", f"#!/bin/sh\n{RECORD}\n")
    sandbox.git("config", "--global", "core.hooksPath", shared)
    assert "shares" in install(sandbox)
    install(other)
    assert str(sandbox.root) in other.cli("uninstall").stderr
    assert (blocks(sandbox), blocks(other), runs(sandbox)) == (True, False, ["ran", "ran"])
    assert "turned the shared hooks off" in problems(other)
    assert "shares" in sandbox.cli("uninstall").stderr
    assert os.listdir(shared) == ["pre-commit"]
    install(other)
    assert problems(other) == ""


@pytest.mark.parametrize("linked", [False, True], ids=["main", "linked worktree"])
@pytest.mark.parametrize("options", [[], ["-a"]], ids=["staged", "all"])
def test_the_check_works_after_a_cd(sandbox, linked, options):
    sandbox.write({"front/app/old.sql": "".join(f"SELECT {n};\n" for n in range(40))})
    add_hook(start(sandbox), HOOK, "#!/bin/sh\ncd front/app && knowledge-check hook pre-commit\n")
    if linked:
        sandbox.git("worktree", "add", "-q", "../tree")
        sandbox.root = sandbox.folder / "tree"
    sandbox.stage(SCHEMA)
    assert "due on 12 lines" in sandbox.run("git", "commit", *options, "-m", "add").stderr
