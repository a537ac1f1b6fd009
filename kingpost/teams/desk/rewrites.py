"""What a model's rewrite of a drafted reply has to keep, and may not add."""

import re
from collections.abc import Iterable
from decimal import Decimal

from kingpost.checks.language import is_foreign
from kingpost.teams.parts.words import is_chinese

_REFUND = re.compile(
    r"refund|reimburs|money|pa(?:y|id)(?: \w+)? back|退[款钱费还回给]|[钱款]退|返还"
)
_GIFT = re.compile(
    r"compensat|voucher|coupon|credit|discount|replace|free of charge|for free|"
    r"赔|补偿|优惠券|代金券|折扣|补发|重发|换新|更换|免费"
)
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_SCAFFOLD = re.compile(r"[\[\]{}<>【】]|```|\bdraft\b|草稿", re.IGNORECASE)


def objection(reply: str, draft: str, essentials: Iterable[str]) -> str | None:
    """Why a model's rewrite of a draft cannot be sent. Only code speaks of money."""
    if any(test(reply) != test(draft) for test in (is_chinese, is_foreign)):
        return "The reply is not in the language of the draft."
    if lost := [words for words in essentials if words in draft and words not in reply]:
        return f"The reply must hold this, word for word: {' '.join(lost)}"
    # The ticket is no source for a number: a sum or a date in it may be the customer's demand.
    if added := _numbers(reply) - _numbers(draft):
        return f"The reply has the number {min(added)}, which the draft has not."
    if len(_SCAFFOLD.findall(reply)) > len(_SCAFFOLD.findall(draft)):
        return "Give only the finished reply, with no placeholder, markup or note."
    if not len(draft) / 4 <= len(reply) <= 2 * len(draft) + 200:
        return "The reply must be about as long as the draft."
    for promise in (_REFUND, _GIFT):
        if len(promise.findall(reply.lower())) > len(promise.findall(draft.lower())):
            return "The reply says more about refunds or compensation than the draft does."
    return None


def _numbers(text: str) -> set[Decimal]:
    return set(map(Decimal, _NUMBER.findall(text)))
