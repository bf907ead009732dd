"""A plan as one tree, whichever way its Markdown groups things: headings, labels, lists or tables."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TYPE_CHECKING, Literal

from knowledge_check.text.front_matter import split_front_matter

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.tree import SyntaxTreeNode

Kind = Literal["root", "heading", "paragraph", "item", "row", "cell"]

LONGEST_BLOCK = 3000  # characters; nothing that long is quoted, and inline parsing is not linear
LONGEST_NAME = 300
MOST_TODOS = 200
MOST_TOKENS = 60_000  # about 15,000 paragraphs, items and cells

# Text that was pasted from a web page or a terminal.
_ODD_SPACE = re.compile(r"[^\S\n\t ]")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\u200b\ufeff]")
_BOX = re.compile(r"^\[[ xX>=~-]\]\s+")
_BOLD_LEAD = re.compile(r"^[^\w*`\[]*(\*\*|__)(?P<label>.+?)\1(?P<rest>.*)$", re.DOTALL)
_BOLD_TITLE = re.compile(
    r"(\[.\] )?\*\*[A-Z]\w{0,20} ?[\d.]{1,12}[a-z]?\s*[:.—–-].{1,300}\*\*( *[*_]?\(.{0,300}\)[*_]?)?"
)
_PLAIN_LEAD = re.compile(r"^(?P<label>[^:.]{2,60}):(?P<rest>\s.*|)$", re.DOTALL)
_STARTS_A_FIELD = re.compile(
    r"\s*((\*\*|__)[^*_]{2,80}(:\2|\2\s*:)|[*_]?[A-Z][\w-]*( [\w-]+){0,2}:[*_]?(\s|$)|[•◦] )"
)


@dataclass(eq=False)
class Node:
    kind: Kind
    source: str  # inline Markdown
    line: int
    last_line: int
    parent: Node | None = None
    number: str = ""  # of an item in a numbered list
    column: str = ""  # the header above a cell
    place: int = 0  # among its parent's children
    children: list[Node] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        return plain(self.source)

    @property
    def label(self) -> str:
        """The bold or colon-ended words that open the text, or a cell's header."""
        return self._parts[0]

    @property
    def body(self) -> str:
        """The text after the label."""
        return self._parts[1]

    @property
    def lead(self) -> str:
        """The bold words that sum the text up, or else all of it."""
        summed_up = _BOLD_LEAD.match(self.source) and len(self.label.split()) > 2
        return self.label if summed_up else self.text

    @cached_property
    def name(self) -> str:
        """What this node is called as a section: lower case, without numbering or ornaments."""
        name = self.text if self.kind == "heading" else self.label or self.text[:60]
        name = re.sub(r"^[\W\d_]+", "", name[:LONGEST_NAME].lower())
        words = re.sub(r"(?<!\W)\W+$", "", name)
        return words.partition("(")[0].rstrip() if ")" in name[len(words) :] else words

    @property
    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def walk(self) -> Iterator[Node]:
        """Every node below this one, in the document's order."""
        stack = self.children[::-1]
        while stack:
            node = stack.pop()
            yield node
            stack += node.children[::-1]

    def named(self, pattern: str) -> list[Node]:
        return [node for node in self.walk() if re.fullmatch(pattern, node.name)]

    def add(self, kind: Kind, source: str, line: int, *, number: str = "", column: str = "") -> Node:
        inline = _BOX.sub("", source.strip()).replace("** **", " ")
        node = Node(kind, inline, line, line + source.count("\n"), self, number, column, len(self.children))
        self.children.append(node)
        return node

    @cached_property
    def _parts(self) -> tuple[str, str]:
        if self.kind == "cell":
            return self.column, self.text
        if bold := _BOLD_LEAD.match(self.source[:LONGEST_BLOCK]):
            label, rest = plain(bold["label"]), plain(bold["rest"])
            # Bold words that merely open a sentence are not a label.
            if label.endswith((":", ".", "?")) or not re.match(r"[a-z,']", rest):
                return label.rstrip(":. "), rest.lstrip(":.—–- ")
        if (lead := _PLAIN_LEAD.match(self.text)) and not lead["label"].count("`") % 2:
            return lead["label"].strip(), lead["rest"].strip()
        return "", self.text


def read_outline(text: str) -> Node:
    from markdown_it.tree import SyntaxTreeNode

    fields, body = split_front_matter(text)
    body = "\n" * (text.count("\n") - body.count("\n")) + _ODD_SPACE.sub(" ", _INVISIBLE.sub("", body))
    root = Node("root", "", 0, 0)
    _add_todos(root, fields.get("todos"), text)
    sections: list[tuple[int, Node]] = [(0, root)]
    for block in SyntaxTreeNode(_parsers()[0].parse(body)).children:
        level, title = _title_in(block)
        if title is not block:
            _add_block(sections[-1][1], block, skip=title)
        if title:
            while sections[-1][0] >= level:
                sections.pop()
            sections.append((level, sections[-1][1].add("heading", title.children[0].content, _line(title))))
    return root


