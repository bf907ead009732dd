"""Find the ticket, feature and plan that a change belongs to."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from knowledge_check.change import plan_paths, plans
from knowledge_check.change.planning import SIBLINGS, PlanningFiles, home_of, plan_rank
from knowledge_check.change.plans import Document
from knowledge_check.change.snapshot import Snapshot
from knowledge_check.errors import UsageError
from knowledge_check.settings.schema import Settings
from knowledge_check.text.front_matter import split_front_matter

STACK = "stack.md"
TICKET = r"(?<![A-Za-z0-9])(?!(?:UTF|SHA|ISO|AES|TLS|HTTP)-)[A-Z][A-Z0-9]*-\d+(?![A-Za-z0-9])"
_ITEM = r"(?m)^[^\w\n]*?\[([ >=xX])\][\s*]*([A-Za-z]\w*-\d+).*"
_MOST_LINKED = 6
_LONGEST_NAME = 500  # characters in an id or a path

Found = TypeVar("Found")


@dataclass(frozen=True)
class Work:
    branch: str = ""
    ticket: str = ""
    feature: str = ""
    plan: str = ""
    spec: str = ""
    in_progress: bool = False


class _Item(NamedTuple):
    """A line of a backlog."""

    state: str
    id: str
    line: str
    project: str

    def tag(self, name: str) -> str:
        found = re.search(rf"\|\s*{name}\s*:\s*`?([^\s|`]+)", self.line)
        return _as_name(found[1]) if found else ""


class WorkFinder:
    """The `changed` files say which of a monorepo's projects the work is in."""

    def __init__(self, snapshot: Snapshot, settings: Settings, changed: Iterable[str] = ()) -> None:
        self._snapshot = snapshot
        self._files = PlanningFiles(snapshot, settings)
        self._touched = Counter(folder for path in changed for folder in _folders_above(path))

    def current(self, branch: str, subjects: Sequence[str] = (), changed_plans: Sequence[str] = ()) -> Work:
        """From the diff first, then the branch and its commits, then a backlog's active items."""
        ticket = _ticket(branch, subjects)
        plan = min(changed_plans, key=plan_rank, default="")
        listed = [item for item in self._items(ticket) if _mentions(item.line, ticket)] if ticket else []
        item = self._nearest(((item.project, item) for item in listed), home_of(plan) if plan else None)
        plan = plan or (self._plan_of(item) if item else "") or self._plan_named_like(branch, ticket)
        if not item and not plan and not ticket:
            item = self._active_item()
            plan = self._plan_of(item) if item else ""
        return self._work(branch, ticket or (item.id if item else ""), plan, item)

    def named(self, branch: str, name: str) -> Work:
        """`name` is a plan's path in the repository, a feature id or a backlog id."""
        items = [item for item in self._items(name) if item.id.lower() == name.lower()]
        item = self._nearest((item.project, item) for item in items)
        plan = self._plan_of(item) if item else "" if items else self._plan_of_feature(name)
        if not plan and self._snapshot.read(name) is None:
            homes = {item.project for item in items} or {home for home, _ in self._specs_with_id(name)}
            problem = f"There is no plan or feature '{name}'"
            if item or self._spec_of(name):
                problem = f"{name} has no plan yet"
            elif homes:
                problem = f"{name} is in several projects ({', '.join(sorted(homes)[:5])})"
            raise UsageError(f"{problem}. Give a plan's path, such as docs/plans/NAME.md.")
        return self._work(branch, item.id if item else _ticket(branch, ()), plan or name, item)

    def background(self, work: Work, plan_text: str) -> list[Document]:
        """The spec, the stack, and the decision records that the plan links to."""
        folder, home = posixpath.dirname(work.plan), home_of(work.plan)
        roles: dict[str, plans.Role] = {work.spec: "spec"} if work.spec else {}
        if plan_rank(work.plan) < len(SIBLINGS):
            roles |= {f"{folder}/{name}": "spec" for name in SIBLINGS}
        links = dict.fromkeys(re.findall(rf"(?<![\w./-])[\w./-]{{1,{_LONGEST_NAME}}}\.md\b", plan_text))
        meanings = [list(filter(plan_paths.is_decision, _meanings(link, work.plan, home))) for link in links]
        present = self._snapshot.existing(path for paths in meanings for path in paths)
        for paths in meanings:
            roles |= dict.fromkeys([path for path in paths if path in present][:1], "decision")
        roles.pop(work.plan, None)
        present = self._snapshot.existing(roles)
        wanted = [path for path in roles if path in present][:_MOST_LINKED]
        if work.plan and (stack := self._first(above + STACK for above in _folders_above(home))):
            roles[stack] = "stack"
            wanted.append(stack)
        return [
            Document(path, text, roles[path])
            for path, text in self._snapshot.read_many(wanted).items()
            if text
        ]

    def _work(self, branch: str, ticket: str, plan: str, item: _Item | None) -> Work:
        text = self._read(plan)
        home = home_of(plan) if plan else item.project if item else None
        spec = self._spec_naming(plan) if plan else ""
        feature = (
            _field(text, "feature") or (item.tag("feature") if item else "") or _field(self._read(spec), "id")
        )
        if stated := _field(text, "spec"):
            spec = self._first(_meanings(stated, plan, home_of(plan))) or stated
        elif item and item.tag("spec"):
            spec = self._tagged(item, "spec") or item.tag("spec")
        in_progress = item.state == ">" if item and item.state in ">=x" else plans.is_in_progress(text)
        return Work(
            branch, ticket, feature, plan, spec or self._spec_of(feature, home), bool(plan) and in_progress
        )

    def _active_item(self) -> _Item | None:
        """What one project is busy with says nothing about a change to another."""
        active = (item for state in ">=" for item in self._items(f"[{state}]") if item.state == state)
        return self._nearest(
            (item.project, item) for item in active if item.project in self._touched or not self._touched
        )

    def _plan_of(self, item: _Item) -> str:
        named = self._tagged(item, "plan") or self._plan_named_by(self._tagged(item, "spec"))
        return named or self._plan_of_feature(item.tag("feature"), item.project)

    def _plan_of_feature(self, feature: str, home: str | None = None) -> str:
        if not feature:
            return ""
        spec = self._spec_of(feature, home)
        home = self._files.specs[spec] if spec and home is None else home
        return self._plan_named_by(spec) or self._nearest(self._plans_about(feature), home) or ""

    def _plan_named_by(self, spec: str) -> str:
        name = _field(self._read(spec), "plan")
        return self._first(_meanings(name, spec, self._files.specs.get(spec, ""))) if name else ""

    def _plan_named_like(self, branch: str, ticket: str) -> str:
        *groups, name = branch.split("/")
        name = (name.replace(ticket, "").strip("-_") if ticket else name).lower()
        candidates = self._files.plans.items() if len(name) > 3 else ()
        found = [(home, path) for path, home in candidates if name in _names_of(path)]
        # As in pay/retries, where several projects have a plan of that name.
        hinted = [(home, path) for home, path in found if posixpath.basename(home[:-1]) in groups]
        return self._nearest(hinted or found) or self._plan_of_feature(ticket)

    def _plans_about(self, identifier: str) -> Iterator[tuple[str, str]]:
        texts = self._files.holding(self._files.plans, identifier)
        for path, home in self._files.plans.items():
            fields = [_field(texts[path], name) for name in ("feature", "ticket")] if path in texts else []
            if _mentions("\n".join([path, *fields]), identifier):
                yield home, path

    def _spec_of(self, feature: str, home: str | None = None) -> str:
        return (self._nearest(self._specs_with_id(feature), home) or "") if feature else ""

    def _specs_with_id(self, feature: str) -> Iterator[tuple[str, str]]:
        for path, text in reversed(self._files.holding(self._files.specs, feature).items()):
            if _field(text, "id").lower() == feature.lower():
                yield self._files.specs[path], path

    def _spec_naming(self, plan: str) -> str:
        specs = self._files.specs
        for path, text in self._files.holding(specs, posixpath.basename(plan)).items():
            if (
                plan in _meanings(_field(text, "plan"), path, specs[path])
                and self._plan_named_by(path) == plan
            ):
                return path
        return ""

    def _items(self, word: str) -> Iterator[_Item]:
        """Of the backlogs that hold the word."""
        for path, text in self._files.holding(self._files.backlogs, word).items():
            for line in re.finditer(_ITEM, text):
                yield _Item(line[1].lower(), _as_name(line[2]), line[0], self._files.backlogs[path])

    def _tagged(self, item: _Item, name: str) -> str:
        backlog = item.project + plan_paths.BACKLOG[0]
        return self._first(_meanings(item.tag(name), backlog, item.project)) if item.tag(name) else ""

    def _nearest(self, found: Iterable[tuple[str, Found]], home: str | None = None) -> Found | None:
        """The first find of the nearest project, or None where two are equally near.

        Ids repeat between projects. A document in `home` means that project's, or one above or below it.
        With no home, the projects that the change touches come first, and then the root.
        """

        def nearness(project: str) -> tuple[int, ...]:
            is_above = home is not None and home.startswith(project)
            touches = self._touched[project] if project else 0
            return len(project) if is_above else -1, touches, touches and project.count("/"), not project

        firsts: dict[str, Found] = {}
        for project, value in found:
            if home is None or home.startswith(project) or project.startswith(home):
                firsts.setdefault(project, value)
        best, *others = sorted(firsts, key=nearness, reverse=True) or [""]
        is_tie = others and nearness(others[0]) == nearness(best) and not self._touched[best]
        return None if is_tie else firsts.get(best)

    def _first(self, paths: Iterable[str]) -> str:
        present = self._snapshot.existing(paths := list(paths))
        return next((path for path in paths if path in present), "")

    def _read(self, path: str) -> str:
        return (self._snapshot.read(path) or "") if path else ""


