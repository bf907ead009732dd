"""What did a function stop doing? Removals are the easiest part of a diff to read past."""

from __future__ import annotations

import random
from collections.abc import Iterator

from knowledge_check.authors.builtin import wording
from knowledge_check.authors.builtin.distractors import wrong_options
from knowledge_check.authors.builtin.scene import Candidate
from knowledge_check.authors.builtin.tracing.machine import Event
from knowledge_check.authors.builtin.units import Unit
from knowledge_check.quiz.question import Evidence, Question
from knowledge_check.syntax.functions import last_name
from knowledge_check.syntax.steps import Step


def scope_questions(unit: Unit, added: str, rng: random.Random) -> Iterator[Candidate]:
    """`added` is the text of every added line of the change: a call that turns up there only moved."""
    if not (before := unit.before):
        return
    source = "\n".join(unit.now.rows[unit.lines[0] - 1 : unit.lines[-1]])
    then, now = _deeds(unit, before.body), _deeds(unit, unit.now.body)
    gone = {
        phrase: step
        for phrase, step in then.items()
        if step.line in before.changed
        and before.rows[step.line - 1].strip().removeprefix("await ").startswith(step.text[:5])
        and _name(step) not in source
        and _name(step) not in added
    }
    # With a new call in sight, the old one's work has most likely gone there.
    is_replaced = any(step.kind == "call" and unit.is_new(step) for step in unit.now.body.walk())
    kept = [wording.sentence(phrase) for phrase in then if phrase in now]
    prompt = (
        f"Before this change, {unit.who} in {unit.file} could do each of these. Which does it no longer do?"
    )
    for phrase, step in list(gone.items())[:1] if len(gone) <= 2 and not is_replaced else ():
        if wrong := wrong_options(prompt, wording.sentence(phrase), kept, rng):
            question = Question(
                "choice",
                "scope",
                f"{unit.title}: what it no longer does",
                prompt,
                f"The change takes out the line that {phrase}. The lines that do the others remain.",
                (Evidence(unit.path, before.rows[step.line - 1].strip()[:200], step.line, removed=True),),
                (wording.sentence(phrase), *wrong),
                family="scope",
            )
            yield Candidate(question, 2.6, f"{unit.path}:{unit.name}")


def _deeds(unit: Unit, body: Step) -> dict[str, Step]:
    """Calls made for their effect, and errors raised."""
    statements = (part for step in body.walk() if step.kind == "block" for part in step.parts)
    deeds = (step for step in statements if step.kind in ("call", "raise") and _name(step))
    return {phrase: step for step in deeds if (phrase := wording.action(Event(step), unit.setting.flow))}


def _name(step: Step) -> str:
    return last_name(step.name)
