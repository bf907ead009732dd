"""Replies as people type them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge_check.github.commands import read_command
from knowledge_check.github.replies import read_reply
from knowledge_check.quiz.question import Question
from knowledge_check.quiz.scoring import grade_alone

KINDS = {
    "c": Question("choice", "", "", "?", "", (), options=("The wallet", "The card", "A bank", "3 tills")),
    "s": Question("short", "", "", "?", "", (), accept=("50",)),
    "o": Question("open", "", "", "?", "", (), concepts=("x", "y", "z")),
}
ID = "0a1b2c3d"
QUOTED_QUIZ = (
    f"> ## Knowledge check\n> - **A.** The wallet\n> ```text\n> /answer {ID}\n> 1. \n> 2. \n> ```\n\n"
)
SIGNATURES = (
    "\n\n-- \nAlice\n1 Main Street",
    "\n\nSent from my iPhone",
    "\n\nBest regards,\nAlice\n2. floor",
    f"\n\nOn Tue, 5 Jan 2027 at 10:00, github-actions[bot] <\nbot@example.invalid> wrote:\n\n{QUOTED_QUIZ}",
    f"\n\n________________________________\nFrom: bot\nSent: Tuesday\n\n/answer {ID}\n1. \n2. ",
)


def read(body, kinds):
    command = read_command(body)
    assert (command.verb, command.quiz) == ("answer", ID)
    return read_reply(command.text, {number: KINDS[kind] for number, kind in enumerate(kinds, 1)})


@pytest.mark.parametrize(
    "text",
    [
        "\n1. B\n2. C",
        "\n1) b\n2) c",
        "\nQ1: B\nQ2: C",
        "\nQuestion 1 - B\nQuestion 2 - C",
        " 1B 2C",
        " 1b, 2c.",
        "\n1.B 2.C",
        "\n1 B; 2 C",
        "\n1=B/2=C",
        "\n**1.** **B**\n**2. C**",
        "\n`1. B`\n2. `C`",
        "\n- 1. (B)\n- 2. C)",
        "\r\n1.\xa0B\r\n2. C\r\n",
        "\n2. C\n1. B",
        "\n1.\nB\n\n2.\nC",
        "\n### Question 1\nB\n### Question 2\nC",
        "\n1. B. The card\n2. A bank",
        "\n1. B, because it's a gift\n2. C - a guess",
        "\n> 1. Who pays?\n\n1. B\n\n> 2. Why?\n\n2. C\n\nThat was fun.",
        "\n```\n1. B\n2. C\n```",
        "\n1. \n2. \n\n1. B\n2. C",
    ],
)
def test_ways_to_say_b_and_c(text):
    assert read(f"/answer {ID}{text}", "cc").answers == ("B", "C")


@pytest.mark.parametrize(
    "body",
    [
        f"Here you go!\n\n`/answer {ID}`\n1. B\n2. So it is",
        f"**/Answer {ID.upper()}**\n1. B\n2. So it is",
        f"/answer <{ID}>\n1. B\n2. So it is",
        f"/knowledge-check answer {ID}\n1. B\n2. So it is",
        f"```text\n/answer {ID}\n1. B\n2. So it is\n```\nThanks for the quiz",
        f"Question 1\n/answer {ID}\n1. \n2. \n\n/answer {ID}\n1. B\n2. So it is",
    ],
)
def test_ways_to_give_the_command(body):
    assert read(body, "co").answers == ("B", "So it is")


@pytest.mark.parametrize(
    ("text", "kinds", "answers"),
    [
        ("1B 2. 50 3C", "csc", ("B", "50", "C")),
        ("1. 1.5\n2.\n2\n3. -3\n4. 1, 2, 5", "ssss", ("1.5", "2", "-3", "1, 2, 5")),
        ("1. 50, because it is inclusive\n2. `50` (the new cap)\n3. 4 - a guess", "sss", ("50", "`50`", "4")),
        ("1. 50,\n2. 60 - 10", "ss", ("50", "60 - 10")),
        ("1. ?\n2. idk\n3. no idea", "cso", ("?", "?", "no idea")),
        ("1. B\n2. So:\n1. first\n2. A second\n\nDone.", "co", ("B", "So:\n1. first\n2. A second\n\nDone.")),
        ("1. So:\n1. a\n2. b\n2. Then", "oo", ("So:\n1. a\n2. b", "Then")),
        ("1. So:\n1. a\n\n2. Then", "oo", ("So:\n1. a", "Then")),
        ("1. So:\n```\n> x\n2. y\n```\n2. Then", "oo", ("So:\n```\n> x\n2. y\n```", "Then")),
        ("1. So:\n```sql\n--\nx\n```\nDone", "o", ("So:\n```sql\n--\nx\n```\nDone",)),
        ("Thanks!\n1. B", "c", ("B",)),
        ("1. So\n2 retries are made\n2. Then", "oo", ("So\n2 retries are made", "Then")),
        ("1. B\n2. It calls\n/knowledge-check again", "co", ("B", "It calls\n/knowledge-check again")),
    ],
)
def test_values_and_explanations(text, kinds, answers):
    assert read(f"/answer {ID}\n{text}", kinds).answers == answers


@pytest.mark.parametrize(
    ("text", "kinds", "problem"),
    [
        ("1. \n2. ", "co", "Question 1 has no answer"),
        ("1. B", "cs", "Question 2 has no answer"),
        ("1. A or B", "c", "one letter"),
        ("1. A, B", "c", "one letter"),
        ("1. A\nB", "c", "one letter"),
        ("1. A. The card", "c", "one letter"),
        ("1. A gift goes back", "c", "one letter"),
        ("1. It returns 50", "s", "one value"),
        ("1. It returns 60", "s", "one value"),
        ("1. 50 seconds", "s", "one value"),
        ("1. 50 (or 60)", "s", "one value"),
        ("1. E", "c", "from A to D"),
        ("1. A\n1. B\n2. C", "cc", "two different answers"),
        ("1. A\n2. So\n1. B", "co", "two different answers"),
        ("1. A\n2. B", "c", "no question 2"),
        ("1. So:\n1. a\n2. b", "oo", "not clear where"),
        ("1. " + "word " * 700, "o", "at most 3,000"),
    ],
)
def test_what_is_incomplete_or_ambiguous_is_not_guessed(text, kinds, problem):
    reply = read(f"/answer {ID}\n{text}", kinds)
    assert not reply.answers and problem in " ".join(reply.problems)


@pytest.mark.parametrize(
    "body",
    [
        "Use /answer to reply",
        QUOTED_QUIZ,
        "/answer/key.py is new",
        "",
        "Ask Bob for:\n```\n/knowledge-check waive why not\n```",
    ],
)
def test_talk_is_no_command(body):
    assert read_command(body) is None


LABELS = (
    "{}. ",
    "{}) ",
    "Q{}: ",
    "q{} ",
    "**{}.** ",
    "**Q{}:** ",
    "- {}. ",
    "Question {}: ",
    "({}) ",
    "{} - ",
)
sentences = st.lists(st.sampled_from(["the", "cache", "2", "fails", "`x > 1`", "é", "so"]), max_size=5).map(
    lambda words: " ".join(["Then", *words])
)


@st.composite
def explanations(draw):
    item = draw(st.sampled_from(["{}. ", "{}) ", "   {}. ", "- "]))
    points = draw(st.lists(sentences, max_size=6))
    listed = "\n".join(item.format(number) + point for number, point in enumerate(points, 1))
    return "\n\n".join(filter(None, [draw(sentences), listed, draw(st.just("") | sentences)]))


@st.composite
def sheets(draw):
    kinds = draw(st.text("cs", max_size=3)) + draw(st.sampled_from(["c", "o", "oo"]))
    label = draw(st.sampled_from(LABELS))
    meant, lines = [], []
    for number, kind in enumerate(kinds, 1):
        values = {
            "c": st.sampled_from("ABCD"),
            "s": st.sampled_from(["50", "4", "1.5", "None"]),
            "o": explanations(),
        }
        meant.append(draw(values[kind]))
        dress = "{}" if kind == "o" else draw(st.sampled_from(["{}", "**{}**", "`{}`"]))
        typed = meant[-1].lower() if kind == "c" and draw(st.booleans()) else meant[-1]
        lines.append(label.format(number) + dress.format(typed))
    return kinds, meant, lines, label


def as_comment(data, lines):
    above = data.draw(st.sampled_from(["", QUOTED_QUIZ, "Here goes.\n\n"]))
    body = data.draw(st.sampled_from(["\n", "\n\n"])).join([f"{above}/answer {ID}", *lines])
    body += data.draw(st.sampled_from(["", *SIGNATURES]))
    return body.replace("\n", data.draw(st.sampled_from(["\n", "\r\n"])))


@settings(max_examples=300)
@given(sheets(), st.data())
def test_a_whole_sheet_is_read_as_it_was_meant(sheet, data):
    kinds, meant, lines, label = sheet
    reply = read(as_comment(data, lines), kinds)
    if reply.problems:  # only where a list is numbered just as the questions are
        assert kinds.endswith("oo") and f"\n{label.format(len(kinds) - 1)}" in meant[-2]
        assert "not clear where" in reply.problems[0]
        return
    for kind, wanted, got in zip(kinds, meant, reply.answers, strict=True):
        assert (got.strip("*`") if kind == "s" else got) == wanted
        assert grade_alone(KINDS[kind], got).points == grade_alone(KINDS[kind], wanted).points


@settings(max_examples=150)
@given(sheets(), st.data())
def test_a_sheet_with_an_answer_left_out_is_never_graded(sheet, data):
    kinds, _, lines, _ = sheet
    del lines[data.draw(st.integers(0, len(lines) - 1))]
    assert read(as_comment(data, lines), kinds).problems


@given(
    st.text("12345.):-ABq*`> \n\r/", max_size=60) | st.text(max_size=60),
    st.text("cso", min_size=1, max_size=5),
)
def test_any_text_gives_answers_or_problems(text, kinds):
    reply = read(f"/answer {ID}\n{text}", kinds)
    assert len(reply.answers) == (0 if reply.problems else len(kinds))
