"""Change the person's settings file, and leave the rest of it as they wrote it."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from knowledge_check.errors import Failure, UsageError
from knowledge_check.settings import locations
from knowledge_check.settings.schema import key_of
from knowledge_check.settings.sources import parse_settings, read_text
from knowledge_check.text.files import rewrite_file


def own_settings(env: Mapping[str, str]) -> dict[str, Any]:
    path = locations.user_file(env)
    return parse_settings(read_text(path) or "", path, personal=True)


def save_settings(env: Mapping[str, str], changes: Mapping[str, str]) -> None:
    """An empty value removes the setting."""
    path = Path(locations.user_file(env))
    wanted = {key: value for key, value in (own_settings(env) | dict(changes)).items() if value != ""}
    text = read_text(path) or ""
    with contextlib.suppress(yaml.YAMLError, UsageError):
        for key, value in changes.items():
            text = _with(text, key, value)
        if parse_settings(text, str(path), personal=True) == wanted:
            return _write(path, text)
    steps = (f"set `{key}: {value}`" if value else f"leave out `{key}`" for key, value in changes.items())
    raise UsageError(f"{path} is laid out in a way that cannot be edited safely. In it, {', '.join(steps)}.")


def _write(path: Path, text: str) -> None:
    try:
        has_crlf = path.exists() and b"\r" in path.read_bytes()
        rewrite_file(path, (text.replace("\n", "\r\n") if has_crlf else text).encode())
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}. Check its folder's permissions.") from None


def _with(text: str, key: str, value: str) -> str:
    text += "\n" if text and not text.endswith("\n") else ""
    root = yaml.compose(re.sub("[\t\xa0]", " ", text), Loader=yaml.BaseLoader)
    written = (
        value if re.fullmatch(r"\w([\w.:/@+-]*[\w/])?", value) else json.dumps(value, ensure_ascii=False)
    )
    if not isinstance(root, yaml.MappingNode):
        return f"{text}{key}: {written}\n" if value else text
    for name, old in root.value:
        if key_of(name.value) == key:
            start = name.start_mark.index
            end = start + len(text[start : old.end_mark.index].rstrip())
            if value or root.flow_style:
                return f"{text[:start]}{key}: {written}{text[end:]}"
            # A comment at the end of the line stays.
            before, after = text[:start], text[end:].lstrip(" \t")
            return before.rstrip(" \t") + after[1:] if after.startswith("\n") else before + after
    if not value:
        return text
    if root.flow_style:
        at, line = root.start_mark.index + 1, f"{key}: {written}, "
    else:
        at, line = root.end_mark.index, f"{' ' * root.start_mark.column}{key}: {written}\n"
    return text[:at] + line + text[at:]
