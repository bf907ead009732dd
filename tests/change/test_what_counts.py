"""Which edits can alter behaviour, and which cannot."""

import json

import pytest

from knowledge_check.change.fingerprint import compare_code, compare_text
from knowledge_check.change.generated import has_generated_header
from knowledge_check.change.patch import file_patch
from knowledge_check.syntax.languages import grammar_for

ONE, ME = '@app.get("/u/{id}")\ndef one(id):\n    return 1\n', '@app.get("/u/me")\ndef me():\n    return 2\n'
VUE = "<template>\n  {{ a }}\n</template>\n<script setup lang='ts'>\n%s\n</script>\n<style>\n%s\n</style>\n"

SAME = [
    ("a.tsx", "x = <p>one {a} <b>two</b></p>", 'x = <p>\n  one {a}{" "}\n  <b>two</b>\n</p>'),
    ("a.kt", "import a.Z\nimport a.B\nfun f() {}\n", "import a.B\nimport a.Z\nfun f() {}\n"),
    ("a.json5", "{a: 'x y'}", "{\n  // why\n  a: 'x y',\n}"),
    ("a.py", "from a import x\nfrom a import y\nimport c, b\n", "import b\nimport c\nfrom a import y, x\n"),
    ("a.py", "import a\nimport a\n", "import a\n"),
    ("a.py", "import z, b\nsetup()\nimport y, a\n", "import b\nimport z\nsetup()\nimport a\nimport y\n"),
    ("a.ts", "import {b} from 'x'; import a from 'x'; import './z'", 'import a, {b} from "x"\nimport "./z"'),
    ("a.ts", "import type {A} from 'x'; import {b} from 'x'", "import {b, type A} from 'x'"),
    ("a.rs", "use a::b;\nuse a::c::{self, d as e};\n", "use a::{c::d as e, b, c};\n"),
    ("a.go", 'package a\nimport "b"\nimport x "a"\n', 'package a\nimport (\n\tx "a"\n\t"b"\n)\n'),
    ("A.java", "import b.B;\nimport a.A;\n", "import a.A;\nimport b.B;\n"),
    ("a.py", "def f() -> a[b] | c | None: pass\n", "def f() -> (\n    a[b] | c | None\n): pass\n"),
    ("a.py", "for a in b: pass\n", "for (\n    a\n) in b: pass\n"),
    ("a.ts", "t = await g() as string", "t = (await g()) as string"),
    (
        "a.py",
        "@cache\ndef f(): pass\n@cache\ndef g(): pass\n",
        "@cache\ndef g(): pass\n@cache\ndef f(): pass\n",
    ),
    ("a.py", ONE + "def f(): pass\n" + ME, "def f(): pass\n" + ONE + ME),
    ("a.rb", "private\ndef a; x; end\ndef b; y; end\n", "private\ndef b; y; end\ndef a; x; end\n"),
    ("a.json", '{"a":[1,{"b":"\\u00e9"}]}', '{\n\t// why\n\t"a": [\n1, { "b": "é" },\n] /* so */\n}\n'),
    (
        "a.yml",
        "on:\n    push: 'main'\nb: [1, {c: d}]\n",
        '---\n# why\non:\n  push: main\nb:\n- 1\n- c: "d"\n',
    ),
    ("a.yml", "a: >\n  one two\n  three\nb: |\n  x\n", "a: >\n    one\n    two three\nb: |\n      x\n"),
    (
        "a.css",
        "a>b,c{color:#FFF;margin:.50em;content:'x'}",
        'a > b,\nc { /* x */ color: #fff; margin: 0.5em; content: "x"; }',
    ),
    (
        "a.scss",
        "a{b:url(http://x/y);&:hover{c:d}}",
        "// why\na {\n  b: url(http://x/y);\n  &:hover { c: d; }\n}",
    ),
    (
        "a.vue",
        VUE % ('const a = f("k");', "p{a:b}"),
        VUE % ("// why\nconst a = f(\n'k',\n)", "p {\n a: b;\n}"),
    ),
    (
        "a.svelte",
        '<script>\nlet a = "é";\n$: b = a</script>\n<p/>',
        "<script>\n\tlet a = 'é'\n\t$: b = a;\n</script>\n<p/>",
    ),
]
DIFFERENT = [
    ("a.jsx", "x = <p><b>a</b> <i>b</i></p>", "x = <p><b>a</b>\n<i>b</i></p>"),
    ("a.jsx", "x = <p>a</p>", "x = <p>b</p>"),
    ("a.sql", "CREATE TABLE a;\n-- +goose Down\nDROP TABLE a;\n", "CREATE TABLE a;\nDROP TABLE a;\n"),
    ("a.sql", "-- migrate:up\nA;\n-- migrate:down\nB;\n", "-- migrate:down\nA;\n-- migrate:up\nB;\n"),
    ("Dockerfile", "# syntax=a:1\nFROM b\n", "# syntax=a:2\nFROM b\n"),
    ("a.py", "# MAGIC DELETE FROM a WHERE b\n", "# MAGIC DELETE FROM a\n"),
    ("a.go", "package a\n// +kubebuilder:rbac:verbs=get\n", "package a\n// +kubebuilder:rbac:verbs=*\n"),
    ("a.go", "func init() { a() }\nfunc init() { b() }\n", "func init() { b() }\nfunc init() { a() }\n"),
    ("a.py", "def f(): a()\ndef f(): b()\n", "def f(): b()\ndef f(): a()\n"),
    ("a.c", '#include "config.h"\n#include <a.h>\n', '#include <a.h>\n#include "config.h"\n'),
    ("a.js", "import a from 'a.css'; import b from 'b.css'", "import b from 'b.css'; import a from 'a.css'"),
    ("a.ts", "import {a as x, b as y} from 'm'", "import {b as x, a as y} from 'm'"),
    ("a.ts", "import {a as b} from 'm'", "import {b as a} from 'm'"),
    ("a.ts", "import a from 'm'", "import {a} from 'm'"),
    ("a.ts", "import a from 'm'", "import type a from 'm'"),
    ("a.py", "from m import a as x, b as y", "from m import b as x, a as y"),
    ("a.py", "import a as b", "import b as a"),
    ("a.rs", "use m::{a as x, b as y};", "use m::{b as x, a as y};"),
    ("a.rs", "use m::a;", "pub use m::a;"),
    ("a.rs", "#[cfg(test)]\nuse a;\nuse b;\n", "#[cfg(test)]\nuse b;\nuse a;\n"),
    ("a.go", 'package p\nimport (x "a"; y "b")\n', 'package p\nimport (y "a"; x "b")\n'),
    ("a.py", "import a\nimport b\nload()\n", "import a\nload()\nimport b\n"),
    ("a.py", "from a import f\nfrom b import f\n", "from b import f\nfrom a import f\n"),
    ("a.py", "from a import *\nfrom b import *\n", "from b import *\nfrom a import *\n"),
    ("a.py", "import patch  # noqa: F401\nimport db\n", "import db\nimport patch  # noqa: F401\n"),
    ("a.js", "import './db'\nimport './env'\n", "import './env'\nimport './db'\n"),
    ("a.js", "import './env'\nimport db from './db'\n", "import db from './db'\nimport './env'\n"),
    ("a.c", "#define A\n#include <a.h>\n", "#include <a.h>\n#define A\n"),
    ("a.py", ONE + ME, ME + ONE),
    ("a.py", ONE + "app.include(other)\n", "app.include(other)\n" + ONE),
    (
        "a.js",
        "class A { @Get(':id') a() {} @Get('me') b() {} }",
        "class A { @Get('me') b() {} @Get(':id') a() {} }",
    ),
    (
        "a.ts",
        "class A { @Get(':id') a() {} @Get('me') b() {} }",
        "class A { @Get('me') b() {} @Get(':id') a() {} }",
    ),
    ("a.rb", "class A\n private\n def a; x; end\nend\n", "class A\n def a; x; end\n private\nend\n"),
    ("a.rb", "protected\ndef a; end\nprivate\n", "protected\nprivate\ndef a; end\n"),
    ("a.rb", "a = 'x'\n", "# frozen_string_literal: true\na = 'x'\n"),
    ("a.py", "(a,) = b\n", "(a) = b\n"),
    ("a.py", "a: B[C(gt=(1 + 2) * 3)]\n", "a: B[C(gt=1 + 2 * 3)]\n"),
    ("a.ts", "x = (await a).b", "x = await a.b"),
    ("a.json", '{"a": {"b": 1}, "c": 2}', '{"a": {"b": 1, "c": 2}}'),
    ("a.json", '{"a": 1}', '{"a": "1"}'),
    ("a.json", '{"a": "x // y"}', '{"a": "x // z"}'),
    ("a.json", "[1, 2]", "[2, 1]"),
    ("a.yml", "a: no\n", "a: 'no'\n"),
    ("a.yml", "a: 3.10\n", "a: '3.10'\n"),
    ("a.yml", "a:\n", "a: ''\n"),
    ("a.yml", "a:\n  x: 1\nb:\n  y: 2\n", "a:\n  x: 1\n  y: 2\nb:\n"),
    ("a.yml", "- a: 1\n  b: 2\n", "- a: 1\n- b: 2\n"),
    ("a.yml", "a: |\n  x\n  y\n", "a: >\n  x\n  y\n"),
    ("a.yml", "a: |\n  if x:\n    y\n", "a: |\n  if x:\n  y\n"),
    ("a.yml", "a: &x 1\nb: &y 2\nc: *x\n", "a: &x 1\nb: &y 2\nc: *y\n"),
    ("a.yml", "{{- if .A }}\na: 1\n{{- end }}\n", "{{- if .B }}\na: 1\n{{- end }}\n"),
    ("a.css", "a .b { c: d }", "a.b { c: d }"),
    ("a.css", "a :hover { c: d }", "a:hover { c: d }"),
    ("a.css", "a { c: d; c: e }", "a { c: e; c: d }"),
    ("a.css", "a { b: calc(1px + 2px) }", "a { b: calc(1px+2px) }"),
    ("a.vue", VUE % ("f(1)", ""), VUE % ("f(2)", "")),
    ("a.vue", VUE % ("", ""), (VUE % ("", "")).replace("{{ a }}", "{{ b }}")),
    ("a.vue", VUE % ("", "p { a: b }"), VUE % ("", "p { a: c }")),
]


