"""One document that may be asked about, and the facts that are read from it."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from knowledge_check.authors.builtin.plans.outline import Node, read_outline
from knowledge_check.authors.builtin.plans.phrases import without_asides
from knowledge_check.authors.port import Material
from knowledge_check.change.plans import Document
from knowledge_check.quiz.question import Evidence, Question
from knowledge_check.text.front_matter import split_front_matter

LONGEST_PLAN = 400_000  # characters
LONGEST_QUOTE = 240

_KIND = (
    r"((implementation|feature|technical|design) )?"
    r"(plan|design|proposal|tasks|spec(ification)?|requirements)( document)?"
)
_PREFIX = rf"({_KIND}|change|adr[- ]?\d*|\d+|(feat|fix|refactor|chore)(\(.*?\))?)"
_NOT_A_TITLE = rf"(?i)^{_PREFIX}(\s*[:.—–]|\s+-)\s+|[\s:—–-]{{0,9}}\b{_KIND}$"


@dataclass(frozen=True)
class Phrase:
    """A short phrase of the plan's own, and where it stands."""

    text: str
    node: Node


@dataclass(frozen=True)
class Plan:
    document: Document
    open_lines: Collection[int] | None = None  # None: all of it may be asked about

    @cached_property
    def root(self) -> Node:
        return _outline(self.document.text[:LONGEST_PLAN])

    @cached_property
    def title(self) -> str:
        fields = split_front_matter(self.document.text)[0]
        top = [node for node in self.root.children if node.kind == "heading"]
        *folders, file = self.document.path.replace("\\", "/").split("/")
        stem = file.partition(".")[0]
        names = (top[0].text if len(top) == 1 else "", fields.get("title"), fields.get("name"))
        slugs = (re.sub(r"[-_]+", " ", name.lstrip("0123456789-_")) for name in (stem, *folders[-1:]))
        titles = (
            re.sub(_NOT_A_TITLE, "", without_asides(name)).strip()
            for name in (*names, *slugs)
            if isinstance(name, str)
        )
        return next((title for title in titles if 0 < len(title) <= 100), file)

    @property
    def name(self) -> str:
        """How a prompt refers to it."""
        return f"the {self.document.role} “{self.title}”"

    @property
    def is_revision(self) -> bool:
        """Whether most of it was there before, and so has been checked."""
        written = sum(bool(line.strip()) for line in self._lines)
        return self.open_lines is not None and len(self.open_lines) < written / 2

    def is_top(self, section: Node) -> bool:
        """Whether this is the whole document, or the heading that holds its title."""
        return section is self.root or (section.parent is self.root and self.title in section.text)

    def is_open(self, *nodes: Node) -> bool:
        """Whether any of these is still to be asked about."""
        lines = (line for node in nodes for line in range(node.line, node.last_line + 1))
        return self.open_lines is None or any(line in self.open_lines for line in lines)

    def evidence(self, *nodes: Node) -> tuple[Evidence, ...]:
        quotes = {node.line: "\n".join(self._lines[node.line - 1 : node.last_line]).strip() for node in nodes}
        return tuple(Evidence(self.document.path, _opening(quote), line) for line, quote in quotes.items())

    def choice(
        self, topic: str, prompt: str, options: Sequence[str], explanation: str, nodes: Sequence[Node]
    ) -> Question:
        """The first option is the key; vetting shuffles them."""
        evidence = self.evidence(*sorted(nodes, key=lambda node: not self.is_open(node)))
        concept = f"{topic} of {self.title}"
        return Question("choice", topic, concept, prompt, explanation, evidence, tuple(options))

    @cached_property
    def _lines(self) -> list[str]:
        return self.document.text.split("\n")


def plans_of(material: Material, role: str) -> list[Plan]:
    change, paths = material.change, set(material.change.paths)
    return [
        Plan(document, change.changed_lines(document.path) if document.path in paths else None)
        for document in material.documents
        if document.role == role
    ]


# The questions, the brief and the open question share one parse.
_outline = lru_cache(maxsize=16)(read_outline)


def _opening(quote: str) -> str:
    return quote if len(quote) <= LONGEST_QUOTE else quote[:LONGEST_QUOTE].rsplit(" ", 1)[0]
