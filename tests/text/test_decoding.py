import random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from knowledge_check.text.decoding import decode

CODE = "def total(items):\n    return sum(item.price for item in items)\n\n\n" * 40


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
@example("BM = 3\n")  # how a bitmap starts
@example("# coding: cp037\n")
@example("\x1b$Bab\x1b(B")
@example("é\ufffd")
@example("x\ufffd'é' ü")
def test_utf_8_is_never_misread(text):
    assert decode(text.encode()) == decode(text.encode("utf-8-sig")) == text


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "Привет, мир"),
        ("cp1251", "Сумма заказа со скидкой"),
        ("koi8-r", "Ошибка: файл не найден"),
        ("cp1253", "Το αρχείο δεν βρέθηκε"),
        ("gbk", "文件未找到，请重试"),
        ("cp949", "파일을 찾을 수 없습니다"),
        *(("cp1252", words) for words in ("café", "José Muñoz", "Größe", "ação", "à", "“don’t” — €5")),
        *((encoding, "Größe, цена") for encoding in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")),
    ],
)
@pytest.mark.parametrize("around", ["", CODE], ids=["alone", "in code"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_as_it_was_written(encoding, words, around, line_end):
    text = f"{around}LABEL = '{words}'\n{around}"
    assert decode(text.replace("\n", line_end).encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_stray_byte_spoils_only_itself(encoding):
    data = "a = 'für später'\n".encode(encoding) + b"b = '\xe9'\n"
    assert decode(data) == "a = 'für später'\nb = '\ufffd'\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_cut_inside_a_character(encoding):
    assert decode(f"{CODE}# цена".encode(encoding)[:-1]) == f"{CODE}# цен\ufffd"


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"\0\1\2\3", b"one\0two\n", random.Random(0).randbytes(3000)]
)
def test_a_binary_is_told_apart(data):
    assert decode(data) is None
