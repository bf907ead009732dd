"""The module that a file belongs to: the unit in which knowledge is tracked and reported."""

from __future__ import annotations

ROOT = "(root)"

# Names that say how code is packed, and nothing about what it is for.
_PACKING = frozenset(
    {
        *("src", "source", "sources", "lib", "libs", "include", "main", "internal", "private", "impl"),
        *("util", "utils", "helper", "helpers", "common", "misc", "types", "test", "tests", "__tests__"),
    }
)


def module_of(path: str) -> str:
    """The nearest meaningful directory: `packages/api/src/utils/retry.ts` is in `packages/api`.

    Only the path counts, so a key never moves as files come and go around it. Histories store
    these keys: changing the rule orphans people's progress.
    """
    folders = path.split("/")[:-1]
    meaningful = [depth for depth, name in enumerate(folders, 1) if name.lower() not in _PACKING]
    return "/".join(folders[: meaningful[-1]] if meaningful else folders) or ROOT
