"""Waivers and disputes."""

from pathlib import Path

import pytest

from tests.support.github_scene import rules

WAIVE = "/knowledge-check waive We went through it on a call"


@pytest.fixture
def stuck(scene):
    """The model has nothing new to ask after one failure."""
    scene.model.repeats = True
    scene.open({"shop/fees.sh": "return 1000\nreturn 2000\n"}).run()
    scene.answer(right=False)
    for _ in range(2):  # it may be away, so it is given time
        scene.run()
    assert scene.status().startswith("failure: No new questions are left.")
    return scene


def test_three_failures_need_a_waiver_from_another_writer(scene):
    scene.open().run()
    scene.say(WAIVE, "bob")
    assert "still questions to answer" in scene.text("note")
    for _ in range(3):
        scene.answer(right=False)
    assert scene.status().startswith("failure: 3 attempts failed.") and not scene.open_quizzes
    for login, body, why in (
        ("alice", WAIVE, "another writer"),
        ("eve", WAIVE, "Only a writer"),
        ("bob", "/knowledge-check waive", "needs a reason"),
        ("bob", "/knowledge-check waive REASON", "needs a reason"),
    ):
        scene.say(body, login)
        assert why in scene.text("note") and scene.status().startswith("failure")
    log = Path(scene.say(WAIVE, "bob").log).read_text()
    assert scene.status() == "success: Waived by bob, without a pass."
    assert "result: override" in log and "on a call" in log and "Waived by bob" in log
    scene.push({"shop/tax.py": rules("tax")})
    scene.run()
    assert scene.status().startswith("pending") and scene.round.in_scope == ("shop/tax.py",)


def test_an_admin_may_waive_their_own(stuck):
    stuck.server.permissions["alice"] = "admin"
    assert stuck.say(WAIVE).result == "override"


def test_a_waiver_edited_into_someone_elses_comment_does_not_count(stuck):
    stuck.server.edit_comment(stuck.comment("Looks good", "bob"), WAIVE)
    stuck.run("issue_comment")
    assert stuck.status().startswith("failure") and "edited" in stuck.text("note")


def test_a_waiver_does_not_cover_what_was_pushed_after_it(stuck):
    stuck.comment(WAIVE, "bob")
    stuck.push({"shop/tax.py": rules("tax")})
    stuck.run()
    assert stuck.status().startswith("pending") and stuck.round.in_scope == ("shop/tax.py",)


def test_a_deleted_waiver_is_logged_again(stuck):
    stuck.say(WAIVE, "bob")
    stuck.server.comments.remove(stuck.posted("result")[-1])
    assert stuck.run().result == "override"
    assert "on a call" in stuck.text("result")


def test_an_accepted_dispute_can_pass(scene):
    scene.model.ruling = "accepted"
    scene.open().run()
    scene.answer(right={1})
    done = scene.say("/knowledge-check dispute 2 The card is charged first")
    assert (done.result, done.score) == ("pass", "67") and not scene.open_quizzes
    assert "Disputed (accepted):** The card is charged first" in Path(done.log).read_text()


def test_a_grade_is_disputed_once_even_if_the_ruling_is_deleted(scene):
    scene.open().run()
    scene.answer(right={1})
    scene.say("/knowledge-check dispute 2 It is the card")
    assert "the grade stands" in scene.text("result") and "attempt 2 of 3" in scene.status()
    for text, why in (
        ("2 Really", "disputed once"),
        ("1 Hm", "lost no points"),
        ("9 Hm", "not asked"),
        ("2", "WHY"),
    ):
        scene.say(f"/knowledge-check dispute {text}")
        assert why in scene.text("note")
    scene.server.comments.remove(scene.posted("result")[-1])
    scene.say("/knowledge-check dispute 2 Once more")
    assert scene.model.calls.count("reconsider") == 1


@pytest.mark.parametrize("right", [True, False])
def test_a_void_question_is_replaced_and_is_no_pass_by_itself(scene, right):
    scene.model.ruling = "void"
    scene.open({"shop/fees.py": rules("gift", "card", "bank", "tax", "duty")}).run()
    scene.answer(right={1})
    scene.say("/knowledge-check dispute 2 Two options are true")
    assert scene.status().startswith("failure") and len(scene.open_quizzes) == 1
    assert list(scene.round.asked) == [4] and "in place of question 2" in scene.text("quiz")
    scene.answer(right)
    expected = "success: Passed with 67%" if right else "failure: Gaps detected. Waiting for attempt 2 of 3"
    assert scene.status().startswith(expected)


def test_talking_about_a_waiver_is_not_one(stuck):
    for remark in (
        "`/knowledge-check waive` is what you need, but let us talk first",
        "`/knowledge-check waive it is only shell`, if Olga agrees",
    ):
        stuck.say(remark, "bob")
        assert stuck.status().startswith("failure") and "without backticks" in stuck.text("note")
    assert stuck.say(f"`{WAIVE}`", "bob").result == "override"
