import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge_check.change.fingerprint import compare_code, compare_text
from knowledge_check.syntax.languages import grammar_for

SAME = [
    ("a.c", "#define A (-B-1)\n", "#define A (-B - 1) // why\n"),
    (
        "a.py",
        "class A(): x = f'{a+1:>3} \\xA6' 'b', .5, fr'\\d'",
        'class A:\n  x = f"{a + 1:>3} \\xa6b", 0.5, rf"\\d"',
    ),
    (
        "a.ts",
        "type T = A | B; f(`${a.j(' ')}`, {'k': new A})",
        'type T =\n | A\n | B\nf(`${a.j(" ")}`, {k: new A()})',
    ),
    ("a.rs", "fn f(){match a{B=>g(|x|x+1),}}", "fn f() { match a { B => { g(|x| { x + 1 }) } } }"),
    ("a.c", "#  ifdef A\n#  define B 1\n#  endif\n", "#ifdef A\n#define B 1\n#endif\n"),
    (
        "a.py",
        "def f(a,b):\n  return g('x',a)\n",
        'def f(\n    a,\n    b,\n):\n    """Doc."""\n    return g("x", a)  # why\n',
    ),
    ("a.py", "x = a+b*c\nfor (i, j) in y: z()\n", "x = (\n    a\n    + b * c\n)\nfor i, j in y:\n    z()\n"),
    ("a.py", "import b\nfrom a import y, x\n", "from a import (\n    x,\n    y,\n)\nimport b\n"),
    (
        "a.py",
        "def f(): return 1\ndef g(): return 2\n",
        "def g():\n    return 2\n\n\ndef f():\n    return 1\n",
    ),
    (
        "a.ts",
        "const f = x => { return a && b || 'c' }",
        'const f = (x) => {\n  return (a && b) || "c";\n};\n',
    ),
    (
        "a.js",
        "export function f(){g({a:1,'b':[2]})}",
        '/** Doc */\nexport function f() {\n  g({ a: 1, "b": [2,], });\n}\n',
    ),
    ("a.tsx", "const a = <p>one two</p>", "const a = (\n  <p>\n    one\n    two\n  </p>\n);\n"),
    (
        "a.go",
        'package a\nimport ("b"; "a")\nfunc F(){if x {y()}}\n',
        'package a\n\nimport (\n\t"a"\n\t"b"\n)\n\n// F\nfunc F() {\n\tif x {\n\t\ty()\n\t}\n}\n',
    ),
    (
        "a.rs",
        "fn f(a:u8)->u8{g(a,1)}",
        "/// Doc\nfn f(a: u8) -> u8 {\n    g(\n        a,\n        1,\n    )\n}\n",
    ),
    (
        "A.java",
        "class A{int f(){return 1;}}",
        "class A {\n  /** Doc */\n  int f() {\n    return 1;\n  }\n}\n",
    ),
    (
        "A.cs",
        "class A{int F(){return 1;}}",
        "class A\n{\n    // Why\n    int F()\n    {\n        return 1;\n    }\n}\n",
    ),
    ("a.rb", "def f a\n  g 'x'\nend\n", '# Doc\ndef f(a)\n    g("x")\nend\n'),
    (
        "a.c",
        "#define N  (1 +  2)\nint f(){return N;}",
        "#define N (1 + 2)\n/* Doc */\nint f()\n{\n\treturn N;\n}\n",
    ),
]
DIFFERENT = [
    ("a.c", '#define A "a b"\n', '#define A "a  b"\n'),
    ("a.go", "func f() { if ok { a(); b() } else { c() } }", "func f() { if ok { a() } else { b(); c() } }"),
    ("a.js", "if (x) { a(); b() } else if (y) { c() }", "if (x) { a() } else if (y) { b(); c() }"),
    ("a.py", "if x: a\nelif y: b; c\nelif z: d\n", "if x: a\nelif y: b\nelif z: c; d\n"),
    ("a.js", "later(() => { a() }, 5)", "later(() => { a() }, 6)"),
    ("a.js", "const [, b] = x", "const [b] = x"),
    ("a.js", "x = {a: 'b'}", "x = {a: b}"),
    ("a.py", "x = {'a': 1}", "x = {a: 1}"),
    ("a.py", "x = f'{a:>3}'", "x = f'{a:>4}'"),
    ("a.py", "x = '{a}'", "x = f'{a}'"),
    ("a.py", "x = '\\n'", "x = r'\\n'"),
    ("a.py", "x = 'a'", "x = b'a'"),
    ("a.py", "x = 1.0", "x = 10.0"),
    ("a.py", "from a import b", "from b import a"),
    ("a.rs", "fn f() { vec![0; 5] }", "fn f() { vec![0, 5] }"),
    ("a.rs", "#[cfg(test)]\nfn f() {}\nfn g() {}", "fn f() {}\n#[cfg(test)]\nfn g() {}"),
    ("a.rb", "x = '#{b}'", 'x = "#{b}"'),
    ("a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n"),
    ("a.py", "if a:\n    b()\nif c:\n    d()\n", "if a:\n    d()\nif c:\n    b()\n"),
    ("a.py", "if a:\n    b()\n    c()\nelse:\n    d()\n", "if a:\n    b()\nelse:\n    c()\n    d()\n"),
    ("a.py", "def f():\n    check()\n    save()\n", "def f():\n    save()\n    check()\n"),
    ("a.py", "x = (a + b) * c\n", "x = a + b * c\n"),
    ("a.py", "x = (a,)\n", "x = (a)\n"),
    ("a.py", "x = 'a/b'\n", "x = 'a/ b'\n"),
    ("a.py", "x = '# a'\n", "x = '# b'\n"),
    ("a.py", "pay()\n", "pay()\npay()\n"),
    ("a.py", "@auth\ndef f(): pass\ndef g(): pass\n", "def f(): pass\n@auth\ndef g(): pass\n"),
    ("a.py", "def f():\n    pay()\n", "'''\ndef f():\n    pay()\n'''\n"),
    ("a.js", "function f() { return a }", "function f() { return\n a }"),
    ("a.js", "function f() {}", "export function f() {}"),
    ("a.js", "export function f() {}\nfunction g() {}", "function f() {}\nexport function g() {}"),
    ("a.js", "const f = () => 1", "const f = async () => 1"),
    ("a.ts", "let a: string", "let a: number"),
    ("a.go", "package a\n", "//go:build linux\npackage a\n"),
    ("a.rs", 'fn f() { g("a b"); }', 'fn f() { g("a  b"); }'),
    ("a.rb", "def f\n  if a\n    b\n  end\n  c\nend\n", "def f\n  if a\n    b\n    c\n  end\nend\n"),
    ("a.c", "int x = 'a';", 'int x = "a";'),
    ("a.c", "#ifdef A\nint x;\n#endif\n", "#ifndef A\nint x;\n#endif\n"),
]


