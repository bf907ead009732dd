"""A log as Markdown. Everything that a person, a diff or a model wrote stays text."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from knowledge_check.logbook.log import FORMAT_VERSION, Log
from knowledge_check.quiz.not_quizzed import NotQuizzed, by_reason
from knowledge_check.quiz.question import LETTERS
from knowledge_check.quiz.scoring import Grade
from knowledge_check.text.escaping import code_span, fenced, markdown, one_line
from knowledge_check.text.redaction import redact

MOST_PATHS = 200  # in the front matter's list of files in scope


def render_log(log: Log) -> str:
    import yaml  # not needed until the last answer is in

    front_matter = yaml.safe_dump(_front_matter(log), sort_keys=False, allow_unicode=True, width=10_000)
    grades = log.sheet.grades if log.sheet else ()
    blocks = [
        f"# Knowledge check: {_prose(log.work.ticket or log.work.branch or log.quiz_id)}",
        "## Context",
        _context(log),
        _prose(log.brief),
        "## Questions & Answers",
        *(render_grade(number, grade, log.author) for number, grade in enumerate(grades, 1)),
        "" if grades else "No questions were answered.",
        "## Summary",
        _summary(log),
    ]
    return f"---\n{front_matter}---\n\n" + "\n\n".join(filter(None, blocks)) + "\n"


def render_grade(number: int, grade: Grade, author: str = "") -> str:
    """One question, taught. Its own author is named where that is not the quiz's `author`."""
    question = grade.question
    blocks = [f"### {number}. {_prose(question.topic)}: {grade.label}", _prose(question.prompt)]
    blocks.append(
        _bullets(f"{letter}. {_prose(text)}" for letter, text in zip(LETTERS, question.options, strict=False))
    )
    if question.type == "open":
        blocks += ["**Answer given:**", fenced(redact(grade.answer), "text")]
    else:
        blocks += [f"**Answer given:** {_prose(grade.answer)}", f"**Right answer:** {_prose(question.key)}"]
    blocks += [f"**{title}:** {_prose(concepts)}" for title, concepts in grade.concept_lists.items()]
    places = ", ".join(map(code_span, question.locations))
    blocks.append(f"**Why:** {_prose(question.explanation)} ({places})")
    if author and question.author not in ("", author):
        blocks.append(f"**Written by:** {_prose(question.author)}")
    if dispute := grade.dispute:
        blocks.append(f"**Disputed ({dispute.outcome}):** {_prose(dispute.objection) or 'no reason given'}")
        blocks.append(dispute.reason and f"**Reconsidered:** {_prose(dispute.reason)}")
    return "\n\n".join(filter(None, blocks))


def render_not_quizzed(items: Iterable[NotQuizzed]) -> list[str]:
    """A line per reason."""
    return [f"{_prose(reason)}: {paths}" for reason, paths in by_reason(items, 8, code_span).items()]


def _front_matter(log: Log) -> dict[str, Any]:
    grades = [grade for grade in (log.sheet.grades if log.sheet else ()) if not grade.void]
    gaps = [grade for grade in grades if grade.is_gap]
    return {
        "version": FORMAT_VERSION,
        "date": log.date,
        "developer": one_line(log.developer),
        "ticket": one_line(log.work.ticket) or None,
        "checkpoint": log.checkpoint,
        "score": log.score,
        "result": log.result,
        "feature": one_line(log.work.feature) or None,
        "plan": one_line(log.work.plan) or None,
        "quiz": log.quiz_id,
        **({"revision": log.sheet.revision} if log.sheet and log.sheet.revision else {}),
        "author": one_line(log.author) or None,
        "answered": log.answered,
        "fingerprint": log.fingerprint or None,
        "topics": _distinct(grade.question.topic for grade in grades),
        "files": _distinct(path for grade in grades for path in grade.question.paths),
        "gap_topics": _distinct(grade.question.topic for grade in gaps),
        "gap_files": _distinct(path for grade in gaps for path in grade.question.paths),
        "in_scope": _distinct(log.in_scope[:MOST_PATHS]),
    }


def _context(log: Log) -> str:
    work = log.work
    facts = {"Feature": work.feature, "Plan": work.plan, "Branch": work.branch, "Mode": log.mode}
    return _bullets(f"**{name}:** {code_span(value) if value else 'none'}" for name, value in facts.items())


def _summary(log: Log) -> str:
    sheet = log.sheet
    gaps = dict.fromkeys(_prose(grade.question.concept) for grade in (sheet.gaps if sheet else ()))
    asked = {path for grade in (sheet.grades if sheet else ()) for path in grade.question.paths}
    unasked = [NotQuizzed(path, "in scope, but no question") for path in log.in_scope if path not in asked]
    skipped = render_not_quizzed([*unasked, *log.not_quizzed])
    return _bullets(
        [
            f"**Score:** {'none' if log.score is None else f'{log.score}%'}",
            f"**Result:** {log.result}",
            *([] if sheet else [f"**Reason:** {_prose(log.reason) or 'none given'}"]),
            *([f"**Left unanswered:** {sheet.unanswered}"] if sheet and sheet.unanswered else []),
            f"**Gaps:** {'; '.join(gaps) or 'none'}",
            "**Not quizzed:**" + ("".join(f"\n  - {line}" for line in skipped) or " nothing"),
            *(f"**Note:** {_prose(notice)}" for notice in log.notices),
        ]
    )


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _distinct(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(one_line(redact(value)) for value in values))


def _prose(text: str) -> str:
    return markdown(redact(text))
