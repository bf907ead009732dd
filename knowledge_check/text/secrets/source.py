"""A text with just enough syntax to tell a literal from a variable, in any language."""

from __future__ import annotations

import bisect
import itertools
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Literal, NamedTuple

from knowledge_check.text.secrets.values import word_set

# A bare word is a variable in code, a value in configuration, and may be either in prose or in a string.
Setting = Literal["code", "config", "prose", "string"]

_CODE = word_set(
    "py pyi ipynb js jsx mjs cjs ts tsx mts cts vue svelte astro go rs java kt kts scala sbt groovy gradle "
    "jenkinsfile c h cc cpp cxx hpp ino m mm cs csx fs vb vbs bas rb ru rake gemspec gemfile rakefile "
    "vagrantfile fastfile php swift dart lua pl pm r jl ex exs erl hs ml elm clj cljs edn el lisp nim zig "
    "cr sol pas sql tf hcl nix bicep jsonnet cue pp bzl proto graphql prisma json jsonc json5 jsonl toml "
    "ps1 psm1 css scss"
)
_PROSE = word_set("md mdx markdown rst txt adoc org html htm erb snap log patch diff readme changelog news")

# An apostrophe, or a lifetime in Rust, opens nothing. `b'...'` and `-p'...'` do.
_LITERAL_OR_COMMENT = (
    r"""(?=["'`#/*-])(?:(?<!\\)(?:"(?:[^"\\]++|\\.)*+"|`[^`]*+`"""
    r"""|(?<![&<])(?:(?<!\w)|(?<=\b[bfpruBENPR])|(?<=\b[bfr][bfr]))'(?:[^'\\]++|\\.)*+')"""
    r"|(?<!\S)(?P<comment>//|/\*|(?:#|--)(?=\s)|\*(?= )))"
)
_compiled = cache(re.compile)  # a quicker look-up than re's own


class Span(NamedTuple):
    start: int
    end: int
    needs_quotes: bool = False  # it stands bare in code


class ScannedLine(NamedTuple):
    start: int
    end: int
    literals: list[tuple[int, int]]  # inside the quotes
    comment: int  # where one starts, or the line's end


class ScannedText:
    def __init__(self, text: str, path: str) -> None:
        self.text = text
        self.path = path.lower()
        self.ascii = text.encode("ascii", "replace")  # the same offsets as the text
        self.folded = self.ascii.lower().decode()
        self.suffix = self.path.rpartition("/")[2].rpartition(".")[2]
        self.setting: Setting = "prose" if not path or self.suffix in _PROSE else "config"
        if self.suffix in _CODE:
            self.setting = "code"
        self._lines: dict[int, ScannedLine] = {}

    def places(self, hints: Iterable[str]) -> list[int]:
        """Where the lower-case hints are. Many plain searches are faster than one pattern."""
        found = []
        for hint in hints:
            position = self.folded.find(hint)
            while position >= 0:
                found.append(position)
                position = self.folded.find(hint, position + len(hint))
        return sorted(found)

    def match(self, pattern: str, start: int, limit: int = sys.maxsize) -> re.Match[str] | None:
        return _compiled(pattern).match(self.text, start, limit)

    def search(self, pattern: str, start: int, limit: int) -> re.Match[str] | None:
        return _compiled(pattern).search(self.text, start, limit)

    def each(self, pattern: str, start: int = 0, limit: int = sys.maxsize) -> Iterator[re.Match[str]]:
        return _compiled(pattern).finditer(self.text, start, limit)

    def line(self, position: int) -> ScannedLine:
        number = bisect.bisect_right(self._starts, position) - 1
        if number not in self._lines:
            start, end = self._starts[number], self._starts[number + 1] - 1
            self._lines[number] = self._read_line(start, end)
        return self._lines[number]

    def lines_after(self, line: ScannedLine) -> Iterator[ScannedLine]:
        while line.end < len(self.text):
            line = self.line(line.end + 1)
            yield line

    def block_under(self, line: ScannedLine, most: int) -> Iterator[ScannedLine]:
        """The following lines that are indented further, or are the items of its list."""
        depth = self.indent(line)
        for other in itertools.islice(self.lines_after(line), most):
            indent = self.indent(other)
            is_item = self.text.startswith("- ", other.start + indent) and self.text[line.end - 1] == ":"
            if other.start + indent < other.end:
                if indent + is_item <= depth:
                    return
                yield other

    def indent(self, line: ScannedLine) -> int:
        start = self.text[line.start : min(line.end, line.start + 200)]
        return len(start) - len(start.lstrip())

    def literal_at(self, position: int) -> tuple[int, int] | None:
        literals = self.line(position).literals
        index = bisect.bisect_left(literals, (position + 1, 0)) - 1
        return literals[index] if index >= 0 and position < literals[index][1] else None

    def setting_at(self, position: int) -> Setting:
        if self.literal_at(position):
            return "string"
        return "prose" if position >= self.line(position).comment else self.setting

    def before(self, position: int, most: int = 80) -> str:
        """What precedes the position on its line."""
        return self.text[max(0, position - most) : position].rpartition("\n")[2]

    def _read_line(self, start: int, end: int) -> ScannedLine:
        literals = []
        for found in self.each(_LITERAL_OR_COMMENT, start, end):
            if not found["comment"]:
                literals.append((found.start() + 1, found.end() - 1))
            elif found[0] != "*" or not self.before(found.start()).strip():
                return ScannedLine(start, end, literals, found.start())
        return ScannedLine(start, end, literals, end)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *itertools.accumulate(len(row) + 1 for row in self.text.split("\n"))]
