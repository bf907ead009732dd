"""The author that needs no model: it derives questions from syntax, and abstains when unsure."""

from __future__ import annotations

import itertools
from dataclasses import replace

from knowledge_check.authors.builtin.overview import code_brief, explain_code
from knowledge_check.authors.port import Material
from knowledge_check.isolation import ChildFailed, isolated
from knowledge_check.quiz.not_quizzed import NotQuizzed
from knowledge_check.quiz.question import Question, QuestionSet
from knowledge_check.syntax.languages import grammar_for

SECONDS = 10  # work is bounded by counts well below this; it only stops a parser that hangs


class BuiltinAuthor:
    name = "builtin"

    def write(self, material: Material) -> QuestionSet:
        files = material.change.files
        briefs, about_plans, about_code, explain = [], [], [], None
        left_out = [NotQuizzed(file.path, "too large to analyse") for file in files if file.oversized]
        if material.stage != "plan":
            briefs.append(code_brief(material))
            explain = explain_code(material)
            try:
                about_code = _about_code(material)
            except ChildFailed as failure:
                left_out += [
                    NotQuizzed(f.path, f"could not be analysed: {failure}")
                    for f in files
                    if grammar_for(f.path)
                ]
        if material.stage in ("plan", "mixed"):
            from knowledge_check.authors.builtin import plans

            about_plans = plans.plan_questions(material)
            briefs.append(plans.plan_brief(material))
            explain = explain or plans.explain_plan(material) or explain_code(material)
        mixed = [*itertools.chain(*itertools.zip_longest(about_code, about_plans)), explain]
        questions = tuple(replace(question, author=self.name) for question in mixed if question)
        most = 2 if sum(map(bool, briefs)) > 1 else None  # sentences from each
        brief = " ".join(sentence for sentences in briefs for sentence in sentences[:most])
        return QuestionSet(brief, questions, left_out=tuple(left_out))


def _about_code(material: Material) -> list[Question]:
    code = [file for file in material.change.files if file.kind == "code" and not file.oversized]
    is_parsable = any(grammar_for(file.path) for file in code)
    return isolated(_code_questions, material, seconds=SECONDS) if is_parsable else []


def _code_questions(material: Material) -> list[Question]:
    from knowledge_check.authors.builtin.code import code_questions

    return code_questions(material)
