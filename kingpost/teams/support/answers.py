"""The typed answers of the order and policy workers, and the reply that code makes of them."""

import re
from typing import Any, Literal

from pydantic import BaseModel

from kingpost.memory.terms import is_foreign, terms
from kingpost.teams.desk.orders import UNKNOWN
from kingpost.teams.parts.money import with_currency
from kingpost.teams.parts.prose import speaker

ABOUT_AN_ORDER = re.compile(
    r"\b(?:(?:my|the|this|that) (?:\w+ )?(?:orders?|parcels?|packages?|purchases?|delivery)|"
    r"where(?:'s| is| are) my|track\w*|ordered|bought|it|them|arrive\w*)\b|"
    r"订单|包裹|快递|物流|到哪|发货了|我买|它|这个|那个|这单",
    re.IGNORECASE,
)
# Words that any message about an order has, which therefore point to no part of the policy.
_EVERYDAY = frozenset(
    terms(
        "order item parcel package status track tracking get got want need know like tell please "
        "thanks hello hi help still yet not no long much many take now just working days policy "
        "back day send shop one 订单 商品 可以 我们 多久 请问 政策 问题 需要"
    )
)
_STATUS = {
    "processing": ("has not shipped yet", "尚未发货"),
    "shipped": ("is on its way", "已发货，正在运输途中"),
    "delivered": ("was delivered", "已签收"),
    "lost": ("is marked as lost", "在运输中丢失"),
    "returned": ("was returned", "已退货"),
    "refunded": ("is marked as refunded", "状态为已退款"),
    "cancelled": ("is marked as cancelled", "状态为已取消"),
    UNKNOWN: ("has no status on record", "暂无状态记录"),
}
_FACTS = {"name": "姓名", "address": "地址", "phone": "电话"}
SHOWN = 5

WANTS_ACTION = re.compile(
    r"\b(?:(?:please|want to|like to|need to|(?:can|could) you) (?:cancel|refund|return|exchange|"
    r"change|replace)|(?:want|like|need) (?:a|my) (?:refund|replacement|money)|"
    r"(?:speak|talk) (?:to|with))\b|^\W*(?:cancel|refund) |"
    r"\b(?:(?:charged|billed) (?:me )?twice|double[- ]charged|overcharged)\b|重复扣|多扣|扣了两|"
    r"(?:我要|我想|帮我|给我|请(?!问)|申请)(?:退|换|取消|修改|改)|人工|投诉",
    re.IGNORECASE,
)
PLEASANTRY = re.compile(
    r"(?:(?:hi|hello|hey|thanks|thank you|ok|okay|bye|你好|您好|谢谢|好的|在吗)\W*){1,4}", re.I
)
AT_YOUR_SERVICE = (
    "I am glad to help with your orders and our policies.",
    "很高兴为您服务，订单和售后政策都可以问我。",
)
HANDED_ON = (
    "I cannot make changes myself, so this needs a colleague.",
    "我无法直接办理，需要由人工客服处理。",
)
CANNOT_ANSWER = (
    (
        "I found no answer to that, so it needs a colleague.",
        "这个问题我没有查到答案，需要由人工客服处理。",
    ),
    (
        "I could not look everything up, so this needs a colleague.",
        "部分信息暂时无法查询，需要由人工客服处理。",
    ),
)


class OrderAnswer(BaseModel):
    kind: Literal["order"] = "order"
    outcome: Literal["found", "not_found", "not_signed_in", "not_asked"]
    orders: list[dict[str, Any]] = []
    more: int = 0
    unknown: list[str] = []
    """Numbers that the message quotes and that are not this customer's."""


class Quote(BaseModel):
    source: str
    text: str


class PolicyAnswer(BaseModel):
    kind: Literal["policy"] = "policy"
    quotes: list[Quote] = []


class Reply(BaseModel):
    reply: str
    orders: list[str]
    sources: list[str]
    needs_human: bool
    written_by: Literal["model", "code"]


def relevant(question: str, passages: list[Quote]) -> list[Quote]:
    """Search always gives something. Keep the passages, two at most, that share the question's
    own words, in its language if there are any."""
    words = {term for term in terms(question) if term not in _EVERYDAY and not term.isdigit()}
    words = {term for term in words if len(term) > 1 or term in "退换修"}
    passages = [p for p in passages if is_foreign(p.text) == is_foreign(question)] or passages

    def score(passage: Quote) -> int:
        heading = passage.text.partition("\n")[0].rpartition(" > ")[2]
        return len(words & set(terms(passage.text))) + 2 * len(words & set(terms(heading)))

    kept: list[Quote] = []
    while len(kept) < 2 and passages and score(best := max(passages, key=score)) > len(kept):
        kept.append(best)
        words -= set(terms(best.text))
    return kept


def draft(
    order: OrderAnswer | None,
    policy: PolicyAnswer | None,
    noted: dict[str, str],
    recalled: dict[str, str | None],
    chinese: bool,
) -> list[str]:
    """The paragraphs of a reply. With none, nothing that was found answers the message."""
    say, parts = speaker(chinese), []
    for key, value in noted.items():
        parts.append(
            say(f"I will remember your {key}: {value}.", f"您的{_FACTS[key]}：{value}，已记下。")
        )
        if key == "address":
            parts[-1] += say(" Orders already placed keep theirs.", "已下的订单仍使用原地址。")
    for key, known in recalled.items():
        parts.append(
            say(f"The {key} that you gave is {known}.", f"您留的{_FACTS[key]}是：{known}。")
            if known
            else say(f"I have no {key} from you.", f"我这里没有您的{_FACTS[key]}。")
        )
    if order:
        parts += [_order(facts, chinese) for facts in order.orders]
        if order.more:
            parts.append(
                say(
                    f"You have {order.more} more. Give me a number to see one.",
                    f"您还有 {order.more} 个订单，告诉我订单号即可查询。",
                )
            )
        if order.outcome == "not_signed_in":
            parts.append(
                say(
                    "Please sign in so that I can look at your orders.",
                    "请先登录，我才能查询您的订单。",
                )
            )
        elif numbers := ", ".join(order.unknown):
            parts.append(
                say(
                    f"I cannot find {numbers} among your orders.", f"您的订单中没有找到 {numbers}。"
                )
            )
        elif order.outcome == "not_found":
            parts.append(say("I find no orders on your account.", "您的账户下没有找到订单。"))
    for quote in policy.quotes if policy else ():
        text = " ".join(quote.text.replace("\n", say(": ", "："), 1).split())
        parts.append(say(f"{text} (Source: {quote.source})", f"{text}（来源：{quote.source}）"))
    return parts


def _order(facts: dict[str, Any], chinese: bool) -> str:
    known = {key: value for key, value in facts.items() if value != UNKNOWN}
    status = facts["status"]
    state = _STATUS.get(status, (f"has the status {status}", f"状态为{status}"))[chinese]
    price = with_currency(known["amount"], known.get("currency", "")) if "amount" in known else ""
    about = ", ".join(filter(None, [known.get("item"), price]))
    parcel = " ".join(known[key] for key in ("carrier", "tracking") if key in known)
    day = known.get("delivered") if status == "delivered" else None
    if chinese:
        text = f"订单 {facts['order_id']}{f'（{about}）' if about else ' '}{state}"
        return (
            text
            + (f"，签收日期 {day}" if day else "")
            + (f"。物流：{parcel}。" if parcel else "。")
        )
    text = f"Order {facts['order_id']}{f' ({about})' if about else ''} {state}"
    return text + (f" on {day}" if day else "") + (f". Tracking: {parcel}." if parcel else ".")
