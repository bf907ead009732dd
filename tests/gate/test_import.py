from tests.support.claude_code import question

MISSES = """\
# Misses
2026-01-02 — gift limit — thought refund.py:7 let 50 in — it does not
2026-01-03 — override — skipped the quiz
- 2026-01-04 — token expiry — mixed up seconds and minutes
2026-01-05 — gift limit — the same again, in refund.py.
2026-01-06 — cache keys — forgot the tenant
2026-01-07 — cache keys — RESOLVED
2026-13-45 — no such day — x
"""


def quiz_me(sandbox, suffix, content):
    sandbox.write({f"../home/.claude/quiz-me/{str(sandbox.root).replace('/', '_')}.{suffix}": content})


def memory(claude):
    status = claude.gate("status")
    return status["streak"], [
        (miss["concept"], miss["boss"], miss["files"]) for miss in status["open_concepts"]
    ]


def test_import_and_import_again(claude, sandbox):
    quiz_me(sandbox, "misses.md", MISSES.replace("\n", "\r\n").encode("utf-8-sig"))
    quiz_me(sandbox, "streak", "7\n")
    done = sandbox.cli("import", cwd=sandbox.root / "shop")
    assert done.returncode == 0 and "5 new lines" in done.stderr and "(8)" in done.stderr
    concepts = [("gift limit", True, ["shop/refund.py"]), ("token expiry", False, [])]
    assert memory(claude) == (7, concepts)
    claude.set_streak(0)
    assert "0 new lines" in sandbox.cli("import").stderr
    assert memory(claude) == (0, concepts)
    quiz_me(sandbox, "misses.md", MISSES + "2026-01-08 — gift limit — RESOLVED\n")
    sandbox.cli("import")
    assert memory(claude) == (0, concepts[1:])


def test_a_concept_with_no_file_is_found_by_its_words(claude, sandbox):
    quiz_me(sandbox, "misses.md", "2026-01-04 — token expiry — mixed up seconds and minutes\n")
    sandbox.cli("import")
    questions = [question(), question()]
    assert "'token expiry'" in claude.refusal(
        "open", questions=questions, brief="The expiry of a token moves."
    )
    assert claude.send("open", questions, brief="Gift refunds go astray.")["state"] == "asking"


def test_an_old_miss_does_not_reopen_what_has_since_been_answered(claude, sandbox):
    claude.answer(claude.send("open", [question("gift limit"), question()]), right=False)
    claude.gate("lock")
    claude.clear(claude.send("open", [question("gift limit"), question()]))
    quiz_me(sandbox, "misses.md", "2020-01-02 — Gift limit — long ago\n")
    sandbox.cli("import")
    assert memory(claude)[1] == []


def test_nothing_to_import_says_where_it_looked(claude, sandbox):
    done = sandbox.cli("import")
    assert done.returncode == 0 and "_repo.misses.md" in done.stderr
