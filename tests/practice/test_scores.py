from datetime import date, datetime, timedelta

import pytest

from knowledge_check.change.modules import module_of
from knowledge_check.check.remember import remember_grades
from knowledge_check.learner import answers, badges, mastery, memory, progress
from knowledge_check.learner.answers import Answer
from knowledge_check.learner.history import History
from knowledge_check.quiz.question import Evidence, Question
from knowledge_check.quiz.scoring import Dispute, Grade

NOON = datetime(2031, 3, 10, 12)


@pytest.fixture
def history():
    return History(":memory:", "repository")


def give(history, result="correct", *, source="practice", kind="explain", module="shop", when=NOON):
    answer = Answer(when.timestamp(), source, module, f"{module}/a.py", "f", "concept", kind, result)
    return answers.record(history, answer, "")


@pytest.mark.parametrize(
    ("path", "module"),
    [
        ("main.go", "(root)"),
        ("src/app.c", "src"),
        ("src/auth/login.py", "src/auth"),
        ("src/auth/utils/hash.py", "src/auth"),
        ("packages/api/src/index.ts", "packages/api"),
        ("lib/utils/text.js", "lib/utils"),
    ],
)
def test_a_module_is_the_nearest_meaningful_directory(path, module):
    assert module_of(path) == module


@pytest.mark.parametrize(
    ("source", "kind", "result", "step", "xp"),
    [
        ("practice", "explain", "correct", 15, 10),
        ("practice", "what-happens", "correct", 15, 20),
        ("practice", "connect", "correct", 15, 30),
        ("practice", "connect", "partial", 5, 5),
        ("practice", "connect", "incorrect", -10, 0),
        ("spot-check", "explain", "correct", 20, 25),
        ("spot-check", "explain", "partial", -15, 0),
        ("spot-check", "explain", "incorrect", -15, 0),
        ("boss", "connect", "correct", 15, 25),
    ],
)
def test_what_an_answer_is_worth(history, source, kind, result, step, xp):
    mastery.save(history, mastery.Mastery("shop", 50, 0, NOON.date()))
    assert give(history, result, source=source, kind=kind).after.confidence == 50 + step
    assert progress.load(history).xp == xp


@pytest.mark.parametrize(
    ("confidence", "level", "days"),
    [
        (-40, "novice", 1),
        (29, "novice", 1),
        (30, "familiar", 3),
        (59, "familiar", 3),
        (60, "proficient", 7),
        (84, "proficient", 7),
        (85, "expert", 14),
        (140, "expert", 14),
    ],
)
def test_levels_and_their_reviews(confidence, level, days):
    grasp = mastery.Mastery("shop").moved(confidence, NOON.timestamp(), "")
    assert (grasp.level.name, grasp.next_review) == (level, NOON.date() + timedelta(days))
    assert grasp.confidence == min(100, max(0, confidence))


def test_each_xp_level_starts_exactly_at_its_threshold():
    for number, xp in enumerate((50, 150, 300, 500, 800, 1200, 1800, 2500, 3500), 2):
        assert [progress.Progress(at).rank.number for at in (xp - 1, xp)] == [number - 1, number]
    assert progress.Progress(10**6).rank == (10, "Codebase Wizard", 3500, None)


def test_the_streak_goes_by_local_date(history):
    for moment in ("03-10 23:59", "03-11 00:01", "03-11 18:00", "03-12 23:59"):
        give(history, when=datetime.fromisoformat(f"2031-{moment}"))
    totals = progress.load(history)
    assert [totals.streak_on(date(2031, 3, day)) for day in (12, 13, 14)] == [3, 3, 0]
    give(history, when=datetime(2031, 3, 14, 0, 1))
    assert (progress.load(history).streak, progress.load(history).best_streak) == (1, 3)


def test_only_the_last_twenty_answers_are_shown(history):
    for result in ["incorrect"] * 6 + ["correct"] * 19:
        give(history, result)
    assert [answer.result for answer in answers.recent(history, "shop")] == ["incorrect"] + ["correct"] * 19


def test_withdrawing_keeps_what_another_terminal_has_earned_since(history):
    give(history)
    miss = give(history, "incorrect")
    give(history)
    answers.withdraw(history, miss)
    assert mastery.of(history, "shop").confidence == 30
    assert progress.load(history)[:4] == (20, 0, 2, 2)


@pytest.mark.parametrize(
    ("badge", "count", "answer"),
    [
        ("first_blood", 1, lambda n: {}),
        ("edge_lord", 5, lambda n: {"kind": "what-happens"}),
        ("architect", 5, lambda n: {"kind": "connect"}),
        ("streak_3", 3, lambda n: {"when": NOON + timedelta(n)}),
        ("streak_7", 7, lambda n: {"when": NOON + timedelta(n)}),
        ("streak_30", 30, lambda n: {"when": NOON + timedelta(n)}),
        ("full_stack", 10, lambda n: {"module": f"m{n // 2}"}),
        ("deep_diver", 6, lambda n: {}),
        ("centurion", 100, lambda n: {"result": "incorrect"}),
    ],
)
def test_a_badge_comes_with_the_answer_that_earns_it_and_only_once(history, badge, count, answer):
    won = []
    for number in range(count + 1):
        give(history, **answer(number))
        won.append(badge in badges.award(history, 0))
    assert won == [False] * (count - 1) + [True, False]


def test_a_check_feeds_the_modules_of_its_graded_code_questions(learner):
    def grade(path, points, **more):
        return Grade(
            Question("short", "edge-cases", path, "?", "why", (Evidence(path, "x"),)), "", points, **more
        )

    grades = [
        grade("shop/pay/a.py", 1),
        grade("shop/tax/a.py", 0),
        grade("shop/ungraded/a.py", None),
        grade("shop/void/a.py", 0, dispute=Dispute("no", "void")),
        grade("docs/plans/pay.md", 1),
        grade("tests/test_pay.py", 1),
    ]
    remember_grades(learner.workspace, grades)
    masteries = mastery.by_module(learner.history)
    assert {name: item.confidence for name, item in masteries.items()} == {"shop/pay": 15, "shop/tax": 0}
    assert [miss.concept for miss in memory.open_misses(learner.history)] == ["shop/tax/a.py"]
