"""In a folder that is nobody else's, our script takes the hook's place and runs the earlier hook too."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from knowledge_check.errors import UsageError
from knowledge_check.setup import lefthook, scripts
from knowledge_check.setup.earlier_hook import EarlierHook
from knowledge_check.setup.hook_folder import is_managed, slot
from knowledge_check.setup.scripts import is_our_script, read
from knowledge_check.text.files import replace_file

_STAND_IN = b"#!/bin/sh\n# Left by knowledge-check, in case another hook calls this file.\n"


class Wrapping:
    def __init__(self, folder: Path, stage: str) -> None:
        self.folder, self.stage = folder, stage
        self.slot = slot(folder, stage)
        self.earlier = EarlierHook(folder, stage)

    @property
    def is_in_slot(self) -> bool:
        return self._is_ours(self.slot)

    @property
    def theirs(self) -> Path:
        """The hook that would be in the slot without us."""
        return self.earlier.path if self.is_in_slot else self.slot

    def running_script(self) -> Path | None:
        """Ours in the slot, or where another tool has moved it and still calls it."""
        return self.slot if self.is_in_slot else self._called_copy()

    def install(self, program: str) -> Iterator[str]:
        if self.is_in_slot and self._moved_copies():  # they may be calling each other
            self.remove(self.slot)
        script = self.running_script() or self.slot
        for copy in self._moved_copies():
            if copy != script:
                self.remove(copy)
        if os.path.lexists(script) and not self._is_ours(script):
            if self.earlier.exists and read(self.earlier.path) != read(script):
                if os.fsencode(self.earlier.path.suffix) in read(script):  # it would come to call itself
                    raise UsageError(
                        f"{script} calls {self.earlier.path.name}. Merge them, then install again."
                    )
                older = self.earlier.set_aside()
                yield f"A newer {self.stage} hook had replaced ours. The older one is kept as {older.name}."
            self.earlier.take_from(script)
        text = scripts.hook_script(self.stage, program, self.earlier.keep_its_name())
        replace_file(script, os.fsencode(text) + scripts.appended_lines(read(script)), scripts.EXECUTABLE)
        done = f"Installed the {self.stage} hook"
        if script != self.slot:
            yield f"{done} as {script.name}, which the hook in its place calls."
        elif script.name != self.stage:
            yield f"{done}; your hook manager runs it first."
        else:
            yield f"{done}; the one you had still runs." if self.earlier.exists else f"{done}."

    def uninstall(self) -> str:
        ours = ([self.slot] if self.is_in_slot else []) + self._moved_copies()
        restored = self.earlier.exists
        for script in ours:
            self.remove(script)
        if not ours:
            return ""
        return f"Removed the {self.stage} hook" + (" and put back the one you had." if restored else ".")

    def remove(self, script: Path) -> None:
        """Leave its place as it would be had we never been there."""
        appended = scripts.appended_lines(read(script))
        if script != self.slot:
            self.drop_leftovers()
        if self.earlier.exists:
            if appended:
                raise UsageError(
                    f"Lines were added at the end of {script}. Move them to {self.earlier.path.name}, "
                    "then try again."
                )
            self.earlier.put_at(script)
        elif appended:
            replace_file(script, b"#!/bin/sh\n" + appended, scripts.EXECUTABLE)
        elif script == self.slot or not self._may_call_anything():
            script.unlink()
        else:
            replace_file(script, _STAND_IN, scripts.EXECUTABLE)

    def drop_leftovers(self) -> None:
        """After the earlier hook has come back by itself, through `git checkout` or its own installer."""
        earlier, front = self.earlier.path, self.folder / self.stage
        is_same = read(earlier) == read(front) or (lefthook.owns(earlier) and lefthook.owns(front))
        if earlier.exists() and is_same:
            self.earlier.delete()

    def _may_call_anything(self) -> bool:
        theirs = self.theirs
        return theirs.exists() and not lefthook.owns(theirs) and not is_managed(theirs)

    def _is_ours(self, path: Path) -> bool:
        return not path.is_symlink() and is_our_script(path, self.stage)

    def _moved_copies(self) -> list[Path]:
        files = sorted([*self.folder.glob("*"), *self.folder.glob("*/*")])
        return [path for path in files if path not in (self.slot, self.earlier.path) and self._is_ours(path)]

    def _called_copy(self) -> Path | None:
        caller = scripts.without_comments(read(self.theirs))
        for copy in self._moved_copies():
            name = os.fsencode(copy.relative_to(self.folder).parts[0])
            # It may be spelled as an ending on the caller's own name: "$0.local", "${hook}-user".
            ending = re.escape(name.removeprefix(self.stage.encode()))
            if name in caller or re.search(rb'(?:\$\w+|[})])"?%b\b' % ending, caller):
                return copy
        return None
