"""CSS, SCSS and Less as one statement per selector or declaration, whatever a formatter did to them."""

from __future__ import annotations

import re

from knowledge_check.syntax import literals
from knowledge_check.syntax.statement import Statement

_TOKEN = (
    r"""(?i)"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?|url\([^"')\n]{0,100000}+\)?|/\*(?s:.*?)(?:\*/|\Z)"""
    r"|(?<![^\s;{}])//.*|[#@]\{[^{}\n]*+\}|\s+|(?:[\w#%.-]|\\.)+|."
)
_NUMBER = r"(-?)(\d*\.\d+)([a-z%]*)"


def style_statements(text: str) -> list[Statement]:
    found: list[Statement] = []
    tokens: list[str] = []
    rows: list[int] = []
    depth = row = 0
    for token in (*re.findall(_TOKEN, text), ";"):
        if token in ("{", "}", ";"):
            if rows:
                words = _normal(tokens, opens_block=token == "{")
                found.append(Statement("", f"style {depth}", [word.encode() for word in words], rows))
            depth += (token == "{") - (token == "}")
            tokens, rows = [], []
        elif token.isspace() or token.startswith("//"):
            tokens += [" "] if tokens[-1:] != [" "] else []
        elif not token.startswith("/*"):
            tokens.append(token)
            rows += [row] if rows[-1:] != [row] else []
        row += token.count("\n")
    return found


def _normal(tokens: list[str], *, opens_block: bool) -> list[str]:
    """A space is kept wherever it could mean something, as in `a :hover` and `calc(1px + 2px)`."""
    is_selector = opens_block and "@" not in tokens[:2]
    tight = {"", ",", "=", *(">~+" if is_selector else ":/!*<>")}
    padded = ["", *tokens, ""]
    return [
        _value(token, is_selector)
        for before, token, after in zip(padded, tokens, padded[2:], strict=False)
        if token != " " or not (before in tight or after in tight or before in "([" or after in ")]")
    ] + ["{"] * opens_block


def _value(token: str, is_selector: bool) -> str:
    if token[0] in "\"'":
        text = re.sub(r"\\([\"'])", r"\1", token[1:-1])
        return text if is_selector else f'"{text}'  # `[type=text]` is `[type="text"]`
    if not is_selector and (number := re.fullmatch(_NUMBER, token)):
        return number[1] + literals.number(number[2].encode()).decode().rstrip(".") + number[3]
    return token.lower() if not is_selector and re.fullmatch(r"#[0-9A-Fa-f]{3,8}", token) else token
