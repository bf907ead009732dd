"""Invented plans, and ways to ask about them."""

import random
import re
import textwrap

from knowledge_check.authors.builtin.plans import plan_questions
from knowledge_check.authors.port import Material
from knowledge_check.change.change import Change
from knowledge_check.change.plans import Document
from knowledge_check.quiz.vetting import vet

PATH = "docs/plans/2026-03-02-gift-cards.md"

GOALS = (
    "Sell credit at the till",
    "Email balances to holders",
    "Accept part payment online",
    "Report unspent money monthly",
)
NON_GOALS = ("Transfer credit between people", "Convert foreign currencies")
RISKS = {
    "Two tills spend one balance at once": "Lock the row until the sale commits",
    "Codes can be guessed by a script": "Throttle lookups for each address",
    "The mail provider goes down": "Queue messages and send them later",
}
STEPS = (
    "Create the ledger table",
    "Issue codes from the till",
    "Draw the artwork picker",
    "Redeem codes at checkout",
    "Refund onto a spent code",
)


def bullets(items):
    return "\n".join(f"- {item}" for item in items)


PLAN = f"""\
---
status: approved
---
# Gift cards Implementation Plan

## Overview

Shoppers can buy stored credit and spend it later, in the shop or on the site.

## Goals

{bullets(GOALS)}

## Non-Goals

{bullets(NON_GOALS)}

## Key Decisions

- **Store amounts as whole cents.** Floats drift.
- **Hash every code before saving.** A leaked backup is then worthless.
- **Derive totals from entries.** Nothing can fall out of step.

## Phase 1: Build

### Step 1.1: {STEPS[0]}

### Step 1.2: {STEPS[1]}

### Step 1.3: {STEPS[2]}

### Step 1.4: {STEPS[3]}

### Step 1.5: {STEPS[4]}

## Risks and Fallbacks

{bullets(f"**{risk}:** Mitigation: {remedy}." for risk, remedy in RISKS.items())}
"""


def material(text, path=PATH, seed=0, linked=()):
    documents = (Document(path, textwrap.dedent(text)), *linked)
    return Material(Change(None, None, ()), "plan", documents, seed=seed)


def vetted(given):
    """Every candidate must pass."""
    written = plan_questions(given)
    assert vet(written, given, random.Random(0)).rejections == ()
    return written


def asked(text, family, **options):
    """One family's questions, over several seeds."""
    written = (question for seed in range(12) for question in vetted(material(text, seed=seed, **options)))
    return [question for question in written if question.family == f"plan-{family}"]


def key(question):
    return question.options[question.answer]


def claims(questions):
    """What the keys of two-item questions say: (item, whether the plan does it)."""
    meaning = {
        "Both of them": (True, True),
        "Only the first": (True, False),
        "Only the second": (False, True),
        "Neither of them": (False, False),
    }
    return {
        claim
        for question in questions
        for claim in zip(
            re.search(r"\(1\) (.*)\. \(2\) (.*)\.$", question.prompt).groups(),
            meaning[key(question)],
            strict=True,
        )
    }


def wrong(question):
    return set(question.options) - {key(question)}
