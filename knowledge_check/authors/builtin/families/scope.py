"""What did a function stop doing? Removals are the easiest part of a diff to read past."""

from __future__ import annotations

from collections.abc import Iterator

from knowledge_check.authors.builtin import describe
from knowledge_check.authors.builtin.analysis import Analysis
from knowledge_check.authors.builtin.changed_function import ChangedFunction
from knowledge_check.authors.builtin.distractors import wrong_options
from knowledge_check.authors.builtin.ranking import Candidate
from knowledge_check.authors.builtin.tracing.interpreter import Event
from knowledge_check.quiz.question import Question
from knowledge_check.syntax.functions import last_name
from knowledge_check.syntax.steps import Step


def questions(analysis: Analysis) -> Iterator[Candidate]:
    function = analysis.function
    # With a new call in sight, the old one's work has most likely gone there.
    is_replaced = any(step.kind == "call" and function.is_new(step) for step in function.now.body.walk())
    if not (before := function.before) or is_replaced:
        return
    # A call that turns up on any added line only moved.
    source = "\n".join(
        [*function.now.rows[function.lines[0] - 1 : function.lines[-1]], function.moved.added_text]
    )
    then, now = _effects(function, before.body), _effects(function, function.now.body)
    gone = [
        (phrase, step)
        for phrase, step in then.items()
        if step.line in before.changed
        and before.rows[step.line - 1].strip().removeprefix("await ").startswith(step.text[:5])
        and last_name(step.name) not in source
    ]
    if not 0 < len(gone) <= 2:
        return
    (phrase, step), kept = gone[0], [describe.sentence(phrase) for phrase in then if phrase in now]
    prompt = f"Before this change, {function.who} in {function.file} could do each of these. "
    prompt += "Which does it no longer do?"
    if wrong := wrong_options(prompt, key := describe.sentence(phrase), kept, analysis.rng):
        concept = f"{function.title}: what it no longer does"
        lesson = f"The change takes out the line that {phrase}. The lines that do the others remain."
        question = Question(
            "choice", "scope", concept, prompt, lesson, (before.quote(step.line),), (key, *wrong)
        )
        yield function.candidate(question, 2.6)


def _effects(function: ChangedFunction, body: Step) -> dict[str, Step]:
    """Calls made for their effect, and errors raised."""
    statements = (part for step in body.walk() if step.kind == "block" for part in step.parts)
    effects = (step for step in statements if step.kind in ("call", "raise") and last_name(step.name))
    return {
        phrase: step for step in effects if (phrase := describe.action(Event(step), function.context.flow))
    }
