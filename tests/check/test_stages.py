"""Which work the standalone check finds, and which stage it is in."""

import pytest

from knowledge_check.check.standalone import Request, standalone_check
from knowledge_check.cli.parts import workspace_for
from knowledge_check.learner.history import History
from knowledge_check.settings.schema import Settings
from tests.support.quizzes import SCHEMA

PLAN = "docs/plans/2026-01-02-columns.md"
DOCUMENTS = {
    PLAN: "---\nfeature: FEAT-007\nstatus: approved\n---\n# Columns\n\n"
    "See ../decisions/1-sql.md.\n\n- [ ] Add them\n",
    "docs/features/columns.md": f"---\nid: FEAT-007\nplan: {PLAN}\n---\nOrders need more fields.\n",
    "docs/decisions/1-sql.md": "# Plain SQL\n",
    "docs/decisions/2-other.md": "# Unrelated\n",
    "stack.md": "PostgreSQL\n",
}


def find(box, **request):
    with History(":memory:", "") as history:
        return standalone_check(workspace_for(box.repository, Settings(), history), Request(**request))


def start(box, branch, state=" "):
    box.commit(
        {**DOCUMENTS, "docs/backlog.md": f"- [x] S-011: Old\n- [{state}] S-012: Columns | feature:FEAT-007\n"}
    )
    box.git("checkout", "-qb", branch)


@pytest.mark.parametrize(
    ("branch", "state"), [("feat/S-012", " "), ("feat/FEAT-007", " "), ("feat/columns", " "), ("x", ">")]
)
def test_a_plan_with_no_code_is_found_with_its_background(sandbox, branch, state):
    start(sandbox, branch, state)
    check = find(sandbox)
    assert (check.checkpoint, check.work.plan, check.work.feature) == ("plan", PLAN, "FEAT-007")
    assert [document.role for document in check.material.documents] == ["plan", "spec", "decision", "stack"]


@pytest.mark.parametrize(
    ("state", "only", "stage"),
    [(">", "", "mixed"), ("=", "", "pr"), (">", "pr", "pr"), (">", "plan", "plan")],
)
def test_code_with_a_plan(sandbox, state, only, stage):
    start(sandbox, "x", state)
    sandbox.write(SCHEMA)
    check = find(sandbox, only=only)
    assert (check.material.stage, check.work.ticket) == (stage, "S-012")
    assert PLAN in [document.path for document in check.material.documents]
    assert ("db/orders.sql" in check.whole.paths) == (only != "plan")


@pytest.mark.parametrize("arguments", [["FEAT-007"], [PLAN], ["--plan", PLAN], ["--plan", "../outside.md"]])
def test_a_plan_by_name(sandbox, arguments):
    start(sandbox, "x")
    (sandbox.folder / "outside.md").write_text(
        "# Idea\n\nMove the orders to a queue, one region at a time.\n"
    )
    result = sandbox.json("ask", *arguments)
    assert (result["checkpoint"], len(result["questions"])) == ("plan", 1)
    assert "-plan-" in sandbox.json("answer", result["quiz"], stdin='{"1": "It is safer."}')["log"]


def test_the_ticket_may_come_from_a_commit_subject(box):
    box.commit(SCHEMA, "Add columns [CTR-12]")
    assert find(box).work.ticket == "CTR-12"
