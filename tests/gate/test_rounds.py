"""The rules of a round, with no repository."""

import json
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge_check.check.views import Score
from knowledge_check.errors import UsageError
from knowledge_check.gate import cards
from knowledge_check.gate.draft import read_draft
from knowledge_check.gate.planning import Planner
from knowledge_check.gate.progress import Progress
from knowledge_check.gate.round import GivenAnswer, Round, Wording, dump_round, load_round
from knowledge_check.gate.rules import LADDERS, LEVELS
from knowledge_check.quiz.scoring import Grade
from tests.support.claude_code import BEFORE, RIGHT, question

PLACES = [f"shop/refund.py:{line}" for line in (1, 5, 7, 15)]


class Sources:
    def source(self, path, *, removed=False):
        return BEFORE if path == "shop/refund.py" and not removed else None

    def changed_lines(self, path, *, removed=False):
        return ()


def planned(level, questions=None, misses=None, *, work="bug", closing=False, seed=0):
    count = LEVELS[level].questions
    draft = read_draft({"questions": questions or [question() for _ in range(count)]}, "the set")
    planner = Planner(Sources(), random.Random(seed), (), closing=closing)
    slots, wordings = planner.plan(draft.entries, level, misses or {}, count)
    planner.refuse_faults()
    return Round("id", closing, level, work, "agent", "", slots, wordings)


def played(round_, marks):
    """`marks` is a run of + and -. Returns the chips that were shown, and where the round then stands."""
    chips = []
    for answer in marks:
        if Progress(round_).is_over:
            break
        fresh = (Wording(round_.wordings[0].question, turn.slot) for turn in Progress(round_).wanted)
        round_ = replace(round_, wordings=(*round_.wordings, *fresh))
        progress = Progress(round_)
        chips.append(cards.chip(round_, progress.current))
        grade = Grade(progress.wording.question, "A", int(answer == "+"))
        given = GivenAnswer(progress.current.slot, progress.current.wording, grade, "relay")
        round_ = replace(round_, answers=(*round_.answers, given))
    return ", ".join(chips), Progress(round_)


@pytest.mark.parametrize(
    ("level", "answers", "chips"),
    [
        ("easy", "--+", "1/2 Cause, 1/2 Re-ask, 2/2 Line"),
        ("easy", "-+++", "1/2 Cause, 1/2 Re-ask, 1/2 Followup, 2/2 Line"),
        ("normal", "+++", "1/3 Cause, 2/3 Line, 3/3 Fix"),
        (
            "normal",
            "+--+-++",
            "1/3 Cause, 2/3 Line, 2/3 Re-ask, 2/3 Re-ask, 2/3 Followup, 2/3 Followup, 3/3 Fix",
        ),
        (
            "hard",
            "++-+-+++++",
            "1/5 Cause, 2/5 Line, 3/5 Line, 3/5 Re-ask, 3/5 Followup, "
            "2/5 Re-ask, 3/5 Re-ask, 3/5 Followup, 4/5 Fix, 5/5 Fix",
        ),
    ],
)
def test_what_follows_a_miss(level, answers, chips):
    round_ = planned(level)
    shown, progress = played(round_, answers)
    assert shown == chips and progress.is_over
    assert not played(round_, answers[:-1])[1].is_over


def test_a_miss_on_a_boss_restarts_the_round_even_at_easy():
    round_ = planned("easy", [question(), question(), question("a"), question("b")], {"a": True, "b": True})
    assert played(round_, "+-")[1].restarted == "round"
    shown, progress = played(round_, "+-+++++")
    assert (
        shown == "🐉 Boss, 🐉 Boss, 🐉 Re-ask, 🐉 Re-ask, 🐉 Followup, 1/2 Cause, 2/2 Line"
        and progress.is_over
    )
    assert not played(round_, "-" * 20)[1].is_over


