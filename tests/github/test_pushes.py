"""What a pass survives."""

import json

from knowledge_check.change.change import Change
from tests.support.github_scene import rules, sheet
from tests.support.sandbox import PROJECT


def test_a_pass_survives_merging_the_base_and_a_rebase(scene):
    scene.open().run()
    scene.answer()
    passed_at = scene.head[:7]
    scene.advance_main({"shop/other.py": rules("other")})
    scene.sandbox.git("merge", "-q", "--no-edit", "main")
    scene.push()
    scene.run()
    assert scene.status() == f"success: Passed with 100%. Carried over from {passed_at}."
    scene.sandbox.git("rebase", "-q", "main")
    scene.push()
    scene.forget_old_commits()
    assert scene.run().result == "pass"
    assert scene.model.calls == ["write"]


def test_a_force_push_is_asked_only_about_what_is_new(scene):
    scene.open().run()
    scene.answer()
    scene.sandbox.commit({"shop/fees.py": rules("gift", "card", "bank", "tax")}, "more", "--amend")
    scene.push()
    scene.run()
    assert scene.status().startswith("pending") and "on what is new" in scene.text("quiz")
    assert [q.evidence[0].quote for q in scene.round.quiz.questions] == ["return order.tax_fee + 1"]
    assert scene.answer().result == "pass"


def test_everything_is_asked_again_if_the_passed_commit_is_gone(scene):
    scene.open().run()
    scene.answer()
    scene.sandbox.commit({"shop/tax.py": rules("tax")}, "more", "--amend")
    scene.push()
    scene.forget_old_commits()
    scene.run()
    assert set(scene.round.in_scope) == {"shop/fees.py", "shop/tax.py"}


def test_a_push_leaves_a_quiz_open_but_its_pass_does_not_cover_the_push(scene):
    scene.open().run()
    scene.push({"shop/tax.py": rules("tax")})
    scene.run()
    assert len(scene.posted("quiz")) == 1 and scene.status().startswith("pending")
    scene.answer()
    assert scene.round.in_scope == ("shop/tax.py",)
    assert "success" not in {s["state"] for sha, s in scene.server.statuses if sha == scene.head}


def test_a_quiz_is_superseded_when_its_lines_go(scene):
    scene.open().run()
    old = scene.round
    scene.push({"shop/fees.py": rules("tax", "duty")})
    scene.run()
    assert "superseded" in scene.posted("quiz")[0]["body"] and len(scene.open_quizzes) == 1
    scene.say(sheet(old))
    assert f"Quiz `{old.quiz.id}` is not open" in scene.text("note") and not scene.posted("result")


def test_reverting_to_a_mechanical_change_closes_the_quiz(scene):
    scene.open().run()
    scene.push({"shop/fees.py": None, "README.md": "Only words.\n"})
    scene.run()
    assert scene.status().startswith("success") and not scene.open_quizzes


def test_3500_files(scene):
    files = {f"services/s{n % 50}/handler_{n}.sh": f"return {n}000\n" for n in range(3300)}
    files |= {f"docs/page-{n}.md": f"Page {n}\n" for n in range(199)}
    scene.open(files | {"zz/last.py": rules("last")}).run()
    assert len(scene.model.materials[0].change.files) == 3301
    assert scene.server.fetches < 10
    assert scene.answer().result == "pass"
    assert "of the 3,500 in the diff" in scene.text("result")
    scene.push({"zz/last.py": rules("last", "final")})
    scene.run()
    assert scene.round.in_scope == ("zz/last.py",)


def test_a_pass_under_the_released_fingerprint_holds_with_its_commit_gone(scene, monkeypatch):
    stored = json.loads((PROJECT / "tests/support/fingerprint_1.json").read_text())
    with monkeypatch.context() as released:
        released.setattr(Change, "digest", stored["digest"])
        scene.open(stored["after"], base=stored["before"]).run()
        assert scene.answer().result == "pass"
    scene.advance_main({"shop/other.py": rules("other")})
    scene.sandbox.git("rebase", "-q", "main")
    scene.push()
    scene.forget_old_commits()
    assert scene.run().result == "pass"
    assert scene.model.calls == ["write"]


def test_a_pass_survives_renaming_the_function(scene):
    files = {"shop/fees.py": rules("gift", "card"), "shop/till.py": "total = gift(1)\n"}
    scene.open(files).run()
    scene.answer()
    scene.push({path: text.replace("gift(", "present(") for path, text in files.items()})
    assert scene.run().result == "pass"
    assert scene.model.calls == ["write"]


def test_passed_lines_that_change_places_are_asked_about(scene):
    first, second = "    check(order.returns)\n", "    return order.fee\n"
    scene.open({"shop/fees.py": f"def pay(order):\n{second}{first}"}).run()
    scene.answer()
    scene.push({"shop/fees.py": f"def pay(order):\n{first}{second}"})
    scene.run()
    assert scene.status().startswith("pending")


def test_a_plain_revert_is_not_asked_about(scene):
    scene.open({"README.md": "Only words.\n"}).advance_main({"shop/other.py": rules("other")})
    scene.sandbox.git("rebase", "-q", "main")
    scene.sandbox.git("revert", "--no-edit", "main")
    scene.push()
    scene.run()
    assert scene.status().startswith("success") and "a revert" in scene.status()