def _meanings(name: str, document: str, project: str) -> list[str]:
    """The paths that a document may mean: people write them from its project, the root or its own folder."""
    starts = [*_folders_above(project), document[: document.rfind("/") + 1]]
    starts = starts[::-1] if name.startswith("../") else starts
    return list(dict.fromkeys(posixpath.normpath(start + name.lstrip("/")) for start in starts))


def _folders_above(path: str) -> list[str]:
    """Each with its slash, from the nearest to the root, which is ""."""
    ends = [0, *(slash.end() for slash in re.finditer("/", path[:_LONGEST_NAME]))]
    return [path[:end] for end in reversed(ends)]


def _names_of(plan: str) -> tuple[str, ...]:
    *_, folder, stem = ["", *plan.lower().removesuffix(".md").removesuffix(".plan").split("/")]
    return folder, stem, stem.lstrip("0123456789-")


def _ticket(branch: str, subjects: Sequence[str]) -> str:
    tagged = [re.search(rf"\[({TICKET})\]\s*$", subject) for subject in subjects]
    in_branch = re.search(TICKET, branch)
    return _as_name(in_branch[0] if in_branch else next((found[1] for found in tagged if found), ""))


def _mentions(text: str, identifier: str) -> bool:
    return bool(re.search(rf"(?i)(?<![a-z0-9]){re.escape(identifier)}(?![a-z0-9])", text))


def _field(text: str, name: str) -> str:
    value = split_front_matter(text)[0].get(name)
    if not isinstance(value, str) or value in ("null", "~"):
        return ""
    return _as_name(value.strip().removeprefix("./"))


def _as_name(text: str) -> str:
    return text if len(text) <= _LONGEST_NAME else ""
