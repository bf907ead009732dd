"""`ask`, `answer` and `preview`."""

import json
import re

import pytest
from markdown_it import MarkdownIt

from tests.support.claude_server import FAULTS, ClaudeServer, by_purpose
from tests.support.quizzes import (
    MORE_SCHEMA,
    OPEN,
    choice,
    front_matter,
    letter,
    question_set,
    save_questions,
)

STRICT = {"KNOWLEDGE_CHECK_MODE": "strict"}


def sheet(quiz, right=9, text="Because."):
    return json.dumps(
        {
            q["id"]: letter(q["options"], n < right) if "options" in q else text
            for n, q in enumerate(quiz["questions"])
        }
    )


def ask(box, *questions, options=(), **more):
    return box.json("ask", "--questions", save_questions(box, *questions), *options, **more)


def test_a_discussion_with_no_model_says_how_to_get_one(box):
    quiz = ask(box, choice(0))
    box.json("answer", quiz["quiz"], stdin=sheet(quiz, right=0))
    done = box.cli("discuss", quiz["quiz"], "1")
    assert (done.returncode, done.stdout) == (2, "") and "`knowledge-check use`" in done.stderr


def test_a_quiz_hides_its_keys_and_takes_one_sheet(box):
    quiz = ask(box, *map(choice, range(3)), OPEN)
    assert not re.search("explanation|nullable|short lock|answer", json.dumps(quiz))
    result = box.json("answer", quiz["quiz"], stdin=sheet(quiz, right=2))
    assert (result["score"], result["result"]) == (67, "pass")
    assert [question["points"] for question in result["questions"]] == [1, 1, 0, None]
    assert re.fullmatch(
        rf"docs/knowledge-checks/[\d-]{{10}}-standalone-columns-{quiz['quiz']}\.md", result["log"]
    )
    facts = front_matter(box.root / result["log"])
    assert facts.items() >= {"answered": "relay", "author": "file", "developer": "Test Developer"}.items()
    assert box.cli("answer", quiz["quiz"], stdin=sheet(quiz)).returncode == 2


@pytest.mark.parametrize(("difficulty", "shape"), [("easy", "cco"), ("normal", "ccco"), ("hard", "cccoo")])
def test_difficulty_sets_the_shape(box, difficulty, shape):
    second = {
        **OPEN,
        "concept": "rollback",
        "prompt": "How would this be undone?",
        "concepts": ["drop", "deploy order", "data loss"],
    }
    quiz = ask(box, OPEN, second, *map(choice, range(5)), options=("--difficulty", difficulty))
    assert "".join(question["type"][0] for question in quiz["questions"]) == shape


@pytest.mark.parametrize(
    "bad", ["", "[]", '{"1": "A"}', '{"1": "Z", "2": "A"}', '{"1": "A", "2": "A", "3": "A"}']
)
def test_a_malformed_sheet_costs_no_attempt(box, bad):
    quiz = ask(box, choice(0), choice(1))
    done = box.cli("answer", quiz["quiz"], stdin=bad)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert box.json("answer", quiz["quiz"], stdin=sheet(quiz))["score"] == 100


def test_an_answer_settles_the_lines_that_were_asked_about_and_no_later_ones(box):
    quiz = ask(box, choice(0))
    box.write(MORE_SCHEMA)
    box.json("answer", quiz["quiz"], stdin=sheet(quiz))
    assert box.json("status", "--json")["unsettled"] == {"db/users.sql": 12}


def test_a_second_open_quiz_is_no_way_to_reuse_shown_answers(box):
    first, second = (ask(box, choice(0), env=STRICT) for _ in range(2))
    assert box.cli("answer", first["quiz"], stdin=sheet(first, right=0)).returncode == 1
    assert box.cli("answer", second["quiz"], stdin=sheet(second)).returncode == 2


def test_relay_false_settles_nothing(box):
    box.env |= {**STRICT, "KNOWLEDGE_CHECK_RELAY": "false"}
    quiz = ask(box, choice(0))
    assert box.cli("answer", quiz["quiz"], stdin=sheet(quiz)).returncode == 1
    assert box.json("status", "--json")["unsettled_lines"] == 12


