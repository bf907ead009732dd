import pytest

from tests.authors.builtin.plans.samples import RISKS, asked, bullets, key, wrong


@pytest.mark.parametrize(
    ("header", "entry"),
    [
        ("", "- **{}.** It has happened before. Mitigation: {}.\n"),
        ("", "- [{}] → {}\n"),
        ("", "- **Risk:** {}\n  - **Mitigation:** {}\n"),
        ("", "**Risk:** {}\n**Mitigation:** {}\n\n"),
        ("", "### Risk 1: {}\n\nIt would be costly.\n\nMitigation:\n\n- {}\n\n"),
        ("", "- {}. {}.\n"),
        ("", "- **{}** — {}\n"),
        ("", "- {}: {}\n"),
        ("| # | Concern | What we do |\n|-|-|-|\n", "| 1 | {} | {} |\n"),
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


def table(risks):
    return "## Risks\n\n| Risk | Mitigation |\n|-|-|\n" + "".join(
        f"| {a} | {b} |\n" for a, b in risks.items()
    )


def test_the_longest_and_the_shortest_mitigation_can_be_the_key():
    risks = {**RISKS, "The mail provider goes down": "Retry later"}
    assert {key(question) for question in asked(table(risks), "risk")} == set(risks.values())


def test_a_measure_that_also_answers_this_risk_is_no_wrong_option():
    risks = {
        **RISKS,
        "Staff look up their friends": "Record who opened each card. Throttle lookups for each address.",
    }
    questions = [question for question in asked(table(risks), "risk") if "friends" in question.prompt]
    assert questions
    assert all("Throttle lookups for each address" not in wrong(question) for question in questions)


@pytest.mark.parametrize("remedy", ["Accepted for now", "Monitor it closely", "See the next row"])
def test_an_answer_that_would_fit_any_risk_is_never_the_key(remedy):
    questions = asked(table({**RISKS, "The printer jams halfway": remedy}), "risk")
    assert {key(question) for question in questions} == set(RISKS.values())


def test_what_follows_from_a_risk_is_not_taken_for_its_mitigation():
    text = bullets([*(f"{a}: {b}" for a, b in RISKS.items()), "Paper jams: customers may wait for ages"])
    questions = asked(f"## Risks and mitigations\n{text}", "risk")
    assert {option for question in questions for option in question.options} == set(RISKS.values())
