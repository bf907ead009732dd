"""Which files are plans, and which plan a piece of work has, at the root and in a monorepo's projects."""

import pytest

from knowledge_check.change.git import Repository
from knowledge_check.change.plan_paths import is_plan
from knowledge_check.change.snapshot import Snapshot
from knowledge_check.change.work import WorkFinder
from knowledge_check.errors import UsageError
from knowledge_check.settings.schema import Settings

CONVENTIONS = (
    "docs/plans/2026-01-02-queue.md",
    ".claude/plans/queue.md",
    ".cursor/plans/queue.plan.md",
    ".kiro/specs/queue/design.md",
    "specs/queue/plan.md",
    "openspec/changes/queue/proposal.md",
    "docs/superpowers/plans/2026-01-02-queue.md",
)


@pytest.mark.parametrize("path", [*CONVENTIONS, "docs/adr/0001-queue.md"])
def test_every_convention_holds_in_a_project_but_not_in_what_is_borrowed_over_or_a_sample(path):
    projects = ("", "backend/", "packages/pay/", "apps/docs/", "apps/vendor/", "teams/a/services/b/")
    others = (
        *("node_modules/left-pad/", "apps/web/node_modules/@a/b/", "vendor/", "apps/vendor/left-pad/"),
        *("third_party/zlib/", ".venv/lib/python3.12/site-packages/a/", "archive/pay/", "_Archived/"),
        *("packages/pay/tests/data/", "src/__fixtures__/", "cmd/testdata/repo/", "templates/service/"),
    )
    assert [folder for folder in (*projects, *others) if is_plan(folder + path, Settings())] == list(projects)


@pytest.mark.parametrize(
    "path",
    [
        "openspec/specs/queue/spec.md",
        "openspec/changes/queue/specs/refunds/spec.md",
        "openspec/changes/archive/2026-01-02-queue/proposal.md",
        "docs/plans/archive/2025/queue.md",
        "docs/plans/README.md",
        "mydocs/plans/queue.md",
        ".claude/commands/plan.md",
    ],
)
def test_what_lies_beside_plans_is_none(path):
    assert not is_plan(path, Settings())
    assert not is_plan(f"packages/pay/{path}", Settings())


def test_the_setting_replaces_the_usual_places_everywhere():
    settings = Settings(plans=("rfcs/*.md",))
    paths = ("rfcs/a.md", "pay/rfcs/a.md", "pay/docs/plans/a.md")
    assert [is_plan(path, settings) for path in paths] == [True, False, False]


def finder(box, *changed):
    return WorkFinder(Snapshot(box.repository, "HEAD"), Settings(), changed)


def test_every_convention_is_found_from_the_branch_name(sandbox):
    plans = [f"packages/p{n}/" + path.replace("queue", f"queue{n}") for n, path in enumerate(CONVENTIONS)]
    sandbox.commit(dict.fromkeys([*plans, "node_modules/a/docs/plans/other.md"], "# Queue\n"))
    assert [finder(sandbox).current(f"feat/queue{n}").plan for n in range(len(plans))] == plans
    assert finder(sandbox).current("feat/other").plan == ""


def project(folder, state=" "):
    """Every project uses the same ids, and writes paths from its own folder."""
    files = {
        "docs/backlog.md": f"- [{state}] S-012: Retries | feature:FEAT-007\n",
        "docs/features/retries.md": "---\nid: FEAT-007\nplan: docs/plans/retries.md\n---\nTry again.\n",
        "docs/plans/retries.md": "See docs/adr/1-keys.md, ../adr/2-limits.md and docs/adr/3-all.md.\n",
        "docs/adr/1-keys.md": "# Keys\n",
        "docs/adr/2-limits.md": "# Limits\n",
    }
    return {folder + path: text for path, text in files.items()}


@pytest.fixture
def monorepo(sandbox):
    shared = dict.fromkeys(("stack.md", "pay/stack.md", "docs/adr/1-keys.md", "docs/adr/3-all.md"), "Text\n")
    sandbox.commit(project("pay/", ">") | project("web/") | shared)
    return sandbox


@pytest.mark.parametrize("branch", ["feat/S-012", "feat/FEAT-007", "feat/retries"])
@pytest.mark.parametrize(("home", "stack"), [("pay/", "pay/stack.md"), ("web/", "stack.md")])
def test_work_gets_the_documents_of_the_project_that_it_changes(monorepo, branch, home, stack):
    found = finder(monorepo, f"{home}src/retry.py")
    work = found.current(branch)
    assert (work.plan, work.feature) == (f"{home}docs/plans/retries.md", "FEAT-007")
    background = found.background(work, (monorepo.root / work.plan).read_text())
    assert [(document.role, document.path) for document in background] == [
        ("spec", f"{home}docs/features/retries.md"),
        ("decision", f"{home}docs/adr/1-keys.md"),
        ("decision", f"{home}docs/adr/2-limits.md"),
        ("decision", "docs/adr/3-all.md"),
        ("stack", stack),
    ]


def test_an_active_item_speaks_for_its_own_project_only(monorepo):
    plans = [finder(monorepo, *changed).current("x").plan for changed in (["pay/a.py"], [], ["web/a.py"])]
    assert plans == ["pay/docs/plans/retries.md", "pay/docs/plans/retries.md", ""]


def test_a_name_that_several_projects_use_is_not_guessed(monorepo):
    assert finder(monorepo).current("feat/S-012").plan == ""
    assert finder(monorepo).current("web/retries").plan == "web/docs/plans/retries.md"
    with pytest.raises(UsageError, match=r"FEAT-007 is in several projects \(pay/, web/\)"):
        finder(monorepo).named("x", "FEAT-007")


def test_the_roots_backlog_may_point_into_a_project(sandbox):
    files = project("pay/")
    files["docs/backlog.md"] = files.pop("pay/docs/backlog.md")
    sandbox.commit(files)
    assert finder(sandbox, "web/a.py").current("S-012").plan == "pay/docs/plans/retries.md"


def test_a_sparse_clone_fetches_nothing_of_other_projects(monorepo):
    monorepo.git("config", "uploadpack.allowFilter", "true")
    monorepo.commit({"web/docs/backlog.md": "- [ ] S-012: Another | feature:FEAT-009\n"})
    clone = monorepo.folder / "sparse"
    monorepo.git("clone", "-q", "--filter=blob:none", "--sparse", monorepo.root.as_uri(), clone)
    monorepo.git("sparse-checkout", "add", "pay", cwd=clone)
    monorepo.git("remote", "set-url", "origin", monorepo.folder / "gone", cwd=clone)
    found = WorkFinder(Snapshot(Repository(clone, monorepo.env), "HEAD"), Settings())
    assert found.current("S-012").plan == "pay/docs/plans/retries.md"
