"""The typed answers of the order and policy workers, and the reply that code makes of them."""

from typing import Any, Literal

from pydantic import BaseModel

from kingpost.teams.desk.orders import UNKNOWN
from kingpost.teams.parts.money import with_currency
from kingpost.teams.parts.prose import speaker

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

AT_YOUR_SERVICE = (
    "I am glad to help with your orders and our policies.",
    "很高兴为您服务，订单和售后政策都可以问我。",
)
HANDED_ON = (
    "This needs a colleague, so I am passing it on.",
    "这件事需要由人工客服处理，我这就为您转接。",
)
URGENT = (
    "I am very sorry to hear this. I am passing it to a colleague as urgent.",
    "非常抱歉。我马上为您加急转给人工客服。",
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
    answered: list[str] = []
    """The clauses of the message that the quotes answer."""


class Reply(BaseModel):
    reply: str
    orders: list[str]
    sources: list[str]
    needs_human: bool
    urgent: bool = False
    reason: str = ""
    """Why a person is needed."""
    written_by: Literal["model", "code"]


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
                    f"I cannot match {numbers} to your details.",
                    f"我无法确认 {numbers} 是您的订单。",
                )
            )
        elif order.outcome == "not_found":
            parts.append(
                say("I cannot match an order to your details.", "凭现有信息，我无法确认您的订单。")
            )
    for quote in policy.quotes if policy else ():
        text = quote.text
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
