"""Which commit a waiting log belongs in: one on the branch of its check, or one that takes over its work."""

import json
import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from knowledge_check.change.git import Repository, readable
from knowledge_check.errors import UsageError
from knowledge_check.learner import checks
from knowledge_check.settings.sources import read_text
from knowledge_check.workspace import Workspace

FORMAT_VERSION = 1


class Origin(NamedTuple):
    """Where a check took place."""

    branch: str  # empty on a detached head
    head: str  # empty before the first commit
    paths: Sequence[str]  # the files in scope
    tree: str = ""  # the index, with those files as they stood; empty if that is not known
    on_no_branch: bool = False  # no branch held `head`
    staged: bool = False  # by the hook, for a commit that may then have been abandoned


def note_origin(repository: Repository, branch: str, paths: Sequence[str]) -> str:
    """What to keep with a new log about `paths`, as they are now."""
    head = repository.resolve("HEAD")
    if branch != repository.branch and not _tip(repository, branch):  # `push HEAD:NAME` from a detached head
        branch = repository.branch
    branch = branch or _being_rebased(repository)
    on_no_branch = not branch and not repository.maybe("for-each-ref", "--contains", head, "refs/heads")
    with repository.scratch_index() as env:
        update, names = ("update-index", "--add", "--remove", "-z", "--stdin"), "\0".join(paths).encode()
        repository.run("-c", "core.safecrlf=false", *update, stdin=names, env=env, accept=(0, 128))
        tree = repository.run("write-tree", env=env, accept=(0, 128)).decode().strip()  # none in a conflict
    return _stored(Origin(branch, head, paths, tree, on_no_branch))


class Routing:
    """The waiting logs that HEAD does not hold, sorted out for the commit that is being made."""

    def __init__(self, workspace: Workspace, pending: Collection[str]) -> None:
        self._workspace = workspace
        self._repository = workspace.repository
        self._pending = set(pending)
        self.joining: dict[str, Origin] = {}
        self.strays: dict[str, Origin] = {}  # staged, though they belong on another branch
        self.gone: set[str] = set()
        for path in pending:
            self._route(path, self._origin(path))

    def keep(self, path: str, origin: Origin) -> None:
        checks.add_pending_log(self._workspace.history, self._repository.worktree, path, _stored(origin))

    # A log on its own branch, which is nearly every one, needs neither of these.
    @cached_property
    def _head(self) -> str:
        return self._repository.resolve("HEAD")

    @cached_property
    def _staged(self) -> set[str]:
        listed = self._repository.run(
            "diff-index", "--cached", "--name-only", "-z", self._or_empty(self._head)
        )
        return set(readable(listed).split("\0")[:-1])

    def _route(self, path: str, origin: Origin) -> None:
        repository = self._repository
        is_here = self._is_here(origin)
        home = "" if is_here else _tip(repository, origin.branch)
        if not (repository.worktree / path).is_file():
            # It may be in a stash, with the rest of its branch's work.
            if not home or repository.resolve(f"{home}:{path}"):
                self.gone.add(path)
        elif is_here or self._takes_over(origin):
            self.joining[path] = origin
        # `git add -A` sweeps logs up. A commit of nothing else, or a log with no branch left, is a choice.
        elif path in self._staged and (origin.staged or (home and not self._staged <= self._pending)):
            self.strays[path] = origin

    def _is_here(self, origin: Origin) -> bool:
        repository, branch = self._repository, self._repository.branch
        if not origin.branch:
            descends = repository.merge_base(self._head, origin.head) == origin.head
            return descends and (not branch or origin.on_no_branch)
        if origin.branch == branch:
            return True
        if not branch or _tip(repository, origin.branch):
            return False
        reflog = repository.maybe("log", "--walk-reflogs", "--format=%gs", f"refs/heads/{branch}", "--")
        return f"renamed refs/heads/{origin.branch} to " in reflog

    def _takes_over(self, origin: Origin) -> bool:
        """Whether this commit holds the work that was uncommitted when it was checked."""
        repository, settings = self._repository, self._workspace.settings
        if not (shared := self._staged.intersection(origin.paths)):
            return False
        if not origin.tree or not repository.resolve(f"{origin.tree}^{{tree}}"):
            return origin.head == self._head
        from knowledge_check.change.reading import read_change
        from knowledge_check.learner.comparisons import StoredComparisons

        cache = StoredComparisons(self._workspace.history)
        checked, committed = (
            read_change(repository, self._or_empty(head), tree, settings, cache).only(shared).marks
            for head, tree in ((origin.head, origin.tree), (self._head, repository.index_tree()))
        )
        # The work may have been added to since, or be going in piece by piece.
        return 2 * (checked & committed).total() > min(checked.total(), committed.total())

    def _origin(self, path: str) -> Origin:
        repository = self._repository
        stored = json.loads(checks.log_origin(self._workspace.history, repository.worktree, path) or "{}")
        if stored.get("version") == FORMAT_VERSION:
            return Origin(*(stored[name] for name in Origin._fields))
        return _stated_origin(repository, path)

    def _or_empty(self, commit: str) -> str:
        return self._repository.resolve(f"{commit}^{{tree}}") or self._repository.empty_tree


def _stated_origin(repository: Repository, path: str) -> Origin:
    """For a log that was queued with no origin: what the log itself says."""
    from knowledge_check.logbook.reading import read_log

    try:
        text = read_text(repository.worktree / path) or ""
        paths = read_log(text).in_scope
    except UsageError:
        text, paths = "", ()
    named = re.search(r"(?m)^- \*\*Branch:\*\* (`++) ?(\S{1,500}?) ?\1$", text)
    branch = named[2] if named else repository.branch
    return Origin(branch, _tip(repository, branch), paths)


def _stored(origin: Origin) -> str:
    return json.dumps({"version": FORMAT_VERSION, **origin._asdict()})


def _tip(repository: Repository, branch: str) -> str:
    return branch and repository.resolve(f"refs/heads/{branch}")


def _being_rebased(repository: Repository) -> str:
    names = (readable(file.read_bytes()).strip() for file in repository.git_dir.glob("rebase-*/head-name"))
    return next((name.removeprefix("refs/heads/") for name in names if name.startswith("refs/heads/")), "")
