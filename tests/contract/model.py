"""A scripted model behind `author: command`, and changes for it to ask about.

Run as a program, it asks about each new line that names a fee. It writes the same questions every time,
so it is the product that must keep one from being asked twice.
"""

import json
import re
import shlex
import sys
from pathlib import Path

RIGHT, WRONG = "The wallet", "The card"
CONCEPTS = ("the ledger balances", "nothing is paid twice", "auditors can follow it")
EXPLANATION = "; ".join(CONCEPTS)  # earns an open question's full marks
LESSON = "That is where the money is kept."
REASON = "I read the code again."
REPLY = "Follow the order to its ledger entry."
CAUSE = "the server is overloaded"


def functions(*names):
    """Python that is worth practising on, with one fee in each function."""
    return "\n\n".join(
        f"def {name}(order):\n    if order.is_free:\n        return 0\n    return order.{name}_fee + 1\n"
        for name in names
    )


def columns(*names):
    """SQL, about which the built-in author can only ask for an explanation."""
    return "".join(f"ALTER TABLE orders\n  ADD COLUMN {name}_fee integer;\n" for name in names)


def choice(name, path, quote):
    return {
        **_about(name, path, quote),
        "type": "choice",
        "prompt": f"Who pays for {name}?",
        "options": [RIGHT, WRONG, "The bank", "The till"],
        "answer": 0,
    }


def explain(name, path, quote):
    why = {"type": "open", "topic": "patterns", "concept": f"why {name}", "concepts": CONCEPTS}
    return {**_about(name, path, quote), **why, "prompt": f"Why is there a fee for {name}?"}


class Model:
    """The test's end of it. `down` lists the calls that fail: write, grade, dispute or discuss."""

    def __init__(self, folder):
        self._script = Path(folder, "model.json")
        self._script.write_text(json.dumps({"down": [], "ruling": "stands", "asks_open": False}))
        command = shlex.join([sys.executable, "-IS", __file__, str(self._script)])
        self.env = {"KNOWLEDGE_CHECK_AUTHOR": "command", "KNOWLEDGE_CHECK_COMMAND": command}

    @property
    def script(self):
        return json.loads(self._script.read_text())

    def set(self, **script):
        self._script.write_text(json.dumps(self.script | script))

    def calls(self, purpose):
        record = self._script.with_suffix(".calls")
        return record.read_text().split().count(purpose) if record.exists() else 0


def _about(name, path, quote):
    evidence = [{"path": path, "quote": quote}]
    return {"topic": "edge-cases", "concept": f"{name} fees", "explanation": LESSON, "evidence": evidence}


def _write(request, script):
    places = [
        (name, path, quote.strip())
        for path, text in re.findall(r'(?s)<file path="([^"]+)"(.*?)</file>', request)
        for quote, name in re.findall(r"(?m)^\+(.*?(\w+)_fee\b.*)$", text)
    ]
    questions = [choice(*place) for place in places]
    if script["asks_open"] or re.search(r"Write \d+ open question", request):  # practice wants only those
        questions += [explain(*place) for place in reversed(places)]
    return {"brief": "Orders gain fees.", "questions": questions}


def _grade(request, _):
    answers = re.findall(r'"developer_answer": "(.*)"', request)
    return {
        "grades": [
            {"id": n, "credits": [{"concept": k, "quote": c} for k, c in enumerate(CONCEPTS, 1) if c in text]}
            for n, text in enumerate(answers, 1)
        ]
    }


def _dispute(request, script):
    (answer,) = re.findall(r'"developer_answer": "(.*)"', request)
    credits = [{"concept": k, "quote": answer} for k in (1, 2, 3) if script["ruling"] == "accepted"]
    return {"outcome": script["ruling"], "reason": REASON, "credits": credits}


def _discuss(*_):
    return {"reply": REPLY}


def main(path):
    request, script = sys.stdin.read(), json.loads(path.read_text())
    signs = {'"remark":': _discuss, '"objection":': _dispute, '"developer_answer":': _grade, "": _write}
    reply = next(reply for sign, reply in signs.items() if sign in request)
    purpose = reply.__name__.lstrip("_")
    with path.with_suffix(".calls").open("a") as record:
        print(purpose, file=record)
    if purpose in script["down"]:
        sys.exit(CAUSE)
    print(json.dumps(reply(request, script)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
