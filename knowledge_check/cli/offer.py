"""What `install` and `demo` say about who writes the questions."""

from __future__ import annotations

import os
from collections.abc import Iterator

from knowledge_check.flows.setup.author import what_leaves
from knowledge_check.settings.schema import Settings


def offer_model(settings: Settings) -> Iterator[str]:
    """Lines to print."""
    yield what_leaves(settings, os.environ)
