"""Small random functions, written out in Python and JavaScript and really run."""

import copy
import itertools
import json
import re
import subprocess

INPUTS = [
    dict(zip(("size", "limit", "is_open", "name", "fails"), values, strict=True))
    for values in itertools.product(
        range(-1, 8), (2, 5), (True, False), (None, "", "ann", "bo", "cy"), (None, "Gone", "RuntimeError")
    )
]


class Generator:
    """A statement is a dict; every one has an id, and every literal is used once."""

    def __init__(self, rng):
        self.rng = rng
        self.ids = itertools.count(100)

    def function(self):
        self.has_try = False
        return [*self.block(2, self.rng.randint(2, 3)), self.simple("return")]

    def edited(self, body):
        body = copy.deepcopy(body)
        block = self.rng.choice(list(blocks(body)))
        conditions = [statement for statement in block if statement["kind"] == "if"]
        move = self.rng.random()
        if conditions and move < 0.5:
            target = self.rng.choice(conditions)
            target["test"] = (
                (self.rng.choice(("and", "or")), target["test"], self.atom()) if move < 0.35 else self.atom()
            )
        else:
            guard = self.statement("if", test=self.test(), then=[self.simple("return", "raise")], other=[])
            block.insert(self.rng.randrange(len(block)), guard)
        return body

    def statement(self, kind, **parts):
        return {"kind": kind, "id": next(self.ids), **parts}

    def simple(self, *kinds):
        return self.statement(self.rng.choice(kinds))

    def block(self, depth, count):
        return [self.compound(depth) for _ in range(count)]

    def branch(self, depth):
        last = self.simple("return", "raise", "call", "set")
        return [*self.block(depth - 1, self.rng.randint(0, 1)), last]

    def compound(self, depth):
        kind = (
            self.rng.choice(["if"] * 5 + ["call", "switch", "ternary", "fallback", "try"])
            if depth
            else "call"
        )
        if kind == "if":
            other = self.rng.choice([[], [], self.branch(depth), [self.compound(depth - 1)]])
            return self.statement("if", test=self.test(), then=self.branch(depth), other=other)
        if kind == "switch":
            arms = [self.branch(1) for _ in range(3)]
            return self.statement("switch", arms=arms, falls=self.rng.random() < 0.4)
        if kind == "try" and not self.has_try:
            self.has_try = True
            last = self.rng.choice([[], [self.simple("call")]])
            return self.statement(
                "try", then=[self.simple("risky"), self.simple("call")], other=self.branch(1), last=last
            )
        return (
            self.statement(kind, test=self.test()) if kind in ("ternary", "fallback") else self.simple("call")
        )

    def test(self):
        shape = self.rng.choice(["atom", "atom", "and", "or", "not"])
        if shape == "not":
            return "not", (self.rng.choice(("and", "or")), self.atom(), self.atom())
        return self.atom() if shape == "atom" else (shape, self.atom(), self.atom())

    def atom(self):
        sign, number = self.rng.choice(("<", "<=", ">", ">=", "==", "!=")), self.rng.randint(1, 6)
        return self.rng.choice(
            [f"size {sign} {number}"] * 2
            + [
                f"{number} {sign} size",
                f"size {sign} limit",
                "is_open",
                ("not", "is_open"),
                "name",
                "name is None",
                'name == "ann"',
            ]
        )


def blocks(body):
    yield body
    for statement in body:
        for inner in (statement.get("then"), statement.get("other"), *statement.get("arms", ())):
            if inner and statement["kind"] != "try":
                yield from blocks(inner)


