"""`logs pull`, local logs, and the workflow file."""

import json

import pytest

from knowledge_check.change.reading import read_change
from knowledge_check.errors import UsageError
from knowledge_check.github.markers import Marker
from knowledge_check.github.options import Options
from knowledge_check.github.remotes import find_remote
from knowledge_check.github.sealing import pack
from knowledge_check.github.setup import WORKFLOW, workflow_text, write_workflow
from knowledge_check.settings.schema import Settings
from tests.authors.model import samples
from tests.support.github_server import BOT, NAME, TOKEN
from tests.support.pull_request import rules


def pull_logs(pr, *args):
    env = {"GITHUB_API_URL": pr.server.api_url, "GH_TOKEN": TOKEN}
    return pr.sandbox.cli("logs", "pull", *args, env=env)


def test_logs_are_staged_once_and_committing_them_keeps_the_pass(pr):
    pr.open().pull["title"] = "Fees [SHOP-7]"
    pr.sandbox.git("remote", "add", "origin", f"{pr.server.url}/{NAME}.git")
    pr.run()
    pr.answer(right=False)
    pr.answer()
    done = pull_logs(pr)
    staged = pr.sandbox.git("diff", "--cached", "--name-only").split()
    assert sorted(done.stdout.split()) == staged and len(staged) == 2
    assert "docs/knowledge-checks/2027-01-15-pr-SHOP-7.md" in staged
    assert "already" in pull_logs(pr, "1").stderr and len(pr.sandbox.logs()) == 2
    pr.sandbox.git("commit", "-qm", "logs")
    pr.push()
    assert pr.run().result == "pass"


def test_logs_from_strangers_or_with_wild_names_are_not_written(pr):
    pr.open()
    pr.comment(Marker("result", log=pack([["fine.md"], "text"])).over("x"), "eve")
    pr.comment(Marker("result", log=pack([["../../CLAUDE.md"], "text"])).over("x"), BOT)
    assert "no log yet" in pull_logs(pr, "--repo", NAME).stderr
    assert pr.sandbox.git("status", "--porcelain") == ""
    assert "404" in pull_logs(pr, "2", "--repo", NAME).stderr
    assert "--repo OWNER/NAME" in pull_logs(pr).stderr


@pytest.mark.parametrize(
    ("url", "api", "token"),
    [
        ("git@github.com:acme/shop.git", "https://api.github.com", "cloud"),
        ("https://me@github.com/acme/shop", "https://api.github.com", "cloud"),
        ("ssh://git@ssh.github.com:443/acme/shop.git", "https://api.github.com", "cloud"),
        ("https://acme.ghe.com/acme/shop.git", "https://api.acme.ghe.com", "cloud"),
        ("https://git.example.invalid:8443/acme/shop/", "https://git.example.invalid:8443/api/v3", "own"),
    ],
)
def test_the_api_is_found_from_the_remote(sandbox, url, api, token):
    sandbox.git("remote", "add", "upstream", url)
    sandbox.git("remote", "add", "origin", url.replace("acme/", "alice/"))
    remote = find_remote(sandbox.repository, {"GH_TOKEN": "cloud", "GH_ENTERPRISE_TOKEN": "own"})
    assert (remote.api_url, remote.name, remote.head_owner, remote.token) == (api, NAME, "alice", token)


def test_a_local_log_counts_only_when_asked_for_passing_and_of_this_diff(pr):
    pr.open()
    digest = read_change(pr.sandbox.repository, "main", "feature", Settings()).digest

    def commit_log(result):
        text = f"---\r\nscore: 75\r\nresult: {result}\r\nfingerprint: {digest}\r\n---\r\n"
        pr.push({"docs/knowledge-checks/local.md": text.encode("utf-8-sig")})

    commit_log("pass")
    assert pr.run().result == "pending"
    pr.options = Options(accept_local_log=True)
    pr.run()
    assert pr.status() == "success: Passed locally with 75%, taken on trust from its log."
    assert not pr.open_quizzes
    commit_log("override")
    assert pr.run().result == "pending"
    commit_log("pass")
    pr.push({"shop/tax.py": rules("tax")})
    assert pr.run().result == "pending"


def test_a_real_local_pass_is_recognised(pr):
    sandbox = pr.open(samples.NEW, base=samples.OLD).sandbox
    (sandbox.folder / "set.json").write_text(json.dumps({"questions": [samples.CHOICE]}))
    quiz = sandbox.json("ask", "--questions", sandbox.folder / "set.json")["quiz"]
    log = sandbox.json("answer", quiz, stdin=json.dumps({"1": samples.CHOICE["options"][0]}))["log"]
    pr.push({log: (sandbox.root / log).read_bytes()})
    pr.options = Options(accept_local_log=True)
    assert pr.run().result == "pass"
    pr.env["KNOWLEDGE_CHECK_RELAY"] = "false"
    assert pr.run().result == "pending"


def test_the_workflow_is_written_once_and_never_clobbered(tmp_path):
    assert "Replace OWNER" in " ".join(write_workflow(tmp_path))
    path = tmp_path / WORKFLOW
    assert "up to date" in write_workflow(tmp_path)[0]
    edited = workflow_text().replace("OWNER/", "acme/")
    path.write_text(edited)
    assert write_workflow(tmp_path) == [f"{WORKFLOW} is your own version, and was left as it is."]
    assert path.read_text() == edited
    path.rename(path.with_name("quiz.yaml"))
    assert "quiz.yaml" in write_workflow(tmp_path)[0] and not path.exists()


def test_the_workflow_is_not_written_through_a_link_out_of_the_repository(tmp_path):
    (tmp_path / "repo").mkdir()
    (tmp_path / "repo/.github").symlink_to(tmp_path)
    with pytest.raises(UsageError, match="outside"):
        write_workflow(tmp_path / "repo")
