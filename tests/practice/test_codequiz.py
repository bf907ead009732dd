import json

import pytest

from knowledge_check.errors import UsageError
from knowledge_check.practice.codequiz import import_codequiz
from tests.practice.support import DAY, RIGHT, shop

MASTERY = {
    "xp": 320,
    "streak": {"current": 4, "best": 6, "last_date": "2031-03-09"},
    "badges": ["first_blood", "streak_3"],
    "total_sessions": 5,
    "total_questions": 30,
    "total_correct": 22,
    "modules": {
        "shop/pay/": {"confidence": 0.6000000001, "last_seen": "2031-03-09", "next_review": "2031-03-16"}
    },
}


@pytest.fixture
def bring(learner):
    learner.sandbox.commit(shop("pay"))
    file = learner.sandbox.home / ".codequiz" / "repo" / "mastery.json"

    def bring(content):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return "\n".join(import_codequiz(learner.workspace, learner.sandbox.home))

    return bring


def test_no_file_and_nothing_to_say(learner):
    assert import_codequiz(learner.workspace, learner.sandbox.home) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_everything_comes_over(learner, bring, encoding):
    assert "320 XP" in bring(json.dumps(MASTERY, indent=1).replace("\n", "\r\n").encode(encoding))
    data = learner.map()
    assert [data[key] for key in ("xp", "level", "sessions", "answered", "correct")] == [320, 4, 5, 30, 22]
    assert (data["streak"], data["badges"]) == ({"current": 4, "best": 6}, MASTERY["badges"])
    pay = data["modules"]["shop/pay"]
    assert [pay[key] for key in ("confidence", "last_asked", "next_review")] == [
        0.6,
        "2031-03-09",
        "2031-03-16",
    ]


@pytest.mark.parametrize("content", [MASTERY, {"modules": {"shop/pay": {"confidence": 0.6}}}])
def test_progress_made_here_is_kept_and_a_second_import_changes_nothing(learner, bring, content):
    learner.practise("quick", RIGHT)
    bring(content)
    assert (learner.confidence("shop/pay"), learner.map()["xp"]) == (75, 10 + content.get("xp", 0))
    assert learner.map()["streak"]["current"] == (5 if content is MASTERY else 1)
    learner.now += DAY
    learner.practise("quick", "idk", "t")
    before = learner.map()
    assert bring(content).startswith("Nothing new")
    assert learner.map() == before


def test_a_later_import_adds_only_what_is_new(learner, bring):
    bring(MASTERY)
    assert "30 XP" in bring(MASTERY | {"xp": 350})
    assert learner.map()["xp"] == 350


def test_missing_fields_pass_in_silence(learner, bring):
    assert "unreadable" not in bring({"streak": {"last_date": None}, "modules": {"shop/pay": {}}})
    assert learner.map()["modules"]["shop/pay"]["due"]


def test_unreadable_fields_are_named_and_the_rest_is_kept(learner, bring):
    modules = {"shop/pay": {"confidence": 7, "last_seen": "yesterday"}}
    said = bring({"xp": "40", "total_correct": float("inf"), "streak": 3, "badges": [{}], "modules": modules})
    assert all(name in said for name in ("total_correct", "streak", "badge", "modules.shop/pay.last_seen"))
    assert (learner.map()["xp"], learner.confidence("shop/pay")) == (40, 100)


@pytest.mark.parametrize("content", [b'{"xp": 3', b"[]", b""])
def test_a_broken_file_is_named(bring, content):
    with pytest.raises(UsageError, match=r"mastery\.json"):
        bring(content)
