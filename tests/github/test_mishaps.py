"""Events that go astray, comments that are tampered with, and a GitHub that falters."""

import pytest

from knowledge_check.github.markers import read_marker
from tests.support.github_scene import NOW, rules, sheet
from tests.support.github_server import TOKEN, Response, refusal


def test_repeated_events_write_nothing(scene):
    scene.open().run()
    for step in (lambda: None, lambda: scene.say("/answer what"), lambda: scene.answer(False), scene.answer):
        step()
        writes = scene.writes
        scene.run()
        assert scene.writes == writes


def test_any_comment_makes_up_for_lost_events(scene):
    scene.open().say("Any news?", "bob")
    scene.comment(sheet(scene.round, right=False))
    scene.comment(sheet(scene.round))
    scene.say("Hello?", "bob")
    assert scene.status().startswith("failure") and len(scene.posted("result")) == 1


def test_a_push_that_overtakes_an_answer_loses_neither(scene):
    scene.open().run()
    first = scene.head
    scene.comment(sheet(scene.round))
    scene.push({"shop/fees.py": rules("gift", "tax")})
    scene.run()
    writes = scene.writes
    scene.run("pull_request_target", {"pull_request": {"number": 1, "head": {"sha": first}}})
    assert scene.writes == writes
    assert "passed" in scene.text("result") and len(scene.round.asked) == 1


@pytest.mark.parametrize("harm", ["reworded", "payload", "unmarked", "deleted"])
def test_a_tampered_quiz_is_void_and_replaced(scene, harm):
    scene.open().run()
    quiz, old = scene.posted("quiz")[0], scene.round
    sealed = read_marker(quiz["body"]).sealed
    quiz["body"] = {  # within the second, so the timestamps do not show it
        "reworded": quiz["body"].replace("who pays?", "pick A."),
        "payload": quiz["body"].replace(sealed, sealed[4:]),
    }.get(harm, "Nothing to see.")
    if harm == "deleted":
        scene.server.comments.remove(quiz)
    scene.say(sheet(old))
    assert scene.status() == "pending: Waiting for answers to 3 questions."
    assert scene.round.quiz.id != old.quiz.id and len(scene.open_quizzes) == 1


def test_a_deleted_result_comes_back(scene):
    scene.open().run()
    scene.answer(right={1, 2})
    scene.server.comments.remove(scene.posted("result")[0])
    assert scene.run().score == "67"
    assert len(scene.posted("result")) == 1 and not scene.posted("note")


def test_deleting_a_failure_and_force_pushing_does_not_reopen_the_quiz(scene):
    scene.open().run()
    quiz, old = scene.posted("quiz")[0], scene.round
    original, reply = quiz["body"], scene.comment(sheet(old, right=False))
    scene.run()
    scene.server.comments[:] = [quiz, reply]
    quiz["body"] = original
    scene.server.edit_comment(reply, sheet(old))
    scene.sandbox.git("commit", "-q", "--amend", "-m", "reworded")
    scene.push()
    scene.run()
    assert "attempt 2 of 3" in scene.status()
    assert "its verdict stands: gaps-detected" in scene.posted("note")[0]["body"]


def test_questions_stay_used_when_every_comment_is_deleted(scene):
    scene.model.repeats = True
    scene.open().run()
    shown = {question.identity for question in scene.round.quiz.questions}
    scene.answer(right=False)
    scene.server.comments.clear()
    for _ in range(3):
        scene.run()
    assert shown.isdisjoint(question.identity for question in scene.round.quiz.questions)
    assert scene.status().startswith("failure")


def test_only_the_bots_own_comments_and_records_count(scene):
    scene.open().run()
    issued = scene.server.statuses[-1][1]
    forged = issued["target_url"].replace(".issued..", ".graded.pass.")
    assert forged != issued["target_url"]
    scene.server.add_status(scene.head, "alice", "success", "Knowledge-Check", "Passed.", forged)
    scene.say(scene.posted("quiz")[0]["body"])
    assert scene.server.statuses[-1][1]["state"] == "pending" and len(scene.model.calls) == 1


def test_expired_statuses_only_cause_a_new_quiz(scene):
    scene.open().run()
    scene.answer()
    scene.server.statuses.clear()
    assert scene.run().result == "pending"


def test_every_page_is_read(scene):
    scene.open().run()
    for number in range(230):
        scene.comment(f"Remark {number}", "bob")
        scene.server.add_status(scene.head, "ci[bot]", "success", f"job {number}")
    assert scene.answer().result == "pass"