def plain(source: str) -> str:
    """Inline Markdown as one line of text. Code keeps its backticks; struck-out words are gone."""
    source = source[:LONGEST_BLOCK]
    if not re.search(r"[*_\[<&\\~]", source):
        return " ".join(source.split())
    words, struck = [], 0
    for token in _parsers()[1].parseInline(source)[0].children or ():
        struck += token.nesting if token.tag == "s" else 0
        if struck:
            continue
        if token.type == "code_inline":
            words.append(f"`{token.content}`")
        elif token.type.endswith("break") or re.match(r"<(br|!--)", token.content):
            words.append(" ")
        elif token.type != "image":
            words.append(token.content)
    return " ".join("".join(words).split())


@cache
def _parsers() -> tuple[MarkdownIt, MarkdownIt]:
    """One for blocks and one for inline text, which is parsed only where it is read."""
    from markdown_it import MarkdownIt

    blocks = MarkdownIt().enable("table").disable("inline")
    blocks.block.ruler.before("table", "bounds", _bounds, {"alt": ["blockquote", "reference"]})
    return blocks, MarkdownIt().enable("strikethrough")


def _bounds(state: StateBlock, line: int, end: int, only_asking: bool) -> bool:
    """Keeps the parser linear. Quotes, link definitions and tables ask it whether a line ends them.

    The first two would otherwise read on through every unmarked line, and short rows are padded with cells.
    """
    is_full = len(state.tokens) > MOST_TOKENS
    if is_full and not only_asking:
        state.line = end
    return is_full or (only_asking and state.parentType in ("blockquote", "reference"))


def _add_todos(root: Node, todos: object, text: str) -> None:
    """Cursor keeps its steps in the front matter. They are numbered here, as any other plan's are."""
    todos = [todo for todo in todos if isinstance(todo, dict)] if isinstance(todos, list) else []
    for number, todo in enumerate(todos[:MOST_TODOS], 1):
        content = " ".join(str(todo.get("content", "")).split())
        if content and (start := text.find(content[:30])) >= 0:
            root.add("item", f"Todo {number}: {content}", text.count("\n", 0, start) + 1)


def _title_in(block: SyntaxTreeNode) -> tuple[int, SyntaxTreeNode | None]:
    """A heading, or a bold `Unit 2: ...` that serves as one. With a checkbox, it ends the list above it."""
    if block.type == "heading":
        return int(block.tag[1]), block
    blocks = block.children[-1].children if block.type == "bullet_list" else [block]
    if (
        len(blocks) == 1
        and blocks[0].type == "paragraph"
        and _BOLD_TITLE.fullmatch(blocks[0].children[0].content)
    ):
        return 7, blocks[0]
    return 0, None


def _line(block: SyntaxTreeNode) -> int:
    return block.map[0] + 1 if block.map else 0


def _add_block(parent: Node, block: SyntaxTreeNode, skip: SyntaxTreeNode | None = None) -> None:
    if block.type in ("paragraph", "heading"):
        for line, source in _fields(block):
            parent.add("paragraph", source, line)
    elif block.type == "blockquote":
        for inner in block.children:
            _add_block(parent, inner)
    elif block.type == "table":
        _add_table(_owner(parent), block)
    elif block.type.endswith("_list"):
        owner = _owner(parent)
        for item in block.children[: -1 if skip else None]:
            _add_item(owner, item)


def _owner(parent: Node) -> Node:
    """A list belongs to the label or the colon-ended sentence just above it."""
    last = parent.children[-1] if parent.children else None
    if last and last.kind == "paragraph" and not last.children and (not last.body or last.text.endswith(":")):
        return last
    return parent


def _fields(paragraph: SyntaxTreeNode) -> list[tuple[int, str]]:
    """People stack `**Label:** value` lines with no blank line between; each is a node of its own."""
    fields: list[tuple[int, list[str]]] = []
    for line, source in enumerate(paragraph.children[0].content.split("\n"), _line(paragraph)):
        if not fields or _STARTS_A_FIELD.match(source):
            fields.append((line, []))
        fields[-1][1].append(source)
    return [(line, "\n".join(sources)) for line, sources in fields]


def _add_item(parent: Node, item: SyntaxTreeNode) -> None:
    blocks = item.children
    if not blocks or blocks[0].type != "paragraph":
        return
    (line, source), *fields = _fields(blocks[0])
    node = parent.add("item", source, line, number=item.info)
    for line, source in fields:
        node.add("paragraph", source, line)
    for block in blocks[1:]:
        _add_block(node, block)


def _add_table(parent: Node, table: SyntaxTreeNode) -> None:
    (header,), *bodies = (part.children for part in table.children)
    columns = [plain(cell.children[0].content) for cell in header.children]
    for row in bodies[0] if bodies else ():
        cells = [cell.children[0].content for cell in row.children]
        node = parent.add("row", cells[0], _line(row), column=columns[0])
        for column, cell in zip(columns, cells, strict=False):
            node.add("cell", cell, node.line, column=column)
