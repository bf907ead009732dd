"""Markdown for logs and comments."""

from collections.abc import Iterable

from knowledge_check.text.escaping import markdown
from knowledge_check.text.redaction import redact


def prose(text: str) -> str:
    """For whatever came from a diff, a person or a model."""
    return markdown(redact(text))


def blocks(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)
