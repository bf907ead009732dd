import pytest

from knowledge_check.learner import mastery
from tests.practice.support import DAY, RIGHT, module, shop


def test_levels_overall_mastery_and_focus(learner):
    learner.sandbox.commit(shop("weak", "good", "late", "best", "new"))
    for name, confidence, due_in in [
        ("weak", 30, 1), ("good", 60, 2), ("late", 70, -1), ("best", 85, 9), ("deleted", 10, -9)
    ]:  # fmt: skip
        learner.knows(f"shop/{name}", confidence, due_in)
    data = learner.map()
    assert data["overall_mastery"] == 3 / 5
    assert [(item["module"], item["reason"]) for item in data["focus"]] == [
        ("shop/late", "due for review"),
        ("shop/new", "never asked about"),
        ("shop/weak", "low confidence"),
    ]
    assert [data["modules"]["shop/good"][key] for key in ("level", "confidence")] == ["proficient", 0.6]
    assert not data["modules"]["shop/deleted"]["exists"]


@pytest.mark.parametrize(
    ("edit", "changed"),
    [
        ({"shop/pay/rules.py": module("pay", 6).replace("500", "900", 2)}, False),
        ({"shop/pay/rules.py": module("pay", 6).replace("    ", "\t")}, False),
        ({"shop/pay/rules.py": None, "shop/pay/moved.py": module("pay", 6)}, False),
        ({"shop/pay/test_rules.py": module("test", 9), "shop/pay/inner/a.py": module("inner", 9)}, False),
        ({"shop/pay/rules.py": module("pay", 6).replace("order", "basket")}, True),
        ({"shop/pay/more.py": module("more", 4)}, True),
    ],
)
def test_a_module_is_marked_when_much_of_it_has_changed(learner, edit, changed):
    learner.sandbox.commit(shop("pay", functions=6))
    learner.practise("quick", RIGHT)
    learner.sandbox.commit(edit)
    assert learner.map()["modules"]["shop/pay"]["changed"] == changed


def test_the_commit_of_that_time_stands_in_for_a_tree_that_is_gone(learner):
    for days, functions in ((-2, 2), (2, 9)):
        learner.sandbox.env["GIT_COMMITTER_DATE"] = f"@{learner.now + days * DAY:.0f} +0000"
        learner.sandbox.commit(shop("pay", functions=functions))
    mastery.save(learner.history, mastery.Mastery("shop/pay").moved(15, learner.now, "1" * 40))
    assert learner.map()["modules"]["shop/pay"]["changed"]
    learner.practise("quick", RIGHT)
    assert not learner.map()["modules"]["shop/pay"]["changed"]
