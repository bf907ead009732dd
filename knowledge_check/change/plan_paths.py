"""Where plans live."""

from __future__ import annotations

from knowledge_check.settings.schema import Settings
from knowledge_check.text.globs import matches

PROSE_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc", ".rdoc", ".po")
DECISIONS = ("docs/decisions/*.md", "docs/adr/*.md", "doc/adr/*.md")
PLANS = (
    "docs/plans/**/*.md",
    *(f"specs/*/{name}.md" for name in ("spec", "plan", "tasks")),
    *(f"openspec/changes/*/{name}.md" for name in ("proposal", "design", "tasks")),
    ".kiro/specs/*/*.md",
    "docs/superpowers/plans/*.md",
    "docs/superpowers/specs/*.md",
    ".cursor/plans/*.plan.md",
    *DECISIONS,
)


def is_plan(path: str, settings: Settings) -> bool:
    name = path.rpartition("/")[2].lower()
    if name in ("readme.md", "index.md") or name.endswith("template.md"):
        return False
    return name.endswith(PROSE_SUFFIXES) and matches(path, settings.plans or PLANS)
