import pytest

from knowledge_check.change.plans import Document
from tests.authors.builtin.plans.samples import PLAN, RISKS, asked, bullets, claims, key

RECORD = """\
# Where balances live

## Considered Options

* A column on the customer
* An append-only ledger
* The payment provider
* A cache with snapshots

## Decision Outcome

Chosen option: "An append-only ledger", because every cent can be traced.
"""
REASONS = {
    "Reuse the coupon engine": "It cannot hold a remaining value",
    "Buy a hosted service": "The fees would eat our margin",
    "Print paper vouchers": "Staff could never spot a forgery",
}


@pytest.mark.parametrize(
    ("header", "entry"),
    [
        ("", "- **{}.** It has happened before. Mitigation: {}.\n"),
        ("", "- [{}] → {}\n"),
        ("", "- **Risk:** {}\n  - **Mitigation:** {}\n"),
        ("", "**Risk:** {}\n**Mitigation:** {}\n\n"),
        ("", "### Risk 1: {}\n\nIt would be costly.\n\nMitigation:\n\n- {}\n\n"),
        ("", "- {}. {}.\n"),
        ("| Risk | Impact | Mitigation |\n|-|-|-|\n", "| {} | High | {} |\n"),
    ],
)
def test_each_risk_is_keyed_to_its_own_mitigation(header, entry):
    text = "## Risks / Trade-offs\n\n" + header + "".join(entry.format(*pair) for pair in RISKS.items())
    found = {(risk, key(q)) for q in asked(text, "risk") for risk in RISKS if risk in q.prompt}
    assert found == set(RISKS.items())


def test_a_mitigation_that_echoes_its_risk_is_not_asked():
    risks = {**RISKS, "The printer jams halfway": "Reprint once the printer is clear"}
    questions = asked("## Risks\n" + bullets(f"{a}. Mitigation: {b}" for a, b in risks.items()), "risk")
    assert questions
    assert not any("jams" in question.prompt for question in questions)


def test_grave_risks_come_first_and_minor_ones_never():
    rows = zip(RISKS.items(), ("Low", "Medium", "High"), strict=True)
    table = "".join(f"| {risk} | {impact} | {remedy} |\n" for (risk, remedy), impact in rows)
    questions = asked(f"## Risks\n\n| Risk | Impact | Mitigation |\n|-|-|-|\n{table}", "risk")
    assert [key(question) for question in questions] == [*RISKS.values()][:0:-1] * 12


def test_a_decision_record_is_asked_for_its_choice():
    assert {key(question) for question in asked(RECORD, "alternative")} == {"An append-only ledger"}


@pytest.mark.parametrize(
    ("text", "path"),
    [
        (RECORD.replace("Where balances live", "Use an append-only ledger"), "docs/adr/0004.md"),
        (RECORD, "docs/adr/0004-append-only-ledger.md"),
        (RECORD.replace('option: "An append-only ledger"', 'option: "A mix of these"'), "docs/adr/0004.md"),
    ],
)
def test_not_when_the_title_tells_or_the_winner_is_unclear(text, path):
    assert asked(text, "alternative", path=path) == []


def test_a_linked_record_supplies_questions_but_a_background_plan_does_not():
    linked = (Document("docs/adr/0004.md", RECORD, "decision"), Document("old.md", PLAN, "background plan"))
    assert {question.paths for question in asked("# Gift cards\n", "alternative", linked=linked)} == {
        ("docs/adr/0004.md",)
    }


def test_the_rejected_approach_stands_among_adopted_ones():
    found = claims(asked(PLAN, "alternative"))
    assert {item for item, adopted in found if not adopted} == {"Reuse the coupon engine"}
    assert ("Derive totals from entries", True) in found


@pytest.mark.parametrize(
    "entry",
    [
        "- {} (rejected: {}).\n",
        "- **{}** — rejected because {}.\n",
        "### Option A: {}\n\n**Why not:** {}\n\n",
    ],
)
def test_each_alternative_is_keyed_to_its_own_reason(entry):
    text = "## Alternatives considered\n\n" + "".join(entry.format(*pair) for pair in REASONS.items())
    found = {(name, key(q)) for q in asked(text, "alternative") for name in REASONS if name in q.prompt}
    assert found == set(REASONS.items())


def test_an_alternative_that_was_taken_up_is_not_called_rejected():
    assert (
        asked(PLAN.replace("Rejected because coupons", "Accepted for now, though coupons"), "alternative")
        == []
    )
