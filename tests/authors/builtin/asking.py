"""Write a change, and get the built-in author's vetted questions about it."""

import random

from knowledge_check.authors.builtin.author import BuiltinAuthor
from knowledge_check.authors.port import Material
from knowledge_check.quiz.vetting import vet

REFUND = """\
def refund(order, amount):
    if amount > order.total:
        raise RefundError("too large")
    ledger.record(order, amount)
    return gateway.refund(order, amount)
"""
GIFT_REFUND = REFUND.replace(
    "    return",
    "    if order.is_gift and amount <= 50:\n        return wallet.credit(order.user, amount)\n    return",
)


def asked(change, **options):
    material = Material(change, **{"closed": 15, **options})
    written = BuiltinAuthor().write(material)
    vetted = vet(written.questions, material, random.Random(0))
    assert not [item for item in written.left_out if "analysed" in item.reason]
    assert not [reason for reason in vetted.rejections if "longer" not in reason]
    return list(vetted.questions)


def keys(questions):
    """Each graded question's prompt, with its right answer."""
    return {
        question.prompt: question.options[question.answer] if question.options else question.accept[0]
        for question in questions
        if question.gradable
    }
