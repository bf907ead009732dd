"""What a pass survives."""

import json

from knowledge_check.change.change import Change
from tests.support.pull_request import rules, sheet
from tests.support.sandbox import PROJECT


def test_a_pass_survives_merging_the_base_and_a_rebase(pr):
    pr.open().run()
    pr.answer()
    passed_at = pr.head[:7]
    pr.advance_main({"shop/other.py": rules("other")})
    pr.sandbox.git("merge", "-q", "--no-edit", "main")
    pr.push()
    pr.run()
    assert pr.status() == f"success: Passed with 100%. Carried over from {passed_at}."
    pr.sandbox.git("rebase", "-q", "main")
    pr.push()
    pr.forget_old_commits()
    assert pr.run().result == "pass"
    assert pr.model.calls == ["write"]


def test_a_force_push_is_asked_only_about_what_is_new(pr):
    pr.open().run()
    pr.answer()
    pr.sandbox.commit({"shop/fees.py": rules("gift", "card", "bank", "tax")}, "more", "--amend")
    pr.push()
    pr.run()
    assert pr.status().startswith("pending") and "on what is new" in pr.text("quiz")
    assert [q.evidence[0].quote for q in pr.round.quiz.questions] == ["return order.tax_fee + 1"]
    assert pr.answer().result == "pass"


def test_everything_is_asked_again_if_the_passed_commit_is_gone(pr):
    pr.open().run()
    pr.answer()
    pr.sandbox.commit({"shop/tax.py": rules("tax")}, "more", "--amend")
    pr.push()
    pr.forget_old_commits()
    pr.run()
    assert set(pr.round.in_scope) == {"shop/fees.py", "shop/tax.py"}


def test_a_push_leaves_a_quiz_open_but_its_pass_does_not_cover_the_push(pr):
    pr.open().run()
    pr.push({"shop/tax.py": rules("tax")})
    pr.run()
    assert len(pr.posted("quiz")) == 1 and pr.status().startswith("pending")
    pr.answer()
    assert pr.round.in_scope == ("shop/tax.py",)
    assert "success" not in {s["state"] for sha, s in pr.server.statuses if sha == pr.head}


def test_a_quiz_is_superseded_when_its_lines_go(pr):
    pr.open().run()
    old = pr.round
    pr.push({"shop/fees.py": rules("tax", "duty")})
    pr.run()
    assert "superseded" in pr.posted("quiz")[0]["body"] and len(pr.open_quizzes) == 1
    pr.say(sheet(old))
    assert f"Quiz `{old.quiz.id}` is not open" in pr.text("note") and not pr.posted("result")


def test_reverting_to_a_mechanical_change_closes_the_quiz(pr):
    pr.open().run()
    pr.push({"shop/fees.py": None, "README.md": "Only words.\n"})
    pr.run()
    assert pr.status().startswith("success") and not pr.open_quizzes


def test_3500_files(pr):
    files = {f"services/s{n % 50}/handler_{n}.sh": f"return {n}000\n" for n in range(3300)}
    files |= {f"docs/page-{n}.md": f"Page {n}\n" for n in range(199)}
    pr.open(files | {"zz/last.py": rules("last")}).run()
    assert len(pr.model.materials[0].change.files) == 3301
    assert pr.server.fetches < 10
    assert pr.answer().result == "pass"
    assert "of the 3,500 in the diff" in pr.text("result")
    pr.push({"zz/last.py": rules("last", "final")})
    pr.run()
    assert pr.round.in_scope == ("zz/last.py",)


def test_a_pass_under_the_released_fingerprint_holds_with_its_commit_gone(pr, monkeypatch):
    stored = json.loads((PROJECT / "tests/support/fingerprint_1.json").read_text())
    with monkeypatch.context() as released:
        released.setattr(Change, "digest", stored["digest"])
        pr.open(stored["after"], base=stored["before"]).run()
        assert pr.answer().result == "pass"
    pr.advance_main({"shop/other.py": rules("other")})
    pr.sandbox.git("rebase", "-q", "main")
    pr.push()
    pr.forget_old_commits()
    assert pr.run().result == "pass"
    assert pr.model.calls == ["write"]


def test_a_pass_survives_renaming_the_function(pr):
    files = {"shop/fees.py": rules("gift", "card"), "shop/till.py": "total = gift(1)\n"}
    pr.open(files).run()
    pr.answer()
    pr.push({path: text.replace("gift(", "present(") for path, text in files.items()})
    assert pr.run().result == "pass"
    assert pr.model.calls == ["write"]


def test_passed_lines_that_change_places_are_asked_about(pr):
    first, second = "    check(order.returns)\n", "    return order.fee\n"
    pr.open({"shop/fees.py": f"def pay(order):\n{second}{first}"}).run()
    pr.answer()
    pr.push({"shop/fees.py": f"def pay(order):\n{first}{second}"})
    pr.run()
    assert pr.status().startswith("pending")


def test_a_plain_revert_is_not_asked_about(pr):
    pr.open({"README.md": "Only words.\n"}).advance_main({"shop/other.py": rules("other")})
    pr.sandbox.git("rebase", "-q", "main")
    pr.sandbox.git("revert", "--no-edit", "main")
    pr.push()
    pr.run()
    assert pr.status().startswith("success") and "a revert" in pr.status()
