"""A quick look at the whole repository, with no parsing: which modules hold logic, and in which files."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from knowledge_check.authors.surroundings import LARGEST_SOURCE
from knowledge_check.change import kinds
from knowledge_check.change.generated import Layout, has_generated_header
from knowledge_check.change.git import GitError, Repository, readable
from knowledge_check.change.modules import ROOT, module_of
from knowledge_check.change.snapshot import Snapshot, blob_sizes, read_blobs, text_of, working_tree
from knowledge_check.errors import UsageError
from knowledge_check.settings.schema import Settings
from knowledge_check.syntax.languages import GRAMMARS
from knowledge_check.text.globs import matches

MOST_BYTES = 8_000_000  # read in one survey; each module's likeliest file is read even beyond it
CHURN_COMMITS = 300
LONGEST_AVERAGE_LINE = 200  # beyond it, a file is minified or data

# A line that starts with a branch, a loop or a handler, in most languages.
DECISION = re.compile(
    r"\n[ \t}]*+(?:else |return )?(?:if|elif|elsif|unless|guard|for|foreach|while|case|when|match|switch"
    r"|catch|except|rescue)\b"
)

_SOURCES = (
    *(suffix for grammar in GRAMMARS for suffix in grammar.suffixes),
    # No grammar, but a model can ask about these.
    *(".kt", ".swift", ".cpp", ".cc", ".cxx", ".hpp", ".m", ".php", ".scala", ".dart", ".ex", ".erl"),
    *(".hs", ".lua", ".pl", ".r", ".R", ".jl", ".zig", ".fs", ".vue", ".svelte", ".sh", ".bash", ".ps1"),
)
_BOILERPLATE = re.compile(
    r"(^|/)(migrations|db/migrate|fixtures|mocks|__mocks__|generated|[\w-]+\.egg-info)/"
    # Not below a source root, where `com/example` is a package like any other.
    r"|^((?!(src|lib|app|java|kotlin)/)[^/]+/)*(examples?|samples?|demos?|docs?|docs_src|bench(es|marks?)?)/"
    r"|^(deps|external|extern)/"
    r"|(\.d\.[cm]?ts|\.pyi|\.(config|stories|generated|gen)\.\w+|(^|/)setup\.py)$"
)


class SourceFile(NamedTuple):
    path: str
    size: int
    churn: int  # recent commits that touched it
    decisions: int = 0

    @property
    def promise(self) -> float:
        return math.sqrt(self.decisions) * (1 + math.log1p(self.churn) / 2)


class Module(NamedTuple):
    name: str
    files: tuple[SourceFile, ...]  # those that were read and hold logic, the most promising first
    complexity: float  # decisions, scaled up for the files that were not read
    churn: int


class Survey(NamedTuple):
    snapshot: Snapshot
    modules: dict[str, Module]
    texts: dict[str, str]  # not redacted, which would be slow: never show or send these
    chosen: str = ""  # the one module that the person wants to practise


def todays_code(repository: Repository) -> Snapshot:
    """What the person sees in their editor; HEAD where there is no working tree, or git cannot record it."""
    try:
        if repository.root:
            return Snapshot(repository, working_tree(repository)[0])
    except GitError:
        if not repository.resolve("HEAD"):
            raise
    return Snapshot(repository, repository.resolve("HEAD^{tree}") or repository.empty_tree)


def survey(repository: Repository, settings: Settings) -> Survey:
    snapshot = todays_code(repository)
    paths = askable(snapshot, (path for path in snapshot.files if path.endswith(_SOURCES)), settings)
    paths = [p for p in paths if not _BOILERPLATE.search(p) or matches(p, settings.include)] or paths
    sizes, churn = blob_sizes(repository, (snapshot.files[path] for path in paths)), _churn(repository)
    by_module = defaultdict(list)
    for path in paths:
        if 0 < (size := sizes[snapshot.files[path]]) <= LARGEST_SOURCE:
            by_module[module_of(path)].append(SourceFile(path, size, churn[path]))
    read = _sample(by_module.values())
    texts = _written_by_hand(snapshot, read, settings)
    decisions = {path: len(DECISION.findall(text)) for path, text in texts.items()}
    # Where nothing decides anything, straight-line code is all that there is to know.
    decisions = decisions if any(decisions.values()) else dict.fromkeys(texts, 1)
    modules = (_module(name, files, read, decisions) for name, files in by_module.items())
    return Survey(snapshot, {module.name: module for module in modules if module.files}, texts)


def module_named(typed: str, modules: Collection[str]) -> str:
    """A module's name as a shell may have completed it."""
    name = ROOT if typed in (".", "./") else typed.removeprefix("./").rstrip("/")
    if name not in modules:
        raise UsageError(f"There is no module '{typed}'. `knowledge-check map --all` lists them.")
    return name


def askable(snapshot: Snapshot, paths: Iterable[str], settings: Settings) -> list[str]:
    """Not tests, plans, or anything vendored, generated or ignored."""
    layout = Layout(snapshot)
    return [
        path
        for path in paths
        if kinds.kind_of(path, settings) == "code" and not kinds.mechanical_path(path, settings, layout)
    ]


def _churn(repository: Repository) -> Counter[str]:
    options = (f"-{CHURN_COMMITS}", "-z", "--format=", "--name-only", "--no-renames", "--no-merges")
    try:
        return Counter(readable(repository.run("log", *options, "HEAD", "--", seconds=2)).split("\0"))
    except GitError:  # no commits yet, or a partial clone that would have to fetch
        return Counter()


def _sample(modules: Iterable[Sequence[SourceFile]]) -> set[str]:
    """Every module's likeliest file, then every module's second, and so on."""
    turns = [
        (turn, -file.churn, file)
        for files in modules
        for turn, file in enumerate(sorted(files, key=lambda f: -min(f.size, 20_000) * (1 + f.churn)))
    ]
    chosen, spent = set(), 0
    for turn, _, file in sorted(turns):
        if turn == 0 or spent + file.size <= MOST_BYTES:
            chosen.add(file.path)
            spent += file.size
    return chosen


def _written_by_hand(snapshot: Snapshot, paths: set[str], settings: Settings) -> dict[str, str]:
    blobs = read_blobs(snapshot.repository, (snapshot.files[path] for path in paths))
    texts = {path: text_of(path, blobs[snapshot.files[path]]) for path in sorted(paths)}
    return {
        path: text
        for path, text in texts.items()
        if text
        and len(text) <= LONGEST_AVERAGE_LINE * (text.count("\n") + 1)
        and (not has_generated_header(text) or matches(path, settings.include))
    }


def _module(name: str, files: Sequence[SourceFile], read: set[str], decisions: Mapping[str, int]) -> Module:
    logic = [file._replace(decisions=decisions[file.path]) for file in files if decisions.get(file.path)]
    share_read = sum(file.size for file in files if file.path in read) / sum(file.size for file in files)
    return Module(
        name,
        tuple(sorted(logic, key=lambda file: -file.promise)),
        sum(file.decisions for file in logic) / share_read,
        sum(file.churn for file in files),
    )
