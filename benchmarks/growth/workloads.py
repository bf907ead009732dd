"""Awkward repository text. Each shape takes a size in characters."""

import itertools

PLAN = "docs/plans/queue.md"
_OPENING = "# Queue the refunds\n\nWe chose a queue because the gateway is slow.\n\n"
_SCOPE = "## Goals\n- Move the refunds to a queue\n## Non-goals\n- Rewrite the invoice printer\n"


def repeated(unit, start="", end="\n"):
    """`{n}` in the unit counts up."""

    def text(size):
        numbered = (unit.replace("{n}", f"{n:05}") for n in itertools.count())
        return start + "".join(itertools.islice(numbered, size // len(unit.replace("{n}", "00000")))) + end

    return text


def alias_tower(size, name="draft"):
    value = "&a0 [x,x,x,x,x,x,x,x,x]"
    for level in range(1, 10):
        value = f"&a{level} [{value}{f',*a{level - 1}' * 8}]"
    return f"{name}: {value}\n# {'x' * size}\n"


def alias_row(size, name):
    return f"{name}: [&a {'x' * (size // 2)}{', *a' * (size // 8)}]\n"


PLANS = {
    "one word": repeated("0123abcdef", _OPENING),
    "one path": repeated("a/b.", _OPENING),
    "blank lines": repeated("\n", _OPENING, "End\n"),
    "lines of spaces": repeated("  \n", _OPENING, "End\n"),
    "one line of spaces": repeated(" ", _OPENING + "A", "b\n"),
    "one paragraph": repeated("word {n}\n", _OPENING),
    "the same paragraph": repeated("Word\n\n", _OPENING),
    "links": repeated("../adr/{n}.md ", _OPENING),
    "brackets": repeated("## A " + "(" * 1400 + ")" * 1400 + "x{n}\n", _OPENING),
    "emphasis": repeated("## " + "*a [" * 700 + "{n}\n", _OPENING),
    "bold title": repeated("0", _OPENING + "**A"),
    "bold lead": repeated("** a", _OPENING + "- Step 1: "),
    "open link label": repeated("[a\n", _OPENING),
    "open link title": repeated("a\n", _OPENING + '[a]: b "'),
    "link definitions": repeated("[{n}]: b\n", _OPENING),
    "nested quotes": repeated("> ", _OPENING, "a\n"),
    "lazy quote": repeated("> # a\nb\n", _OPENING),
    "nested lists": repeated("- ", _OPENING, "a\n"),
    "wide table": lambda size: (
        _OPENING + "|a" * (size // 8) + "\n" + "|-" * (size // 8) + "\n" + "|b\n" * (size // 6)
    ),
    "padded tables": repeated("|a" * 200 + "\n" + "|-" * 200 + "\n" + "b\n" * 300 + "\n", _OPENING),
    "tables": repeated("|a|b|\n", _OPENING),
    "html": repeated("<!-- a\n\n", _OPENING),
    "mitigations": repeated("Mitigation: retry {n}\n\n", _OPENING + "## Risks\n"),
    "risks": repeated(
        "- The queue {n} fills up. Mitigation: drain queue {n} each night\n", _OPENING + "## Risks\n"
    ),
    "tasks": repeated("- Move the endpoint {n} away\n", _OPENING + _SCOPE + "## Tasks\n"),
    "steps": repeated("### Step 1: Move the endpoint {n} away\n", _OPENING + _SCOPE),
    "status headings": repeated("## Status\n\n\n", _OPENING),
    "todos": repeated("- content: Move {n}\n", "---\ntodos:\n", "---\n" + _OPENING),
    "title": repeated("( ", "---\ntitle: a", "b\n---\n"),
    "feature": repeated("a-", "---\nspec: a\nfeature: ", "1\n---\n" + _OPENING),
    "alias tower": lambda size: f"---\n{alias_tower(size)}---\n{_OPENING}",
    "alias row": lambda size: f"---\n{alias_row(size, 'draft')}---\n{_OPENING}",
    "nested front matter": repeated("[", "---\na: ", "\n---\n" + _OPENING),
    "open front matter": repeated("a: b\n", "---\n"),
}
BACKLOGS = {
    "blank lines": repeated("\n", "- [>] S-1: Queue\n", "End\n"),
    "one word": repeated("a", "- [>] S-1: Queue | plan:"),
    "boxes": repeated("[>] ", "S-1\n"),
    "bars": repeated("| ", "- [>] S-1: Queue "),
    "items": repeated("- [>] S-1: Queue {n} | feature:FEAT-{n}\n"),
}
_LOG = "---\ndate: 2026-01-02\nresult: pass\n"
LOGS = {
    "alias tower": lambda size: f"{_LOG}{alias_tower(size, 'topics')}---\n",
    "alias row": lambda size: f"{_LOG}{alias_row(size, 'developer')}---\n",
    "blank lines": repeated("\n", _LOG, "---\n"),
    "score": repeated("1", _LOG + "score: 1.", "\n---\n"),
    "date": repeated("mar", "---\ndate: ", "\n---\n"),
    "developer": repeated("a", _LOG + "developer: ", "\n---\n"),
    "files": repeated("- src/{n}.py\n", _LOG + "files:\n", "---\n"),
    "one path": repeated("a/", _LOG + "files:\n- ", "b\n---\n"),
}
SETTINGS = {
    "alias tower": lambda size: alias_tower(size, "ignore"),
    "alias row": lambda size: alias_row(size, "ignore"),
    "nesting": repeated("[", "ignore: "),
    "keys": repeated("k{n}: []\n"),
    "patterns": repeated("- src/{n}/*.py\n", "ignore:\n"),
    "wildcards": repeated("*a", "ignore: a", "b\n"),
    "double wildcards": repeated("**/", "ignore: a/", "b\n"),
}
ATTRIBUTES = {
    "wildcards": repeated("*a", "", "b linguist-generated\n"),
    "patterns": repeated("src/{n}/** linguist-generated\n"),
}
_FUNCTION = "def f(n):\n    if n > 1:\n        return 2\n    return "
CODE = {
    "one name": repeated("a", _FUNCTION),
    "one string": repeated('\\"', _FUNCTION + '"', '"\n'),
    "one number": repeated("0", _FUNCTION + "1.", "1\n"),
    "one comment": repeated("generated ", "# ", f"\n{_FUNCTION}3\n"),
    "calls": repeated("g(n, {n}) + ", _FUNCTION, "1\n"),
    "arguments": repeated("g(n, {n}), ", _FUNCTION + "h(", ")\n"),
    "attributes": repeated(".a", _FUNCTION + "n"),
    "blank lines": repeated("\n", _FUNCTION + "3\n", "x = 1\n"),
    "the same line": repeated("x = 1\n"),
}