class Python:
    suffix = ".py"
    words = {"and": "and", "or": "or", "not": "not "}  # noqa: RUF012
    simple = {  # noqa: RUF012
        "return": "return {id}",
        "raise": "raise Refused{id}()",
        "call": "save_{id}()",
        "risky": "fetch_it()",
        "set": "box.out = {id}",
        "ternary": "box.out = {id} if {test} else -{id}",
        "fallback": "box.out = size or {id}",
    }

    def test(self, test):
        if isinstance(test, str):
            return self.atom(test)
        word, *parts = test
        inner = [self.test(part) if isinstance(part, str) else f"({self.test(part)})" for part in parts]
        return self.words["not"] + inner[0] if word == "not" else f" {self.words[word]} ".join(inner)

    def atom(self, text):
        return text

    def function(self, name, body, traced=False):
        """Its lines, each with the id of the statement that starts there, if one does."""
        return [(None, f"def {name}(size, limit, is_open, name):"), *self.block(body, 1, traced), (None, "")]

    def block(self, body, depth, traced):
        pad = "    " * depth
        for statement in body:
            if traced:
                yield None, f"{pad}at({statement['id']});"
            parts = {**statement, "test": self.test(statement.get("test", ""))}
            for number, piece in enumerate(self.pieces(parts)):
                if isinstance(piece, str):
                    yield (None if number else statement["id"]), pad + piece
                else:
                    yield from self.block(piece, depth + 2, traced)

    def pieces(self, s):
        if s["kind"] == "if":
            return [f"if {s['test']}:", s["then"], *(["else:", s["other"]] if s["other"] else [])]
        if s["kind"] == "switch":
            first, second, default = s["arms"]
            return [
                "match name:",
                '    case "ann" | "bo":',
                first,
                "    case None:",
                second,
                "    case _:",
                default,
            ]
        if s["kind"] == "try":
            return [
                "try:",
                s["then"],
                "except Gone:",
                s["other"],
                *(["finally:", s["last"]] if s["last"] else []),
            ]
        return [self.simple[s["kind"]].format(**s)]

    def run(self, source, names, folder):
        """For each function and input: what happened, in order."""
        events, state = [], {}

        class Box:
            def __setattr__(self, _, value):
                events.append(["set", value])

        class Scope(dict):
            def __missing__(self, name):
                if name.startswith("save_"):
                    return lambda: events.append(["call", name])
                return self.setdefault(name, type(name, (Exception,), {}))

        def fetch_it():
            events.append(["call", "fetch_it"])
            if state["fails"]:
                raise scope[state["fails"]]

        scope = Scope(at=lambda number: events.append(["at", number]), box=Box(), fetch_it=fetch_it)
        exec(source, scope)
        runs = {name: [] for name in names}
        for name, given in itertools.product(names, INPUTS):
            state.update(given)
            try:
                events.append(["return", scope[name](*list(given.values())[:4])])
            except Exception as error:
                events.append(["raise", type(error).__name__])
            runs[name].append(events[:])
            events.clear()
        return runs


class JavaScript(Python):
    suffix = ".js"
    words = {"and": "&&", "or": "||", "not": "!"}  # noqa: RUF012
    simple = {  # noqa: RUF012
        "return": "return {id};",
        "raise": "throw new Refused{id}();",
        "call": "save_{id}();",
        "risky": "fetch_it();",
        "set": "box.out = {id};",
        "ternary": "box.out = {test} ? {id} : -{id};",
        "fallback": "box.out = name ?? {id};",
    }

    def atom(self, text):
        return text.replace("==", "===").replace("!=", "!==").replace("is None", "=== null")

    def function(self, name, body, traced=False):
        return [
            (None, f"function {name}(size, limit, is_open, name) {{"),
            *self.block(body, 1, traced),
            (None, "}"),
        ]

    def pieces(self, s):
        if s["kind"] == "if":
            return [f"if ({s['test']}) {{", s["then"], *(["} else {", s["other"]] if s["other"] else []), "}"]
        if s["kind"] == "switch":
            first, second, default = s["arms"]
            opening = [
                "switch (name) {",
                'case "ann":',
                'case "bo":',
                first,
                *([] if s["falls"] else ["break;"]),
            ]
            return [*opening, "default:", default, "break;", "case null:", second, "}"]
        if s["kind"] == "try":
            return [
                "try {",
                s["then"],
                "} catch {",
                s["other"],
                *(["} finally {", s["last"]] if s["last"] else []),
                "}",
            ]
        return [self.simple[s["kind"]].format(**s)]

    def run(self, source, names, folder):
        numbers = sorted(set(re.findall(r"\d+", source)))
        helpers = "".join(
            f"const save_{n} = () => events.push(['call', 'save_{n}']); class Refused{n} {{}}\n"
            for n in numbers
        )
        script = folder / "run.js"
        script.write_text(f"""
            let events, fails;
            const at = (number) => events.push(["at", number]);
            const box = {{ set out(value) {{ events.push(["set", value]); }} }};
            const fetch_it = () => {{ events.push(["call", "fetch_it"]); if (fails) throw fails; }};
            {helpers}{source}
            const run = (f) => {json.dumps(INPUTS)}.map((given) => {{
                events = []; fails = given.fails;
                try {{ const value = f(...Object.values(given)); events.push(["return", value]); }}
                catch (error) {{ events.push(["raise", error === fails ? error : error.constructor.name]); }}
                return events;
            }});
            console.log(JSON.stringify({{ {", ".join(f"{name}: run({name})" for name in names)} }}));
        """)
        return json.loads(subprocess.run(["node", script], capture_output=True, check=True).stdout)
