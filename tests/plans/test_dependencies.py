import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge_check.authors.builtin.plans.outline import read_outline
from knowledge_check.authors.builtin.plans.steps import read_steps
from tests.plans.samples import STEPS, asked, key, material, vetted, wrong

TITLES = (*STEPS, "Expire dormant balances", "Export the monthly totals")


def headings(needs):
    return "".join(
        f"### Task {n}: {TITLES[n - 1]}\n\n**Files:** none yet\n"
        f"**Depends on:** {', '.join(f'Task {m}' for m in needs[n]) or 'None'}\n\n"
        for n in needs
    )


def checkboxes(needs):
    return "".join(
        f"- [ ] **Unit {n}: {TITLES[n - 1]}**\n\n"
        f"**Dependencies:** {' and '.join(f'U{m}' for m in needs[n]) or 'none'}.\n\n"
        "**Checks:**\n- it works\n\n"
        for n in needs
    )


def table(needs):
    rows = (f"| {n} | {TITLES[n - 1]} | {', '.join(map(str, needs[n])) or '—'} |\n" for n in needs)
    return "| # | Task | Blocked by |\n|---|---|---|\n" + "".join(rows)


def nested(needs):
    return "".join(
        f"{n}. {TITLES[n - 1]}\n   - Requires: {', '.join(f'step {m}' for m in needs[n]) or 'nothing'}\n"
        for n in needs
    )


def cursor(needs):
    todos = (
        f"  - id: job-{n}\n    content: {TITLES[n - 1]}\n"
        f"    dependencies: [{', '.join(f'job-{m}' for m in needs[n])}]\n"
        for n in needs
    )
    return f"---\nname: Gift cards\ntodos:\n{''.join(todos)}---\nFree text.\n"


LAYOUTS = (headings, checkboxes, table, nested, cursor)
NEEDS = {1: [], 2: [1], 3: [], 4: [2], 5: [3, 4]}


def declared(text):
    return {
        int(step.id[1]): [int(need.id[1]) for need in step.needs] for step in read_steps(read_outline(text))
    }


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_graph(layout):
    assert declared(layout(NEEDS)) == NEEDS
    assert asked(layout(NEEDS), "dependencies")


def test_spec_kit_declares_in_the_task_or_in_a_section():
    tasks = "".join(
        f"- [ ] T00{n} [P] [US1] {title} in src/gifts/part{n}.py\n" for n, title in enumerate(STEPS, 1)
    )
    text = (
        tasks.replace("part4.py", "part4.py (depends on T001-T003)")
        + "\n## Dependencies\n- T005 depends on T002\n"
    )
    assert declared(text) == {1: [], 2: [], 3: [], 4: [1, 2, 3], 5: [2]}
    assert tuple(step.title for step in read_steps(read_outline(text))) == STEPS


def test_order_alone_is_no_dependency():
    assert asked(re.sub(r"\*\*Depends.*", "", headings(NEEDS)), "dependencies") == []


@pytest.mark.parametrize(
    "words", ["Task 1 or Task 2", "Task 1 (optional)", "all earlier tasks", "Task 9", "the vendor's reply"]
)
def test_an_unclear_declaration_proves_nothing_either_way(words):
    text = headings({1: [], 2: []}) + f"### Task 3: {STEPS[2]}\n\n**Depends on:** {words}\n"
    step = read_steps(read_outline(text))[-1]
    assert (step.needs, step.complete) == ([], False)


@given(st.sampled_from(LAYOUTS), st.sets(st.tuples(st.integers(1, 7), st.integers(1, 7))), st.integers(0, 99))
def test_keys_follow_the_declared_graph(layout, edges, seed):
    needs = {n: sorted(m for later, m in edges if later == n > m) for n in range(1, 8)}

    def waits(title, other):
        direct = [TITLES[m - 1] for m in needs[TITLES.index(title) + 1]]
        return other in direct or any(waits(need, other) for need in direct)

    for question in vetted(material(layout(needs), seed=seed)):
        named = next(title for title in TITLES if title in question.prompt)
        if "go ahead" in question.prompt:
            true = {option for option in question.options if not waits(option, named)}
        elif "has to wait" in question.prompt:
            true = {option for option in question.options if waits(option, named)}
        else:
            true = {option for option in question.options if waits(named, option)}
        assert true == {key(question)}
        assert named not in wrong(question)
