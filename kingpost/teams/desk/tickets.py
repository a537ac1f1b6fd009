"""What can be read off a ticket with no model: its sender, language, orders and wishes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kingpost.checks.facts import scan
from kingpost.checks.numerals import in_digits
from kingpost.checks.walking import normal
from kingpost.files import usual
from kingpost.files.columns import Columns
from kingpost.teams.desk.wishes import Wish, wish_in
from kingpost.teams.parts.words import in_other_language, is_chinese

COLUMNS = {
    **usual("id", "text", "subject", "order_id", "customer_id", "email"),
    "customer": (*usual("customer")["customer"], "name", "sender"),
    "date": ("created", "created at", "received", "日期", "创建时间", "提交时间"),
}
MAX_CHARACTERS = 20_000
"""A longer ticket is read this far, and is never refunded unattended."""

_NEVER_CAME = re.compile(
    r"(?:never|not|n't) (?:yet |been |even )?(?:arrived?|received?|came|got (?:it|my|the)|"
    r"(?:turn|show)(?:ed)? up|delivered)\b|(?:没有?|未)(?:收到|拿到|送到|到货)"
)
_REFERENCE = re.compile(
    r"(?P<led>(?:order|订单|訂單|单号)\s?(?:number|no\b\.?|id\b|编号|[号號])?\s?(?:is\b|是|为)?[\s:#]{0,3}|#)?"
    r"(?<![a-z0-9.@$¥€£])(?P<id>[a-z0-9][a-z0-9_-]{2,39})(?![a-z0-9@_-]|\.\d)",
    re.IGNORECASE,
)
# A number that only its place in the sentence marks as money: "refund 20", 退20.
_BARE_SUM = re.compile(r"(?:refund(?: me| of)? |退款?)(\d{1,4}(?:\.\d\d?)?)\b(?!-)", re.ASCII)
# 20块 and 二十块 are money, but 两块 is as often two pieces.
_KUAI = re.compile(r"(\d ?|[十百千万][一二三四五六七八九]?)块")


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
        return normal(self.text).lower()

    @property
    def language(self) -> str:
        return "zh" if is_chinese(self.text) else "en"

    @property
    def foreign(self) -> bool:
        """Whether it seems to be in neither English nor Chinese, which the rules are written in."""
        return in_other_language(self.text)

    @property
    def never_came(self) -> bool:
        """Whether it says that something did not arrive."""
        return bool(_NEVER_CAME.search(self.plain))

    def references(self) -> list[str]:
        """What may be order numbers. A short number counts only after "order" or "#"."""
        found = [self.order_id] if self.order_id else []
        for match in _REFERENCE.finditer(normal(self.text)):
            digits = sum(map(str.isdigit, match["id"]))
            dated = re.fullmatch(r"\d{4}-\d\d?-\d\d?", match["id"])
            if digits and not dated and (match["led"] or digits >= 3 + 3 * match["id"].isdigit()):
                found.append(match["id"])
        return list(dict.fromkeys(found))[:50]

    def amounts(self) -> set[float]:
        """The sums of money that the text names, in digits or in words."""
        text = in_digits(_KUAI.sub(r"\1元", self.plain))
        sums = {round(fact.value, 2) for fact in scan(text) if fact.kind == "amount"}
        return sums | set(map(float, _BARE_SUM.findall(text)))

    def wish(self) -> Wish:
        wish = wish_in(self.plain)
        unread = len(self.text) > MAX_CHARACTERS or self.foreign
        return "unclear" if wish == "refund" and unread else wish


_NAMES = Columns(COLUMNS, (), {})
