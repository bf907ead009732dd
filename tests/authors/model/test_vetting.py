import random

import pytest

from knowledge_check.quiz.vetting import Unfit, overlap, vet, vet_question
from tests.authors.model.samples import CHOICE, OPEN, question

SHIFT = ["Before, but not now", "Now, but not before", "Both before and now", "Neither before nor now"]
SHORT = {**CHOICE, "type": "short", "prompt": "Is the limit 50 or 51?", "accept": ["50"]}


def vetted(material, *questions):
    return vet(questions, material, random.Random(0))


@pytest.mark.parametrize(
    "options",
    [
        CHOICE["options"],
        SHIFT,
        ["Cached, logged", "Cached, not logged", "Not cached, logged", "Not cached, not logged"],
        ["`reconcile_outstanding_wallet_balances_nightly`", "`pay`", "`ship`", "`cancel`"],
        ["reconcile_outstanding_wallet_balances_nightly", "pay", "ship"],
        [
            "It raises `ValueError('more than was paid for this order')`",
            "It returns `None`",
            "It returns `0`",
        ],
        ["Passes the error on to its caller", "Raises `InvalidSignature`", "Returns `None`"],
        ["`Order`", "`order`", "`ORDER`"],
        ["50", "80", "30", "0"],
        ["It fails because it is late", "It fails because it is large", "It fails because it is a gift"],
        ["Never", "Always", "Once", "Twice"],
        ["A wallet credit", "A card refund", "A voucher"],
    ],
)
def test_sound_options_pass_whichever_is_the_key(material, options):
    for answer, key in enumerate(options):
        fit = vet_question(question(CHOICE, options=options, answer=answer), material, random.Random(answer))
        assert fit.options[fit.answer] == key


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"options": ["The wallet of the person who was given the present", "A card", "Nowhere"]}, "longer"),
        (
            {
                "options": [
                    "受取人のウォレットに全額が入金され、購入者のカードには返金されない",
                    "カード",
                    "なし",
                ]
            },
            "longer",
        ),
        ({"options": ["Wallet, because it is small", "The buyer's own card", "A paper voucher"]}, "a reason"),
        ({"options": ["The wallet", "Always the card", "Never anywhere"]}, "'always'"),
        ({"options": ["Wallet (correct)", "The buyer's card", "A voucher"]}, "marked"),
        ({"options": ["Refunded gift money", "Kept by the shop", "Sent to a bank"]}, "repeats the prompt"),
        ({"options": ["Wallet", "Card", "All of the above"]}, "other options"),
        ({"options": ["Wallet", "Card", "Both A and B"]}, "other options"),
        ({"options": ["Wallet", "wallet.", "Card"]}, "not distinct"),
        ({"options": ["Wallet", "Card"]}, "3 to 6"),
        ({"answer": 4}, "count from 0"),
        ({"explanation": "Option A is right."}, "shuffled"),
        ({"evidence": [{"path": "shop/refund.py", "quote": "if order.is_sale:"}]}, "not a quotation"),
        ({"type": "short", "accept": ["it goes to the wallet of the person who got it"]}, "too long to type"),
        ({**OPEN, "concepts": ["one", "One", "two", "three"]}, "distinct key concepts"),
        (
            {**OPEN, "prompt": "Both routes are covered and a credit is hard to undo. Why?"},
            "own key concepts",
        ),
    ],
)
def test_unfit_questions_say_why(material, changes, reason):
    with pytest.raises(Unfit, match=reason):
        vet_question(question(CHOICE, **changes), material, random.Random(0))


def test_letters_are_taken_off_the_options(material):
    (fit,) = vetted(material, question(CHOICE, options=["A) Wallet", "B) Card", "C) Voucher"])).questions
    assert sorted(fit.options) == ["Card", "Voucher", "Wallet"]


def test_different_questions_on_the_same_line_share_a_quiz(material):
    other_side = question(CHOICE, prompt=CHOICE["prompt"].replace("50", "51"), answer=3)
    questions = [question(CHOICE), other_side, question(SHORT), question(OPEN)]
    assert vetted(material, *questions).rejections == ()
    assert not any(overlap(a, b) for a in questions for b in questions if a is not b)


def test_a_rewording_is_a_repeat(material):
    again = question(CHOICE, prompt="A gift order of 80 is refunded 50. So where does the money go?")
    assert vetted(material, question(CHOICE), again).rejections == (
        "question 2: it repeats an earlier question (1); ask about something else",
    )
    assert overlap(question(CHOICE), again)


def test_one_prompt_may_not_state_another_key(material):
    choice = question(CHOICE, options=["The wallet is credited at once", "The card is refunded later", "No"])
    telling = question(OPEN, prompt="The wallet is credited at once. Why?")
    assert "states the answer to question 1" in vetted(material, choice, telling).rejections[0]
    assert "stated in the prompt of question 1" in vetted(material, telling, choice).rejections[0]
    assert overlap(choice, telling) and overlap(telling, choice)


def test_built_in_questions_on_one_point_are_kept_for_a_retry_but_not_asked_together(material):
    first = question(CHOICE, family="shift", options=SHIFT)
    second = question(CHOICE, family="shift", options=SHIFT, prompt=CHOICE["prompt"].replace("50", "5"))
    assert len(vetted(material, first, second).questions) == 2
    assert overlap(first, second)
