"""Measure the prompt that writes questions, on public commits and plans.

    python benchmarks/model/questions.py STEP FOLDER --round reporting --clones 'CLONES/{owner}+{name}'

prompts  writes FOLDER/prompts/ID.txt. A model answers each in FOLDER/replies/ID.json.
samples  loads the replies with `preview --questions`, and writes FOLDER/guess.txt and FOLDER/judge/ID.txt.
         Other models answer them in FOLDER/guesses.json and FOLDER/verdicts/ID.json.
score    prints the figures, and each question that was marked down.
"""

import argparse
import csv
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from knowledge_check.quiz.answers import is_accepted
from knowledge_check.quiz.question import LETTERS
from knowledge_check.quiz.question_format import load_json, read_question
from knowledge_check.quiz.similarity import likeness, words

HERE = Path(__file__).parent


def subjects(options):
    with open(HERE / "changes.tsv") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["round"] == options.round]
    return {f"{'code' if row['plan'] == '-' else 'plan'}-{n:02}": row for n, row in enumerate(rows, 1)}


def run(options, row, *command):
    """The real command on one subject, with no settings and no credentials."""
    owner, name = row["repository"].split("/")
    clone = os.path.abspath(options.clones.format(owner=owner, name=name))
    if row["plan"] == "-":
        scope = ["--range", f"{row['commit']}~1..{row['commit']}", "--pr"]
    else:
        scope = ["--range", f"{row['commit']}..{row['commit']}", "--plan", row["plan"]]
    with tempfile.TemporaryDirectory() as home:
        env = {"HOME": home, "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        program = Path(sys.executable).with_name("knowledge-check")
        return subprocess.run([program, *command, *scope], cwd=clone, env=env, capture_output=True, text=True)


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def load(path):
    return load_json(path.read_text(), str(path))


def prompts(options):
    for name, row in subjects(options).items():
        done = run(options, row, "prompt")
        if done.returncode or not done.stdout:
            sys.exit(f"{name}: {done.stderr}")
        save(options.folder / "prompts" / f"{name}.txt", done.stdout)


def samples(options):
    for name, row in subjects(options).items():
        reply = options.folder / "replies" / f"{name}.json"
        done = run(options, row, "preview", "--questions", reply)
        quiz = json.loads(done.stdout) if done.returncode == 0 else {"brief": "", "questions": []}
        quiz |= {"written": len(load(reply)["questions"]), "said": done.stderr}
        save(options.folder / "quizzes" / f"{name}.json", json.dumps(quiz, indent=1))
        prompt = (options.folder / "prompts" / f"{name}.txt").read_text()
        material = prompt[prompt.index("\n<file path=") : prompt.rindex("</file>") + len("</file>")]
        shown = [
            f"{number}. ({entry['type']}) {entry['prompt']}\n{lettered(entry.get('options', ()))}"
            for number, entry in enumerate(quiz["questions"], 1)
        ]
        parts = [(HERE / "judge.txt").read_text(), material, f"\nBrief: {quiz['brief']}\n", *shown]
        save(options.folder / "judge" / f"{name}.txt", "\n".join(parts))
    items = [f"{n}.\n{lettered(question.options)}" for n, (_, question) in enumerate(choices(options), 1)]
    save(options.folder / "guess.txt", "\n".join([(HERE / "guess.txt").read_text(), *items]))


def lettered(options):
    return "".join(f"   {letter}. {option}\n" for letter, option in zip(LETTERS, options, strict=False))


def asked(options):
    """Each question that a person would have been asked, under its subject and number."""
    return [
        ((path.stem, str(number)), read_question(entry))
        for path in sorted(options.folder.glob("quizzes/*.json"))
        for number, entry in enumerate(load(path)["questions"], 1)
    ]


def choices(options):
    """In an order that keeps one subject's questions apart."""
    found = [(place, question) for place, question in asked(options) if question.type == "choice"]
    return random.Random(0).sample(found, len(found))


GUESSERS = {
    "longest option": lambda question, option: len(option),
    "shortest option": lambda question, option: -len(option),
    "most words shared with the question": lambda q, option: len(set(words(option)) & set(words(q.prompt))),
    "most like the other options": lambda q, option: round(sum(likeness(option, o) for o in q.options), 6),
}


def blind_score(question, merit):
    """The chance of picking the key, with ties broken at random."""
    merits = [merit(question, option) for option in question.options]
    return (merits[question.answer] == max(merits)) / merits.count(max(merits))


def agrees(question, answer):
    return answer == LETTERS[question.answer] if question.type == "choice" else is_accepted(question, answer)


def score(options):
    marks = {}  # measure -> subject and number -> 0 to 1
    guesses = load(options.folder / "guesses.json")
    for number, (place, question) in enumerate(choices(options), 1):
        for name, merit in GUESSERS.items():
            marks.setdefault(name, {})[place] = blind_score(question, merit)
        marks.setdefault("a model that sees only the options", {})[place] = agrees(
            question, guesses[str(number)]
        )
    for place, question in asked(options):
        verdict = load(options.folder / "verdicts" / f"{place[0]}.json")[place[1]]
        found = {"worth asking": verdict["worth"], "answerable in a minute": verdict["minute"]}
        found["not given away by the rest"] = not verdict["leaked"]
        if question.type == "open":
            found["open question is sound"] = verdict["answer"] != "unclear"
        else:
            found["key agreed"] = agrees(question, str(verdict["answer"]))
        for name, mark in found.items():
            marks.setdefault(name, {})[place] = mark
        if failed := [name for name, mark in found.items() if not mark]:
            print(*place, question.type, failed, verdict["note"], file=sys.stderr)
    print("| Measure | Commits | Plans | All |\n| --- | --- | --- | --- |")
    for name, by_place in marks.items():
        groups = [
            [m for (s, _), m in by_place.items() if s.startswith(kind)] for kind in ("code", "plan", "")
        ]
        print(f"| {name} |", " | ".join(f"{statistics.mean(g):.0%} of {len(g)}" for g in groups), "|")
    summarise(options)


def summarise(options):
    quizzes = [load(path) for path in options.folder.glob("quizzes/*.json")]
    rejections = [line for quiz in quizzes for line in re.findall(r"question \d+: .*", quiz["said"])]
    sizes = [len(path.read_text()) for path in options.folder.glob("prompts/*.txt")]
    written = sum(quiz["written"] for quiz in quizzes)
    print(f"\n{len(quizzes)} subjects, {written} questions written, {len(rejections)} rejected by vetting.")
    print(f"Prompts: median {statistics.median(sizes):,.0f} characters, largest {max(sizes):,}.")
    print(*rejections, sep="\n", file=sys.stderr)


if __name__ == "__main__":
    steps = {step.__name__: step for step in (prompts, samples, score)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=steps)
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("--round", default="reporting", help="the first column of changes.tsv")
    parser.add_argument("--clones", default="{name}", help="each clone's path, with {owner} and {name}")
    arguments = parser.parse_args()
    steps[arguments.step](arguments)
