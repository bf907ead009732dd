"""Write the workflow that runs the Action."""

from __future__ import annotations

import re
from importlib import resources
from pathlib import Path

from knowledge_check.errors import UsageError
from knowledge_check.settings.sources import read_text

WORKFLOW = ".github/workflows/knowledge-check.yml"
PLACEHOLDER = "OWNER/knowledge-check"

_FILL_IN = f"Replace OWNER in `{PLACEHOLDER}` with the account that hosts the Action."
_NEXT_STEPS = (
    "Commit it to the default branch. A public repository must also allow `pull_request_target` for it.",
    "To gate merges, set `mode: strict` and require the `knowledge-check` status (docs/pull-requests.md).",
)


def workflow_text() -> str:
    return (resources.files(__package__) / "workflow.yml").read_text(encoding="utf-8")


def write_workflow(root: Path) -> list[str]:
    """Returns what to tell the person. A workflow that is there already is never touched."""
    path = root / WORKFLOW
    if not path.parent.resolve().is_relative_to(root.resolve()):
        raise UsageError(f"{WORKFLOW} leads outside the repository. Make .github a real folder.")
    for other in sorted(path.parent.glob("*.y*ml")):
        text = read_text(other) or ""
        if other == path or re.search(r"(?m)^[ \t-]*uses:.*/knowledge-check@", text):
            state = (
                "is up to date" if text == workflow_text() else "is your own version, and was left as it is"
            )
            found = f"{other.relative_to(root).as_posix()} {state}."
            return [found, _FILL_IN] if PLACEHOLDER in text else [found]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "xb") as file:
            file.write(workflow_text().encode())
    except OSError as error:
        raise UsageError(f"Cannot write {WORKFLOW}: {error.strerror}. Check its folder.") from None
    return [f"Wrote {WORKFLOW}.", _FILL_IN, *_NEXT_STEPS]
