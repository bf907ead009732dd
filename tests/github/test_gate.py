"""Asking, grading and the status."""

import re
from pathlib import Path

from knowledge_check.github.options import Options
from knowledge_check.text.front_matter import split_front_matter
from tests.support.github_scene import rules, sheet

SQL = {"db/001.sql": "CREATE INDEX orders_by_day ON orders (day);\nDROP TABLE carts;\n"}


def test_strict_goes_from_pending_to_success(scene):
    asked = scene.open().run()
    assert scene.status() == "pending: Waiting for answers to 3 questions."
    assert (asked.result, asked.score, asked.log) == ("pending", "", "")
    quiz = scene.text("quiz")
    assert "Fees change." in quiz
    assert f"/answer {scene.round.quiz.id}\n1. \n2. \n3." in quiz
    assert f"{scene.server.url}/acme/shop/blob/{scene.head}/shop/fees.py#L2" in quiz

    done = scene.answer(right={1, 2})
    assert scene.status() == "success: Passed with 67%."
    assert (done.result, done.score) == ("pass", "67")
    lesson = scene.text("result")
    assert "Question 3: missed" in lesson and "The fee is taken there." in lesson and "The wallet" in lesson
    log = Path(done.log).read_text()
    fields = split_front_matter(log)[0]
    assert (fields["answered"], fields["developer"], fields["date"]) == (
        "pull-request",
        "alice",
        "2027-01-15",
    )
    assert log.strip() in lesson
    assert "Passed with 67%" in done.summary and "Questions & Answers" in done.summary
    assert not scene.open_quizzes


def test_on_is_the_default_and_is_always_green_and_truthful(scene):
    scene.open(settings="").run()
    assert scene.status().startswith("success: Not answered yet")
    assert scene.answer(right=False).result == "gaps-detected"
    assert scene.status().startswith("success: Gaps detected with 0%")
    assert {status["state"] for _, status in scene.server.statuses} == {"success"}
    assert len(scene.posted("quiz")) == 1


def test_gaps_accepted_in_on_do_not_pass_once_strict(scene):
    scene.open(settings="mode: on\n").run()
    scene.answer(right=False)
    scene.push({"shop/more.py": rules("tax")})
    scene.run()
    scene.answer()
    assert "Earlier lines had no pass" in scene.status()
    scene.env["KNOWLEDGE_CHECK_MODE"] = "strict"
    scene.run()
    assert scene.status().startswith("pending")
    assert set(scene.round.in_scope) == {"shop/fees.py", "shop/more.py"}


def test_the_input_beats_the_base_branch(scene):
    scene.env["KNOWLEDGE_CHECK_MODE"] = "off"
    scene.open().run()
    assert scene.status() == "success: Not quizzed: the mode is off."
    assert not scene.server.comments


def test_a_pull_request_cannot_loosen_its_own_gate(scene):
    loosened = {
        ".knowledge-check.yaml": "mode: off\npass_mark: 0\nignore: ['**']\n",
        ".gitattributes": "*.py linguist-generated -diff\n",
    }
    scene.open({"shop/fees.py": rules("gift", "card"), **loosened}, fork=True).run()
    scene.answer(right=False)
    assert scene.status().startswith("failure")


def test_a_retry_has_new_questions_and_the_first_verdict_is_final(scene):
    scene.open().run()
    first = scene.round
    assert scene.answer(right=False).score == "0"
    assert scene.status() == "failure: Gaps detected. Waiting for attempt 2 of 3: 3 questions."
    assert {q.identity for q in first.quiz.questions}.isdisjoint(
        q.identity for q in scene.round.quiz.questions
    )
    scene.say(sheet(first))
    assert "the first verdict is final" in scene.text("note")
    assert scene.status().startswith("failure")
    scene.answer()
    assert scene.status() == "success: Passed with 100%."


