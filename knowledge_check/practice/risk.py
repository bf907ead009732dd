"""The risk map: how well each module is known, and where to focus."""

from __future__ import annotations

import math
from collections import defaultdict
from datetime import date
from typing import Any, NamedTuple

from knowledge_check.change.modules import module_of
from knowledge_check.learner import answers, badges, mastery, progress
from knowledge_check.learner.answers import Answer
from knowledge_check.learner.mastery import Mastery
from knowledge_check.learner.progress import Progress
from knowledge_check.practice import drift
from knowledge_check.practice.survey import Survey, module_named
from knowledge_check.workspace import Workspace

FORMAT_VERSION = 1
FOCUS = 3


class ModuleRisk(NamedTuple):
    grasp: Mastery
    is_due: bool
    exists: bool
    changed_lines: int  # since it was last asked about
    changed_much: bool
    weight: float  # how much there is to know, and how busy it is
    recent: list[Answer]

    @property
    def was_asked(self) -> bool:
        return self.grasp.next_review is not None

    @property
    def concern(self) -> str:
        """Why to focus on it, or ""."""
        concerns = {
            "due for review": self.is_due,
            "changed since it was asked about": self.changed_much,
            "never asked about": not self.was_asked,
            "low confidence": self.grasp.level < mastery.PROFICIENT,
        }
        return next((concern for concern, holds in concerns.items() if holds and self.exists), "")


class RiskMap(NamedTuple):
    today: date
    modules: list[ModuleRisk]  # the most exposed first
    progress: Progress
    badges: list[str]

    @property
    def counted(self) -> list[ModuleRisk]:
        return [module for module in self.modules if module.exists]

    @property
    def proficient(self) -> int:
        return sum(module.grasp.level >= mastery.PROFICIENT for module in self.counted)

    @property
    def mastery(self) -> float:
        return self.proficient / max(1, len(self.counted))

    @property
    def focus(self) -> list[ModuleRisk]:
        return [module for module in self.modules if module.concern][:FOCUS]

    def module(self, typed: str) -> ModuleRisk:
        by_name = {module.grasp.module: module for module in self.modules}
        return by_name[module_named(typed, by_name)]


def risk_map(workspace: Workspace, survey: Survey) -> RiskMap:
    history, today = workspace.history, workspace.today
    masteries = mastery.by_module(history)
    paths = defaultdict(list)
    for path in survey.snapshot.files:
        paths[module_of(path)].append(path)
    present = [grasp for grasp in masteries.values() if grasp.module in paths]
    changed = drift.changed_lines(survey.snapshot, present, workspace.settings)
    modules = []
    for name in survey.modules.keys() | masteries.keys():
        grasp, code, lines = masteries.get(name) or Mastery(name), survey.modules.get(name), changed[name]
        much = drift.is_much(lines, paths.get(name, ()), survey, workspace.settings)
        weight = code.complexity * (1 + math.log1p(code.churn)) if code else 0
        recent = answers.recent(history, name) if name in masteries else []
        modules.append(ModuleRisk(grasp, grasp.is_due(today), name in paths, lines, much, weight, recent))
    return RiskMap(today, sorted(modules, key=_exposure), progress.load(history), badges.earned(history))


def as_json(risks: RiskMap) -> dict[str, Any]:
    totals = risks.progress
    return {
        "version": FORMAT_VERSION,
        "overall_mastery": round(risks.mastery, 4),
        "focus": [{"module": item.grasp.module, "reason": item.concern} for item in risks.focus],
        "modules": list(map(_module_json, risks.modules)),
        "xp": totals.xp,
        "level": totals.rank.number,
        "title": totals.rank.title,
        "streak": {"current": totals.streak_on(risks.today), "best": totals.best_streak},
        "badges": risks.badges,
        "sessions": totals.sessions,
        "answered": totals.answered,
        "correct": totals.correct,
    }


def _module_json(module: ModuleRisk) -> dict[str, Any]:
    grasp = module.grasp
    return {
        "module": grasp.module,
        "level": grasp.level.name,
        "confidence": grasp.confidence / 100,
        "last_asked": _day(grasp.last_asked) if grasp.last_asked else None,
        "next_review": grasp.next_review and grasp.next_review.isoformat(),
        "due": module.is_due,
        "changed": module.changed_much,
        "changed_lines": module.changed_lines,
        "exists": module.exists,
        "recent": [
            {"date": _day(answer.at)}
            | {name: getattr(answer, name) for name in ("source", "kind", "result", "path", "concept")}
            for answer in module.recent
        ],
    }


def _day(moment: float) -> str:
    return date.fromtimestamp(moment).isoformat()


def _exposure(module: ModuleRisk) -> tuple[bool, bool, int, bool, float, str]:
    """A gap that has been seen comes before one that is only presumed."""
    name, confidence = module.grasp[:2]
    is_urgent = module.is_due or module.changed_much
    return not module.exists, not is_urgent, confidence, not module.was_asked, -module.weight, name