@given(st.sampled_from(["normal", "hard"]), st.sampled_from(list(LADDERS)), st.text("+-", max_size=14))
def test_above_easy_a_round_ends_only_with_every_point_answered_rightly(level, work, answers):
    chips, progress = played(planned(level, work=work), answers + "+" * 12)
    wordings = [given.wording for given in progress.round.answers]
    assert progress.is_over and len(set(wordings)) == len(wordings)
    assert all(progress.grades(slot)[-1].points for slot in range(len(progress.round.slots)))
    assert all(len(chip) <= 12 for chip in chips.split(", "))
    assert progress.flawed == (progress.sheet(60).score < 100)
    assert load_round(json.loads(json.dumps(dump_round(progress.round)))) == progress.round


def test_the_scorecard_tells_first_tries_from_later_ones():
    progress = played(planned("easy", [question("one"), question("two")]), "-++--")[1]
    assert cards.as_text(cards.scorecard(progress, Score.of(progress.sheet(60)))).split("\n")[1:] == [
        "🟡 one (not at the first try)",
        "🔴 two (missed)",
        "░░░░░░░░░░░░ 0% at the first try",
    ]
    assert "streak" not in cards.as_text(cards.banner(progress.round, 0))


def test_a_corrected_grade_undoes_the_re_asks_that_it_caused():
    round_ = played(planned("normal"), "--")[1].round
    first, second = round_.answers
    progress = Progress(
        replace(round_, answers=(first._replace(grade=replace(first.grade, points=1)), second))
    )
    assert not progress.flawed and [turn.slot for turn in progress.turns] == [1, 2]


@pytest.mark.parametrize(("level", "options", "height"), [("easy", 3, 6), ("normal", 4, 4), ("hard", 4, 2)])
def test_previews_are_real_lines_of_one_height_that_follow_their_options(level, options, height):
    keys = set()
    for seed in range(30):
        questions = [question(previews=PLACES) for _ in range(5)]
        asked, _, previews = planned(level, questions, seed=seed).wordings[0]
        assert len(asked.options) == len(previews) == options and asked.options[asked.answer] == RIGHT
        for option, preview in zip(asked.options, previews, strict=True):
            pointed_at = int(PLACES[questions[0]["options"].index(option)].split(":")[1])
            assert preview.line <= pointed_at < preview.line + height
            assert preview.text.split("\n") == BEFORE.split("\n")[preview.line - 1 :][:height]
            assert cards.preview(preview).count("\n") == height - 1
        keys.add(asked.answer)
    assert len(keys) == options


def test_an_open_concept_is_one_notch_harder_and_never_crowded_out():
    round_ = planned("easy", [question(), question(), question("old", previews=PLACES)], {"old": False})
    assert [slot.level for slot in round_.slots] == ["easy", "easy", "normal"]
    assert [preview.text.count("\n") + 1 for preview in round_.wordings[2].previews] == [4] * 4


def test_the_closing_round_has_no_previews():
    round_ = planned("easy", [question(previews=PLACES), question()], closing=True)
    assert not any(wording.previews for wording in round_.wordings)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"previews": PLACES[:2]}, "every option needs a preview"),
        ({"previews": [*PLACES[:3], None]}, "every option needs a preview"),
        ({"previews": [*PLACES[:3], "shop/refund.py:99"]}, "not a line of code"),
        ({"previews": [*PLACES[:3], "../secret:1"]}, "not a line of code"),
        ({"options": ["a b", "c d", "e f"]}, "needs 4 options"),
        ({"answer": 7}, "not one of the options"),
        ({"quote": "if invented:"}, "not a quotation"),
        ({"type": "short", "accept": ["50"]}, "choice questions only"),
        ({"rung": 2}, "3 different rungs"),
        ({"rung": 4}, "1, 2 or 3"),
    ],
)
def test_a_faulty_set_is_refused_with_the_reason(fields, complaint):
    with pytest.raises(UsageError, match=complaint):
        planned("normal", [question(**fields), question(), question()])


def test_too_few_questions_are_refused():
    with pytest.raises(UsageError, match="takes 5 questions; it has 3"):
        planned("hard", [question(), question(), question()])