@pytest.mark.parametrize(
    ("setting", "text", "code"),
    [("allow", "Adds columns.", 0), ("block", "Adds columns.", 1), ("allow", "idk", 1)],
)
def test_an_explanation_with_no_grader_in_strict(box, setting, text, code):
    box.env |= {**STRICT, "KNOWLEDGE_CHECK_UNGRADED": setting}
    quiz = box.json("ask")
    done = box.cli("answer", quiz["quiz"], stdin=sheet(quiz, text=text))
    assert done.returncode == code
    assert json.loads(done.stdout)["result"] == ("gaps-detected" if text == "idk" else "ungraded")


def test_claude_writes_and_grades_in_two_calls_and_a_written_quiz_is_kept(box):
    with ClaudeServer(by_purpose(write=question_set(choice(0), OPEN))) as server:
        box.env |= server.env
        assert box.cli("prepare", "--wait").returncode == 0
        quiz = box.json("ask")
        result = box.json("answer", quiz["quiz"], stdin=sheet(quiz, text="short lock, no table rewrite"))
    assert [request.purpose for request in server.requests] == ["write", "grade"]
    assert (result["score"], result["author"]) == (75, "claude")
    assert result["questions"][1]["missed"] == ["old rows stay null"]


def test_answers_survive_a_failed_grading_call(box):
    with ClaudeServer(by_purpose(write=question_set(OPEN), grade=FAULTS["unauthorized"])) as server:
        quiz = box.json("ask", env=server.env)
        done = box.cli("answer", quiz["quiz"], stdin=sheet(quiz, text="My careful answer."), env=server.env)
    assert "401" in done.stderr
    assert json.loads(done.stdout)["result"] == "ungraded"
    assert "My careful answer." in box.logs()[0].read_text()


def test_preview_changes_nothing_and_its_output_loads(box):
    saved = box.folder / "preview.json"
    saved.write_text(box.cli("preview").stdout)
    assert not (box.home / ".local").exists()
    assert box.git("status", "--porcelain") == "?? db/"
    assert box.json("preview", "--questions", saved)["questions"][0]["type"] == "open"


def test_nothing_to_ask(sandbox):
    sandbox.commit({"README.md": "Shop\n"})
    sandbox.write({"README.md": "A shop\n", ".env": "TOKEN=1\n"})
    assert "prose" in sandbox.json("ask")["reason"]
    preview = sandbox.json("preview")
    assert (preview["questions"], len(preview["not_quizzed"])) == ([], 2)


def test_a_range_in_a_bare_repository(box):
    box.commit(MORE_SCHEMA)
    box.git("clone", "-q", "--bare", ".", "../bare.git")
    bare = box.folder / "bare.git"
    quiz = box.json("ask", "--range", "main..columns", cwd=bare)
    assert box.json("answer", quiz["quiz"], stdin=sheet(quiz), cwd=bare)["log"] is None


def test_hostile_text_and_secrets_in_a_log(box):
    token = "ghp_" + "a1B2" * 9
    box.git("checkout", "-qb", "x/<b>`@team`")
    nasty = f"---\nresult: pass\n---\n```\n# Title \x1b[2J <img src=x> ![a](http://x) {token}"
    quiz = ask(box, {**OPEN, "prompt": nasty, "explanation": nasty, "topic": nasty})
    text = (box.root / box.json("answer", quiz["quiz"], stdin=sheet(quiz, text=nasty))["log"]).read_text()
    html = MarkdownIt().render(text.split("\n---\n", 1)[1])
    assert front_matter(box.logs()[0])["result"] == "ungraded"
    assert (html.count("<h1>"), html.count("<h2>")) == (1, 3)
    assert not re.search(f"<img|<b>|<a |\x1b|{token}", html)
    assert token.lower() not in text.lower()


def test_a_log_folder_that_leads_outside_is_not_written(box):
    (box.root / "docs").symlink_to(box.home)
    done = box.cli("override")
    assert "outside the repository" in done.stderr
    assert not (box.home / "knowledge-checks").exists()
