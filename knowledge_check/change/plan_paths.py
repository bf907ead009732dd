"""Where plans and the documents around them live: at the root, or in any project of a monorepo."""

from __future__ import annotations

from collections.abc import Sequence

from knowledge_check.settings.schema import Settings
from knowledge_check.text.globs import matches

PROSE_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc", ".rdoc", ".po")
DECISIONS = ("docs/decisions/*.md", "docs/adr/*.md", "doc/adr/*.md")
PLANS = (
    "docs/plans/**/*.md",
    ".claude/plans/**/*.md",
    *(f"specs/*/{name}.md" for name in ("spec", "plan", "tasks")),
    *(f"openspec/changes/*/{name}.md" for name in ("proposal", "design", "tasks")),
    ".kiro/specs/*/*.md",
    "docs/superpowers/plans/*.md",
    "docs/superpowers/specs/*.md",
    ".cursor/plans/*.plan.md",
    *DECISIONS,
    "!docs/plans/**/archive/",
    "!docs/plans/**/archived/",
    "!.claude/plans/**/archive/",
    "!.claude/plans/**/archived/",
    "!openspec/changes/archive/",
)
FEATURES = ("docs/features/**/*.md",)
BACKLOG = ("docs/backlog.md",)

_FIRST_FOLDERS = frozenset(place.partition("/")[0] for place in PLANS)
# What lies below these is somebody else's, over, or only a sample. Their dots and underscores are left off.
_NOT_A_PROJECT = frozenset(
    {
        *("vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty", "external", "deps"),
        *("node_modules", "bower_components", "site-packages", "venv", "pods", "dist", "generated"),
        *("archive", "archives", "archived", "attic"),
        *("test", "tests", "testdata", "test-data", "test_data", "e2e", "mocks", "snapshots", "golden"),
        *("fixture", "fixtures", "test-fixtures", "test_fixtures", "testfixtures"),
        *("example", "examples", "sample", "samples", "template", "templates"),
        "openspec",  # its specs/ say what is already built
    }
)
_PROJECT_LISTS = frozenset({"apps", "packages", "services", "libs", "crates", "projects", "modules"})
_ALSO_PRODUCTS = frozenset({"vendor", "archive", "archives", "external", "templates", "e2e"})
_DEEPEST_PROJECT = 20  # folders


def is_plan(path: str, settings: Settings) -> bool:
    name = path.rpartition("/")[2].lower()
    if not name.endswith(PROSE_SUFFIXES) or name in ("readme.md", "index.md") or name.endswith("template.md"):
        return False
    return matches(path, settings.plans) if settings.plans else project_of(path, PLANS) is not None


def is_decision(path: str) -> bool:
    return project_of(path, DECISIONS) is not None


def project_of(path: str, places: Sequence[str]) -> str | None:
    """The folder from which `path` is in one of the places, with its slash; "" is the root."""
    parts = path.split("/")
    for depth, folder in enumerate(parts[:_DEEPEST_PROJECT]):
        if folder in _FIRST_FOLDERS and matches("/".join(parts[depth:]), places):
            project = parts[:depth]
            # apps/vendor is a project, whatever it is called, but apps/vendor/left-pad is not.
            is_listed = depth > 1 and project[-2] in _PROJECT_LISTS and project[-1] in _ALSO_PRODUCTS
            above = {name.lower().strip("._") for name in (project[:-1] if is_listed else project)}
            return None if above & _NOT_A_PROJECT else "".join(f"{name}/" for name in project)
    return None
