"""Which existing file the plan will change, among neighbours that it never names."""

from __future__ import annotations

import posixpath
import random
import re
from collections.abc import Iterator

from knowledge_check.authors.builtin.distractors import stems, wrong_options
from knowledge_check.authors.builtin.plans.outline import Node
from knowledge_check.authors.builtin.plans.phrases import quoted
from knowledge_check.authors.builtin.plans.plan import Plan
from knowledge_check.authors.port import Material
from knowledge_check.change.kinds import is_test
from knowledge_check.quiz.question import Question

MOST_FOLDERS = 20

_PATH = r"(?<![\w./-])(?:[\w.-]+/)+[\w.-]+\.\w+(?![\w/])"
_LIST = r"modify|modified( files)?|files? to (modify|change|edit)|files? modified|affected (code|files)"
_MARKED = r"(?i)\((modify|modified|edit|update)\)"
_TASK = r"(?i)(\w?[\d.]+ )?(\[\w+\] )*(add|update|modify|extend|register|wire|change|refactor|implement) "
_HEDGE = r"(?i)\b(if|may|maybe|might|possibly|optional\w*|no changes?|unchanged|not|follow|like|see|from)\b"
_PAPERWORK = r"(?i)(^|/)(docs?/|openspec/|specs/|readme|changelog|__init__)"


def footprint_questions(plan: Plan, material: Material, rng: random.Random) -> Iterator[Question]:
    changed = {path: node for node in plan.root.walk() if (path := _changed_path(node))}
    # A file that the title already points at is no surprise.
    keys = [
        path
        for path, node in changed.items()
        if plan.is_open(node) and not is_test(path) and not re.search(_PAPERWORK, path)
        if not stems(_name(path)) & stems(plan.title)
    ]
    folders = {_neighbourhood(path) for path in keys if not {".", ".."} & set(path.split("/"))}
    present = material.change.after.under(*sorted(folders)[:MOST_FOLDERS])
    written = "\n".join(document.text for document in material.documents).casefold()
    prompt = f"Which of these existing files does {plan.name} say it will change?"
    for path in rng.sample(keys, len(keys)):
        if path not in present or re.search(
            rf"{re.escape(_neighbourhood(path).casefold())}/?[*`<{{]", written
        ):
            continue
        pool = [f"`{other}`" for other in present if _are_peers(path, other) and _name(other) not in written]
        if wrong := wrong_options(prompt, f"`{path}`", pool, rng, distinct=True):
            step = next(
                (node for node in changed[path].ancestors if node in {s.node for s in plan.steps}), None
            )
            where = quoted((step or changed[path]).text)
            yield plan.choice(
                family="plan-footprint",
                topic="blast-radius",
                concept="files touched",
                prompt=prompt,
                options=(f"`{path}`", *wrong),
                explanation=f"As the plan states, `{path}` changes in {where}. It never names the others.",
                nodes=[changed[path]],
            )


def _changed_path(node: Node) -> str:
    if "/" not in node.source or not (path := re.search(_PATH, node.text)) or re.search(_HEDGE, node.text):
        return ""
    listed = any(re.fullmatch(_LIST, part.name) for part in (node, node.parent) if part)
    task = (
        node.kind == "item"
        and re.match(_TASK, node.text)
        and re.search(r" (in|to) `?$", node.text[: path.start()])
    )
    return path[0] if listed or task or re.search(_MARKED, node.text) else ""


def _is_generic(path: str) -> bool:
    """Such a file goes by its folder's name."""
    return bool(re.search(r"(?i)/[^/]+/(skill|index|mod|main|route|page)\.\w+$", path))


def _name(path: str) -> str:
    return (
        posixpath.basename(posixpath.dirname(path) if _is_generic(path) else path)
        .partition(".")[0]
        .casefold()
    )


def _neighbourhood(path: str) -> str:
    return posixpath.dirname(posixpath.dirname(path) if _is_generic(path) else path)


def _are_peers(path: str, other: str) -> bool:
    shapes = {(_neighbourhood(one), _is_generic(one), posixpath.splitext(one)[1]) for one in (path, other)}
    return len(shapes) == 1 and not is_test(other) and not re.search(_PAPERWORK, other)
