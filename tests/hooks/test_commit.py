"""Real `git commit` on a pseudo-terminal, natively and under pre-commit."""

import pytest

from tests.support.quizzes import (
    MORE_SCHEMA,
    PROMPT,
    SCHEMA,
    front_matter,
    guesses_wrong,
    knows,
    play,
    scripted_author,
    shrugs,
)


def commit(box, answer, *options):
    session = box.terminal("git", "commit", "-m", "add columns", *options)
    return play(session, answer), session.seen


def never(screen):
    raise AssertionError(f"asked:\n{screen}")


def committed(box):
    return box.git("show", "--name-only", "--format=").split()


def test_off_says_nothing(hooked):
    box = hooked("off")
    box.stage(SCHEMA)
    code, seen = commit(box, never)
    assert (code, box.logs()) == (0, [])
    assert "check is due" not in seen


def test_on_teaches_warns_and_proceeds_with_the_log_in_the_commit(hooked):
    box = hooked("on")
    box.stage(SCHEMA)
    code, seen = commit(box, guesses_wrong)
    (log,) = box.logs()
    assert code == 0
    assert "Warning: gaps detected" in seen
    assert "They succeed" in seen.partition("Answers")[2]
    assert "db/orders.sql:1" in seen
    assert committed(box) == ["db/orders.sql", f"docs/knowledge-checks/{log.name}"]
    assert log.name.endswith("-pr-SHOP-7.md")
    assert (
        front_matter(log).items() >= {"score": 0, "result": "gaps-detected", "answered": "terminal"}.items()
    )
    assert box.git("status", "--porcelain") == ""


def test_strict_blocks_then_asks_new_questions_and_both_logs_ride(hooked):
    box = hooked("strict")
    scripted_author(box, 6)
    box.stage(SCHEMA)
    code, first = commit(box, guesses_wrong)
    assert code == 1
    assert "Blocked: gaps detected" in first
    code, second = commit(box, knows)
    assert code == 0
    assert "running imports" in first
    assert "running imports" not in second
    assert sorted(front_matter(log)["result"] for log in box.logs()) == ["gaps-detected", "pass"]
    assert len(committed(box)) == 3


def test_strict_with_no_questions_left_points_to_the_override(native):
    box = native("strict")
    box.stage(SCHEMA)
    assert commit(box, shrugs)[0] == 1
    # The built-in author's request for an explanation cannot settle lines that were failed.
    assert commit(box, lambda _: "It adds columns.")[0] == 1
    code, seen = commit(box, never)
    assert code == 1
    assert "no new questions" in seen
    assert "knowledge-check override" in seen
    assert box.cli("override").returncode == 0
    assert commit(box, never)[0] == 0
    assert "override" in [front_matter(log)["result"] for log in box.logs()]


def test_commit_all(hooked):
    box = hooked("strict")
    box.commit({"db/orders.sql": "-- soon\n"})
    box.write(SCHEMA)
    assert commit(box, knows, "-a")[0] == 0
    assert len(committed(box)) == 2
    assert box.git("status", "--porcelain") == ""


def test_commit_of_a_path_leaves_the_log_for_the_next_commit(hooked):
    box = hooked("strict")
    box.stage(SCHEMA)
    assert commit(box, knows, "db/orders.sql")[0] == 0
    assert committed(box) == ["db/orders.sql"]
    box.stage({"README.md": "More\n"})
    assert commit(box, never)[0] == 0
    assert committed(box) == ["README.md", f"docs/knowledge-checks/{box.logs()[0].name}"]
    assert box.git("status", "--porcelain") == ""


def test_amending_rebasing_and_squashing_never_ask_again(hooked):
    box = hooked("strict")
    box.stage(SCHEMA)
    assert commit(box, knows)[0] == 0
    box.stage({"README.md": "More\n"})
    assert commit(box, never, "--amend")[0] == 0
    box.git("checkout", "-q", "main")
    box.commit(MORE_SCHEMA)
    box.git("checkout", "-q", "feat/SHOP-7")
    assert play(box.terminal("git", "rebase", "main"), never) == 0
    box.git("reset", "-q", "--soft", "main")
    box.git("mv", "db/orders.sql", "db/001-orders.sql")
    assert commit(box, never)[0] == 0
    assert len(box.logs()) == 1


def test_ctrl_c_leaves_everything_as_it_was(hooked):
    box = hooked("on")
    box.stage(SCHEMA)
    before = box.git("status", "--porcelain"), box.git("rev-parse", "HEAD")
    session = box.terminal("git", "commit", "-m", "add")
    session.expect(PROMPT)
    session.child.sendintr()
    assert session.finish() == 130
    assert "Traceback" not in session.seen
    assert (box.git("status", "--porcelain"), box.git("rev-parse", "HEAD")) == before
    assert not (box.root / ".git/index.lock").exists()


