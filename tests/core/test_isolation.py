import os
import select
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


def test_ending_a_child_ends_its_own_children(monkeypatch):
    monkeypatch.setattr(isolation, "_CAN_FORK", True)
    read_end, write_end = os.pipe()

    def grandchild():
        os.write(write_end, b"started")
        time.sleep(600)

    child = isolation.Child(lambda: isolated(grandchild, seconds=600), seconds=600)
    os.close(write_end)
    assert os.read(read_end, 7) == b"started"
    assert child.result_if_ready() is None
    # The pipe ends only once every process that holds it is gone.
    assert select.select([read_end], [], [], 60)[0]
    assert os.read(read_end, 1) == b""