def test_a_faulty_reply_gets_help_and_can_be_edited(scene):
    scene.open().run()
    reply = scene.comment(f"/answer {scene.round.quiz.id}\n1. A or B\n2. C")
    scene.run("issue_comment")
    assert "Question 1 takes one letter" in scene.text("note") and "Question 3 has no answer" in scene.text(
        "note"
    )
    scene.say("1A 2B 3C")
    assert "lacks the line `/answer" in scene.text("note")
    scene.say("Thanks, I will look at 2 tomorrow.")
    assert len(scene.posted("note")) == 2 and scene.status().startswith("pending")
    scene.server.edit_comment(reply, sheet(scene.round))
    assert scene.run("issue_comment").result == "pass"


def test_the_id_may_be_left_out_only_where_there_was_one_quiz(scene):
    scene.open().run()
    assert scene.say("/answer 1? 2? 3?").result == "gaps-detected"
    scene.say("/answer 1? 2? 3?")
    assert "does not say which quiz" in scene.text("note")
    assert len(scene.posted("result")) == 1


def test_an_outsider_cannot_answer_or_flood_the_thread(scene):
    scene.open().run()
    for login in ("bob", "bob", "eve", "mallory", "trent", "oscar"):
        scene.answer(login=login)
    assert scene.status().startswith("pending")
    assert len(scene.posted("note")) == 3 and "Only `alice` can answer" in scene.text("note")


def test_a_draft_waits(scene):
    scene.open().pull["draft"] = True
    scene.run()
    assert scene.status().startswith("pending: Not asked yet") and not scene.server.comments
    scene.pull["draft"] = False
    scene.run()
    assert scene.open_quizzes


def test_a_bot_passes_with_the_reason(scene):
    del scene.env["KNOWLEDGE_CHECK_SECRET"]
    assert scene.open(author="dependabot[bot]").run().result == "skipped"
    assert scene.status() == "success: Not quizzed: opened by a bot, dependabot[bot]."


def test_a_mechanical_change_passes_with_the_reason(scene):
    scene.open({"README.md": "A fine shop.\n", "poetry.lock": "x\n"}).run()
    assert scene.status() == "success: Not quizzed: only mechanical changes (prose, lock file)."
    assert not scene.server.comments


def test_a_coding_agents_pull_request_is_answered_by_a_person(scene):
    scene.open(author="Copilot").pull["assignees"] = [{"login": "carol"}]
    scene.run()
    for login in ("Copilot", "eve"):
        assert scene.answer(login=login).result == "pending"
    assert scene.answer(right=False, login="carol").result == "gaps-detected"
    assert scene.answer(login="bob").result == "pass"


def test_an_agent_is_also_known_by_its_commits_or_by_an_input(scene):
    scene.open(author="helper[bot]")
    assert scene.run().result == "skipped"
    scene.options = Options(agents=frozenset({"helper"}))
    assert scene.run().result == "pending"
    scene.options = Options()
    scene.sandbox.git("commit", "-q", "--amend", "--no-edit", "--author=Claude <noreply@anthropic.com>")
    scene.push()
    assert scene.run().result == "pending"


def test_ungraded_blocks_by_default_until_waived(plain):
    plain.open(SQL).run()
    assert "Nothing here can be graded, and `ungraded` is `block`" in plain.status()
    assert plain.answer().result == "ungraded"
    assert plain.status().startswith("failure: Nothing here can be graded, and `ungraded` is `block`")
    assert plain.say("/knowledge-check waive We read it together", "bob").result == "override"


def test_ungraded_can_be_allowed_but_is_no_pass(plain):
    plain.open(SQL, settings="mode: strict\nungraded: allow\n").run()
    assert plain.status().startswith("pending")
    assert plain.answer().result == "ungraded"
    assert plain.status() == "success: Not a pass: nothing could be graded, and `ungraded` is `allow`."


