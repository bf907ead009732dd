import itertools
import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge_check.authors.builtin.plans import FAMILIES, explain_plan, plan_brief, plan_questions
from knowledge_check.authors.port import Material
from knowledge_check.change.plans import Document
from knowledge_check.quiz.question import EXPLAIN
from knowledge_check.quiz.vetting import vet_question
from tests.authors.builtin.plans.samples import (
    GOALS,
    NON_GOALS,
    PATH,
    PLAN,
    RISKS,
    STEPS,
    claims,
    key,
    material,
    vetted,
)


def committed(sandbox, old, new):
    return Material(sandbox.change(old, {PATH: new}), "plan", (Document(PATH, new),))


def test_different_concepts_come_first_and_do_not_reveal_each_other():
    questions = vetted(material(PLAN))
    assert len({question.concept for question in questions[:2]}) == 2
    for one, other in itertools.permutations(questions, 2):
        shown = f"{one.prompt} {one.options} {one.explanation}"
        if one.concept != other.concept:
            answers = [item for item, _ in claims([other])] if "(1)" in other.prompt else [key(other)]
            assert not any(answer in shown for answer in answers)


def test_evidence_is_on_the_line_that_it_names():
    evidence = [item for question in vetted(material(PLAN)) for item in question.evidence]
    assert evidence
    assert [PLAN.split("\n")[item.line - 1].strip() for item in evidence] == [item.quote for item in evidence]


def test_the_families_that_are_asked_are_those_of_the_table():
    assert {question.family for question in vetted(material(PLAN))} == {family.name for family in FAMILIES}


def test_the_seed_decides_the_variant_but_not_the_concept():
    runs = [plan_questions(material(PLAN, seed=seed)) for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]
    assert runs[0][0].concept == runs[2][0].concept == "scope of Gift cards"


def test_a_file_saved_on_windows_gives_the_same_questions(sandbox):
    change = sandbox.change({}, {PATH: PLAN.replace("\n", "\r\n").encode("utf-16")})
    saved = Material(change, "plan", (Document(PATH, change.source(PATH)),))
    assert plan_questions(saved) == plan_questions(material(PLAN)) != []


@pytest.mark.parametrize(
    ("clean", "pasted"), [("- ", "-\u00a0"), ("# ", "#\u00a0"), ("Goals", "\x1b[1mGoals\x1b[0m")]
)
def test_pasted_text_gives_the_same_questions(clean, pasted):
    before, after = (vetted(material(text)) for text in (PLAN, PLAN.replace(clean, pasted)))
    assert [(q.prompt, q.options) for q in after] == [(q.prompt, q.options) for q in before] != []


def test_a_revision_is_asked_only_about_its_new_lines(sandbox):
    given = committed(sandbox, {PATH: PLAN.replace("- Convert foreign currencies\n", "")}, PLAN)
    assert {question.evidence[0].quote for question in vetted(given)} == {"- Convert foreign currencies"}
    assert "new since" in plan_brief(given)[-1]


def test_the_brief_names_the_plan_and_no_answer():
    brief = " ".join(plan_brief(material(PLAN)))
    assert "Gift cards" in brief
    assert not any(text in brief for text in (*GOALS, *NON_GOALS, *STEPS, *RISKS.values()))


def test_the_open_question_is_about_the_decisions():
    given = material(PLAN)
    question = vet_question(explain_plan(given), given, random.Random(0))
    assert (question.family, question.gradable) == (EXPLAIN, False)
    assert "Key Decisions" in question.prompt


@pytest.mark.parametrize(
    "text", ["Move the cache to Redis.", "# Plan\n\n- Use Redis\n", "# Use Redis\n\n```\nredis: on\n```"]
)
def test_even_a_bare_plan_can_be_explained(text):
    assert vet_question(explain_plan(material(text)), material(text), random.Random(0))


def test_without_a_plan_nothing_is_asked_and_no_parser_is_loaded():
    script = (
        "import sys; from knowledge_check.authors.builtin import plans;"
        "from knowledge_check.authors.port import Change, Material; m = Material(Change(None, None, ()));"
        "print(plans.plan_questions(m), plans.plan_brief(m), plans.explain_plan(m),"
        "'markdown_it' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[] [] None False\n"


@given(
    st.lists(
        st.sampled_from([*PLAN.split("\n"), "|", "|-|", "- ", ">", "```", "===", "**", "1.", "#", "  - x"])
    )
)
def test_no_jumble_of_lines_spoils_the_questions(lines):
    jumble = Document("docs/plans/jumble.md", "\n".join(lines))
    given = material(PLAN, linked=(jumble,))
    assert vetted(given)
    alone = material(jumble.text)
    vetted(alone)
    assert plan_brief(alone)
    if question := explain_plan(alone):
        vet_question(question, alone, random.Random(0))
