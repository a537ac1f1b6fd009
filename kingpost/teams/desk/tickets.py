"""What can be read off a ticket with no model: its sender, language, orders and wishes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from unicodedata import normalize

from kingpost.files import usual
from kingpost.files.columns import Columns
from kingpost.teams.desk.wishes import Wish, wish_in

COLUMNS = {
    **usual("id", "text", "subject", "order_id", "customer_id", "email"),
    "customer": (*usual("customer")["customer"], "name", "sender"),
    "date": ("created", "created at", "received", "日期", "创建时间", "提交时间"),
}
MAX_CHARACTERS = 20_000
"""A longer ticket is read this far, and is never refunded unattended."""

_CHINESE = re.compile(r"[\u3400-\u9fff]")
_KANA = re.compile(r"[\u3041-\u30fa]{2}")
_OTHER_SCRIPT = re.compile(r"[^\W\d_a-z\u00c0-\u024f\u3400-\u9fff]")
_ENGLISH = re.compile(
    r"\b(?:the|i|my|it|is|to|and|you|your|of|for|this|that|not|has|have|on|with|please|order|"
    r"refund|where|what|when|how|can|are|after|at|from|but|very|now|\w{3,}(?:ed|ing))\b"
)
# Common in Spanish, Portuguese, French, Italian, German or Dutch, and not words of English.
_EUROPEAN = re.compile(
    r"\b(?:el|la|los|que|por|mi|una?|est[aá]?|quiero|pedido|n[aã]o|meu|quero|je|le|les|une|pas|mon|"
    r"commande|il|non|mio|ordine|ich|und|der|das|ist|nicht|meine?|bitte|bestellung|ik|het|een|niet|"
    r"mijn|re?e?mbols\w+|rimbors\w+|rembours\w+|\w*erstatt\w+)\b"
)
_NEVER_CAME = re.compile(
    r"(?:never|not|n't) (?:yet |been |even )?(?:arrived?|received?|came|got (?:it|my|the)|"
    r"(?:turn|show)(?:ed)? up|delivered)\b|(?:没有?|未)(?:收到|拿到|送到|到货)"
)
_REFERENCE = re.compile(
    r"(?P<led>(?:order|订单|訂單|单号)\s?(?:number|no\b\.?|id\b|编号|[号號])?\s?(?:is\b|是|为)?[\s:#]{0,3}|#)?"
    r"(?<![a-z0-9.@$¥€£])(?P<id>[a-z0-9][a-z0-9_-]{2,39})(?![a-z0-9@_-]|\.\d)",
    re.IGNORECASE,
)
_MONEY = re.compile(
    r"[$¥€£] ?(\d[\d,]{0,15}(?:\.\d\d?)?)|(?<![\w.,-])(\d[\d,]{0,15}(?:\.\d\d?)?) ?"
    r"(?:元|块|dollars|euros|yuan|usd|rmb)|"
    r"(?:refund(?: me| of)? |退款?)(\d{1,4}(?:\.\d\d?)?)\b(?!-)",
    re.ASCII,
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
        chinese = len(_CHINESE.findall(self.text)) > words and not _KANA.search(self.text)
        return "zh" if chinese else "en"

    @property
    def foreign(self) -> bool:
        """Whether it seems to be in neither English nor Chinese, which the rules are written in."""
        text = self.plain
        if len(_OTHER_SCRIPT.findall(text)) > sum(map(str.isalpha, text)) / 4:
            return True
        if self.language == "zh":
            return False
        english, words = len(_ENGLISH.findall(text)), len(re.findall(r"\b[^\W\d]{2,}\b", text))
        return len(_EUROPEAN.findall(text)) > english or (not english and words > 6)

    @property
    def never_came(self) -> bool:
        """Whether it says that something did not arrive."""
        return bool(_NEVER_CAME.search(self.plain))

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
        wish = wish_in(self.plain)
        unread = len(self.text) > MAX_CHARACTERS or self.foreign
        return "unclear" if wish == "refund" and unread else wish


_NAMES = Columns(COLUMNS, (), {})
