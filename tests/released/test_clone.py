"""A clone that was last used with release 0.1.0 goes on from where it was."""

import json
import re

import pytest
import yaml

from tests.contract.model import EXPLANATION, RIGHT, WRONG, columns, functions
from tests.contract.thread import typed
from tests.released.stored import STORED, import_repository, printed, restore_clone, restore_log
from tests.support.quizzes import PROMPT, front_matter

TAX, POST = "shop/tax/fees.py", "shop/post/fees.py"


@pytest.fixture
def clone(sandbox, model):
    restore_clone(sandbox)
    return sandbox


def unsettled(box):
    return box.json("status", "--json")["unsettled"]


def narrowed(new, old):
    """Without the fields that were added since."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: narrowed(value, old[key]) for key, value in new.items() if key in old}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(narrowed, new, old))
    return new


def answer(box, quiz, *picks):
    sheet = {q["id"]: typed(q["options"], pick) for q, pick in zip(quiz["questions"], picks, strict=True)}
    return box.cli("answer", quiz["quiz"], stdin=json.dumps(sheet))


def gate_answer(box, step, pick):
    options = dict(re.findall(r"(?m)^  ([A-F])\) (.*)$", step["card"]))
    return json.loads(box.cli("gate", "answer", step["number"], typed(options, pick)).stdout)


def test_status_is_as_it_was(clone):
    old = printed("status")
    old["last_check"]["at"] = pytest.approx(old["last_check"]["at"], abs=600)
    assert narrowed(clone.json("status", "--json"), old) == old


def test_progress_is_as_it_was(clone):
    new, old = clone.json("map", "--json"), printed("map")
    totals = ("xp", "level", "streak", "badges", "sessions", "answered", "correct")
    assert [new[key] for key in totals] == [old[key] for key in totals]
    by_name = {module["module"]: module for module in new["modules"]}
    for module in old["modules"]:
        del module["due"]  # a day has gone by
        assert narrowed(by_name[module["module"]], module) == module
    assert by_name["shop/packing"]["due"] and not by_name["shop/legacy"]["due"]


def test_settled_lines_stay_settled_when_more_are_added(clone):
    clone.write({"shop/cards/fees.py": functions("debit", "credit", "prepaid", "store")})
    assert unsettled(clone) == {TAX: 24, POST: 12, "shop/cards/fees.py": 4}


def test_the_waiting_quiz_is_passed(clone):
    done = answer(clone, printed("ask"), RIGHT, WRONG, RIGHT)
    result = json.loads(done.stdout)
    assert (done.returncode, result["score"], result["result"], result["settled"]) == (0, 67, "pass", True)
    assert [question["correct"] for question in result["questions"]] == [
        typed(question["options"], RIGHT) for question in printed("ask")["questions"]
    ]
    assert front_matter(clone.root / result["log"])["quiz"] == printed("ask")["quiz"]
    assert unsettled(clone) == {POST: 12}


def test_the_waiting_quiz_is_failed_and_answer_prints_what_it_did(clone):
    done = answer(clone, printed("ask"), WRONG, WRONG, RIGHT)
    new, old = json.loads(done.stdout), printed("answer")
    assert (done.returncode, new["score"], new["result"], new["settled"]) == (1, 33, "gaps-detected", False)
    assert old.keys() <= new.keys() and old["questions"][0].keys() <= new["questions"][0].keys()
    assert unsettled(clone) == {TAX: 24, POST: 12}


def test_questions_whose_answers_were_shown_are_not_asked_again(clone):
    new, old = clone.json("ask", "--range", "HEAD~2..HEAD~1"), printed("ask")
    assert {q["prompt"] for q in new["questions"]} == {q["prompt"] for q in old["questions"]}
    assert old.keys() <= new.keys() and old["questions"][0].keys() <= new["questions"][0].keys()


@pytest.mark.parametrize("has_failed_lines", [True, False])
def test_the_failure_still_keeps_an_ungraded_answer_from_settling(clone, model, has_failed_lines):
    clone.git("reset", "-q", "--hard", "HEAD~1" if has_failed_lines else "HEAD~2")
    clone.write({"db/more.sql": columns("sea", "air", "rail")})
    question = {
        "type": "open",
        "prompt": "Why is it stored?",
        "concepts": EXPLANATION.split("; "),
        "explanation": "For the books.",
        "evidence": [{"path": "db/more.sql", "quote": "ADD COLUMN sea_fee integer"}],
    }
    (path := clone.folder / "questions.json").write_text(json.dumps({"version": 1, "questions": [question]}))
    model.set(down=["grade"])
    quiz = clone.json("ask", "--questions", path)["quiz"]
    result = json.loads(clone.cli("answer", quiz, stdin='{"1": "To be safe."}').stdout)
    assert (result["result"], result["settled"]) == ("ungraded", not has_failed_lines)


@pytest.mark.parametrize(
    ("last", "score", "result", "left"),
    [(RIGHT, 67, "pass", {TAX: 24}), (WRONG, 33, "gaps-detected", {TAX: 24, POST: 12})],
)
def test_the_closing_round_goes_on_with_its_miss(clone, last, score, result, left):
    step, old = clone.json("gate", "next"), printed("gate")
    assert (step["state"], step["number"], step["card"]) == ("asking", 2, old["card"])
    step = gate_answer(clone, gate_answer(clone, step, RIGHT), last)
    if last == WRONG:
        assert step["state"] == "last-miss"
        step = json.loads(clone.cli("gate", "next").stdout)
    assert (step["state"], step["result"]) == ("locked", result)
    log = front_matter(clone.root / step["log"])
    assert (log["score"], log["gap_files"], log["author"]) == (score, [POST], "agent")
    assert unsettled(clone) == left
    assert "letter fees" in clone.json("status", "--json")["open_misses"]


def test_the_rounds_miss_can_still_be_disputed(clone):
    assert clone.json("gate", "dispute", "The card pays")["state"] == "disputed"
    picked = re.search(r"You said: ([A-F])", printed("gate")["show"])[1]
    step = clone.json("gate", "rule", picked, "So it does")
    step = gate_answer(clone, gate_answer(clone, step, RIGHT), RIGHT)
    assert front_matter(clone.root / step["log"])["score"] == 100


def test_the_postponed_question_comes_first(clone, model):
    model.set(down=["write"])
    practice = clone.terminal("knowledge-check", "practice", "quick")
    assert "Why is there a fee for ribbon?" in practice.expect(PROMPT)
    practice.type(EXPLANATION)
    assert "Correct." in practice.expect(PROMPT)
    practice.type("q")
    assert practice.finish() == 0
    assert "why ribbon" not in clone.json("status", "--json")["open_misses"]


def test_the_question_set_is_read_with_its_keys(sandbox):
    import_repository(sandbox, "clone/repository.txt", "SHOP-7-fees")
    path = STORED / "clone/questions.json"
    quiz, stored = sandbox.json("ask", "--questions", path), json.loads(path.read_text())
    assert [q["prompt"] for q in quiz["questions"]] == [q["prompt"] for q in stored["questions"]]
    assert json.loads(answer(sandbox, quiz, RIGHT, RIGHT, RIGHT).stdout)["score"] == 100


def test_the_settings_are_read(clone):
    shown = clone.cli("doctor").stdout
    settings = yaml.safe_load((clone.root / ".knowledge-check.yaml").read_text())
    del settings["version"]
    for key, value in settings.items():
        spelt = (", ".join(value) if isinstance(value, list) else str(value)).rstrip("/")
        assert re.search(rf"(?i)\b{key}\W+{re.escape(spelt)}\W.*\.knowledge-check\.yaml", shown), shown


@pytest.mark.parametrize("upgrade", [False, True])
def test_the_hooks_block_until_the_lines_are_settled(clone, upgrade):
    if upgrade:
        assert clone.cli("install").returncode == 0
        for stage in ("pre-commit", "pre-push"):
            script = (clone.root / ".git/hooks" / stage).read_text()
            assert int(re.search(r"knowledge-check hook, format (\d+)", script)[1]) > 1
        assert not list(clone.root.glob(".git/hooks/*before-knowledge-check*"))
    clone.git("init", "-q", "--bare", "../remote.git")
    clone.git("push", "-q", "--no-verify", "../remote.git", "main")
    clone.stage({"shop/sea/fees.py": functions("ferry")})
    commit, push = ("commit", "-qm", "Add ferries"), ("push", "-q", "../remote.git", "HEAD")
    for command, lines in ((commit, 40), (push, 36)):
        done = clone.run("git", *command)
        assert done.returncode == 1 and f"due on {lines} lines" in done.stderr
    assert clone.cli("override").returncode == 0
    clone.git(*commit)
    clone.git(*push)


def test_a_log_that_was_waiting_joins_the_next_commit(clone):
    log = restore_log(clone, "gate")
    assert clone.cli("override").returncode == 0
    clone.stage({"README.md": "A shop.\n"})
    clone.git("commit", "-qm", "Add a README")
    assert log in clone.git("show", "--name-only", "--format=").split()


@pytest.mark.parametrize(
    ("log", "totals", "module"),
    [
        ("pass", {"passed": 1, "mean_score": 67}, ("shop/cards", 1, 1)),
        ("gaps-detected", {"gaps": 1, "relayed": 1, "mean_score": 33}, ("shop/tax", 1, 1)),
        ("gate", {"passed": 1, "relayed": 1, "mean_score": 100}, ("shop/legacy", 1, 0)),
        ("ungraded", {"ungraded": 1, "relayed": 1}, None),
        ("override", {"overrides": 1}, None),
    ],
)
def test_report_reads_each_log(clone, log, totals, module):
    restore_log(clone, log)
    report = clone.json("report", "--json", "--uncommitted", "--people")
    expected = {"checks": 1, "passed": 0, "gaps": 0, "ungraded": 0, "overrides": 0, "relayed": 0}
    expected |= {"mean_score": None, **totals}
    assert (narrowed(report["totals"], expected), report["skipped"]) == (expected, [])
    asked = [(row["name"], row["asked"], row["gaps"]) for row in report["modules"] if row["asked"]]
    assert asked == ([module] if module else [])
    assert [person["name"] for person in report["people"]] == ["Test Developer"]
