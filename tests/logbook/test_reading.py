import datetime

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge_check.logbook.reading import UnreadableLog, read_log
from knowledge_check.text.front_matter import split_front_matter
from tests.report.team import foreign_log, grade, log_text

DAY = datetime.date(2026, 3, 4)


def basic(**fields):
    fields = {"date": DAY, "developer": "Developer A", "score": 80, "result": "pass"} | fields
    return "---\n" + "".join(f"{name}: {value}\n" for name, value in fields.items()) + "---\n\n# Log\n"


def test_another_tools_log():
    entry = read_log(foreign_log(DAY).encode())
    assert entry[:8] == (DAY, "Developer A", "pass", 80, "pr", "SHOP-7", "saved-carts", "")
    assert entry.files == entry.topics == ()


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-le"),
        lambda text: text.encode("cp1252"),
        lambda text: "\n\n" + text.replace("\n", "  \n"),
        lambda text: text.replace(": ", ":\t"),
        lambda text: text.replace(": ", ":\xa0"),
        lambda text: text.replace("result: ", "Result:"),
        lambda text: text.replace("answered: relay", "answered: Ｒelay."),
        lambda text: text.replace("\n- shop", "\n\t- shop"),
        lambda text: text.replace("\nfiles:\n- shop/a.py\n- shop/b.py", "\nfiles: [shop/a.py, shop/b.py]"),
        lambda text: text.replace("\nfiles:\n- shop/a.py\n- shop/b.py", "\nfiles: shop/a.py, shop/b.py"),
        lambda text: text.replace("quiz:", "title: Fix: the cache\nquiz:"),
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(save):
    text = log_text(DAY, [grade("shop/a.py", 1), grade("shop/b.py", 0)], "Développeur A", answered="relay")
    assert save(text) != text
    assert read_log(save(text)) == read_log(text)


@pytest.mark.parametrize(
    ("field", "spellings", "value"),
    [
        ("score", ["80%", "80 %", '"80"', "80.0", "80,0%", "4/5", "4 of 5", "4/5 (80%)", "0.8", "080"], 80),
        ("score", ["1", "1%"], 1),
        ("score", ["", "null", "N/A", "~"], None),
        ("result", ["Pass", "PASSED", "pass ✅", "**Pass**", "pass  # at last"], "pass"),
        ("result", ["Gaps detected", "GAPS_DETECTED", "fail"], "gaps-detected"),
        ("result", ["Overridden", "waived", "override (hotfix)"], "override"),
        ("developer", ["", "null", "[]"], "unknown"),
        (
            "date",
            ["2026/3/4", "20260304", "2026-03-04T23:10:00-08:00", "2026-03-04 09:00", "04.03.2026"],
            DAY,
        ),
        ("date", ["4 March 2026", "March 4th, 2026", "Wed, 04 Mar 2026", "4-Mar-26"], DAY),
        ("date", ["25/03/2026", "3/25/2026", "3/25/26"], datetime.date(2026, 3, 25)),
    ],
)
def test_values_as_people_write_them(field, spellings, value):
    for spelling in spellings:
        assert getattr(read_log(basic(**{field: spelling})), field) == value, spelling


@pytest.mark.parametrize("date", ["", "04/03/2026", "3/4/2026"])
def test_the_file_name_settles_a_missing_or_ambiguous_date(date):
    assert read_log(basic(date=date), "2026-03-04-pr-SHOP-7.md").date == DAY


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\0\0", "not a text file"),
        ("# Notes\n", "front matter"),
        ("---\ndate: 2026-03-04\nresult: pass\n", "front matter"),
        (basic(date=""), "no date"),
        (basic(date="2026-02-30"), "'2026-02-30'"),
        (basic(date="04/03/2026"), "2026-03-04 or 2026-04-03"),
        (basic(result=""), "no result"),
        (basic(result="not passed"), "'not passed'"),
        (basic(result="pass | gaps-detected"), "is none of"),
        *((basic(score=score), "percentage") for score in ("180", "-5%", "good", "1/0", "nan", "9" * 5000)),
        (basic(version=2), "upgrade"),
        (basic(result="pass\n<<<<<<< HEAD\nscore: 20\n=======\nscore: 90\n>>>>>>> topic"), "merge conflict"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_an_unreadable_log_gives_its_cause(content, cause):
    with pytest.raises(UnreadableLog, match=cause):
        read_log(content)


def test_deep_or_self_multiplying_yaml_is_harmless():
    laughs = {f"l{n}": f"&l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 12)}
    assert read_log(basic(l0="&l0 [x]", **laughs, files="*l11")).files == ()
    assert read_log(basic(notes="[" * 100_000)).result == "pass"


PIECES = [
    "a",
    "é",
    "7",
    "0.5",
    " ",
    "-",
    "- ",
    ".",
    "/",
    "%",
    "@",
    "'",
    "''",
    '"',
    ":",
    ": ",
    "#",
    " #",
    "[]",
    "(",
]
VALUES = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
LINES = st.one_of(VALUES.map("key: {}\n".format), VALUES.map("list:\n- {}\n- b\n".format), st.just("bare:\n"))


@settings(max_examples=300)
@given(st.lists(LINES, min_size=1, max_size=2).map("".join))
def test_front_matter_agrees_with_the_yaml_parser(block):
    try:
        expected = yaml.load(block, Loader=yaml.BaseLoader)
    except yaml.YAMLError:
        expected = None
    fields, body = split_front_matter(f"---\n{block}---\nbody")
    assert body == "body"
    assert fields == expected if expected else fields
