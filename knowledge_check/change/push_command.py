"""Work out what a `git push` command line sends, without asking the remote."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from knowledge_check.change.git import Repository

_GIT_VALUES = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source")
_PUSH_VALUES = ("-o", "--push-option", "--repo", "--receive-pack", "--exec", "--recurse-submodules")
_HEADS = "refs/heads/"


class Update(NamedTuple):
    local_ref: str
    local_id: str
    remote_ref: str
    remote_id: str


def push_arguments(command: list[str]) -> list[str] | None:
    """What follows `git push`, or None for any other command."""
    words = iter(command)
    program = os.path.basename(next(words, ""))
    if program != "git":
        return list(words) if program == "git-push" else None
    for word in words:
        if word in _GIT_VALUES:
            next(words, "")
        elif not word.startswith("-"):
            return list(words) if word == "push" else None
    return None


def updates_for(repository: Repository, arguments: list[str]) -> Iterator[Update]:
    """Leaves out what the remote is known to have, as git does."""
    options, operands = _split(arguments)
    if "-d" in options or "--delete" in options:
        return
    remote = _remote(repository, operands[0] if operands else options.get("--repo", ""))
    refspecs = operands[1:] or _implied_refspecs(repository, remote, options)
    for source, destination in _pairs(repository, remote, refspecs):
        tip = repository.resolve(f"{source}^{{commit}}")
        known = repository.resolve(f"refs/remotes/{remote}/{destination.removeprefix(_HEADS)}")
        if tip and not (known and repository.merge_base(tip, known) == tip):
            yield Update(source, tip, destination, known)


def _split(arguments: list[str]) -> tuple[dict[str, str], list[str]]:
    options: dict[str, str] = {}
    operands: list[str] = []
    words = iter(arguments)
    for word in words:
        if word.startswith("-"):
            name, _, value = word.partition("=")
            options[name] = next(words, "") if word in _PUSH_VALUES else value
        elif word == "tag" and operands:
            operands.append(f"refs/tags/{next(words, '')}")
        else:
            operands.append(word)
    return options, operands


def _remote(repository: Repository, named: str) -> str:
    """Its name, where an address is that of a configured remote."""
    if named:
        rows = (line.rpartition(" ")[0].split("\t") for line in repository.maybe("remote", "-v").split("\n"))
        return next((row[0] for row in rows if row[-1] == named), named)
    branch = f"branch.{repository.branch}"
    keys = (f"{branch}.pushRemote", "remote.pushDefault", f"{branch}.remote")
    return next(filter(None, (repository.maybe("config", key) for key in keys)), "origin")


def _implied_refspecs(repository: Repository, remote: str, options: dict[str, str]) -> list[str]:
    mirror = repository.maybe("config", "--bool", f"remote.{remote}.mirror") == "true"
    if mirror or not options.keys().isdisjoint(("--all", "--branches", "--mirror")):
        return [f"{_HEADS}*"]
    if "--tags" in options:
        return []
    if configured := repository.maybe("config", "--get-all", f"remote.{remote}.push"):
        return configured.split("\n")
    style = repository.maybe("config", "push.default")
    if style in ("upstream", "tracking"):
        return [f"HEAD:{repository.maybe('config', f'branch.{repository.branch}.merge')}"]
    return [":" if style == "matching" else "HEAD"]


def _pairs(repository: Repository, remote: str, refspecs: list[str]) -> Iterator[tuple[str, str]]:
    """Each local ref or revision, with the full name that it gets on the remote."""
    excluded = [spec[1:] for spec in refspecs if spec.startswith("^")]
    for spec in (spec.removeprefix("+") for spec in refspecs if not spec.startswith("^")):
        source, _, destination = spec.partition(":")
        if spec == ":":
            shared = _matches(repository, f"refs/remotes/{remote}/*")
            pairs = [(_HEADS + name, _HEADS + name) for name in shared]
        elif "*" in source:
            pairs = [
                (source.replace("*", part), (destination or source).replace("*", part))
                for part in _matches(repository, source)
            ]
        elif source:
            full = repository.maybe("rev-parse", "--verify", "-q", "--symbolic-full-name", source)
            kind = "refs/tags/" if full.startswith("refs/tags/") else _HEADS
            destination = destination or full
            named = destination if destination.startswith("refs/") else kind + destination
            pairs = [(full or source, named)]
        else:  # a deletion
            pairs = []
        yield from (pair for pair in pairs if all(_star(pattern, pair[1]) is None for pattern in excluded))


def _matches(repository: Repository, pattern: str) -> list[str]:
    """What the pattern's star stands for, in each ref that fits it."""
    refs = repository.text("for-each-ref", "--format=%(refname)").split("\n")
    return [part for ref in refs if (part := _star(pattern, ref))]


def _star(pattern: str, ref: str) -> str | None:
    start, star, end = pattern.partition("*")
    fits = ref.startswith(start) and ref.endswith(end) if star else ref in (pattern, _HEADS + pattern)
    return ref.removeprefix(start).removesuffix(end) if fits else None
