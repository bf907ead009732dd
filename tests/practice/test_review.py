from knowledge_check.learner import memory
from knowledge_check.practice.review import plan_review
from tests.practice.support import DAY, HALF, RIGHT, WRONG, function, places

TEAMMATE = ("--author", "Someone Else <else@example.invalid>")
AGENT = ("--author", "Claude <noreply@anthropic.com>")


def commit(learner, name, *options, **more):
    learner.sandbox.commit({f"shop/{name}.py": function(name)}, f"Subject about {name}", *options, **more)


def test_grades_and_open_misses_with_no_code_diff_or_message_shown(learner):
    for name in ("one", "two", "three"):
        commit(learner, name)
    shown = learner.review(5, RIGHT, HALF, "", WRONG)
    assert "1 retained, 1 fuzzy, 1 lost" in shown
    assert "Subject about" not in shown and "user.banned" not in shown.partition("Retained")[0]
    assert {miss.paths for miss in memory.open_misses(learner.history)} == {
        ("shop/two.py",),
        ("shop/three.py",),
    }


def test_a_right_answer_after_a_look_is_fuzzy(learner):
    commit(learner, "one")
    shown = learner.review(5, "v", RIGHT)
    assert "user.banned" in shown and "0 retained, 1 fuzzy" in shown


def test_only_the_last_n_own_commits(learner):
    for name, options in [
        ("old", ()),
        ("mine", ()),
        ("theirs", TEAMMATE),
        ("agents", AGENT),
        ("last", TEAMMATE),
    ]:
        commit(learner, name, *options)
    learner.sandbox.stage({"shop/their_agents.py": function("other")})
    them = {"GIT_COMMITTER_NAME": "Someone Else", "GIT_COMMITTER_EMAIL": "else@example.invalid"}
    learner.sandbox.git("commit", "-qm", "theirs", *AGENT, env=them)
    assert plan_review(learner.workspace, 2).paths == ["shop/mine.py", "shop/agents.py"]


def test_only_own_lines_that_survive_under_todays_name(learner):
    sandbox = learner.sandbox
    sandbox.commit({"shop/a.py": function("theirs")}, "theirs", *TEAMMATE)
    mine = function("theirs") + function("mine")
    sandbox.commit({"shop/a.py": mine, "shop/gone.py": function("gone")})
    rewritten = mine.replace("record_mine", "rewritten")
    sandbox.commit({"shop/a.py": None, "shop/b.py": rewritten, "shop/gone.py": None}, "move", *TEAMMATE)
    shown = learner.review(5, *[RIGHT] * 4)
    asked = [line for line in shown.split("\n") if "] Why" in line]
    assert set(places(shown)) == {"shop/b.py"}
    assert len(asked) == 4 and all("mine" in line for line in asked)


def test_never_reviewed_files_first_then_the_stalest(learner):
    for name in ("a", "b", "c"):
        commit(learner, name)
    for expected in ("a", "b", "c", "a"):
        assert places(learner.review(5, RIGHT))[0] == f"shop/{expected}.py"
        learner.now += DAY
    commit(learner, "d")
    assert [path[5] for path in places(learner.review(5, *[RIGHT] * 3))] == ["d", "b", "c", "a"]


def test_the_end_of_a_shallow_clone_is_nobodys_work(learner, tmp_path):
    commit(learner, "theirs", *TEAMMATE)
    commit(learner, "mine")
    learner.sandbox.git("clone", "-q", "--depth=1", learner.sandbox.root.as_uri(), tmp_path / "shallow")
    learner.sandbox.root = tmp_path / "shallow"
    assert plan_review(learner.workspace, 5).paths == []


def test_with_no_model(learner):
    learner.model = None
    commit(learner, "one")
    assert "1 lost" in learner.review(5, "?")
