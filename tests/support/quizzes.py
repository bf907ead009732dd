"""A change with known questions, and a person who answers them at a terminal."""

import json
import re

import pexpect
import yaml

PROMPT = "› "

# SQL has no grammar here, so the built-in author adds no question of its own.
SCHEMA = {"db/orders.sql": "".join(f"ALTER TABLE orders ADD COLUMN field_{n} integer;\n" for n in range(12))}
MORE_SCHEMA = {"db/users.sql": "".join(f"ALTER TABLE users ADD COLUMN note_{n} text;\n" for n in range(12))}

_SUBJECTS = ("imports", "backups", "exports", "replicas", "invoices", "searches", "archives", "reports")
_OPTIONS = (
    ("They succeed", "They stall", "They repeat", "They vanish"),
    ("They grow", "They shrink", "They split", "They merge"),
    ("They wait", "They abort", "They retry", "They skip"),
    ("They lag", "They lead", "They pause", "They reset"),
    ("They total", "They round", "They void", "They swap"),
    ("They scan", "They seek", "They sort", "They hash"),
    ("They pack", "They drop", "They fold", "They move"),
    ("They list", "They hide", "They rank", "They link"),
)
RIGHT = {options[0] for options in _OPTIONS}


def choice(n, path="db/orders.sql", quote=None):
    return {
        "type": "choice",
        "topic": "edge-cases",
        "concept": f"effect on {_SUBJECTS[n]}",
        "prompt": f"What becomes of running {_SUBJECTS[n]}?",
        "options": list(_OPTIONS[n]),
        "answer": 0,
        "explanation": f"A nullable column does that to {_SUBJECTS[n]}.",
        "evidence": [{"path": path, "quote": quote or f"ADD COLUMN field_{n} integer"}],
    }


OPEN = {
    "type": "open",
    "topic": "patterns",
    "concept": "nullable columns",
    "prompt": "Why is no default given?",
    "concepts": ["no table rewrite", "old rows stay null", "short lock"],
    "explanation": "A default would touch every row.",
    "evidence": [{"path": "db/orders.sql", "quote": "ADD COLUMN field_11 integer"}],
}


def question_set(*questions):
    return {"version": 1, "brief": "Orders gain columns. Nothing else moves.", "questions": list(questions)}


def save_questions(sandbox, *questions):
    path = sandbox.folder / "questions.json"
    path.write_text(json.dumps(question_set(*questions)))
    return path


def scripted_author(sandbox, count=3):
    """From now on, the author in this sandbox is a command that prints `count` known questions."""
    path = save_questions(sandbox, *map(choice, range(count)))
    sandbox.env |= {"KNOWLEDGE_CHECK_AUTHOR": "command", "KNOWLEDGE_CHECK_COMMAND": f"cat {path}"}


def letter(options, right=True):
    return next(key for key, text in options.items() if (text in RIGHT) == right)


def options_on(screen):
    return dict(re.findall(r"(?m)^  ([A-F])\) (.*)$", screen.rpartition("Question ")[2]))


def knows(screen):
    options = options_on(screen)
    return letter(options) if options else "; ".join(OPEN["concepts"])


def guesses_wrong(screen):
    options = options_on(screen)
    return letter(options, right=False) if options else "No reason at all"


def shrugs(screen):
    return "?"


def play(session, answer):
    """Answer every question with `answer(screen)`, dispute nothing, and return the exit code."""
    while (screen := session.expect([PROMPT, pexpect.EOF])).endswith(PROMPT):
        session.type("" if "Enter to finish" in screen else answer(screen))
    return session.finish()


def front_matter(path):
    return yaml.safe_load(path.read_text().split("---\n")[1])