@pytest.mark.parametrize(
    ("response", "seconds"),
    [
        (refusal(429, "Slow down", retry_after=7), 8),
        (refusal(403, "API rate limit exceeded", x_ratelimit_remaining=0, x_ratelimit_reset=NOW + 40), 41),
        (refusal(403, "You have exceeded a secondary rate limit"), 61),
        (refusal(502, "Bad gateway"), 1),
        (Response(200, b"<html>Sign in</html>"), 1),
        (None, 1),
    ],
)
def test_a_passing_fault_is_waited_out(scene, response, seconds):
    scene.open().server.fail("POST", "/comments", response)
    scene.run()
    assert scene.slept == [seconds] and len(scene.server.comments) == 1


def test_a_comment_whose_reply_was_lost_is_not_posted_twice(scene):
    scene.open().server.fail("POST", "/comments", refusal(502, "Bad gateway"), happens=True)
    scene.run()
    assert len(scene.server.comments) == 1 and scene.answer().result == "pass"


def test_a_long_rate_limit_is_an_error_and_not_a_wait(scene):
    scene.open().server.fail("GET", "/comments", refusal(429, "Slow down", retry_after=3000))
    assert scene.run(code=3).result == "error"
    assert scene.status().startswith("error: Not checked: GitHub's rate limit") and not scene.slept


def test_the_token_does_not_follow_a_link_to_another_server(scene):
    elsewhere = scene.server.url.replace("127.0.0.1", "localhost")
    scene.open().server.fail("GET", "/comments", Response(200, [], {"Link": f'<{elsewhere}/x>; rel="next"'}))
    assert "another server" in scene.run(code=3).console


@pytest.mark.parametrize("path", ["/comments", "/statuses"])
def test_an_outage_while_asking_or_grading_costs_nothing(scene, path):
    scene.open()
    for step in (lambda: None, lambda: scene.comment(sheet(scene.round))):
        step()
        scene.server.fail("POST", path, refusal(503, "Unavailable"), times=4)
        scene.run(code=3)
        assert scene.status().startswith("error") and not scene.posted("result")
        scene.run()
    assert scene.status() == "success: Passed with 100%."
    assert len(scene.posted("result")) == 1 and not scene.open_quizzes


@pytest.mark.parametrize(("mode", "state", "code"), [("", "error", 3), ("on", "success", 0)])
def test_with_git_away_only_a_mode_known_to_be_on_stays_green(scene, mode, state, code):
    scene.open().server.git_is_down = True
    scene.env["KNOWLEDGE_CHECK_MODE"] = mode
    done = scene.run(code=code)
    assert scene.status().startswith(f"{state}: Not checked: git fetch failed") and TOKEN not in done.console


def test_broken_settings_on_the_base_branch_fail_closed(scene):
    scene.open(settings="mode: strict\ncommand: ./run\n").run(code=2)
    assert scene.status().startswith("error: Not checked: .knowledge-check.yaml on the base branch")


def test_settings_saved_as_utf16_are_read(scene):
    scene.open(settings="mode: strict\r\n".encode("utf-16")).run()
    assert scene.status().startswith("pending")


def test_missing_permissions_are_named(scene):
    scene.open().server.read_only = True
    assert "`pull-requests: write`" in scene.run(code=3).console


def test_a_personal_token_is_recognised_even_as_the_authors_own(scene):
    scene.open().server.login = "alice"
    scene.run()
    assert scene.answer().result == "pass"


def test_an_apps_token_needs_its_login(scene):
    scene.open().server.login = "gate[bot]"
    assert "posts as gate[bot]" in scene.run(code=2).console
    scene.options = scene.options._replace(bot="gate[bot]")
    scene.run()
    assert scene.answer().result == "pass" and len(scene.posted("quiz")) == 1


def test_an_outage_at_the_first_call_is_reported_on_the_events_commit(scene):
    scene.open().server.fail("GET", "/pulls/1", refusal(500, "Server error"), times=4)
    scene.run(payload={"pull_request": scene.pull}, code=3)
    assert scene.status().startswith("error") and scene.slept == [1, 2, 4]


def test_of_two_runs_that_grade_at_once_the_first_counts(scene):
    scene.open().run()
    scene.answer(right=False)
    failed = next(s["target_url"] for _, s in scene.server.statuses if ".graded." in s["target_url"])
    passed = failed.replace("gaps-detected", "pass")
    scene.server.add_status(scene.head, scene.server.login, "success", "knowledge-check", "Passed.", passed)
    scene.run()
    assert scene.status().startswith("failure")
