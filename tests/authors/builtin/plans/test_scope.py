from collections import Counter

import pytest

from knowledge_check.change.plans import Document
from tests.authors.builtin.plans.samples import (
    GOALS,
    NON_GOALS,
    PLAN,
    asked,
    bullets,
    claims,
    key,
    material,
    vetted,
)

IN = f"# Gift cards\n\n## Goals\n\n{bullets(GOALS)}\n\n"
FIRST, SECOND = NON_GOALS


def left_out(text):
    return {item for item, done in claims(asked(text, "scope")) if not done}


@pytest.mark.parametrize(
    "excluded",
    [
        f"## Non-Goals\n\n- {FIRST}\n- {SECOND}\n",
        f"Out of scope\n------------\n\n1. {FIRST}.\n2. {SECOND}.\n",
        f"## ❌ What we're NOT doing\n\n* **{FIRST}** — too risky\n* **{SECOND}**: no demand\n",
        f"**Non-Goals:**\n- {FIRST} (see the spec)\n- {SECOND}\n",
        f"## Scope\n\n- Out of scope: {FIRST.lower()}; {SECOND.lower()}.\n",
        f"## Scope\n\n- Out of scope\n  - {FIRST}\n  - {SECOND}\n",
        f"## 4. Out of Scope\n\n| Item | Why |\n|---|---|\n| {FIRST} | fraud |\n| {SECOND} | rare |\n",
        "## Non-goals\n\n- Transferring credit between people\n- Converting foreign currencies\n",
        f"## Scope Boundaries\n\n- Do not {FIRST.lower()}\n- We will not {SECOND.lower()} in this release\n"
        "- Print receipts on plain paper\n",
    ],
)
def test_exclusions_are_read_however_they_are_written(excluded):
    found = claims(asked(IN + excluded, "scope"))
    assert {item for item, done in found if not done} == set(NON_GOALS)
    assert set() < {item for item, done in found if done} <= set(GOALS)


@pytest.mark.parametrize(
    "excluded",
    [
        "- Sell credit at the kiosk till",  # nearly one of the goals
        "- Keep the old voucher flow",  # a promise, though it is listed here
        "- The voucher flow is unchanged",
        "- Add more currencies in future",
        "- ~~Convert foreign currencies~~ now part of the work",
        "```\n- Convert foreign currencies\n```",
        "<!--\n- Convert foreign currencies\n-->",
    ],
)
def test_doubtful_or_telling_exclusions_are_not_asked(excluded):
    assert left_out(f"{IN}## Non-Goals\n\n- {FIRST}\n{excluded}\n") == {FIRST}


def test_a_noun_phrase_is_never_set_among_instructions():
    assert claims(asked(f"{IN}## Non-Goals\n\n- Foreign currency conversion\n", "scope")) == {
        ("Foreign currency conversion", False),
        ("Selling credit at the till", True),
        ("Accepting part payment online", True),
        ("Reporting unspent money monthly", True),
    }


def test_goals_become_noun_phrases_to_match():
    goals = bullets(
        ["Add a printable gift receipt", "Provide balance lookup by phone", "Support expiry reminder emails"]
    )
    assert claims(asked(f"## Goals\n{goals}\n## Non-Goals\n- No foreign currency conversion\n", "scope")) == {
        ("Foreign currency conversion", False),
        ("A printable gift receipt", True),
        ("Balance lookup by phone", True),
        ("Expiry reminder emails", True),
    }


@pytest.mark.parametrize(
    "work",
    [
        "- [ ] T012 [P] [US1] Lock fully spent codes in src/gifts/codes.py (depends on T003)",
        "- [ ] **Unit 2: Lock fully spent codes**\n\n**Goal:** safety",
        "## Steps\n\n1. Lock fully spent codes. Use the row id.",
        "## Tasks\n\n| # | Task |\n|-|-|\n| 1 | Lock fully spent codes |\n",
        "---\nname: Gifts\ntodos:\n  - id: lock\n    content: Lock fully spent codes\n---",
        "- **FR-001**: System MUST lock fully spent codes",
        "### Task 1: Lock fully spent codes (one day) — by row id",
        "## Tasks\n- [ ] Lock fully spent codes",
        "# Gifts\n1. Lock fully spent codes",
        "## What Changes\n- **BREAKING**: Lock fully spent codes",
    ],
)
def test_requirements_and_steps_are_in_scope(work):
    found = claims(asked(f"{work}\n## Out of Scope\n- {FIRST}\n", "scope"))
    assert found == {("Lock fully spent codes", True), (FIRST, False)}


def test_no_answer_is_commoner_for_having_the_longer_list():
    text = f"{IN}## Non-Goals\n\n{bullets(NON_GOALS)}"
    keys = Counter(key(vetted(material(text, seed=seed))[0]) for seed in range(200))
    assert len(keys) == 4
    assert max(keys.values()) < 70


def test_an_exclusion_that_has_a_step_after_all_is_not_asked():
    assert left_out(f"{IN}## Non-Goals\n{bullets(NON_GOALS)}\n## Step 1: Foreign currencies") == {FIRST}


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        ("paper vouchers, loyalty points, and gift wrap", {"Paper vouchers", "Loyalty points", "Gift wrap"}),
        ("refunds for cards, vouchers, and loyalty points", set()),
    ],
)
def test_a_run_of_exclusions_is_split_only_where_each_stands_alone(listed, expected):
    assert left_out(f"{IN}**Out of scope:** {listed}.") == expected


def test_a_fallback_is_not_work_that_the_plan_takes_on():
    def taken_on(column):
        risks = f"## Risks\n| Risk | {column} |\n|-|-|\n| The till is slow | Print paper vouchers |"
        return {item for item, done in claims(asked(f"## Non-Goals\n- {FIRST}\n{risks}", "scope")) if done}

    assert (taken_on("Mitigation"), taken_on("Fallback")) == ({"Print paper vouchers"}, set())


def test_a_linked_spec_supplies_questions_but_a_background_plan_does_not():
    linked = (Document("spec.md", PLAN, "spec"), Document("old.md", PLAN, "background plan"))
    assert {question.paths for question in asked("# Gift cards\n", "scope", linked=linked)} == {("spec.md",)}
