import operator
import os
import select
import subprocess
import sys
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


def running(program, heard, seconds=60, **names):
    """A spawned child cannot import this file, so it is sent source."""
    source = f"lambda tell: exec({program!r}, {{'tell': tell, **{names!r}}})"
    return isolation.Child(operator.call, Evaluated(source), seconds=seconds, listener=heard.append)


class Evaluated:
    def __init__(self, source):
        self.source = source

    def __call__(self, tell):
        return eval(self.source)(tell)

    def __reduce__(self):
        return eval, (self.source,)


def test_a_value_is_heard_while_the_child_is_still_at_work():
    heard = []
    child = running("import time; tell('one'); tell(''); time.sleep(600)", heard)
    assert child.listen() and child.listen()
    assert heard == ["one", ""]
    assert child.result_if_ready() is None


def test_a_child_does_not_wait_for_a_slow_listener(tmp_path):
    heard, done = [], tmp_path / "done"
    program = "for n in range(300): tell((n, bytes(1000)))\nopen(done, 'w').close()"
    child = running(program, heard, done=str(done))
    for _ in range(6000):
        if done.exists():
            break
        time.sleep(0.01)
    assert done.exists()
    child.result()
    assert [n for n, _ in heard] == list(range(300))


def test_what_was_told_before_a_crash_is_heard():
    heard = []
    with pytest.raises(ChildFailed, match="crashed"):
        running("import os; tell(1); os._exit(1)", heard).result()
    assert heard == [1]


def test_telling_does_not_put_off_the_deadline():
    with pytest.raises(ChildFailed, match="no result within"):
        running("import time\nwhile True: tell(1); time.sleep(0.005)", [], seconds=0.3).result()


@pytest.mark.skipif(sys.platform != "linux", reason="a spawned child shares its parent's signals")
def test_a_child_ends_when_its_parent_is_killed():
    read_end, write_end = os.pipe()
    program = (
        "import os, time; from knowledge_check.isolation import Child; "
        "Child(time.sleep, 600, seconds=600); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", program], pass_fds=[write_end]).returncode == -9
    os.close(write_end)
    assert select.select([read_end], [], [], 60)[0]
