"""Find the ticket, feature and plan that a change belongs to."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from knowledge_check.change import plan_paths, plans
from knowledge_check.change.plans import Document
from knowledge_check.change.snapshot import Snapshot
from knowledge_check.errors import UsageError
from knowledge_check.settings.schema import Settings
from knowledge_check.text.front_matter import split_front_matter
from knowledge_check.text.globs import matches

BACKLOG = "docs/backlog.md"
FEATURES = "docs/features"
STACK = "stack.md"
TICKET = r"(?<![A-Za-z0-9])(?!(?:UTF|SHA|ISO|AES|TLS|HTTP)-)[A-Z][A-Z0-9]*-\d+(?![A-Za-z0-9])"
_MOST_LINKED = 6


@dataclass(frozen=True)
class Work:
    branch: str = ""
    ticket: str = ""
    feature: str = ""
    plan: str = ""
    spec: str = ""
    in_progress: bool = False


class _Item(NamedTuple):
    """A line of the backlog."""

    state: str
    id: str
    line: str

    def tag(self, name: str) -> str:
        found = re.search(rf"\|\s*{name}\s*:\s*`?([^\s|`]+)", self.line)
        return found[1] if found else ""


class WorkFinder:
    def __init__(self, snapshot: Snapshot, settings: Settings) -> None:
        self._snapshot = snapshot
        self._settings = settings

    def current(self, branch: str, subjects: Sequence[str] = (), changed_plans: Sequence[str] = ()) -> Work:
        """From the diff first, then the branch and its commits, then the backlog's active items."""
        ticket = _ticket(branch, subjects)
        item = next((item for item in self._backlog if ticket and _mentions(item.line, ticket)), None)
        plan = next(iter(sorted(changed_plans, key=_plan_rank)), "")
        plan = plan or (self._plan_of(item) if item else "") or self._plan_named_like(branch, ticket)
        if not item and not plan and not ticket:
            item = next((item for state in ">=" for item in self._backlog if item.state == state), None)
            plan = self._plan_of(item) if item else ""
        return self._work(branch, ticket or (item.id if item else ""), plan, item)

    def named(self, branch: str, name: str) -> Work:
        """`name` is a plan's path in the repository, a feature id or a backlog id."""
        item = next((item for item in self._backlog if item.id.lower() == name.lower()), None)
        plan = self._plan_of(item) if item else self._plan_of_feature(name)
        if not plan and self._snapshot.read(name) is None:
            known = item or self._spec_of(name)
            problem = f"{name} has no plan yet" if known else f"There is no plan or feature '{name}'"
            raise UsageError(f"{problem}. Give a plan's path, such as docs/plans/NAME.md.")
        return self._work(branch, item.id if item else _ticket(branch, ()), plan or name, item)

    def background(self, work: Work, plan_text: str) -> list[Document]:
        """The spec, the stack, and the decision records that the plan links to."""
        folder = posixpath.dirname(work.plan)
        links = re.findall(r"[\w./-]+\.md\b", plan_text)
        linked = [
            path for link in links for path in (posixpath.normpath(f"{folder}/{link}"), link.lstrip("/"))
        ]
        roles: dict[str, plans.Role] = {work.spec: "spec"} if work.spec else {}
        if _plan_rank(work.plan) < len(_SIBLINGS):
            roles |= {f"{folder}/{name}": "spec" for name in _SIBLINGS}
        roles |= {path: "decision" for path in linked if matches(path, plan_paths.DECISIONS)}
        roles.pop(work.plan, None)
        texts = dict(list(self._snapshot.read_many(roles).items())[:_MOST_LINKED])
        stack = self._snapshot.read(STACK) if work.plan else None
        documents = [Document(path, text, roles[path]) for path, text in texts.items()]
        return documents + ([Document(STACK, stack, "stack")] if stack else [])

    def _work(self, branch: str, ticket: str, plan: str, item: _Item | None) -> Work:
        text = (self._snapshot.read(plan) or "") if plan else ""
        spec = next((path for path, spec in self._specs.items() if plan and _field(spec, "plan") == plan), "")
        feature = (
            _field(text, "feature")
            or (item.tag("feature") if item else "")
            or _field(self._specs.get(spec, ""), "id")
        )
        spec = _field(text, "spec") or (item.tag("spec") if item else "") or spec or self._spec_of(feature)
        in_progress = item.state == ">" if item and item.state in ">=x" else plans.is_in_progress(text)
        return Work(branch, ticket, feature, plan, spec, bool(plan) and in_progress)

    def _plan_of(self, item: _Item) -> str:
        spec = self._snapshot.read(item.tag("spec")) or ""
        named = self._snapshot.existing([item.tag("plan"), _field(spec, "plan")])
        return min(named, default="") or self._plan_of_feature(item.tag("feature"))

    def _plan_of_feature(self, feature: str) -> str:
        if not feature:
            return ""
        named = _field(self._specs.get(self._spec_of(feature), ""), "plan")
        return named if self._snapshot.existing([named]) else next(self._plans_about(feature), "")

    def _plan_named_like(self, branch: str, ticket: str) -> str:
        name = branch.rpartition("/")[2]
        name = name.replace(ticket, "").strip("-_") if ticket else name
        for path in self._plan_paths if len(name) > 3 else ():
            *_, folder, stem = ["", *path.removesuffix(".md").removesuffix(".plan").split("/")]
            if name.lower() in (folder.lower(), re.sub(r"^[\d-]+", "", stem.lower()), stem.lower()):
                return path
        return self._plan_of_feature(ticket)

    def _plans_about(self, identifier: str) -> Iterator[str]:
        for path, text in self._snapshot.read_many(self._plan_paths).items():
            if _mentions(f"{path}\n{_field(text, 'feature')}\n{_field(text, 'ticket')}", identifier):
                yield path

    def _spec_of(self, feature: str) -> str:
        ids = {_field(text, "id").lower(): path for path, text in self._specs.items()}
        return ids.get(feature.lower(), "") if feature else ""

    @cached_property
    def _plan_paths(self) -> list[str]:
        """Newest first, where names start with a date or a number."""
        folders = {
            re.split(r"[*?\[]", glob)[0].rpartition("/")[0]
            for glob in self._settings.plans or plan_paths.PLANS
        }
        paths = self._snapshot.files if "" in folders else self._snapshot.under(*folders)
        found = [
            p for p in paths if plan_paths.is_plan(p, self._settings) and not matches(p, plan_paths.DECISIONS)
        ]
        return sorted(sorted(found, reverse=True), key=_plan_rank)

    @cached_property
    def _specs(self) -> dict[str, str]:
        return self._snapshot.read_many(
            path for path in self._snapshot.under(FEATURES) if path.endswith(".md")
        )

    @cached_property
    def _backlog(self) -> list[_Item]:
        pattern = r"(?m)^\W*?\[([ >=xX])\][\s*]*([A-Za-z][\w]*-\d+).*$"
        found = re.finditer(pattern, self._snapshot.read(BACKLOG) or "")
        return [_Item(line[1].lower(), line[2], line[0]) for line in found]


# Where a folder holds one piece of work, its files in the order that they best stand for it.
_SIBLINGS = ("plan.md", "design.md", "proposal.md", "tasks.md", "spec.md", "requirements.md")


def _plan_rank(path: str) -> int:
    name = posixpath.basename(path)
    return (
        _SIBLINGS.index(name) if name in _SIBLINGS else len(_SIBLINGS) + matches(path, plan_paths.DECISIONS)
    )


def _ticket(branch: str, subjects: Sequence[str]) -> str:
    tagged = [re.search(rf"\[({TICKET})\]\s*$", subject) for subject in subjects]
    in_branch = re.search(TICKET, branch)
    return in_branch[0] if in_branch else next((found[1] for found in tagged if found), "")


def _mentions(text: str, identifier: str) -> bool:
    return bool(re.search(rf"(?i)(?<![a-z0-9]){re.escape(identifier)}(?![a-z0-9])", text))


def _field(text: str, name: str) -> str:
    value = split_front_matter(text)[0].get(name)
    return value.strip().removeprefix("./") if isinstance(value, str) and value not in ("null", "~") else ""
