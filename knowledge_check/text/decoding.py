"""Bytes, as people's editors save them, to text."""

import codecs

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes) -> str | None:
    """The text with `\\n` line ends and no BOM, or None for a binary."""
    encoding = next((name for bom, name in _BOMS if data.startswith(bom)), None) or _bare_utf16(data)
    if encoding:
        text = data.decode(encoding, "replace")
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    if "\0" in text[:8000]:
        return None
    # As in git, a CR inside a line is no line end, unless the file has no other kind.
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def split_lines(text: str) -> list[str]:
    """Lines as git counts them; `str.splitlines` also splits at form feeds and U+2028."""
    return text.removesuffix("\n").split("\n") if text else []


def _bare_utf16(data: bytes) -> str | None:
    start = data[:64]
    for encoding, high, low in (
        ("utf-16-le", start[1::2], start[::2]),
        ("utf-16-be", start[::2], start[1::2]),
    ):
        if len(start) >= 8 and not any(high) and all(byte >= 9 for byte in low):
            return encoding
    return None
