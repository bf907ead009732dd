"""How much a module's code has changed since it was last asked about."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

from knowledge_check.change.git import GitError, readable
from knowledge_check.change.modules import ROOT, module_of
from knowledge_check.change.snapshot import Snapshot
from knowledge_check.learner.mastery import Mastery
from knowledge_check.practice.survey import Survey, askable
from knowledge_check.settings.schema import Settings

# "Much" is MANY_LINES, or at least FEW_LINES that are a LARGE_SHARE of the module.
MANY_LINES, FEW_LINES, LARGE_SHARE = 300, 10, 0.25


def changed_lines(now: Snapshot, masteries: Iterable[Mastery], settings: Settings) -> Counter[str]:
    """By module. It takes one diff for each tree that was asked about."""
    by_tree = defaultdict(list)
    for grasp in masteries:
        if grasp.last_asked and grasp.tree != now.tree:
            by_tree[grasp.tree or str(grasp.last_asked)].append(grasp)
    with ThreadPoolExecutor(4) as pool:
        diffs = list(pool.map(lambda group: _since(now, group), by_tree.values()))
    counts = {path: lines for diff in diffs for path, lines in diff.items()}
    changed: Counter[str] = Counter()
    for path in askable(now, counts, settings):
        changed[module_of(path)] += counts[path]
    return changed


def is_much(changed: int, paths: Sequence[str], survey: Survey, settings: Settings) -> bool:
    """`paths` are the module's files."""
    if not FEW_LINES <= changed < MANY_LINES:
        return changed >= MANY_LINES
    lines = 0
    for path in askable(survey.snapshot, paths, settings):
        lines += (survey.texts.get(path) or survey.snapshot.read(path) or "").count("\n")
        if changed < LARGE_SHARE * lines:
            return False
    return True


def _since(now: Snapshot, group: Sequence[Mastery]) -> dict[str, int]:
    """Where the tree is unknown, or git has collected it, the last commit of that time stands in."""
    modules, then = {grasp.module for grasp in group}, group[0]
    counts = _diff(now, then.tree, modules)
    if counts is None:
        commit = now.repository.maybe("rev-list", "-1", f"--before=@{then.last_asked:.0f}", "HEAD", "--")
        counts = _diff(now, commit, modules) or {}
    return {path: lines for path, lines in counts.items() if module_of(path) in modules}


def _diff(now: Snapshot, before: str, modules: set[str]) -> dict[str, int] | None:
    """Lines changed, by path; None if git does not have `before`."""
    if not before:
        return None
    options = ("-r", "-z", "--numstat", "-w", "-M", "--no-ext-diff", "--no-textconv")
    folders = () if ROOT in modules else modules
    try:
        listing = now.repository.run("diff-tree", *options, before, now.tree, "--", *folders)
    except GitError:
        return None
    counts, fields = {}, iter(readable(listing).split("\0")[:-1])
    for field in fields:
        added, removed, path = field.split("\t", 2)
        if not path:  # a rename: the old path and the new one follow
            _, path = next(fields), next(fields)
        counts[path] = max(int(added), int(removed)) if added.isdigit() else 0
    return counts
