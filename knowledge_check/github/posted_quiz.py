"""One quiz on a pull request, with the lines that it stands for. This is what a comment holds sealed."""

from __future__ import annotations

from dataclasses import asdict, astuple, dataclass
from typing import Any, Literal

from knowledge_check.authors.builtin.author import BuiltinAuthor
from knowledge_check.change.work import Work
from knowledge_check.logbook.log import Checkpoint
from knowledge_check.quiz.question import Question, Tokens
from knowledge_check.quiz.quiz import Quiz, dump_quiz, load_quiz
from knowledge_check.quiz.scoring import Dispute, Grade, Result, Sheet

MOST_FAILURES = 3

# Why a round has no questions.
Impasse = Literal["", "failures", "exhausted", "ungradable"]


@dataclass(frozen=True)
class PostedQuiz:
    quiz: Quiz
    before: str  # the merge base
    head: str
    fingerprint: str  # of the whole diff, which a good result settles
    context: str  # of its statuses
    work: Work
    checkpoint: Checkpoint
    in_scope: tuple[str, ...]
    lenient: bool = False  # it left out lines that were settled outside strict mode
    impasse: Impasse = ""
    sheet: Sheet | None = None  # the answers so far
    developer: str = ""  # who gave them, or who waived
    waiver: str = ""  # the reason
    replaces: int = 0  # the index of the void question, while its replacement is unanswered

    @property
    def asked(self) -> dict[int, Question]:
        """The questions that await an answer, by number."""
        answered = len(self.sheet.grades) if self.sheet else 0
        return dict(list(enumerate(self.quiz.questions, 1))[answered:])

    @property
    def is_gradable(self) -> bool:
        return any(question.gradable for question in self.quiz.questions)

    @property
    def is_self_check(self) -> bool:
        """Anyone can run the built-in author and read its answers, whatever the seal."""
        return self.quiz.author == BuiltinAuthor.name

    @property
    def result(self) -> Result:
        return "override" if self.waiver else self.sheet.result if self.sheet else "ungraded"


def dump_posted(posted: PostedQuiz) -> dict[str, Any]:
    sheet = posted.sheet and {
        "grades": [
            [grade.answer, grade.points, grade.covered, grade.dispute and astuple(grade.dispute)]
            for grade in posted.sheet.grades
        ],
        "pass_mark": posted.sheet.pass_mark,
        "notices": posted.sheet.notices,
        "tokens": astuple(posted.sheet.tokens),
    }
    return vars(posted) | {"quiz": dump_quiz(posted.quiz), "work": asdict(posted.work), "sheet": sheet}


def load_posted(data: Any) -> PostedQuiz | None:
    try:
        quiz = load_quiz(data["quiz"])
        sheet = data["sheet"] and _load_sheet(data["sheet"], quiz)
        parts = {
            "quiz": quiz,
            "work": Work(**data["work"]),
            "in_scope": tuple(data["in_scope"]),
            "sheet": sheet,
        }
        return PostedQuiz(**data | parts)
    except (KeyError, TypeError, ValueError):
        return None


def _load_sheet(data: Any, quiz: Quiz) -> Sheet:
    grades = tuple(
        Grade(question, answer, points, tuple(covered), dispute and Dispute(*dispute))
        for question, (answer, points, covered, dispute) in zip(quiz.questions, data["grades"], strict=False)
    )
    return Sheet(grades, data["pass_mark"], tuple(data["notices"]), Tokens(*data["tokens"]))
