"""Lines that were settled or failed under fingerprint 1 still are."""

import json

import pytest

from knowledge_check.change.reading import read_change
from knowledge_check.learner import checks, failures
from knowledge_check.learner.history import History
from knowledge_check.settings.schema import Settings
from tests.support.sandbox import PROJECT

STORED = json.loads((PROJECT / "tests/support/fingerprint_1.json").read_text())
AFTER = STORED["after"]


def history_of(box):
    path = box.home / ".local/share/knowledge-check/history.sqlite3"
    return History(str(path), str(box.repository.common_dir))


@pytest.fixture
def box(sandbox):
    sandbox.commit(STORED["before"])
    sandbox.git("checkout", "-qb", "work")
    sandbox.commit(AFTER)
    with history_of(sandbox) as history:
        rows = [(history.repository, *row) for row in STORED["settled"]]
        history.write_many("INSERT INTO settled VALUES (?, ?, ?, ?)", rows)
    return sandbox


def unchecked(box):
    return box.json("status", "--json")["unsettled"]


def test_settled_lines_stay_settled(box):
    assert unchecked(box) == {}
    assert read_change(box.repository, "main", "work", Settings()).has_digest(STORED["digest"])


def test_only_what_came_later_is_due(box):
    box.write(
        {
            "a.py": AFTER["a.py"] + "import re\n",
            "conf.yml": AFTER["conf.yml"] + "  - c\n",
            "s.css": AFTER["s.css"] + "b {\n  color: red;\n}\n",
            "n.ipynb": AFTER["n.ipynb"].replace('"1\\n"', '"2\\n"').replace("x = 1", "x = 3"),
        }
    )
    assert unchecked(box) == {"a.py": 1, "conf.yml": 1, "s.css": 2, "n.ipynb": 2}
    assert not read_change(box.repository, "main", "main", Settings()).has_digest(STORED["digest"])


def test_a_formatter_after_the_upgrade_brings_nothing_back(box):
    assert unchecked(box) == {}
    box.write({"conf.yml": "a: 2\nb: [c]\n", "e.rs": "use a::c;\nuse a::b;\n"})
    assert unchecked(box) == {}


def test_a_rename_after_the_upgrade_brings_back_only_the_name(box):
    with history_of(box) as history:
        checks.record_check(history, checks.PastCheck("0a1b2c3d", 1.0, "pr", None, "override", None))
    box.commit({"c.rb": AFTER["c.rb"].replace("class C", "class D")})
    assert unchecked(box) == {"c.rb": 1}


def test_a_failure_still_counts(box):
    change = read_change(box.repository, "main", "work", Settings())
    with history_of(box) as history:
        rows = [(history.repository, mark) for mark, path, _ in STORED["settled"] if path == "conf.yml"]
        history.write_many("INSERT INTO failed VALUES (?, ?)", rows)
        assert failures.any_among(history, change.every_mark)
        assert not failures.any_among(history, change.only({"a.py"}).every_mark)


def test_lines_settled_in_a_file_that_was_misread_stay_settled(box):
    files = {"price.py": "LABEL = 'Сумма заказа'\n", "price.sql": "select 'Сумма заказа';\n"}
    box.commit({path: text.encode("cp1251") for path, text in files.items()})
    assert unchecked(box) == {"price.py": 1, "price.sql": 1}
    with history_of(box) as history:  # as 0.1.0 stored them
        marks = {"+235fba6cde171223": "price.py", "+2436fd918344551b": "price.sql"}
        rows = [(history.repository, *mark, 1) for mark in marks.items()]
        history.write_many("INSERT INTO settled VALUES (?, ?, ?, ?)", rows)
    assert unchecked(box) == {}
