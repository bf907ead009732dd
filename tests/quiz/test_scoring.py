import pytest

from knowledge_check.quiz.question_format import read_question
from knowledge_check.quiz.scoring import Grade, Sheet, grade_alone, grade_open
from tests.support.quizzes import OPEN, choice

CHOICE = read_question(choice(0))


@pytest.mark.parametrize(
    ("typed", "points"),
    [
        ("a", 1),
        ("(A)", 1),
        ("**A.**", 1),
        ("A) They succeed", 1),
        ("they succeed", 1),
        ("B", 0),
        ("A or B", 0),
        ("idk", 0),
    ],
)
def test_choices(typed, points):
    assert grade_alone(CHOICE, typed).points == points


@pytest.mark.parametrize(
    ("typed", "points"),
    [("1000", 1), (" `1,000` ", 1), ("1000.0", 1), ("-1000", 0), ("100", 0), ("999 1000 1001", 0)],
)
def test_short_answers_take_one_value(typed, points):
    assert (
        grade_alone(read_question({**choice(0), "type": "short", "accept": ["1000"]}), typed).points == points
    )


@pytest.mark.parametrize(
    ("credits", "points"),
    [
        ([(0, "Quick"), (1, "rows are  untouched"), (2, "lock is brief")], 1),
        ([(0, "quick"), (1, "rows are untouched"), (2, "words that were never said")], 0.5),
        ([(0, "quick"), (0, "lock is brief"), (7, "quick"), (1, "")], 0),
    ],
)
def test_only_quoted_concepts_count(credits, points):
    assert (
        grade_open(read_question(OPEN), "It is quick: rows are untouched, the lock is brief.", credits).points
        == points
    )


@pytest.mark.parametrize(
    ("points", "mark", "score", "result"),
    [
        ([1, 1, 1, 0, 0], 60, 60, "pass"),
        ([1, 0.5, 0, None], 60, 50, "gaps-detected"),
        ([1, 1, 0], 67, 66, "gaps-detected"),
        ([None], 0, None, "ungraded"),
    ],
)
def test_the_pass_mark_applies_to_graded_points(points, mark, score, result):
    sheet = Sheet(tuple(Grade(CHOICE, "", value) for value in points), mark)
    assert (sheet.score, sheet.result) == (score, result)


@pytest.mark.parametrize("typed", ["A) -1", "a. `-1`", "-1"])
def test_an_option_may_start_with_punctuation(typed):
    assert grade_alone(read_question({**choice(0), "options": ["-1", "1", "0"]}), typed).points == 1
