"""The YAML block at the top of a plan or a log."""

import re
from typing import Any

_BLOCK = re.compile(r"\A\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"^([\w-]+)[ \t]*:[ \t]*(.*?)[ \t]*$", re.MULTILINE)


def split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The fields, under lower-case names, and the body. Scalars stay strings: `010` is not 8."""
    block = _BLOCK.match(text)
    if not block:
        return {}, text
    import yaml

    try:
        # libyaml recurses in C, so deep nesting goes to the loader that raises instead.
        shallow = block[1].count("[") + block[1].count("{") + block[1].count("- - ") < 200
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader) if shallow else yaml.BaseLoader
        fields = yaml.load(block[1], Loader=loader)
    except (yaml.YAMLError, RecursionError, UnicodeError):
        fields = None
    if not isinstance(fields, dict):  # people write `title: Fix: the cache`
        fields = {name: value.strip("'\"") for name, value in _FIELD.findall(block[1])}
    return {str(name).lower(): value for name, value in fields.items()}, text[block.end() :]
