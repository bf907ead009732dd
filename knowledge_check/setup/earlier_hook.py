"""The hook that was there before ours. It is renamed, and must not notice."""

from __future__ import annotations

import contextlib
import itertools
import os
import re
from pathlib import Path

from knowledge_check.setup.scripts import SHELL, STAGES, read
from knowledge_check.setup.shell_text import stays_in_the_shell

_ENDING = "before-knowledge-check"
_OWN_PATH = rb"\$\{?0|BASH_SOURCE|argv\[0\]|process\.argv|(?i:__file)|import\.meta|PROGRAM_NAME|FindBin|\0"


class EarlierHook:
    def __init__(self, folder: Path, stage: str) -> None:
        self._stage = stage
        self.path = folder / f"{stage}.{_ENDING}"
        self._folder = folder.resolve()
        self._under_own_name = self._home(stage)
        self._old_link = folder / _ENDING / stage  # what 0.1.0 had instead

    @property
    def exists(self) -> bool:
        return os.path.lexists(self.path)

    def take_from(self, place: Path) -> None:
        self._gather()
        place.replace(self.path)

    def set_aside(self) -> Path:
        """To make room for a newer one."""
        self._gather()
        names = (self.path.with_name(f"{self.path.name}.{number}") for number in itertools.count(1))
        return self.path.replace(next(name for name in names if not os.path.lexists(name)))

    def put_at(self, place: Path) -> None:
        self._gather()
        self.path.replace(place)
        self._redirect_links(self.path.name, place.name)

    def delete(self) -> None:
        self._gather()
        self.path.unlink()
        self._redirect_links(self.path.name, self._stage)

    def keep_its_name(self) -> str:
        """For a hook that reads its own path. Returns the shell that can source it, if one can."""
        self._gather()
        if self.exists:
            self._redirect_links(self._stage, self.path.name)
        content = read(self.path)
        if (shell := _sourcing_shell(content)) or not re.search(_OWN_PATH, content):
            return shell
        home, link = self._under_own_name, self.path.with_suffix(".link")
        with contextlib.suppress(OSError):  # no links here, or no room beside the folder: it stays renamed
            home.parent.mkdir()
            self._link_neighbours(home)
            link.symlink_to(f"../{home.parent.name}/{home.name}")
            self.path.replace(home)
            link.replace(self.path)
        return ""

    def _home(self, stage: str) -> Path:
        """As deep as the hooks folder, so that `..` leads to the same place."""
        return self._folder.parent / f"{self._folder.name}.{stage}.{_ENDING}" / stage

    def _link_neighbours(self, home: Path) -> None:
        """Our script adds those that come later."""
        for name in set(os.listdir(self._folder)) - {home.name, *os.listdir(home.parent)}:
            home.with_name(name).symlink_to(f"../{self._folder.name}/{name}")

    def _redirect_links(self, old: str, new: str) -> None:
        """Another hook may be a link to this one, as in `commit-msg -> pre-commit`."""
        homes = [self._home(stage) for stage in STAGES]
        for link in filter(Path.is_symlink, [*self._folder.iterdir(), *homes]):
            start, name = os.path.split(os.readlink(link))
            if name == old and (self._folder / start).resolve() == self._folder:
                link.unlink()
                link.symlink_to(os.path.join(start, new))
                if link in homes:
                    self._link_neighbours(link)

    def _gather(self) -> None:
        """Back to one renamed file."""
        home = self._under_own_name
        if os.path.lexists(home) and self.exists:
            # An editor may have saved a newer file over the link.
            home.replace(self.path) if self.path.is_symlink() else home.unlink()
        for file in set(home.parent.glob("*")) - {home}:
            file.unlink() if file.is_symlink() else file.replace(self.path.with_name(file.name))
        with contextlib.suppress(OSError):
            home.parent.rmdir()
        with contextlib.suppress(OSError):  # there is none, or the other hook has one too
            self._old_link.unlink()
            self._old_link.parent.rmdir()


def _sourcing_shell(hook: bytes) -> str:
    """Sourcing can set `$0`, but does not help a script that opens that file or starts it again."""
    shebang = re.match(rb"#! *((?:/usr/bin/env +|\S*/)(?!zsh)%b[ \w-]*)\n" % SHELL, hook)
    needs_its_file = re.search(rb'BASH_SOURCE|readlink|realpath|\$\{?0\}?"? +\S{0,6}\$\{?[@*]', hook)
    can_be_sourced = re.search(rb"\$\{?0", hook) and not needs_its_file and stays_in_the_shell(hook)
    return shebang[1].decode().strip() if shebang and can_be_sourced else ""
