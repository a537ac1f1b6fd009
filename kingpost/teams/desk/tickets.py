"""What can be read off a ticket with no model: its sender, language, orders and wishes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal
from unicodedata import normalize

from kingpost.files import usual
from kingpost.files.columns import Columns

COLUMNS = {
    **usual("id", "text", "subject", "order_id", "customer_id", "email"),
    "customer": (*usual("customer")["customer"], "name", "sender"),
    "date": ("created", "created at", "received", "日期", "创建时间", "提交时间"),
}
MAX_CHARACTERS = 20_000
"""A longer ticket is read this far, and is never refunded unattended."""

Wish = Literal["refund", "unclear", "none"]

_CHINESE = re.compile(r"[\u3400-\u9fff]")
_REFERENCE = re.compile(
    r"(?P<led>(?:order|订单|单号)\s?(?:number|no\b\.?|id\b|编号|号)?\s?(?:is\b|是|为)?[\s:#]{0,3}|#)?"
    r"(?<![a-z0-9.@$¥€£])(?P<id>[a-z0-9][a-z0-9_-]{2,39})(?![a-z0-9@_-]|\.\d)",
    re.IGNORECASE,
)
_MONEY = re.compile(
    r"[$¥€£] ?(\d[\d,]{0,15}(?:\.\d\d?)?)|(?<![\w.,-])(\d[\d,]{0,15}(?:\.\d\d?)?) ?"
    r"(?:元|块|dollars|euros|yuan|usd|rmb)|"
    r"(?:refund(?: me| of)? |退款?)(\d{1,4}(?:\.\d\d?)?)\b(?!-)",
    re.ASCII,
)
REFUND = re.compile(
    r"refund|reimburs|money back|(?:return|give back) my money|"
    r"退款|退钱|退费|退还|钱退|退我钱|退给我|还我钱"
)
# Each of these is looked for in a clause that speaks of a refund.
_DECLINES = re.compile(
    r"\b(?:no|not|never|nor|dont|without|instead of|rather than|forget|cancel (?:the|my|that) "
    r"refund)\b|n't|(?:(?<![能可])不(?![好了行对符合])|别|无需|无须|没|勿|甭).{0,8}(?:退|钱)|"
    r"(?:取消|撤销|撤回).{0,3}退|退.{0,4}(?:不|算了|免了)"
)
_ONLY_ASKS = re.compile(
    r"\b(?:policy|policies|how long|when|where|status|whether|do you|refundable|"
    r"eligible|thanks? (?:you )?for|already|received (?:the|my)|got (?:the|my)|last time)\b|"
    r"政策|规则|多久|几天|什么时候|进度|到账|是否|支持|已经?退|收到退|上次"
)
_REQUESTS = re.compile(
    r"\b(?:please|pls|plz|want|need|like|demand|expect|request\w*|give|get|have|issue|process|"
    r"send|ask\w*|appreciate|(?:can|could|will|would) you)\b|"
    r"^\W*(?:(?:and|so|just|full|a) )*(?:refund|reimburse|money back)\b|"
    r"请|要|想|给|帮|麻烦|申请|办理|希望|必须|赶紧|马上|立即|尽快|直接|可以|能|吧|^\W*(?:退货|全额)?退[款钱]\W*$"
)
# And these in its whole sentence.
_HEDGES = re.compile(
    r"\b(?:if(?! possible| you (?:can|could))|unless|otherwise|or|either|might|maybe|in case|"
    r"partial\w*|half|part of|one of|difference|shipping (?:fee|cost|charge)s?|postage|"
    r"delivery (?:fee|charge)s?|refund (?:me )?(?:for )?(?:the |my )?shipping)\b|\d%|"
    r"如果|要是|假如|万一|否则|不然|再不|的话|或|还是|考虑|部分|一半|其中|差价|运费|邮费"
)
_RETRACTS = re.compile(
    r"never ?mind|scratch that|(?:i'll|i will|decided to) keep|(?:ex)?change it instead|"
    r"(?:replacement|exchange) instead|算了|不退了|不用了|留着|"
    r"(?:just|only) (?:want|need)(?! (?:a|my|the) (?:full )?(?:refund|money))|"
    r"i'd rather|i would rather|prefer|只[想要](?!退)|宁愿"
)
# A new clause begins where a denial before it cannot reach: "it won't start I want a refund".
_TURN = re.compile(
    r"[,:;]| - |\b(?:but|so|because|since|as)\b|\band (?=i\b|would|want|need|please)|"
    r"(?<!said)(?<!say)(?<!that)(?<!think)(?<!sure)(?<!mean) (?=i (?:want|need|would)|i'd like)|"
    r"但是?|所以|因为|(?<![申说是])(?=请|我要|麻烦)"
)


@dataclass(frozen=True, slots=True)
class Ticket:
    """The fields that the desk reads. Any other column, a category among them, is left out."""

    text: str
    order_id: str = ""
    customer: str = ""
    customer_id: str = ""
    email: str = ""
    date: str = ""

    @classmethod
    def of(cls, input: Any) -> "Ticket":
        """From plain text, or from a row whose columns have any of their usual names."""
        if not isinstance(input, Mapping):
            return cls(str(input)[: MAX_CHARACTERS + 1].strip())
        cells = ("" if cell is None else str(cell).strip() for cell in input.values())
        row = dict(zip(_NAMES.names(list(input)), cells, strict=True))
        text = "\n".join(filter(None, [row.get("subject"), row.get("text")]))
        fields = ("order_id", "customer", "customer_id", "email", "date")
        return cls(text[: MAX_CHARACTERS + 1], *(row.get(name, "")[:200] for name in fields))

    @property
    def sender(self) -> dict[str, str]:
        known = {"customer": self.customer, "customer_id": self.customer_id, "email": self.email}
        return {field: value for field, value in known.items() if value}

    @property
    def plain(self) -> str:
        return normalize("NFKC", self.text).replace("’", "'").lower()

    @property
    def language(self) -> str:
        words = len(re.findall(r"[a-z]{2,}", self.plain))
        return "zh" if len(_CHINESE.findall(self.text)) > words else "en"

    def references(self) -> list[str]:
        """What may be order numbers. A short number counts only after "order" or "#"."""
        found = [self.order_id] if self.order_id else []
        for match in _REFERENCE.finditer(normalize("NFKC", self.text)):
            digits = sum(map(str.isdigit, match["id"]))
            dated = re.fullmatch(r"\d{4}-\d\d?-\d\d?", match["id"])
            if digits and not dated and (match["led"] or digits >= 3 + 3 * match["id"].isdigit()):
                found.append(match["id"])
        return list(dict.fromkeys(found))[:50]

    def amounts(self) -> set[Decimal]:
        """The sums of money that the text names."""
        return {Decimal("".join(found).replace(",", "")) for found in _MONEY.findall(self.plain)}

    def wish(self) -> Wish:
        """Whether the sender plainly asks for their money back. Money moves on nothing less."""
        asks = declines = vague = False
        for sentence in re.split(r"[!?。\n]|\.(?!\d)", self.plain):
            if not REFUND.search(sentence):
                continue
            hedged = _HEDGES.search(sentence)
            for clause in filter(REFUND.search, _TURN.split(sentence)):
                if _DECLINES.search(clause):
                    declines = True
                elif not _ONLY_ASKS.search(clause):
                    plainly = bool(_REQUESTS.search(clause)) and not hedged
                    asks, vague = asks or plainly, vague or not plainly
        doubt = declines or _RETRACTS.search(self.plain) or len(self.text) > MAX_CHARACTERS
        return "refund" if asks and not doubt else "unclear" if asks or vague else "none"


_NAMES = Columns(COLUMNS, (), {})
