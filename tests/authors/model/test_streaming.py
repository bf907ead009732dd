"""Reading a question set while it is written, and choosing from it."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge_check.authors.model.streaming import QuestionStream
from knowledge_check.quiz.question_format import read_question
from knowledge_check.quiz.quiz import Shape, choose, choose_early
from tests.support.quizzes import OPEN, choice

ENTRIES = [{**choice(0), "prompt": 'Is `{"questions": [}]` read? \\ é'}, choice(1), OPEN]
REPLY = {"decision_points": ['a "questions": [ {} list'], "questions": ENTRIES, "brief": "{}"}
WRAPPINGS = [
    "{}",
    "```json\n{}\n```",
    "Here {{it}} is:\n{}\nDone.",
    ' <think>Say {{"questions": [{{"type": "open"}}]}}?</think>\n```\n{}```',
]


@given(st.sampled_from(WRAPPINGS), st.sampled_from([None, 2]), st.integers(1, 400))
def test_every_entry_is_read_once_however_the_reply_is_cut(wrapping, indent, size):
    text, stream = wrapping.format(json.dumps(REPLY, indent=indent)), QuestionStream()
    assert [
        entry for at in range(0, len(text), size) for entry in stream.feed(text[at : at + size])
    ] == ENTRIES


def test_an_entry_is_read_at_its_last_brace_and_no_sooner():
    stream = QuestionStream()
    assert stream.feed('{"questions": [' + json.dumps(choice(0))[:-1]) == []
    assert stream.feed("}") == [choice(0)]


def test_a_reply_can_start_over():
    stream = QuestionStream()
    stream.feed(json.dumps(REPLY)[:700])
    assert stream.feed("") == []
    assert stream.feed(json.dumps({"questions": [choice(2)]})) == [choice(2)]


def test_a_raw_line_break_in_a_string_is_read():
    assert QuestionStream().feed('{"questions": [{"prompt": "a\nb"}') == [{"prompt": "a\nb"}]


@pytest.mark.parametrize("text", ['{"questions": [' + "[" * 100_000 + "}", '{"questions": []}', "<think>{}"])
def test_other_text_holds_no_entry(text):
    assert QuestionStream().feed(text) == []


QUESTIONS = [read_question(entry, "model") for entry in (*map(choice, range(5)), OPEN)]


def asked_at_once(arriving, misses):
    """The quiz of a person who answers each question before the next is written, and how many were early."""
    shape, shown = Shape(3, 1), []
    for count in range(len(arriving) + 1):
        while question := choose_early(arriving[:count], shape, misses, shown):
            shown.append(question)
    return choose(arriving, shape, misses, shown)[0], len(shown)


@given(st.permutations(QUESTIONS), st.sets(st.sampled_from([q.concept for q in QUESTIONS[:5]]), max_size=2))
def test_asking_early_gives_the_same_questions_with_the_open_one_last(arriving, misses):
    quiz, _ = asked_at_once(arriving, misses)
    assert set(quiz) == set(choose(arriving, Shape(3, 1), misses)[0])
    assert quiz[-1].type == "open"


def test_misses_that_the_model_passes_over_do_not_hold_up_the_first_question():
    assert asked_at_once(QUESTIONS, set())[1] == 4
    assert asked_at_once(QUESTIONS, {"one", "two", "three", "four"})[1] == 1
