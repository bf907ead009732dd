"""The files of a commit, the index or the working tree, always read through a git tree."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import cached_property

from knowledge_check.change.git import WILDCARDS, GitError, Repository, readable
from knowledge_check.text.decoding import decode
from knowledge_check.text.notebooks import is_notebook, script_of
from knowledge_check.text.redaction import is_secret_file, redact

LARGEST_FILE = 8_000_000  # bytes


class Snapshot:
    """Text read here is decoded and has its secrets removed; secret files read as missing."""

    def __init__(self, repository: Repository, tree: str) -> None:
        self.repository = repository
        self.tree = tree  # a tree or commit id
        self.known_blobs: dict[str, str] = {}
        self._texts: dict[str, str | None] = {}

    def read(self, path: str) -> str | None:
        return self.read_many([path]).get(path)

    def read_many(self, paths: Iterable[str]) -> dict[str, str]:
        """The text files among `paths`, in one or two calls to git."""
        paths = list(paths)
        wanted = [path for path in paths if path not in self._texts and not is_secret_file(path)]
        blobs = self._blobs(wanted)
        contents = read_blobs(self.repository, blobs.values())
        for path in wanted:
            data = contents.get(blobs.get(path, ""))
            text = text_of(path, data) if data is not None and len(data) <= LARGEST_FILE else None
            self._texts[path] = text and redact(text, path)
        return {path: text for path in paths if (text := self._texts.get(path)) is not None}

    def existing(self, paths: Iterable[str]) -> set[str]:
        return set(self._blobs(list(paths)))

    @cached_property
    def files(self) -> dict[str, str]:
        """Every regular file's blob id, by path."""
        return self._list()

    def under(self, *folders: str) -> list[str]:
        return list(self._list(*folders)) if folders else []

    def mentioning(
        self, words: Sequence[str], suffixes: Sequence[str], seconds: float = 1.5
    ) -> list[str] | None:
        """Files that hold any of the whole words, or None if the search ran out of time."""
        if not words:
            return []
        config = ("-c", "grep.fullName=true", "-c", "submodule.recurse=false")
        try:
            found = self.repository.run(
                *config,
                *("grep", "-lzFwa", "-f", "-", self.tree, "--", *(f"*{suffix}" for suffix in suffixes)),
                stdin="\n".join(words).encode(),
                env=WILDCARDS,
                accept=(0, 1),
                seconds=seconds,
            )
        except GitError:
            return None
        return [name.partition(":")[2] for name in readable(found).split("\0") if name]

    def _blobs(self, paths: list[str]) -> dict[str, str]:
        unknown = [path for path in paths if path not in self.known_blobs and _is_plain(path)]
        if unknown:
            listed = len(unknown) > 100 or "files" in vars(self)
            self.known_blobs |= self.files if listed else self._list(*unknown)
        return {path: self.known_blobs[path] for path in paths if path in self.known_blobs}

    def _list(self, *paths: str) -> dict[str, str]:
        listing = readable(self.repository.run("ls-tree", "-rz", "--full-tree", self.tree, "--", *paths))
        entries = (entry.partition("\t") for entry in listing.split("\0") if entry.startswith("100"))
        return {path: about.rpartition(" ")[2] for about, _, path in entries}


def text_of(path: str, data: bytes) -> str | None:
    """None for a binary. A notebook is its code: outputs hold data, and are never read."""
    text = decode(data)
    return script_of(text) if text and is_notebook(path) else text


def read_blobs(repository: Repository, ids: Iterable[str]) -> dict[str, bytes]:
    wanted = list(dict.fromkeys(ids))
    if not wanted:
        return {}
    output = repository.run("cat-file", "--batch", stdin="\n".join(wanted).encode())
    blobs, position = {}, 0
    for blob in wanted:
        start = output.index(b"\n", position) + 1
        size = _size(output[position:start])
        blobs[blob], position = output[start : start + size], start + size + 1
    return blobs


def blob_sizes(repository: Repository, ids: Iterable[str]) -> dict[str, int]:
    wanted = list(dict.fromkeys(ids))
    output = repository.run("cat-file", "--batch-check", stdin="\n".join(wanted).encode()) if wanted else b""
    return dict(zip(wanted, map(_size, output.splitlines()), strict=True))


def working_tree(repository: Repository) -> tuple[str, dict[str, str]]:
    """A tree of the files as they are now, untracked ones too, and why some are not in it."""
    root = repository.worktree
    listed = repository.run("ls-files", "-z", "--modified", "--deleted", "--others", "--exclude-standard")
    conflicts = repository.run("ls-files", "-z", "--unmerged").split(b"\0")[:-1]
    unmerged = {entry.partition(b"\t")[2] for entry in conflicts}
    names, left_out = [], {}
    for name in dict.fromkeys([*listed.split(b"\0")[:-1], *unmerged]):
        file = root / os.fsdecode(name)
        # These are kept out so that no copy of them lands among git's objects.
        if is_secret_file(readable(name)):
            left_out[readable(name)] = "may hold secrets"
        elif file.is_file() and file.lstat().st_size > LARGEST_FILE:
            left_out[readable(name)] = "too large"
        elif not name.endswith(b"/") and not (name in unmerged and file.is_dir()):  # a nested repository
            names.append(name)
    with repository.scratch_index() as env:
        if unmerged:  # no tree can hold them; those that are read come back as they stand
            repository.run(
                "update-index", "--force-remove", "-z", "--stdin", stdin=b"\0".join(unmerged), env=env
            )
        update = ("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
        repository.run(
            "-c", "core.safecrlf=false", *update, stdin=b"".join(n + b"\0" for n in names), env=env
        )
        return repository.text("write-tree", env=env), left_out


def _size(header: bytes) -> int:
    blob, *_, size = header.split()
    if not size.isdigit():
        raise GitError(f"git cannot read object {blob.decode()}. Run `git fsck`, or fetch it.")
    return int(size)


def _is_plain(path: str) -> bool:
    return "\0" not in path and not {"", ".", ".."} & set(path.split("/"))
