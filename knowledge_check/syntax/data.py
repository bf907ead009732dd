"""JSON and YAML as one statement per entry, whatever their layout, quotes and comments."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from knowledge_check.syntax.statement import Statement

if TYPE_CHECKING:
    import yaml

DEEPEST = 200

_JSON_TOKEN = (
    r"'(?:\\.|[^'\\\n])*+'?|" r'"(?:\\.|[^"\\\n])*+"?|//.*|/\*(?s:.*?)(?:\*/|\Z)|[][{},:\n]|[^][{},:\s"/]+|/'
)
# Without quotes, some version of YAML takes these for other than a string.
_YAML_NOT_TEXT = r"(?i)|~|null|true|false|yes|no|on|off|y|n|<<|=|[-+]?\.(?:inf|nan)|[-+.]*\d[\w:.+ -]*"
_YAML_DIRECTIVE = ("#!", "#cloud-config")


def json_statements(text: str) -> list[Statement] | None:
    """Comments and trailing commas are allowed, as in tsconfig.json. None if the brackets do not match."""
    found: list[Statement] = []
    closers: list[str] = []
    entry, row = _entry(0), 0
    for token in re.findall(_JSON_TOKEN, text):
        if token == "\n" or token.startswith(("//", "/*")):
            row += token.count("\n")
            continue
        if token in ("{", "["):
            closers.append("}" if token == "{" else "]")
        elif token in ("}", "]") and (not closers or closers.pop() != token):
            return None
        if token not in (",", "}", "]"):
            _add(entry, _json_value(token), row)
        if token in ("{", "[", ",", "}", "]"):
            found.append(entry)
            entry = _entry(len(closers))
    return None if closers else [item for item in (*found, entry) if item.rows]


def yaml_statements(text: str) -> list[Statement] | None:
    """None if it is not YAML, as a template may not be. Aliases are not followed."""
    import yaml

    try:
        found = list(_yaml_entries(yaml.parse(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))))
    except (yaml.YAMLError, ValueError):
        return None
    if text.startswith(_YAML_DIRECTIVE):
        found.insert(0, _add(_entry(0), text.partition("\n")[0].rstrip(), 0))
    # The parser also ends lines at characters that git does not.
    last = text.count("\n")
    return found if all(row <= last for item in found for row in item.rows) else None


def _yaml_entries(events: Iterator[yaml.Event]) -> Iterator[Statement]:
    import yaml

    # For each open collection, whether it is a mapping whose next node is a key; None for a sequence.
    wants_key: list[bool | None] = []
    entry, documents = _entry(0), 0
    for event in events:
        row = event.start_mark.line if event.start_mark else 0
        if isinstance(event, yaml.DocumentStartEvent):
            if (documents := documents + 1) > 1:
                yield _add(_entry(0), "---", row)
        elif isinstance(event, yaml.CollectionEndEvent):
            wants_key.pop()
            entry = _entry(len(wants_key))
        elif isinstance(event, yaml.NodeEvent):
            is_key = bool(wants_key and wants_key[-1])
            if wants_key and wants_key[-1] is not None:
                wants_key[-1] = not is_key
            # A collection or an empty value starts wherever the next thing does.
            is_written = isinstance(event, yaml.ScalarEvent) and (event.value or event.style)
            own_row = row if is_written or not entry.rows else entry.rows[-1]
            _add(
                entry,
                f"{event.anchor or ''} {getattr(event, 'tag', '') or ''} {type(event).__name__}",
                own_row,
            )
            lines = _add_scalar(entry, event, own_row, is_key) if isinstance(event, yaml.ScalarEvent) else []
            if isinstance(event, yaml.CollectionStartEvent):
                wants_key.append(isinstance(event, yaml.MappingStartEvent) or None)
                if len(wants_key) > DEEPEST:
                    raise ValueError("too deep")
            elif is_key:
                continue
            yield from (entry, *lines)
            entry = _entry(len(wants_key))


def _add_scalar(entry: Statement, event: yaml.ScalarEvent, row: int, is_key: bool) -> list[Statement]:
    """Returns the lines of a block, such as a script, as statements of their own."""
    value: str = event.value
    if event.style == "|" and not is_key:
        _add(entry, f"|{value.endswith(chr(10))}", row)
        lines = enumerate(value.split("\n"), row + 1)
        return [
            Statement("", f"{entry.nesting}|", [line.rstrip().encode()], [n])
            for n, line in lines
            if line.strip()
        ]
    is_text = bool(event.style) or not re.fullmatch(_YAML_NOT_TEXT, value)
    _add(entry, f"{is_text} {value}", row)
    last = event.end_mark.line - (not event.end_mark.column) if event.end_mark and value else row
    entry.rows.extend(range(row + 1, last + 1))
    return []


def _json_value(token: str) -> str:
    if token[0] == '"' and "\\" in token:
        try:
            return f'"{json.loads(token)}"'
        except ValueError:
            pass
    return token


def _entry(depth: int) -> Statement:
    return Statement("", f"depth {depth}", [], [])


def _add(entry: Statement, token: str, row: int) -> Statement:
    entry.tokens.append(token.encode(errors="surrogatepass"))
    if row not in entry.rows[-1:]:
        entry.rows.append(row)
    return entry
