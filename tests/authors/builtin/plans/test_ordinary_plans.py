"""Whole plans in the forms that people and agents write, in `ordinary/`, and the keys that they must get."""

from pathlib import Path

import pytest

from tests.authors.builtin.plans.samples import asked, claims, key, material, vetted

PLANS = {
    path.stem: path.read_text("utf-8") for path in sorted(Path(__file__).with_name("ordinary").iterdir())
}


@pytest.mark.parametrize("name", PLANS)
def test_it_gets_a_graded_question_whatever_the_seed(name):
    assert all(vetted(material(PLANS[name], seed=seed)) for seed in range(5))


@pytest.mark.parametrize(
    ("name", "taken_on", "left_out"),
    [
        (
            "audit-log",
            {"Middleware that records writes", "Admin page"},
            {"Log export", "Retention policies", "Read events"},
        ),
        ("avatars", {"Accept image uploads on the profile page"}, {"Support animated GIFs"}),
        (
            "cache",
            {"Clearing the entry when a price is edited", "Exporting hit and miss counters"},
            {"Tax calculation", "Currency conversion"},
        ),
        (
            "cli-config",
            {"Loading `tool.toml` from the working directory", "Warning about unknown keys"},
            {"Per-user config in the home directory", "YAML support"},
        ),
        (
            "dark-mode",
            {"Colour tokens as CSS variables", "Toggle in the header"},
            {"Custom themes", "Email templates", "The marketing site"},
        ),
        ("flags", {"Publishing an invalidation message"}, {"Client-side SDK", "Percentage rollouts"}),
        ("search", {"Full-text search over name and description"}, {"Search analytics", "Typo tolerance"}),
        (
            "soft-delete",
            {"A Trash page with Restore"},
            {"Automatic purging", "Bulk restore", "Soft delete for tasks and comments"},
        ),
    ],
)
def test_scope_keys(name, taken_on, left_out):
    expected = {(item, True) for item in taken_on} | {(item, False) for item in left_out}
    assert claims(asked(PLANS[name], "scope")) == expected


@pytest.mark.parametrize(
    ("name", "risk", "mitigation"),
    [
        ("payments", "Double charge", "Idempotency keys"),
        ("rate-limit", "Redis is down", "Fail open and alert"),
        ("postgres", "Sequences are not replicated", "Copy their values by script just before the switch"),
        ("flags", "Flags are never removed", "Each has an owner and an expiry date"),
        ("logging", "Volume doubles", "Drop health-check lines"),
        ("webhooks", "Duplicate deliveries", "Every payload carries an idempotency key"),
        ("uploads", "Corporate proxies block", "Keep the old endpoint behind a flag"),
        ("sso", "XML signature wrapping", "Use a maintained library and never parse assertions ourselves"),
    ],
)
def test_risk_keys(name, risk, mitigation):
    assert {key(question) for question in asked(PLANS[name], "risk") if risk in question.prompt} == {
        mitigation
    }