def test_ctrl_c_after_seeing_the_answers_earns_no_second_go(native):
    box = native("strict")
    box.stage(SCHEMA)
    session = box.terminal("git", "commit", "-m", "add")
    while "Enter to finish" not in session.expect(PROMPT):
        session.type("?")
    session.child.sendintr()
    assert session.finish() == 130
    assert [front_matter(log)["result"] for log in box.logs()] == ["gaps-detected"]
    code, seen = commit(box, lambda _: "It adds columns.")
    assert code == 1
    assert "running imports" not in seen


def test_small_commits_add_up_to_min_lines(native):
    box = native("strict")
    lines = SCHEMA["db/orders.sql"].splitlines(keepends=True)
    box.stage({"db/orders.sql": "".join(lines[:9])})
    assert commit(box, never)[0] == 0
    box.stage({"db/orders.sql": "".join(lines[:10])})
    assert "10 lines" in commit(box, knows)[1]


def test_later_rests_the_hook_and_settles_nothing(native):
    box = native("on")
    box.stage(SCHEMA)
    assert commit(box, lambda _: "l")[0] == 0
    box.stage(MORE_SCHEMA)
    assert commit(box, never)[0] == 0
    assert box.logs() == []
    assert box.json("status", "--json")["unsettled_lines"] == 24
    box.env["KNOWLEDGE_CHECK_COOLDOWN"] = "0"
    box.stage({"README.md": "More\n"})
    assert "24 lines" in commit(box, knows)[1]


def test_a_file_staged_during_the_quiz_is_checked_too(native):
    box = native("strict")
    box.stage(SCHEMA)
    session = box.terminal("git", "commit", "-m", "add")
    screen = session.expect(PROMPT)
    box.stage(MORE_SCHEMA)
    session.type(knows(screen))
    assert play(session, lambda screen: knows(screen) if "A)" in screen else "?") == 1
    assert [front_matter(log)["in_scope"] for log in box.logs()].count(["db/users.sql"]) == 1


@pytest.mark.parametrize("env", [{"SKIP": "ruff, knowledge-check"}, {"KNOWLEDGE_CHECK_AUTO": "1"}])
def test_skipped_runs_settle_nothing(native, env):
    box = native("strict")
    box.stage(SCHEMA)
    assert play(box.terminal("git", "commit", "-m", "add", env=env), never) == 0
    assert box.json("status", "--json")["unsettled_lines"] == 12


def test_a_plan_is_a_checkpoint_but_drafts_and_ticks_are_not(native):
    box = native("strict")
    box.env["KNOWLEDGE_CHECK_AUTHOR"] = "builtin"
    steps = "".join(f"- [ ] Move table number {n} to the new cluster\n" for n in range(12))
    plan = "docs/plans/2026-01-02-move.md"
    box.stage({plan: f"---\nstatus: draft\n---\n# Move\n\n{steps}"})
    assert commit(box, never)[0] == 0
    box.stage({plan: f"---\nstatus: approved\n---\n# Move\n\n{steps}"})
    assert commit(box, lambda _: "One table at a time limits the damage.")[0] == 0
    assert (
        front_matter(box.logs()[0]).items()
        >= {"checkpoint": "plan", "plan": plan, "result": "ungraded"}.items()
    )
    box.stage({plan: f"---\nstatus: approved\n---\n# Move\n\n{steps.replace('[ ]', '[x]')}"})
    assert commit(box, never)[0] == 0


def test_pre_commit_alone_means_on(managed):
    box = managed("")
    box.stage(SCHEMA)
    assert "Warning: gaps detected" in commit(box, shrugs)[1]


def test_no_quiz_while_pre_commit_holds_unstaged_work(managed):
    box = managed("strict")
    box.stage(SCHEMA)
    box.write({"README.md": "Unstaged\n"})
    code, seen = commit(box, never)
    assert code == 1
    assert "set your unstaged work aside" in seen
    assert (box.root / "README.md").read_text() == "Unstaged\n"
    # The patch file that pre-commit leaves behind must not count against later runs.
    box.git("checkout", "README.md")
    assert commit(box, knows)[0] == 0


def test_the_native_hook_asks_before_pre_commit_sets_work_aside(managed):
    box = managed("strict")
    assert box.cli("install").returncode == 0
    box.stage(SCHEMA)
    box.write({"README.md": "Unstaged\n"})
    assert commit(box, knows)[0] == 0
    assert len(box.logs()) == 1


def test_a_lint_run_is_not_a_commit(managed):
    box = managed("strict")
    box.stage(SCHEMA)
    assert play(box.terminal("pre-commit", "run", "--all-files"), never) == 0
