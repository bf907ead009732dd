"""Export questions for a judge who does not see the keys, and score the verdicts against them."""

from __future__ import annotations

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.questions.corpus import Case
from benchmarks.questions.running import Result
from knowledge_check.errors import UsageError
from knowledge_check.quiz.question import LETTERS, Question

INSTRUCTIONS = Path(__file__).with_name("judge.txt")
PER_SHEET = 40
CONTEXT = 22  # lines either side of those that a question rests on


def export(results: Sequence[Result], folder: Path, count: int, seed: int) -> int:
    """A random sample as sheets in `folder`, and its keys beside the folder. Returns its size."""
    asked = [(result.case, question) for result in results for question in result.questions]
    sample = random.Random(seed).sample(asked, min(count, len(asked)))
    folder.mkdir(parents=True, exist_ok=True)
    entries = [_entry(number, *item) for number, item in enumerate(sample, 1)]
    for sheet, start in enumerate(range(0, len(entries), PER_SHEET), 1):
        text = "\n\n".join([INSTRUCTIONS.read_text(), *entries[start : start + PER_SHEET]])
        (folder / f"sheet-{sheet}.md").write_text(text)
    keys = {
        number: {
            "family": question.family,
            "accept": list(question.accept) or [LETTERS[question.answer]],
            "commit": f"{case.repository} {case.after}",
            "prompt": question.prompt,
            "options": question.options,
        }
        for number, (case, question) in enumerate(sample, 1)
    }
    _keys_of(folder).write_text(json.dumps({"version": 1, "keys": keys}, indent=1))
    return len(sample)


def score(folder: Path) -> Iterator[str]:
    """A table by family, then every question whose key the judge did not confirm."""
    lines = [
        line for file in sorted(folder.glob("verdicts-*.jsonl")) for line in file.read_text().split("\n")
    ]
    verdicts = {str(verdict["id"]): verdict for verdict in map(json.loads, filter(str.strip, lines))}
    if not verdicts:
        raise UsageError(f"No verdicts in {folder}. Have a judge write verdicts-N.jsonl for each sheet.")
    keys = json.loads(_keys_of(folder).read_text())["keys"]
    rows, doubts = defaultdict(list), []
    for number, verdict in verdicts.items():
        key = keys[number]
        agreed = _plain(str(verdict["answer"])) in map(_plain, key["accept"]) and not verdict["ambiguous"]
        for family in (key["family"], "all"):
            rows[family].append((not agreed, bool(verdict["worth"])))
        if not agreed:
            doubts.append(
                f"{number} ({key['commit']}): key {key['accept'][0]}, judge {verdict['answer']}. "
                + verdict.get("note", "")
            )
    yield "| Family | Judged | Wrong or ambiguous | Worth asking |\n| --- | --- | --- | --- |"
    for family, marks in sorted(rows.items(), key=lambda row: -len(row[1])):
        wrong, worth = map(sum, zip(*marks, strict=True))
        yield f"| {family} | {len(marks)} | {wrong} | {worth / len(marks):.0%} |"
    yield f"\n{len(keys) - len(verdicts)} of {len(keys)} have no verdict."
    yield from doubts


def _keys_of(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.keys.json")


def _plain(answer: str) -> str:
    return answer.strip().strip("`'\"").casefold()


def _entry(number: int, case: Case, question: Question) -> str:
    options = "".join(
        f"\n{letter}. {option}" for letter, option in zip(LETTERS, question.options, strict=False)
    )
    subject = case.git("log", "-1", "--format=%s", case.after)
    heading = f"## {number}\n\nCommit: {subject}\nClone: {case.clone}, {case.before[:10]}..{case.after[:10]}"
    listing = _listing(case, question)
    return f"{heading}\n\n{listing}\n\nQUESTION {number}: {question.prompt}{options or ' (type the answer)'}"


def _listing(case: Case, question: Question) -> str:
    """The diff around the question, with new line numbers. Only the first file: others would hint."""
    path = question.evidence[0].path
    lines = [item.line for item in question.evidence if item.path == path and not item.removed]
    lines += map(int, re.findall(r"(?:line |\w:)(\d+)", question.prompt))
    first, last = min(lines or [1]) - CONTEXT, max(lines or [1]) + CONTEXT // 2
    diff = case.git("diff", "--no-ext-diff", "-U100000", case.before, case.after, "--", path)
    rows, number = [], 0
    for row in diff.partition("\n@@")[2].split("\n")[1:]:
        number += not row.startswith(("-", "\\"))
        if first <= number <= last:
            rows.append(f"{'' if row.startswith('-') else number:>5} {row[:160]}")
    return "\n".join([f"~~~~ {path}", *rows[:150], "~~~~"])
