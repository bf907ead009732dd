"""What a check settled stays settled, and what it did not see stays due."""

import json

import pytest

MATE = ("-c", "user.name=Teammate", "-c", "user.email=teammate@example.invalid")
CART = "class Cart:\n    a = 1\n\n    def total(self):\n        add()\n        add_more()\n        done()\n"


def code(name, indent=""):
    lines = [f"def {name}(n):", *(f"    if n > {i}0:\n{indent}        return step{i}(n)" for i in range(6))]
    return "".join(f"{indent}{line}\n" for line in lines)


def due(box):
    return box.json("status", "--json")["unsettled_lines"]


def check(box, files):
    box.commit(files)
    assert due(box)
    box.cli("override")
    box.git("clean", "-fdq", "docs")


def mate_commits(box, files):
    box.stage(files)
    box.git(*MATE, "commit", "-qm", "theirs")


@pytest.fixture
def box(sandbox):
    sandbox.commit({"cart.py": CART, "other.py": "x = 1\n"})
    sandbox.git("checkout", "-qb", "work")
    return sandbox


@pytest.mark.parametrize("path", ["fee.py", "charge.py"])
def test_renaming_your_own_function_and_its_calls(box, path):
    calls = "x = 1\n" + "".join(f"y{n} = fee({n})\n" for n in range(12))
    check(box, {"fee.py": code("fee"), "other.py": calls})
    box.commit({"fee.py": None, path: code("charge"), "other.py": calls.replace("fee", "charge")})
    assert due(box) == 0
    box.write(
        {path: code("charge").replace("(n", "(m").replace(" n ", " m ") + "    if m:\n        stop()\n"}
    )
    assert due(box) == 2


def test_moving_your_own_function_to_a_new_file_under_a_new_name(box):
    check(box, {"other.py": "x = 2\n" + code("fee"), "cart.py": CART + "fee(1)\n"})
    box.commit({"other.py": "x = 2\n", "cart.py": CART + "charge(1)\n", "pay.py": code("charge")})
    assert due(box) == 0


def test_a_settled_name_that_a_framework_reads_is_due_when_it_changes(box):
    route = "export function GET() {\n  a()\n  b()\n}\n"
    check(box, {"route.ts": route})
    box.write({"route.ts": route.replace("GET", "DELETE")})
    assert due(box) == 1


def test_a_settled_line_that_goes_to_another_function_is_due(box):
    check(box, {"cart.py": CART + "        audit()\n"})
    box.write({"cart.py": CART + "\n    def empty(self):\n        audit()\n"})
    assert due(box) == 2


@pytest.mark.parametrize(
    ("path", "first", "second"),
    [
        ("a.js", "import './env'\n", "import './db'\n"),
        ("a.py", "@app.get('/me')\ndef me(): a()\n", "@app.get('/{id}')\ndef one(): b()\n"),
        ("a.yml", "first: 1\n", "second: 2\n"),
    ],
)
def test_settled_lines_that_change_places_are_due_once(box, path, first, second):
    check(box, {path: first + second})
    box.commit({path: second + first})
    assert due(box) == 1
    box.cli("override")
    assert due(box) == 0


def test_a_teammates_rename_of_the_enclosing_class(box):
    check(box, {"cart.py": CART.replace("add_more", "add_less") + code("tax", "    ")})
    box.git("checkout", "-q", "main")
    mate_commits(box, {"cart.py": CART.replace("Cart", "Basket")})
    box.git("rebase", "-q", "main", "work")
    assert due(box) == 0


def test_a_pruned_tree_only_brings_the_lines_back(box):
    box.write({"fee.py": code("fee")})
    box.cli("override")
    box.git("gc", "-q", "--prune=now")
    box.write({"fee.py": code("charge")})
    assert due(box) == 13


def test_a_stacked_rebase_after_a_squash_merge(box):
    box.commit({"fee.py": code("fee"), "extra.py": "scaffold()\n"})
    box.git("checkout", "-qb", "upper")
    check(box, {"fee.py": code("fee").replace("0:", "5:"), "extra.py": None})
    box.git("checkout", "-q", "main")
    box.git("merge", "--squash", "work")
    box.git("commit", "-qm", "squashed")
    box.git("rebase", "-q", "--onto", "main", "work", "upper")
    assert due(box) == 0
    box.write({"fee.py": None})
    assert due(box) == 7


