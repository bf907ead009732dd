"""Find the components that are worth knowing, in the order in which to practise them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from knowledge_check.learner import answers, mastery
from knowledge_check.learner.mastery import Mastery
from knowledge_check.practice.component import SCREENFUL, STOCK_NAMES, Component, components_at
from knowledge_check.practice.survey import DECISION, SourceFile, Survey
from knowledge_check.syntax.languages import grammar_for
from knowledge_check.workspace import Workspace

T = TypeVar("T")

FEATURED = 15  # the components of one session; the others step in where these hold no question
BATCH_FILES, BATCH_BYTES = 16, 700_000  # parsed at a time
SCREENS_PER_BATCH = 120  # of the files' screenfuls, only those with the most decisions are looked into
TURN = 20  # a module's next component ranks as if its confidence were this many hundredths higher


def find_components(
    workspace: Workspace, survey: Survey, modules: Iterable[str]
) -> Iterator[list[Component]]:
    """In batches, so that a session parses only as much as it needs."""
    asked = answers.times_asked(workspace.history)
    by_file = Counter(path for path, _ in asked.elements())
    files = {
        name: [
            (file.promise / (1 + by_file[file.path] / 4), file)
            for file in survey.modules[name].files
            if workspace.model or grammar_for(file.path)
        ]
        for name in modules
    }
    for batch in _batches(_in_turns(workspace, files)):
        groups, taken = defaultdict(list), Counter[str]()
        for item in sorted(_with_fan_in(_components(survey, batch), survey.texts), key=lambda c: -c.worth):
            # Ten look-alikes from one file teach less than ten from all over.
            likes = (item.path, item.name.rpartition(".")[2])
            sameness = sum(taken[like] for like in likes) / 4 + asked[item.path, item.name]
            groups[item.module].append((item.worth / (1 + sameness), item))
            taken.update(likes)
        yield _in_turns(workspace, groups)


def _in_turns(workspace: Workspace, groups: Mapping[str, Sequence[tuple[float, T]]]) -> list[T]:
    """Overdue modules first, then the least confident, each with its most appealing items first.

    Chance breaks near ties, so that sessions differ.
    """
    masteries, today, entries = mastery.by_module(workspace.history), workspace.today, []
    slight = max((appeal for items in groups.values() for appeal, _ in items), default=0) / 4
    for name, items in groups.items():
        grasp = masteries.get(name) or Mastery(name)
        is_due = grasp.is_due(today)
        shaken = [(appeal * workspace.rng.uniform(0.85, 1.15), item) for appeal, item in items]
        for turn, (appeal, item) in enumerate(sorted(shaken, key=lambda pair: -pair[0])):
            waits = turn + (appeal < slight and not is_due) / 2
            entries.append(((bool(turn) or not is_due, grasp.confidence + TURN * waits, -appeal), item))
    return [item for _, item in sorted(entries, key=lambda entry: entry[0])]


def _batches(files: Sequence[SourceFile]) -> Iterator[list[SourceFile]]:
    batch: list[SourceFile] = []
    for file in files:
        batch.append(file)
        if len(batch) == BATCH_FILES or sum(item.size for item in batch) >= BATCH_BYTES:
            yield batch
            batch = []
    if batch:
        yield batch


def _components(survey: Survey, files: Sequence[SourceFile]) -> list[Component]:
    texts = {file.path: survey.texts[file.path] for file in files}
    lines = {path: _busiest_lines(text, SCREENS_PER_BATCH // len(texts)) for path, text in texts.items()}
    found = components_at(texts, lines)
    return [item._replace(churn=file.churn) for file in files for item in found[file.path]]


def _busiest_lines(text: str, screens: int) -> list[int]:
    """The lines with a decision, in the screenfuls that have most. With no decisions, the first lines."""
    lines = [number for number, row in enumerate(text.split("\n"), 1) if DECISION.match(f"\n{row}")]
    busiest = dict(Counter(number // SCREENFUL for number in lines).most_common(screens))
    return [number for number in lines if number // SCREENFUL in busiest] or [*range(1, screens * SCREENFUL)]


def _with_fan_in(components: Sequence[Component], texts: Mapping[str, str]) -> list[Component]:
    """Counted by name, among the files that the survey read, and only for the front-runners."""
    ranked = sorted(components, key=lambda item: -item.worth)
    front = ranked[: 2 * FEATURED]
    return [item._replace(fan_in=_fan_in(item, texts)) for item in front] + ranked[len(front) :]


def _fan_in(component: Component, texts: Mapping[str, str]) -> int:
    name = component.name.rpartition(".")[2]
    if len(name) < 4 or name in STOCK_NAMES or name.startswith("__"):
        return 0
    call, suffix = f"{name}(", component.path.rpartition(".")[2]
    others = (text for path, text in texts.items() if path != component.path and path.endswith(suffix))
    whole = re.compile(rf"{re.escape(name)}(?<![\w$]{re.escape(name)})\(")
    return sum(call in text and bool(whole.search(text)) for text in others)
