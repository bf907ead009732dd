import os
import time

import pytest

from knowledge_check import isolation
from knowledge_check.isolation import ChildFailed, isolated


@pytest.fixture(autouse=True, params=[True, False], ids=["fork", "spawn"])
def each_way(request, monkeypatch):
    monkeypatch.setattr(isolation, "_CAN_FORK", request.param)


def test_a_result_comes_back():
    assert isolated(bytes, 300_000, seconds=60) == bytes(300_000)


@pytest.mark.parametrize(
    ("function", "argument", "seconds", "cause"),
    [(os._exit, 1, 60, "crashed"), (time.sleep, 60, 0.2, "within 0.2 s"), (int, "x", 60, "ValueError")],
)
def test_a_failure_is_named(function, argument, seconds, cause):
    with pytest.raises(ChildFailed, match=cause):
        isolated(function, argument, seconds=seconds)
