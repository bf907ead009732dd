import pytest

from tests.plans.samples import GOALS, NON_GOALS, asked, bullets, key, wrong

IN = f"# Gift cards\n\n## Goals\n\n{bullets(GOALS)}\n\n"
FIRST, SECOND = NON_GOALS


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
    questions = asked(IN + excluded, "scope")
    assert {key(question) for question in questions if "leave out" in question.prompt} == set(NON_GOALS)
    for question in questions:
        keys, others = (NON_GOALS, GOALS) if "leave out" in question.prompt else (GOALS, NON_GOALS)
        assert key(question) in keys
        assert wrong(question) <= set(others)


@pytest.mark.parametrize(
    "excluded",
    [
        "- Sell cards at the kiosk till",  # nearly one of the goals
        "- Keep the old voucher flow",  # a promise, though it is listed here
        "- The voucher flow is unchanged",
        "- Add more currencies in future",
        "- ~~Convert foreign currencies~~ now part of the work",
        "```\n- Convert foreign currencies\n```",
        "<!--\n- Convert foreign currencies\n-->",
    ],
)
def test_doubtful_or_telling_exclusions_are_not_asked(excluded):
    assert asked(f"{IN}## Non-Goals\n\n{excluded}\n", "scope") == []


def test_a_noun_phrase_is_never_set_among_instructions():
    assert asked(f"{IN}## Non-Goals\n\n- Foreign currency conversion\n", "scope") == []


def test_goals_become_noun_phrases_to_match():
    goals = bullets(
        ["Add a printable gift receipt", "Provide balance lookup by phone", "Support expiry reminders"]
    )
    questions = asked(f"## Goals\n{goals}\n## Non-Goals\n- No currency conversion\n", "scope")
    assert {key(question) for question in questions} == {"Currency conversion"}
    assert wrong(questions[0]) == {"A printable gift receipt", "Balance lookup by phone", "Expiry reminders"}
