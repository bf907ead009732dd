"""`ask` and `answer`: a check in two steps, as JSON."""

from __future__ import annotations

import sys
from typing import Any

import click

from knowledge_check.check import relay
from knowledge_check.check.authoring import Authoring
from knowledge_check.check.finish import nothing_new
from knowledge_check.check.standalone import is_empty, standalone_check
from knowledge_check.cli.options import CheckOptions, check_options, print_json, read_stdin, why_nothing
from knowledge_check.cli.parts import UNATTENDED, open_workspace, say
from knowledge_check.errors import UsageError
from knowledge_check.quiz.question import LETTERS, Question
from knowledge_check.quiz.question_format import load_json
from knowledge_check.quiz.scoring import Grade

FORMAT_VERSION = 1


@click.command("ask")
@check_options
@click.option("--verbose", is_flag=True, help="Include the key concepts of open questions.")
def ask_command(options: CheckOptions, verbose: bool) -> int:
    """Print a quiz as JSON, without its keys. Follow with `answer`."""
    with open_workspace(options.flags) as workspace:
        if workspace.settings.auto:
            return _no_quiz(UNATTENDED)
        request, given = options.request(workspace), options.question_set()
        check = standalone_check(workspace, request)
        if is_empty(check) and given is None:
            return _no_quiz(why_nothing(check))
        quiz = Authoring(workspace, check, given).quiz()
        for notice in quiz.notices:
            say(notice)
        if not quiz.questions:
            return _no_quiz(nothing_new(workspace), int(workspace.settings.mode == "strict"))
        relay.keep_waiting(workspace, request, check, quiz)
    print_json(
        {
            "version": FORMAT_VERSION,
            "quiz": quiz.id,
            "checkpoint": "plan" if check.checkpoint == "plan" else "pr",
            "author": quiz.author,
            "brief": quiz.brief,
            "questions": [
                _asked(number, question, verbose) for number, question in enumerate(quiz.questions, 1)
            ],
            "not_quizzed": list(map(vars, quiz.not_quizzed)),
        }
    )
    return 0


@click.command("answer")
@click.argument("quiz_id", metavar="QUIZ")
def answer_command(quiz_id: str) -> int:
    """Grade the answers on stdin, such as {"1": "B", "2": "50"}."""
    if sys.stdin.isatty():
        raise UsageError("""Pipe the answers in: echo '{"1": "B"}' | knowledge-check answer QUIZ""")
    with open_workspace() as workspace:
        quiz, sheet, outcome = relay.answer(workspace, quiz_id, load_json(read_stdin(), "The answer sheet"))
    tokens = quiz.tokens + sheet.tokens
    for notice in (*sheet.notices, *outcome.notices, *([str(tokens)] if tokens else [])):
        say(notice)
    print_json(
        {
            "version": FORMAT_VERSION,
            "score": sheet.score,
            "result": sheet.result,
            "settled": outcome.settled,
            "author": quiz.author,
            "log": outcome.log,
            "questions": [_taught(number, grade) for number, grade in enumerate(sheet.grades, 1)],
        }
    )
    return int(outcome.blocked)


def _no_quiz(reason: str, exit_code: int = 0) -> int:
    print_json({"version": FORMAT_VERSION, "quiz": None, "reason": reason, "questions": []})
    return exit_code


def _asked(number: int, question: Question, verbose: bool) -> dict[str, Any]:
    optional = {
        "options": dict(zip(LETTERS, question.options, strict=False)),
        "excerpt": vars(question.excerpt) if question.excerpt else None,
        "concepts": question.concepts if verbose else None,
    }
    shown = {name: value for name, value in optional.items() if value}
    return {"id": str(number), "type": question.type, "prompt": question.prompt, **shown}


def _taught(number: int, grade: Grade) -> dict[str, Any]:
    question = grade.question
    is_open = question.type == "open"
    return {
        "id": str(number),
        "points": grade.points,
        "answer": grade.answer,
        "correct": LETTERS[question.answer] if question.type == "choice" else question.key or None,
        "explanation": question.explanation,
        "evidence": [item.location for item in question.evidence],
        **({"covered": grade.covered, "missed": grade.missed} if is_open else {}),
    }
