"""When a new name is only a new name."""

import pytest

BODY = "".join(f"    if n > {limit}:\n        return rate(n, {limit})\n" for limit in range(30))
FEE = f"def fee(n):\n{BODY}"
CALLER = "from a import fee\n" + "".join(f"x{n} = fee({n})\n" for n in range(8))
ROUTE = "export async function GET(request) {\n  return load(request)\n}\n"


def renamed(files, old, new):
    return {path: text.replace(old, new) for path, text in files.items()}


def sizes(change):
    return {file.path: file.size for file in change.files}


@pytest.mark.parametrize(
    ("files", "old", "new"),
    [
        ({"a.py": FEE, "b.py": CALLER}, "fee", "charge"),
        ({"a.py": FEE + "print(fee(1))\n"}, "fee", "charge"),
        ({"a.py": FEE.replace("fee", "_fee")}, "_fee", "_charge"),
        (
            {"a.py": "class Cart:\n    def total(self):\n        return 1\n", "b.py": "x = Cart()\n"},
            "Cart",
            "Bag",
        ),
        (
            {"a.py": "class Cart:\n    def total(self):\n        return 1\n", "b.py": "c.total()\n"},
            "total",
            "sum_",
        ),
        (
            {
                "a.ts": "export const fee = (n) => {\n  return n\n}\n",
                "b.ts": "import {fee} from './a'\nfee(1)\n",
            },
            "fee",
            "due",
        ),
        (
            {"a.go": "package a\nfunc Fee() int {\n\treturn 1\n}\n", "b.go": "package a\nvar x = Fee()\n"},
            "Fee",
            "Due",
        ),
        (
            {"A.java": "class A {\n private int fee() {\n return 1;\n }\n int g() {\n return fee();\n }\n}"},
            "fee",
            "due",
        ),
        ({"a.rs": "fn fee() -> u8 {\n    1\n}\nfn main() {\n    fee();\n}\n"}, "fee", "due"),
        ({"a.rb": "def fee(n)\n  n + 1\nend\nfee(2)\n"}, "fee", "due"),
    ],
)
def test_a_rename_that_its_users_follow_is_mechanical(sandbox, files, old, new):
    change = sandbox.change(files, renamed(files, old, new))
    assert {item.path: item.reason for item in change.not_quizzed} == dict.fromkeys(files, "names changed")


@pytest.mark.parametrize(
    ("files", "old", "new"),
    [
        ({"route.ts": ROUTE}, "GET", "POST"),
        ({"route.ts": ROUTE, "route.test.ts": "import {GET} from './route'\nGET(1)\n"}, "GET", "POST"),
        ({"route.ts": ROUTE + "useData<typeof GET>()\n"}, "GET", "POST"),
        ({"route.js": ROUTE.replace("export ", "") + "log(GET)\nexport { GET }\n"}, "GET", "POST"),
        ({"route.ts": "export const loader = () => {\n  return 1\n}\n"}, "loader", "action"),
        ({"a.cs": "class A : B {\n private void Update() {\n Move();\n }\n}"}, "Update", "Start"),
        ({"a.py": "class A(B):\n    def _headers(self):\n        return 1\n"}, "_headers", "_extras"),
        ({"a.py": "def upgrade():\n    drop()\n"}, "upgrade", "downgrade"),
        ({"a.py": "@app.task\ndef send():\n    mail()\nsend()\n"}, "send", "post"),
        ({"a.py": "@app.get('/')\ndef find(query):\n    return query\n"}, "query", "search"),
        ({"a.py": "class A(Model):\n    def save(self):\n        log()\nA().save()\n"}, "save", "store"),
        ({"a.py": "class Cart(Model):\n    size = 1\nCart()\n"}, "Cart", "Basket"),
        ({"a.go": "package a\nfunc init() {\n\tload()\n}\n"}, "init", "setup"),
        ({"a.py": "def top(n):\n    return n\ndef g():\n    return max(1)\ntop(1)\n"}, "top", "max"),
    ],
)
def test_a_name_that_something_else_reads_counts_as_its_one_line(sandbox, files, old, new):
    assert sizes(sandbox.change(files, renamed(files, old, new))) == {next(iter(files)): 2}


@pytest.mark.parametrize("other", [{"c.py": "import a\na.fee(1)\n"}, {"app.yml": "handler: a.fee\n"}])
def test_a_use_that_is_left_behind_makes_the_rename_count(sandbox, other):
    files = {"a.py": FEE, "b.py": CALLER}
    assert sizes(sandbox.change(files | other, renamed(files, "fee", "charge"))) == {"a.py": 2}


@pytest.mark.parametrize(("old", "new"), [("fee", "charge"), ("(n", "(amount"), ("fee(n", "charge(amount")])
def test_a_rename_with_one_new_branch_is_that_branch(sandbox, old, new):
    files = {"a.py": FEE, "b.py": CALLER}
    after = renamed(files, "fee", "charge") if "fee" in old else dict(files)
    if "(n" in old:
        after = renamed(renamed(after, "(n", "(amount"), "if n", "if amount")
    after["a.py"] += "    if closed():\n        return 0\n"
    assert sizes(sandbox.change(files, after)) == {"a.py": 2}


def test_a_rename_hides_no_other_change(sandbox):
    files = {
        "a.py": "def fee(n):\n    check(n)\n    pay(n)\n    log(n)\n",
        "b.py": "lock()\nfee(1)\nfree()\nfee(2)\n",
    }
    after = {
        "a.py": "def charge(n):\n    pay(n)\n    check(n)\n    log(n)\n",
        "b.py": "charge(1)\nlock()\nfree()\ncharge(2)\n",
    }
    assert sizes(sandbox.change(files, after)) == {"a.py": 1, "b.py": 1}


def test_a_parameter_that_a_call_still_names_counts(sandbox):
    old, call = "def find(user):\n    return load(user)\n", "find(user=1)\n"
    assert sizes(sandbox.change({"a.py": old + call}, {"a.py": old.replace("user", "who") + call})) == {
        "a.py": 2
    }


def test_a_variable_may_not_capture_another(sandbox):
    old = "def f():\n    low = 1\n    use(low)\n    show(high)\n"
    assert sizes(sandbox.change({"a.py": old}, {"a.py": old.replace("low", "high")})) == {"a.py": 4}
