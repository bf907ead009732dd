"""Pull requests that were open when the Action was upgraded from release 0.1.0."""

import itertools
import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.contract.model import RIGHT, WRONG, functions
from tests.contract.thread import Thread, served_thread
from tests.released.stored import STORED, import_repository
from tests.support.quizzes import front_matter


class ByCommand(Thread):
    """Each job runs the command that action.yml runs."""

    def run(self, name="pull_request_target", code=0):
        done = self.sandbox.cli("github", env=self.event(name))
        assert done.returncode == code, done.stderr
        outputs = (self.sandbox.folder / "output").read_text().splitlines()
        return SimpleNamespace(**dict(line.split("=", 1) for line in outputs))


@pytest.fixture
def restore(sandbox, model):
    def restore(name):
        import_repository(sandbox, f"pull_requests/{name}.txt", "feature")
        thread.pull = server.open_pull(1, "alice", "feature", "")
        thread.push()
        stored = json.loads((STORED / f"pull_requests/{name}.json").read_text())
        server.comments, server.statuses = stored["comments"], stored["statuses"]
        server._ids = itertools.count(2_000_000_001)
        return thread

    with served_thread(sandbox, ByCommand) as thread:
        server = thread.server
        yield restore


def verdict(outputs):
    return outputs.result, outputs.score


@pytest.mark.parametrize(
    ("name", "state", "outputs"),
    [
        ("retry", "failure", ("gaps-detected", "33")),
        ("replacement", "failure", ("pending", "50")),
        ("passed", "success", ("pass", "67")),
        ("waived", "success", ("override", "")),
    ],
)
def test_the_verdict_stands_and_nothing_is_asked_or_graded_again(restore, model, name, state, outputs):
    thread = restore(name)
    comments = len(thread.server.comments)
    assert verdict(thread.run()) == outputs and thread.status().startswith(state)
    assert (len(thread.server.comments), model.calls("write"), model.calls("dispute")) == (comments, 0, 0)


def test_the_open_retry_is_graded(restore):
    thread = restore("retry")
    assert verdict(thread.reply(RIGHT, WRONG, RIGHT)) == ("pass", "67")
    assert thread.status().startswith("success")


def test_the_failed_attempt_and_its_dispute_still_count(restore, model):
    thread = restore("retry")
    thread.say("/knowledge-check dispute 2 It is still the card")
    assert model.calls("dispute") == 0
    thread.push({"shop/more.py": functions("sea", "air", "rail")})
    thread.reply(WRONG, WRONG, WRONG)
    assert "attempt 3 of 3" in thread.status()


def test_the_old_result_can_be_disputed(restore, model):
    model.set(ruling="accepted")
    thread = restore("retry")
    assert verdict(thread.say("/knowledge-check dispute 3 It is the till")) == ("pass", "67")


@pytest.mark.parametrize(("pick", "outputs"), [(RIGHT, ("pass", "67")), (WRONG, ("gaps-detected", "33"))])
def test_the_open_replacement_is_graded_with_the_old_answers(restore, pick, outputs):
    done = restore("replacement").reply(pick)
    log = Path(done.log)
    assert verdict(done) == outputs and front_matter(log)["gap_files"] == ["shop/fees.py"]
    assert "It is the card" in log.read_text()


@pytest.mark.parametrize("name", ["passed", "waived"])
def test_a_later_push_is_asked_only_about_what_is_new(restore, name):
    thread = restore(name)
    thread.advance_main({"NEWS.md": "Fees are coming.\n"})
    thread.sandbox.git("rebase", "-q", "main")
    thread.push()
    thread.run()
    assert thread.status().startswith("success") and not thread.open_quizzes
    thread.push({"shop/more.py": functions("ferry", "barge")})
    thread.run()
    prompts = [prompt for prompt, _ in thread.questions().values()]
    assert prompts == ["Who pays for ferry?", "Who pays for barge?"]


@pytest.mark.parametrize(("name", "results"), [("passed", ["pass"]), ("replacement", ["gaps-detected"])])
def test_logs_pull_stages_the_old_logs(restore, name, results):
    thread = restore(name)
    box = thread.sandbox
    done = box.cli("logs", "pull", "1", "--repo", "acme/shop", env=thread.env)
    assert done.returncode == 0, done.stderr
    staged = box.git("diff", "--cached", "--name-only").split()
    assert [front_matter(box.root / path)["result"] for path in staged] == results
