"""Plans, and the documents that go with them."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from knowledge_check.text.front_matter import split_front_matter

# "plan" is asked about; the rest is background.
Role = Literal["plan", "background plan", "spec", "stack", "decision"]

_STATUS_LINE = r"(?im)^(?:[^\S\n]|[>*_-])*+status[*_]*\s*:[\s*_\"']*(\w*)"
_BOX = r"(?m)^([^\S\n]*(?:[-*+]|\d+[.)])\s+)\[([ xX>=~-])\]"
_FINISHED = ("done", "complete", "completed", "implemented", "shipped", "superseded", "abandoned")


class Document(NamedTuple):
    path: str
    text: str
    role: Role = "plan"


def status(text: str) -> str:
    stated = split_front_matter(text)[0].get("status")
    line = re.search(_STATUS_LINE, "\n".join(_one_line_status(text).split("\n")[:15]))
    words = re.findall(r"\w+", stated if isinstance(stated, str) else line[1] if line else "")
    return words[0].lower() if words else ""


def is_draft(text: str) -> bool:
    return status(text) in ("draft", "wip") or str(split_front_matter(text)[0].get("draft")).lower() == "true"


def is_in_progress(text: str) -> bool:
    boxes = [match[2] for match in re.finditer(_BOX, text)]
    return status(text) not in _FINISHED and (not boxes or any(box not in "xX" for box in boxes))


def passages(text: str) -> list[tuple[str, list[int]]]:
    """Each heading, item and paragraph with its rows from 0, the same however it is wrapped."""
    found: list[tuple[list[str], list[int]]] = []
    for row, line in enumerate(_one_line_status(text).split("\n")):
        if not (line := line and _substance(line)):
            continue
        follows = found and found[-1][1][-1] == row - 1 and not found[-1][0][0].startswith(("#", "|"))
        if not follows or re.match(r"[-#|>]|\d+[.)] |[\w-]+: |\*\*", line):
            found.append(([], []))
        found[-1][0].append(line)
        found[-1][1].append(row)
    return [(" ".join(lines), rows) for lines, rows in found]


def _one_line_status(text: str) -> str:
    """Decision records give the status under a heading. The number of lines stays the same."""
    return re.sub(r"(?im)^#+ *status *(\n+)(.*)", r"Status: \2\1", text)


def _substance(line: str) -> str:
    """A plan's line less its bookkeeping, so that ticking a box or moving the status changes nothing."""
    if re.match(_STATUS_LINE, line) or re.match(r"(?i)(draft|updated|last[_ -]updated)\s*:", line):
        return ""
    line = re.sub(r"^\s*[-*+]\s+", "- ", re.sub(_BOX, r"\1", line))
    return " ".join(line.split()) if re.search(r"\w", line) else ""
