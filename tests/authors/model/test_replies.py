"""Nothing in a reply is trusted."""

import contextlib
import json
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge_check.authors.model import judging
from knowledge_check.authors.model.exchange import ModelReply
from knowledge_check.authors.model.writing import read_questions
from knowledge_check.authors.port import AuthorError, Credit
from knowledge_check.quiz.question import EXPLAIN, Tokens
from knowledge_check.quiz.vetting import vet
from tests.authors.model.samples import CHOICE, OPEN, question

ANSWERS = [(question(OPEN), "both ways are covered")]


def reply(**data):
    return ModelReply(json.dumps(data), Tokens())


def written(material, *entries, brief=""):
    return read_questions(reply(questions=entries, brief=brief), material, "claude")


def test_a_model_cannot_excuse_a_question_from_its_key(material):
    questions = written(material, {**OPEN, "family": EXPLAIN, "concepts": [], "author": "builtin"}).questions
    assert (questions[0].family, questions[0].author) == ("", "claude")
    assert not vet(questions, material, random.Random(0)).questions


def test_a_missed_concept_keeps_its_exact_name(material):
    assert (
        written(replace(material, misses=("`Gift` refunds",)), CHOICE).questions[0].concept
        == "`Gift` refunds"
    )


def test_a_quotation_may_come_with_the_margin(material):
    quote = "+    if order.is_gift and amount <= LIMIT:\n+        return wallet.credit("
    questions = written(
        material, {**CHOICE, "evidence": [{"path": "shop/refund.py", "quote": quote}]}
    ).questions
    assert vet(questions, material, random.Random(0)).questions[0].evidence[0].line == 7


def test_a_question_must_rest_on_lines_that_are_still_to_be_asked_about(material):
    elsewhere = {**CHOICE, "evidence": [{"path": "shop/refund.py", "quote": "if amount > order.total:"}]}
    result = written(material, elsewhere, OPEN)
    assert [item.type for item in result.questions] == ["open"]
    assert "not about the lines" in result.malformed[0]


def test_the_brief_loses_a_sentence_that_states_a_key(material):
    choice = {**CHOICE, "options": ["The wallet is credited at once", "The card is refunded later", "No"]}
    brief = "Refunds know about gifts. The wallet is credited at once. It is in `shop`."
    assert written(material, choice, brief=brief).brief == "Refunds know about gifts. It is in `shop`."


def test_credits_for_concepts_that_do_not_exist_are_dropped():
    credits = [{"concept": number, "quote": "both ways"} for number in (0, 1, "1", 4, -1, True, None)]
    grades = judging.read_grades(
        reply(grades=[{"id": 1, "form": "Explanation", "credits": credits}]), ANSWERS
    )
    assert grades.credits == ((Credit(0, "both ways"),),)


@pytest.mark.parametrize("form", ["keywords", "pasted", "instructions", "nothing"])
def test_only_an_explanation_earns_credit(form):
    entry = {"id": 1, "form": form, "credits": [{"concept": 1, "quote": "both ways"}]}
    assert judging.read_grades(reply(grades=[entry]), ANSWERS).credits == ((),)


def test_a_missing_grade_is_a_failure_and_not_a_zero():
    with pytest.raises(AuthorError, match="did not grade every answer"):
        judging.read_grades(reply(grades=[{"id": 2, "credits": []}]), ANSWERS)


NAMES = [*CHOICE, *OPEN, "path", "quote", "id", "form", "credits", "accept", "excerpt"]
JUNK = st.recursive(
    st.sampled_from([None, True, 0, 1, -1, 1.5, "", "choice", "open", "stands", "\ud800", "../x", "a\0b"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=3),
    max_leaves=6,
)


@given(base=st.sampled_from([CHOICE, OPEN]), name=st.sampled_from(NAMES), junk=JUNK)
def test_a_damaged_reply_is_read_or_refused(material, base, name, junk):
    entry = {**base, "id": 1, "credits": [junk], name: junk}
    damaged = reply(
        questions=[entry, junk], brief=junk, grades=[entry], outcome=junk, credits=junk, reply=junk
    )
    for fit in vet(
        read_questions(damaged, material, "claude").questions, material, random.Random(0)
    ).questions:
        assert fit.gradable and fit.key and all(item.line for item in fit.evidence)
    with contextlib.suppress(AuthorError):
        assert len(judging.read_grades(damaged, ANSWERS).credits) == 1
    with contextlib.suppress(AuthorError):
        assert judging.read_ruling(damaged, question(OPEN)).outcome == "stands"
    with contextlib.suppress(AuthorError):
        assert judging.read_discussion(damaged).encode()
