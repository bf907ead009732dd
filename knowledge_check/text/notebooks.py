"""A Jupyter notebook as the script that its code cells make. Outputs and attachments are left behind."""

from __future__ import annotations

from typing import Any

CELL = "# %%"


def is_notebook(path: str) -> bool:
    return path.endswith(".ipynb")


def script_of(notebook: str) -> str | None:
    """Each code cell under a line of `CELL`, which names any language but Python. None if it is damaged."""
    import json

    try:
        content = json.loads(notebook or '{"cells": []}')
        sheets = content.get("worksheets") or [content]  # format 3 has worksheets
        cells = [cell for sheet in sheets for cell in sheet["cells"] if cell["cell_type"] == "code"]
        heading = f"{CELL} {_language(content.get('metadata') or {})}".strip()
        sources = ((_tags(cell), "".join(cell.get("source") or cell.get("input") or "")) for cell in cells)
        script = "".join(
            f"{heading}\n{tags}{source.rstrip()}\n\n" for tags, source in sources if source.strip()
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    return script.replace("\r\n", "\n").encode(errors="replace").decode()


def _tags(cell: dict[str, Any]) -> str:
    """Tags decide whether a cell runs, and whether it takes parameters."""
    tags = " ".join(" ".join(sorted((cell.get("metadata") or {}).get("tags") or ())).split())
    return f"# tags: {tags}\n" if tags else ""


def _language(metadata: dict[str, Any]) -> str:
    kernel, about = metadata.get("kernelspec") or {}, metadata.get("language_info") or {}
    name = "".join(str(kernel.get("language") or about.get("name") or "").split())
    return "" if "python" in name.lower() else name