def edits(path, old, new):
    grammar = grammar_for(path)
    return (compare_code(grammar, old, new) if grammar else compare_text(path, old, new)).edits


def reasons(change):
    return {item.path: item.reason for item in change.not_quizzed}


@pytest.mark.parametrize(("path", "old", "new"), SAME)
def test_layout_is_no_edit_and_unsettles_nothing(path, old, new):
    assert edits(path, old, new) == ()
    first, second = (sorted(edit.mark for edit in edits(path, "", text)) for text in (old, new))
    assert first == second != []


@pytest.mark.parametrize(("path", "old", "new"), DIFFERENT)
def test_what_can_alter_behaviour_is_an_edit(path, old, new):
    assert edits(path, old, new) and edits(path, new, old)


@pytest.mark.parametrize(
    ("path", "old", "new", "lines"),
    [
        ("a.py", "from a import (\n    x,\n)\n", "from a import (\n    x,\n    y,\n)\n", [(3,)]),
        ("a.py", "import a\nimport z\nimport b\n", "import a\nimport z\nload()\nimport b\n", [(3,)]),
        ("a.json", '{\n"a": 1\n}', '{\n"a": 1,\n"b": 2\n}', [(3,)]),
        ("a.yml", "a:\n  run: |\n    x\n    y\n", "a:\n  run: |\n    x\n    z\n    y\n", [(4,)]),
        ("a.vue", VUE % ("f()", ""), VUE % ("f()\ng()", ""), [(6,)]),
    ],
)
def test_an_addition_is_only_its_own_line(path, old, new, lines):
    assert [edit.lines for edit in edits(path, old, new)] == lines


