"""Write a file so that a reader sees all of the old content or all of the new."""

import os
import tempfile
from pathlib import Path


def replace_file(path: Path, content: bytes, mode: int = 0o600) -> None:
    """Even a link gives way."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
        os.chmod(draft, mode)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


def rewrite_file(path: Path, content: bytes, new_mode: int = 0o600) -> None:
    """For someone else's file: a link stays a link, and permissions are kept."""
    path = path.resolve()
    replace_file(path, content, path.stat().st_mode if path.exists() else new_mode)
