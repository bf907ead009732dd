"""Files that people also take straight from the repository, so that is where their one source is."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def shipped_text(path: str) -> str:
    """`path` is from the repository's root. A wheel carries the file in `shipped/`: see pyproject.toml."""
    root = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent
    return (root / path).read_text(encoding="utf-8")