@pytest.mark.parametrize(
    ("text", "generated"),
    [
        ("// Copyright\n" * 20 + "\n// Code generated by protoc. DO NOT EDIT.\npackage a\n", True),
        ("/**\n * This file was automatically generated.\n * Do not modify it by hand.\n */\n", True),
        ("# -*- coding: utf-8 -*-\n# Generated by the protocol buffer compiler.  DO NOT EDIT!\n", True),
        ('"""AUTO-GENERATED FILE, do not edit."""\n', True),
        ("/**\n * This file was auto-generated by a tool.\n * Do not make direct changes.\n */\n", True),
        ("<?php\n// @generated\n", True),
        ("//------\n// <auto-generated>\n", True),
        ('"""Order ids are generated here; do not modify the format."""\n', False),
        ("# Generated ids are opaque: do not modify them.\n", False),
        ("# The token is generated by the server. Do not change it.\n", False),
        ('HEADER = (\n    "// Code generated by gen.py. DO NOT EDIT."\n)\n', False),
        ("const header = `\n// Code generated by gen.js. DO NOT EDIT.\n`\n", False),
        ("# Generated by Django 5.1 on 2026-01-02\n", False),
        ("# Marks files with @generated.\n", False),
    ],
)
def test_a_generated_header_speaks_of_the_file_itself(text, generated):
    assert has_generated_header(text) == generated


