"""Measure the prompt that grades explanations, on the answers in answers.yaml.

    python benchmarks/model/grading.py STEP FOLDER

prompts  writes FOLDER/prompts/ID.txt. A model answers each in FOLDER/replies/ID.json.
score    grades from the replies as a check does, quotations and all, and prints the figures.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from knowledge_check.authors.model.exchange import ModelReply
from knowledge_check.authors.model.judging import grading_request, read_grades
from knowledge_check.authors.port import Material
from knowledge_check.change.git import Repository
from knowledge_check.change.reading import read_change
from knowledge_check.quiz.question import Evidence, Question, Tokens
from knowledge_check.quiz.scoring import grade_open
from knowledge_check.quiz.vetting import vet_question
from knowledge_check.settings.schema import Settings


def material_of(change, folder):
    file = Path(folder, change["path"])
    file.parent.mkdir(parents=True)
    file.write_text(change["text"])
    env = {"HOME": folder, "PATH": os.environ["PATH"]}
    subprocess.run(["git", "init", "-q"], cwd=folder, env=env, check=True)
    repository = Repository(folder, env)
    repository.run("add", "-A")
    return Material(read_change(repository, repository.empty_tree, repository.text("write-tree"), Settings()))


def calls():
    """As in a hard check, each call grades one answer to each of a change's two questions."""
    rng = random.Random(0)
    changes = yaml.safe_load(Path(__file__).with_name("answers.yaml").read_text())["changes"]
    for letter, change in zip("abcdefgh", changes, strict=False):
        with tempfile.TemporaryDirectory() as folder:
            material, columns = material_of(change, folder), []
            for entry in change["questions"]:
                evidence = (Evidence(change["path"], entry["quote"]),)
                about = ("open", "patterns", "", entry["prompt"], entry["explanation"], evidence)
                question = vet_question(Question(*about, concepts=tuple(entry["concepts"])), material, rng)
                columns.append(
                    [(question, *case) for case in rng.sample(entry["answers"], len(entry["answers"]))]
                )
            for number, cases in enumerate(zip(*columns, strict=True), 1):
                yield f"{number}{letter}", material, cases, [(case[0], case[3]) for case in cases]


def prompts(folder):
    (folder / "prompts").mkdir(parents=True, exist_ok=True)
    for name, material, _, answers in calls():
        (folder / "prompts" / f"{name}.txt").write_text(grading_request(material, answers).text)


def score(folder):
    results = {}
    for name, _, cases, answers in calls():
        grades = read_grades(ModelReply((folder / "replies" / f"{name}.json").read_text(), Tokens()), answers)
        for (question, kind, intended, answer), credits in zip(cases, grades.credits, strict=True):
            points = grade_open(question, answer, [(item.concept, item.quote) for item in credits]).points
            results.setdefault(kind, []).append((intended, points))
            if points != intended:
                print(f"{name}, {kind}: {points} for {intended}: {answer!r} {credits}", file=sys.stderr)
    print("| Kind of answer | Answers | Intended grade | Full credit |\n| --- | --- | --- | --- |")
    everything = [pair for pairs in results.values() for pair in pairs]
    for kind, pairs in (*sorted(results.items()), ("all", everything)):
        as_intended, full = sum(a == b for a, b in pairs), sum(points == 1 for _, points in pairs)
        print(f"| {kind} | {len(pairs)} | {as_intended} | {full} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=("prompts", "score"))
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    {"prompts": prompts, "score": score}[arguments.step](arguments.folder)