def test_with_no_question_at_all_the_setting_decides(scene, monkeypatch):
    from knowledge_check.authors.builtin.author import BuiltinAuthor
    from knowledge_check.quiz.question import QuestionSet

    monkeypatch.setattr(BuiltinAuthor, "write", lambda *_: QuestionSet("", ()))
    scene.model = None
    scene.open(SQL).run()
    assert scene.status().startswith("failure: Nothing here can be graded")
    scene.env["KNOWLEDGE_CHECK_UNGRADED"] = "allow"
    assert "result: ungraded" in Path(scene.run().log).read_text()
    assert scene.status().startswith("success: Not a pass")
    writes = scene.writes
    scene.run()
    assert scene.writes == writes


def test_a_plan_is_a_plan_checkpoint(scene):
    scene.open({"docs/plans/fees.md": "# Fees\n\nWe return the fee to the wallet.\n"}).run()
    assert "on this plan" in scene.text("quiz") and "fees.md?plain=1#L3" in scene.text("quiz")
    assert "checkpoint: plan" in Path(scene.answer().log).read_text()


def test_a_pass_against_a_side_branch_does_not_open_the_default_one(scene):
    scene.open()
    scene.sandbox.git("push", "-q", scene.server.bare, "feature:refs/heads/side")
    scene.push({"shop/small.py": rules("tiny")})
    scene.pull["base"]["ref"] = "side"
    scene.run()
    scene.answer()
    assert scene.status("knowledge-check (side)").startswith("success") and scene.status() is None
    scene.pull["base"]["ref"] = "main"
    scene.run()
    assert scene.status().startswith("pending") and scene.round.in_scope == ("shop/fees.py",)


def test_a_merge_queue_gets_the_status_on_its_own_commit(scene):
    group = {"head_sha": scene.open().head, "base_ref": "refs/heads/main"}
    scene.run("merge_group", {"merge_group": group, "repository": {"default_branch": "main"}})
    assert scene.status().startswith("success: Each pull request was checked")


def test_a_fork_under_pull_request_waits_for_a_comment(scene):
    scene.open(fork=True).server.read_only = True
    assert scene.run("pull_request").console.startswith("::notice")
    assert scene.status() is None
    scene.server.read_only = False
    scene.say("/knowledge-check")
    assert scene.open_quizzes and not scene.posted("note")


def test_issues_and_closed_pull_requests_are_left_alone(scene):
    assert scene.open().run("issue_comment", {"issue": {"number": 1}}).result == "skipped"
    scene.pull["state"] = "closed"
    assert scene.run().result == "skipped"
    assert scene.writes == 0


def test_a_failed_reply_can_be_edited_into_the_retry(scene):
    scene.open().run()
    reply = scene.comment(sheet(scene.round, right=False))
    scene.run("issue_comment")
    scene.server.edit_comment(reply, sheet(scene.round))
    assert scene.run("issue_comment").result == "pass"


def test_answers_typed_into_a_quote_reply_get_help(scene):
    scene.open().run()
    quoted = "".join(f"> {line}\n" for line in scene.text("quiz").split("\n"))
    scene.say(f"{quoted}\nI will do this after lunch")
    assert not scene.posted("note")
    scene.say(re.sub(r"(?m)^(> \d\.) ?$", r"\1 B", quoted))
    assert "inside a quotation" in scene.text("note") and scene.status().startswith("pending")


def test_a_bot_that_calls_itself_an_agent_is_not_exempt(scene):
    scene.open(author="acme-code-agent[bot]").run()
    assert scene.status().startswith("pending")


def test_not_knowing_what_nobody_can_grade_is_no_dead_end(plain):
    plain.open(SQL, "mode: strict\nungraded: allow\n").run()
    assert "`?`" not in plain.text("quiz")
    plain.say("/answer\n1. ?")
    assert "cost no attempt" in plain.text("note") and plain.status().startswith("pending")
    assert plain.answer().result == "ungraded" and plain.status().startswith("success")
