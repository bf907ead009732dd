"""Bytes, as people's editors save them, to text."""

import re

# A few words cannot tell the Latin code pages apart, so the commonest stands for them all.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "koi8-r", "cp1253", "cp932", "euc-jp", "gb18030", "big5", "cp949"),
)


def decode(data: bytes) -> str | None:
    """The text with `\\n` line ends and no BOM, or None for a binary."""
    text = data.decode(errors="replace")
    if "\ufffd" in text or "\0" in text:  # chardet takes longer to load than an idle hook to run
        import chardet

        # In source code the ASCII would outvote the few other words, and a lone accent passes for any script.
        words = (word for word in data.split() if re.search(rb"[\x80-\xff]{2}", word))
        sample = data if "\0" in text else b" ".join(words)
        guess = chardet.detect(sample, include_encodings=_ENCODINGS, empty_input_encoding="cp1252")
        text = data.decode(guess["encoding"] or "utf-8", "replace")
    if "\0" in text[:8000]:
        return None
    text = text.removeprefix("\ufeff")
    # As in git, a CR inside a line is no line end, unless the file has no other kind.
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def split_lines(text: str) -> list[str]:
    """Lines as git counts them; `str.splitlines` also splits at form feeds and U+2028."""
    return text.removesuffix("\n").split("\n") if text else []
