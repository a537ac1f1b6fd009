"""What can be read off a ticket with no model: its sender, language, orders and sums."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from kingpost.checks.facts import scan
from kingpost.checks.language import is_foreign
from kingpost.checks.numerals import in_digits
from kingpost.checks.walking import normal
from kingpost.files import flatten, usual
from kingpost.files.columns import Columns
from kingpost.teams.desk.forms import unsigned
from kingpost.teams.desk.mail import split
from kingpost.teams.parts.words import is_chinese

COLUMNS = {
    **usual("id", "text", "subject", "order_id", "customer_id", "email"),
    "customer": (*usual("customer")["customer"], "name", "sender"),
    "date": ("created", "created at", "received", "日期", "创建时间", "提交时间"),
}
# Where help desks and marketplaces keep a field, for a ticket that lacks the usual names.
_ELSEWHERE = {
    "text": "description text, text body, text plain body, text description, text text, "
    "text comment body, comment body, body text, html body",
    "subject": "text subject",
    "email": "customer email, requester email, contact email, user email, sender email, "
    "from email, from address, from, via source from address, text requester email",
    "customer": "customer name, requester name, contact name, via source from name, 买家会员名, "
    "买家昵称, 买家旺旺, 会员名",
    "order_id": "order name, order id name, order id number, order id id, custom fields order id, "
    "custom fields order number, custom fields cf order id, custom fields cf order number, "
    "主订单编号",
}
MAX_CHARACTERS = 20_000
"""A longer ticket is read this far, and goes to a person."""
MAX_MARKUP = 500_000

_REPLY = re.compile(r"(?:re|fwd?|aw|回复|答复|转发|回覆) ?[:：]", re.IGNORECASE)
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
    quoted: str = ""
    """Earlier mail. It may name the order, and is never a request."""
    length: int = 0
    """Of the sender's own words, before they were cut to the limit."""
    answered: bool = False
    """It is a thread, and nothing shows that the customer wrote its last message."""

    @classmethod
    def of(cls, input: Any) -> "Ticket":
        """From plain text, or from a row whose columns have any of their usual names."""
        given = input if isinstance(input, Mapping) else {"text": str(input)}
        row = _fields(given)
        *earlier, (body, theirs) = [(row.get("text", ""), True), *_thread(given)]
        text, quoted = split(body[:MAX_MARKUP])
        old = [quoted, *(words for words, _ in earlier if words != body)]
        subject = row.get("subject", "")
        if _REPLY.match(subject) or any(old):
            old.append(subject)
        else:
            text = f"{subject}\n\n{text}".strip()
        fields = ("order_id", "customer", "customer_id", "email", "date")
        return cls(
            text[:MAX_CHARACTERS],
            **{name: row.get(name, "")[:200] for name in fields},
            quoted="\n".join(old).strip()[:MAX_CHARACTERS],
            length=len(body) if len(body) > MAX_MARKUP else len(text),
            answered=not theirs,
        )

    @property
    def sender(self) -> dict[str, str]:
        known = {"customer": self.customer, "customer_id": self.customer_id, "email": self.email}
        return {field: value for field, value in known.items() if value}

    @property
    def plain(self) -> str:
        return normal(self.text).lower()

    @property
    def language(self) -> Literal["en", "zh"]:
        return "zh" if is_chinese(self.text) else "en"

    @property
    def foreign(self) -> bool:
        """Whether it seems to be in neither English nor Chinese, which the rules are written in."""
        return is_foreign(normal(self.text))

    def unsigned(self) -> "Ticket":
        """Without the post and the firm in its signature, whose words may read as anything."""
        return replace(self, text=unsigned(self.text, self.customer))

    def references(self) -> list[str]:
        """What may be order numbers, in the sender's own words or the ticket's column."""
        return list(dict.fromkeys(filter(None, [self.order_id, *references_in(self.text)])))

    def amounts(self) -> set[float]:
        """The sums of money that the text names, in digits or in words."""
        text = in_digits(_KUAI.sub(r"\1元", self.plain))
        sums = {round(fact.value, 2) for fact in scan(text) if fact.kind == "amount"}
        return sums | set(map(float, _BARE_SUM.findall(text)))


def references_in(text: str) -> list[str]:
    """What may be order numbers. A short number counts only after "order" or "#"."""
    found = []
    for match in _REFERENCE.finditer(normal(text)):
        digits = sum(map(str.isdigit, match["id"]))
        dated = re.fullmatch(r"\d{4}-\d\d?-\d\d?", match["id"])
        if digits and not dated and (match["led"] or digits >= 3 + 2 * match["id"].isdigit()):
            found.append(match["id"])
    return list(dict.fromkeys(found))[:50]


def _fields(given: Mapping[str, Any]) -> dict[str, str]:
    named = dict(zip(_NAMES.names(list(given)), given.values(), strict=True))
    plain = {k: v for k, v in named.items() if v is not None and not isinstance(v, Mapping | list)}
    row = {name: str(cell).strip() for name, cell in plain.items()}
    if lacking := [name for name in _ELSEWHERE if not row.get(name)]:
        leaves = {_spaced(key): cell for key, cell in flatten(named).items() if cell}
        for name in lacking:
            places = (place for place in _ELSEWHERE[name].split(", ") if place in leaves)
            row[name] = next((str(leaves[place]).strip() for place in places), "")
    # As a mail program writes a sender: Ann Lee <ann@example.com>.
    for name in ("customer", "email"):
        if both := re.fullmatch(r'"?([^<>"]*?)"? ?<([^<>\s]+@[^<>\s]+)>', row[name][:400]):
            row["email"] = row["email"] if name == "customer" and row["email"] else both[2]
            row["customer"] = both[1] if name == "customer" else row["customer"] or both[1]
    return row


def _thread(given: Mapping[str, Any]) -> list[tuple[str, bool]]:
    """The messages of a Zendesk or Freshdesk thread, and whether each is the customer's."""
    messages = given.get("comments") or given.get("conversations")
    requester = given.get("requester_id", ...)
    return [
        (
            str(m.get("body") or m.get("body_text") or m.get("html_body") or "").strip(),
            m.get("incoming") is True or m.get("author_id") == requester,
        )
        for m in (messages if isinstance(messages, list) else ())
        if isinstance(m, Mapping)
    ]


def _spaced(key: str) -> str:
    return re.sub(r"[\s_.-]+", " ", key.casefold())


_NAMES = Columns(COLUMNS, (), {})
