"""One module of tables per language, loaded when a file needs it."""

from __future__ import annotations

import importlib
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import tree_sitter


class Grammar(NamedTuple):
    name: str  # the module of tables in this package
    wheel: str
    suffixes: tuple[str, ...]
    entry: str = "language"
    carrier: str = ""  # where the code is only part of the file: see embedded.py

    def tables(self) -> ModuleType:
        return importlib.import_module(f"{__name__}.{self.name}")

    def parse(self, text: str) -> tree_sitter.Tree:
        if self.carrier:
            from knowledge_check.syntax.embedded import split

            text = split(self.carrier, text).code
        return _parser(self).parse(text.encode(errors="replace"))


GRAMMARS = (
    Grammar("python", "tree_sitter_python", (".py", ".pyi")),
    Grammar("javascript", "tree_sitter_javascript", (".js", ".jsx", ".mjs", ".cjs")),
    Grammar("javascript", "tree_sitter_typescript", (".ts", ".mts", ".cts"), "language_typescript"),
    Grammar("javascript", "tree_sitter_typescript", (".tsx",), "language_tsx"),
    Grammar("javascript", "tree_sitter_typescript", (".vue", ".svelte"), "language_typescript", "component"),
    Grammar("python", "tree_sitter_python", (".ipynb",), carrier="notebook"),
    Grammar("go", "tree_sitter_go", (".go",)),
    Grammar("rust", "tree_sitter_rust", (".rs",)),
    Grammar("java", "tree_sitter_java", (".java",)),
    Grammar("csharp", "tree_sitter_c_sharp", (".cs",)),
    Grammar("ruby", "tree_sitter_ruby", (".rb", ".rake")),
    Grammar("c", "tree_sitter_c", (".c", ".h")),
)


def grammar_for(path: str) -> Grammar | None:
    return next((grammar for grammar in GRAMMARS if path.endswith(grammar.suffixes)), None)


@cache
def _parser(grammar: Grammar) -> tree_sitter.Parser:
    import tree_sitter

    language = getattr(importlib.import_module(grammar.wheel), grammar.entry)()
    return tree_sitter.Parser(tree_sitter.Language(language))
