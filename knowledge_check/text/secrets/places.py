"""Secrets that their place gives away: in an address, in a column, or in a Kubernetes Secret."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from knowledge_check.text.secrets.expressions import bare_value, value_at
from knowledge_check.text.secrets.names import least_look
from knowledge_check.text.secrets.source import ScannedText, Span
from knowledge_check.text.secrets.values import Look, look

_ADDRESS = (
    r"""://[^\s/:"'`]{0,100}:(?!\d+[/?,]|\$\{|')(?P<url>[^\s/"`]+|[^\s"'`]+)@[\w\[${/%<]"""
    r"|://(?P<user>[\w-]{16,})@"
    r"""|(?<![^\s"'`=])[\w.-]++:(?!//)(?P<dsn>[^\s"'`]+)@(?:tcp\(|unix\(|\(|/\w|[\w.-]++:\d+(?!\w))"""
    r"""|(?:thin:|(?<![^\s"'=]))\w++/(?P<oracle>[^\s/"'`]+)@(?://|[\w.-]++:\d+[/:]|[A-Z]{4})"""
)


def find(source: ScannedText) -> Iterator[Span]:
    yield from _in_addresses(source)
    yield from _in_tables(source)
    if "kind: Secret" in source.text:
        yield from _in_kubernetes_secrets(source)


def _in_addresses(source: ScannedText) -> Iterator[Span]:
    text, end = source.text, 0
    for position in source.places(["@"]):
        if position <= end or text[position - 1].isspace():
            continue
        start = position - len(text[max(end, position - 300) : position].split()[-1])
        end = position + len(text[position : position + 200].split()[0])
        for found in source.each(_ADDRESS, start, end) if source.search("[:/]", start, position) else ():
            kind = found.lastgroup or ""
            if look(found[kind]) >= (Look.RANDOM if kind == "user" else Look.WORDS):
                yield Span(*found.span(kind))


def _in_tables(source: ScannedText) -> Iterator[Span]:
    """Columns under a secret's name, in CSV or Markdown."""
    if source.suffix in ("csv", "tsv"):
        headings, cell = [0], r'(?:^|[,;\t])("[^"]*+"|[^,;\t]*+)'
    else:
        rules = source.places(["\n|-", "\n| -", "\n|:", "\n| :"]) if source.setting == "prose" else []
        headings, cell = rules, r"\|([^|]*+)"
    end = 0
    for position in headings:
        if position < end:
            continue
        heading = source.line(position)
        names = re.findall(cell, source.text[heading.start : heading.end])
        needs = [least_look(name[:80].replace(" pass ", "")) for name in names]  # not the verb
        for line in source.lines_after(heading) if any(needs) else ():
            if line.start == line.end:
                break
            end = line.end
            for found, least in zip(re.finditer(cell, source.text[line.start : end]), needs, strict=False):
                start, limit = (line.start + offset for offset in found.span(1))
                if least:
                    yield from bare_value(source, r'[ "`]*+([^\s"`]++)[\s"`]*+$', start, limit, least)


def _in_kubernetes_secrets(source: ScannedText) -> Iterator[Span]:
    """Every entry of a Secret is one, whatever its key."""
    starts = [0, *(found.end() for found in source.each(r"(?m)^---")), len(source.text)]
    for start, end in itertools.pairwise(starts):
        if not source.search(r"kind: Secret\b", start, end):
            continue
        while data := source.search(r"(?m)^ *+(?:data|stringData):", start, end):
            start = data.end()
            for line in source.block_under(source.line(start), len(source.text)):
                start = line.end
                if entry := source.match(r" *+[\w.-]++: ++", line.start, line.end):
                    yield from value_at(source, entry.end(), Look.WORDS)