def edits(path, old, new):
    return compare_code(grammar_for(path), old, new).edits


@pytest.mark.parametrize(("path", "old", "new"), SAME)
def test_formatting_and_comments_are_no_edit(path, old, new):
    assert edits(path, old, new) == ()
    assert sorted(edit.mark for edit in edits(path, "", old)) == sorted(
        edit.mark for edit in edits(path, "", new)
    )


@pytest.mark.parametrize(("path", "old", "new"), DIFFERENT)
def test_a_change_of_meaning_is_an_edit(path, old, new):
    assert edits(path, old, new)


def test_an_edit_names_its_symbol_and_only_its_own_lines():
    old = "class A:\n    def f(self):\n        return {\n            'a': 1,\n        }\n"
    added, _ = edits("a.py", old, old.replace("'a': 1,", "'a': 1,\n            'b': 2,"))
    assert (added.symbol, added.lines) == ("A.f", (5,))


def test_of_two_equal_statements_the_new_one_is_found():
    old = "def f():\n    if a:\n        return None\n    b()\n"
    assert [edit.lines for edit in edits("a.py", old, old + "    if c:\n        return None\n")] == [
        (5,),
        (6,),
    ]


def test_without_a_grammar_lines_are_exact():
    assert compare_text("a.yaml", "a:\n  b: 1\n", "a:\nb: 1\n").edits
    assert not compare_text("a.yaml", "a: 1\n", "# why\na: 1  \n\n").edits
    assert not compare_text("a.json", '{"a":[1]}', '{\n  "a": [1]\n}\n').edits


@given(st.integers())
def test_marks_do_not_depend_on_what_else_is_in_the_file(seed):
    rng = random.Random(seed)

    def grown(functions):
        bodies = {name: list(body) for name, body in functions.items()}
        for _ in range(3):
            body = bodies[rng.choice(sorted(bodies))]
            body.insert(rng.randint(0, len(body)), f"call{rng.randrange(4)}()")
        return bodies

    def marks(old, new):
        texts = (
            "".join(f"def {n}():\n" + "".join(f"    {s}\n" for s in b) for n, b in v.items())
            for v in (old, new)
        )
        return sorted(edit.mark for edit in edits("a.py", *texts))

    mine, theirs = grown({"f": ["pass"], "g": ["pass"]}), grown({"h": ["pass"]})
    changed = grown(mine)
    assert marks(mine, changed) == marks(theirs | mine, theirs | changed) != []