@pytest.mark.parametrize("options", [(), ("--reference",)])
def test_a_plain_revert_is_not_asked_about_but_what_is_added_to_it_is(sandbox, options):
    sandbox.commit({"a.py": "x = 1\n"})
    sandbox.commit({"fee.py": code("fee")})
    sandbox.git("checkout", "-qb", "work")
    sandbox.git("revert", "--no-edit", *options, "HEAD")
    assert due(sandbox) == 0
    sandbox.stage({"a.py": "x = 2\n"})
    sandbox.git("commit", "-q", "--amend", "--no-edit")
    assert due(sandbox) == 2


def test_a_revert_worded_as_a_conventional_commit(sandbox):
    sandbox.commit({"a.py": "x = 1\n"})
    undone = sandbox.commit({"fee.py": code("fee")})
    sandbox.git("checkout", "-qb", "work")
    sandbox.commit({"fee.py": None}, f"fix: drop the fee\n\nRefs: {undone[:8]}")
    assert due(sandbox) == 13
    sandbox.git("commit", "-q", "--amend", "-m", f"revert: drop the fee\n\nRefs: {undone[:8]}")
    assert due(sandbox) == 0


def test_the_revert_of_a_merge(box):
    box.commit({"fee.py": code("fee")})
    box.git("checkout", "-q", "main")
    box.git("merge", "-q", "--no-ff", "work")
    box.git("checkout", "-qb", "undo")
    box.git("revert", "--no-edit", "-m1", "HEAD")
    assert due(box) == 0


def test_reverting_a_revert_launders_nothing(box):
    box.commit({"fee.py": code("fee")})
    for _ in range(2):
        box.git("revert", "--no-edit", "HEAD")
    assert due(box) == 13


@pytest.mark.parametrize("how", ["amend", "fixup", "applied"])
def test_your_own_code_in_a_teammates_commit_is_yours(box, how):
    if how == "applied":
        box.commit({"fee.py": code("fee")}, "theirs", "--author", "Teammate <teammate@example.invalid>")
    else:
        mate_commits(box, {"fee.py": code("fee")})
    box.commit({"mine.py": "a = 1\nb = 2\n"}, "fixup! theirs", *(() if how == "fixup" else ("--amend",)))
    box.git("rebase", "-qi", "--autosquash", "main")
    assert box.git("log", "--format=%an", "main..") == "Teammate"
    assert due(box) == 2


def test_rebasing_and_squashing_a_teammates_commits_makes_none_of_them_yours(box):
    mate_commits(box, {"fee.py": code("fee")})
    box.stage({"fee.py": code("fee").replace("0:", "5:"), "tax.py": code("tax")})
    box.git(*MATE, "commit", "-q", "--fixup=HEAD", "--date=2099-01-01T00:00")
    box.git("checkout", "-q", "main")
    box.commit({"other.py": "x = 2\n"})
    box.git("rebase", "-qi", "--autosquash", "main", "work")
    assert due(box) == 0


def plan(subject):
    template = "".join(
        f"## {name}\n\nSee the checklist for {name}.\n\n" for name in ("Why", "Risks", "Tests")
    )
    return f"# {subject}\n\n{template}- Build {subject}\n- Ship {subject}\n"


def answers(box, path, question, given):
    """Whether a strict check with one question settles the lines."""
    evidence = [{"path": path, "quote": "See the checklist for Why."}]
    asked = {
        "topic": "design",
        "concept": "why",
        "explanation": "It says so.",
        "evidence": evidence,
        **question,
    }
    (box.folder / "set.json").write_text(json.dumps({"version": 1, "brief": "A plan.", "questions": [asked]}))
    quiz = box.json("ask", "--mode", "strict", "--questions", box.folder / "set.json")["quiz"]
    return json.loads(box.cli("answer", quiz, stdin=json.dumps({"1": given})).stdout)["settled"]


@pytest.mark.parametrize(
    ("path", "text", "tainted"),
    [
        ("docs/plans/b.md", plan("search"), False),
        ("docs/plans/a.md", plan("refunds") + "- Tell support\n", True),
        ("docs/plans/b.md", plan("refunds"), True),
    ],
    ids=["same template", "edited", "renamed"],
)
def test_a_failure_taints_the_lines_that_were_failed(box, path, text, tainted):
    box.write({"docs/plans/a.md": plan("refunds")})
    short = {"type": "short", "prompt": "What do the sections point to?", "accept": ["checklist"]}
    assert not answers(box, "docs/plans/a.md", short, "idk")
    box.write({"docs/plans/a.md": None})
    box.write({path: text})
    explain = {"type": "open", "prompt": "Explain the approach.", "concepts": ["cause", "steps", "risk"]}
    assert answers(box, path, explain, "It builds the thing, then ships it.") != tainted
