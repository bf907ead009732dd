import os
from dataclasses import replace
from pathlib import Path

import pytest

from knowledge_check.authors.model import choose_model
from knowledge_check.authors.model.outages import Outages
from knowledge_check.authors.port import Unavailable
from knowledge_check.settings.schema import Settings
from tests.authors.model.local_server import LocalServer, llama_stream
from tests.authors.model.test_servers import WRITTEN, parts
from tests.support.claude_server import FAULTS


@pytest.fixture
def outages():
    outages = Outages(
        Settings(provider="openai"), {"HOME": os.environ["HOME"], "OPENAI_API_KEY": "old"}, lambda: 0
    )
    outages.remember("it hung")
    return outages


@pytest.mark.parametrize(("minutes", "is_kept"), [(0, True), (14, True), (15, False), (-1, False)])
def test_it_lasts_a_while(outages, minutes, is_kept):
    assert replace(outages, clock=lambda: minutes * 60).current().startswith("it hung") == is_kept


@pytest.mark.parametrize(
    ("settings", "env", "is_kept"),
    [
        ({"mode": "strict"}, {"TERM": "dumb", "GIT_INDEX_FILE": "x"}, True),
        ({}, {"OPENAI_API_KEY": "new"}, False),
        ({}, {"https_proxy": "proxy:1"}, False),
        ({"model": "other"}, {}, False),
        ({"timeout": 200}, {}, False),
        ({"author": "command", "command": "llm"}, {}, False),
    ],
)
def test_it_belongs_to_one_set_up(outages, settings, env, is_kept):
    other = replace(outages, settings=outages.settings._replace(**settings), env=outages.env | env)
    assert bool(other.current()) == is_kept


@pytest.mark.parametrize("damage", ["", "[]", '{"at": "noon"}', "\xff"])
def test_a_damaged_record_is_none(outages, damage):
    (record,) = Path(os.environ["HOME"]).rglob("outage.json")
    assert "old" not in record.read_text()
    record.write_text(damage, "latin-1")
    assert outages.current() == ""


def test_signing_in_to_an_agent_ends_it(tmp_path):
    (tmp_path / "claude").write_text(
        f'#!/bin/sh\nread -r s < "{tmp_path}/state"; echo "{{\\"loggedIn\\": $s}}"; $s\n'
    )
    (tmp_path / "claude").chmod(0o755)
    (tmp_path / "state").write_text("false\n")
    outages = Outages(Settings(provider="claude-code"), {"HOME": str(tmp_path), "PATH": str(tmp_path)})
    outages.remember("signed out")
    assert outages.current()
    (tmp_path / "state").write_text("true\n")
    assert not outages.current()


def test_without_being_asked_to_remember_as_in_the_action_it_always_tries(material):
    with LocalServer(FAULTS["unauthorized"], FAULTS["unauthorized"], WRITTEN) as server:
        for remember in (True, False):
            with pytest.raises(Unavailable):
                choose_model(*parts("openai", server), remember=remember).write(material)
        assert choose_model(*parts("openai", server)).write(material).questions


def test_a_slow_model_that_got_questions_out_is_not_held_against(material):
    stream, drafts = llama_stream(WRITTEN), []
    endless = replace(stream, body="".join(stream.body.splitlines(keepends=True)[:-8]), pace="trickle")
    with LocalServer(endless) as server, pytest.raises(Unavailable):
        arguments = parts("openai", server, timeout=4)
        choose_model(*arguments, remember=True).write(material, drafts.append)
    assert drafts and not Outages(*arguments).current()
