"""Count the characters that one check of 5,000 new lines in 20 files sends, over both of its calls.

    python -m benchmarks.model.sent

The real `ask` and `answer` run against the loopback stand-in, at the hardest level, with the longest
answers that are sent whole.
"""

import json
import re
import tempfile

from knowledge_check.authors.model.judging import LONGEST_ANSWER
from tests.support.claude_server import ClaudeServer, by_purpose
from tests.support.sandbox import Sandbox

FILES, FUNCTIONS = 20, 25
FUNCTION = """\
def settle_{name}(account, invoice, ledger):
    balance = ledger.balance_of(account.identifier, currency="{name}")
    if invoice.amount > balance + account.overdraft_limit:
        raise InsufficientFunds(account.identifier, "{name}")
    entry = ledger.record(account, invoice.amount, memo="{name}")
    if invoice.is_recurring and not account.is_suspended:
        schedule_next_invoice(invoice, reference="{name}")
    return Receipt(entry.identifier, invoice.amount, "{name}")


"""


def two_open_questions(request):
    places = re.findall(r'<file path="(.+?)".*?\n\+(def .+?)\n', request.user, re.DOTALL)
    key = {"concepts": ["funds are checked", "the entry is recorded", "the next is scheduled"]}
    common = {"type": "open", "topic": "data-flow", "explanation": "In that order.", **key}
    return {
        "questions": [
            {
                **common,
                "concept": path,
                "prompt": f"Explain `{line}`",
                "evidence": [{"path": path, "quote": line}],
            }
            for path, line in (places[0], places[-1])
        ]
    }


def main():
    names = {f"billing/part_{file}.py": [f"{file}_{n}" for n in range(FUNCTIONS)] for file in range(FILES)}
    files = {path: "".join(FUNCTION.format(name=name) for name in names[path]) for path in names}
    with (
        tempfile.TemporaryDirectory() as folder,
        ClaudeServer(by_purpose(write=two_open_questions)) as server,
    ):
        sandbox = Sandbox(folder)
        sandbox.commit({"README.md": "Billing\n"})
        sandbox.stage(files)
        quiz = sandbox.json("ask", "--staged", "--difficulty", "hard", env=server.env)
        answers = {question["id"]: "so " * (LONGEST_ANSWER // 3) for question in quiz["questions"]}
        sandbox.json("answer", quiz["quiz"], stdin=json.dumps(answers), env=server.env)
    text = "".join(files.values())
    print(f"The change: {len(text.splitlines()):,} lines, {len(text):,} characters, {FILES} files")
    for request in server.requests:
        print(f"{request.purpose}: {request.size:,} characters of JSON")
    print(f"Together: {sum(request.size for request in server.requests):,}")
    print("Files shown:", sum(f'<file path="{path}"' in server.requests[0].user for path in files))


if __name__ == "__main__":
    main()
