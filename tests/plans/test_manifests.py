import json
import random

import pytest

from knowledge_check.authors.builtin.manifests import manifest_questions
from knowledge_check.authors.port import Material
from knowledge_check.quiz.vetting import vet
from tests.plans.samples import key, wrong

KEPT = {"apple": "1.0.0", "birch": "2.1.0", "cedar": "3.2.0"}


def each(template, entries):
    return "".join(template.format(*entry) for entry in entries.items())


MANIFESTS = {
    "pyproject.toml": lambda e: (
        '[project]\nname = "shop"\ndependencies = [\n' + each('  "{}[x]>={}",  # why\n', e) + "]\n"
    ),
    "requirements.txt": lambda e: "-r base.txt\n" + each("{}=={}\n", e),
    "package.json": lambda e: json.dumps({"name": "shop", "dependencies": e}, indent=2),
    "go.mod": lambda e: (
        "module shop\n\nrequire (\n" + each("\t{} v{}\n", e) + "\tdaisy v1.0.0 // indirect\n)\n"
    ),
    "Cargo.toml": lambda e: "[dependencies]\n" + each('{} = {{ version = "{}", features = ["x"] }}\n', e),
    "pom.xml": lambda e: each(
        "<dependency>\n<artifactId>{}</artifactId>\n<version>{}</version>\n</dependency>\n", e
    ),
    "Shop.csproj": lambda e: each('<PackageReference Include="{}" Version="{}" />\n', e),
    "Gemfile": lambda e: 'source "https://example.invalid"\n' + each('gem "{}", "~> {}"\n', e),
}
SETTINGS = {"pool_size": 5, "log_level": 2, "keep_days": 30, "max_batch": 10}
CONFIGS = {
    "config/app.yaml": lambda e: "db:\n" + each("  {}: {}\n", e) + "jobs:\n  - max_batch: 3\n",
    "appsettings.json": lambda e: json.dumps({"db": e}, indent="\t"),
    "shop.ini": lambda e: "[db]\n" + each("{} = {}\n", e),
    "shop.properties": lambda e: each("db.{}={}\n", e),
}


def ask(sandbox, path, old, new, code="print(2)\n"):
    given = Material(sandbox.change({path: old, "shop.py": "print(1)\n"}, {path: new, "shop.py": code}))
    questions = manifest_questions(given)
    assert vet(questions, given, random.Random(0)).rejections == ()
    return questions


@pytest.mark.parametrize("path", MANIFESTS)
@pytest.mark.parametrize(
    ("old", "new", "word"),
    [
        ({}, {"maple": "1.0.0"}, "add"),
        ({"maple": "1.9.0"}, {"maple": "2.0.0"}, "version"),
    ],
)
def test_a_changed_dependency_stands_among_untouched_ones(sandbox, path, old, new, word):
    (question,) = ask(sandbox, path, MANIFESTS[path](KEPT | old), MANIFESTS[path](KEPT | new))
    assert word in question.prompt
    assert (key(question), wrong(question)) == ("`maple`", {"`apple`", "`birch`", "`cedar`"})


@pytest.mark.parametrize("path", CONFIGS)
def test_a_changed_setting_stands_among_untouched_ones(sandbox, path):
    (question,) = ask(sandbox, path, CONFIGS[path](SETTINGS), CONFIGS[path](SETTINGS | {"max_batch": 500}))
    assert key(question) == "`db.max_batch`"
    assert wrong(question) == {"`db.pool_size`", "`db.log_level`", "`db.keep_days`"}
    assert "from `10` to `500`" in question.explanation


def test_a_small_bump_is_neither_key_nor_wrong_option(sandbox):
    write = MANIFESTS["package.json"]
    (question,) = ask(
        sandbox, "package.json", write(KEPT), write(KEPT | {"apple": "1.0.1", "maple": "1.0.0"})
    )
    assert set(question.options) == {"`maple`", "`birch`", "`cedar`"}


@pytest.mark.parametrize(
    ("new", "code"),
    [
        (KEPT | {"maple": "1"}, "print(1)\n"),  # no code changed
        (KEPT | {f"elm{n}x": "1" for n in range(9)}, "print(2)\n"),  # a sweep
        (dict(reversed(KEPT.items())), "print(2)\n"),
        ({"apple": "1.0.0", "birch": "2.1.0"}, "print(2)\n"),
    ],
)
def test_what_is_not_worth_a_minute(sandbox, new, code):
    write = MANIFESTS["requirements.txt"]
    assert ask(sandbox, "requirements.txt", write(KEPT), write(new), code) == []


def test_a_tool_for_developers_is_not_asked_about(sandbox):
    old, new = (json.dumps({"devDependencies": tools}, indent=2) for tools in (KEPT, KEPT | {"maple": "1"}))
    assert ask(sandbox, "package.json", old, new) == []


def test_a_dependency_that_was_checked_before_is_not_asked_again(sandbox):
    write, path = MANIFESTS["requirements.txt"], "requirements.txt"
    change = sandbox.change(
        {path: write(KEPT)}, {path: write(KEPT | {"maple": "1", "hazel": "2"}), "shop.py": "go()\n"}
    )
    settled = {(edit.mark, path): 1 for edit in change.file(path).edits if 5 in edit.lines}
    (question,) = manifest_questions(Material(change.without(settled)))
    assert key(question) == "`hazel`"
    assert "`maple`" not in question.options