def test_a_folder_is_vendored_or_built_only_at_the_top_of_a_project(sandbox):
    skipped = {
        "vendor/lib/a.go": "vendored",
        "api/vendor/lib/a.go": "vendored",
        "site/static/vendor/a.js": "vendored",
        "web/node_modules/a/a.js": "vendored",
        ".yarn/releases/yarn.cjs": "vendored",
        "Pods/A/a.m": "vendored",
        "dist/a.js": "generated",
        "web/dist/a.js": "generated",
        "drizzle/meta/0001_snapshot.json": "generated",
        "drizzle/meta/_journal.json": "generated",
        "Shop/Migrations/ShopModelSnapshot.cs": "generated",
        "db/schema.rb": "generated",
    }
    counted = (
        *("src/features/vendor/a.py", "src/stats/dist/a.js", "src/integrations/third_party/a.ts"),
        *("api/dist/a.go", "third_party/__init__.py", "drizzle/0001_drop.sql", "lib/snapshot.json"),
    )
    files = {path: f"value = {number}\n" for number, path in enumerate((*skipped, *counted))}
    change = sandbox.change({"api/go.mod": "module a\n", "web/package.json": "{}\n"}, files)
    assert (reasons(change), set(change.paths)) == (skipped, set(counted))


def test_code_that_is_renamed_out_of_sight_or_shuffled_on_its_way_counts(sandbox):
    pay = "def pay():\n    check()\n    charge()\n    log()\n"
    change = sandbox.change(
        {"auth.py": "guard = 1\n", "a.py": "x = 1\n" + pay, "b.py": "y = 1\n"},
        {
            "auth.py": None,
            "auth.txt": "guard = 1\n",
            "a.py": "x = 1\n",
            "b.py": "y = 1\n" + pay.replace("check()\n    charge()", "charge()\n    check()"),
        },
    )
    assert {file.path: file.size for file in change.files} == {"auth.py": 1, "a.py": 1, "b.py": 1}


def notebook(*sources, run=1, language="python"):
    cells = [
        {
            "cell_type": "code",
            "execution_count": run,
            "outputs": [{"output_type": "stream", "text": [f"row {run} of private data\n"]}],
            "source": source.splitlines(keepends=True),
        }
        for source in sources
    ]
    text = {"cell_type": "markdown", "source": [f"Run {run}"]}
    return json.dumps({"cells": [text, *cells], "metadata": {"kernelspec": {"language": language}}}, indent=1)


@pytest.mark.parametrize(
    ("new", "size"),
    [
        (notebook("!pip install a\nx = f('a')", "%%bash\nrm a", run=2), 0),
        (notebook("!pip install a", '# Why\nx = f(\n    "a"\n)', "%%bash\nrm a"), 0),
        (notebook("!pip install a\nx = f('b')", "%%bash\nrm a", run=2), 2),
        (notebook("!pip install b\nx = f('a')", "%%bash\nrm a"), 2),
        (notebook("!pip install a\nx = f('a')", "%%bash\nrm  -r a"), 2),
    ],
    ids=["run again", "reformatted", "code", "shell line", "shell cell"],
)
def test_a_notebook_is_its_code(sandbox, new, size):
    old = notebook("!pip install a\nx = f('a')", "%%bash\nrm a")
    change = sandbox.change({"a.ipynb": old}, {"a.ipynb": new})
    assert change.size == size
    shown = [change.after.read("a.ipynb"), *(file_patch(change, file) for file in change.files)]
    assert "pip install" in shown[0] and "private" not in "".join(shown)


def test_a_cells_tags_count(sandbox):
    old = notebook("wipe()").replace('"outputs"', '"metadata": {"tags": ["skip-execution"]}, "outputs"')
    assert sandbox.change({"a.ipynb": old}, {"a.ipynb": notebook("wipe()")}).size == 1


def test_a_damaged_notebook_is_due_and_unread(sandbox):
    change = sandbox.change(
        {}, {"a.ipynb": notebook("x = 1")[:-9], "b.ipynb": notebook("x <- 1", language="R")}
    )
    assert change.paths == ("a.ipynb", "b.ipynb")
    assert change.after.read_many(change.paths) == {"b.ipynb": "# %% R\nx <- 1\n\n"}


@pytest.mark.parametrize("path", ["a.ipynb", "A.vue"])
def test_the_built_in_author_reads_cells_and_scripts(sandbox, path):
    python = "def fee(n):\n  if n > 50:\n    return 0\n  if n < 0:\n    raise ValueError(n)\n  return 5"
    script = "function fee(n) {\n if (n > 50) return 0\n if (n < 0) throw new RangeError(n)\n return 5\n}"
    sandbox.commit({"README.md": "Shop\n"})
    sandbox.git("checkout", "-qb", "work")
    sandbox.write({path: notebook("%time 1", python) if path == "a.ipynb" else VUE % (script, "")})
    graded = [q for q in sandbox.json("preview")["questions"] if q["type"] != "open"]
    assert graded and all("fee" in question["prompt"] for question in graded)
