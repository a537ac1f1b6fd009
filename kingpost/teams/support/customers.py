"""Who is writing, which orders are theirs, and what they say about themselves."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kingpost.memory.terms import terms
from kingpost.teams.desk.exports import IDENTITY, order_key
from kingpost.teams.desk.orders import Order, Orders, identity

_REST = r"((?:[^.!?。！？\n]|\.(?=\S)){2,200})"
_STATED = {
    "name": r"(?:my name is|我的名字是|我叫)\s?"
    r"([^,.!?，。！？\n]{1,40}?)(?= and |[,.!?，。！？\n]|$)",
    "address": (
        r"(?:my (?:new |shipping |delivery |home )*address is(?: now)? "
        r"(?=\d|[A-Za-z]+\.? ?\w*,? \d)|"
        r"i(?:'ve| have)? moved to |我的?新?(?:收货)?地址(?:是|改成了?|改为)[:：]?|我搬到了?)"
        rf"(?!什么|哪|多少|不是|错|对){_REST}"
    ),
    "phone": r"(?:my (?:new )?(?:phone|mobile)(?: number)? is|我的?(?:电话|手机)(?:号码?)?是)"
    r"\s?([+\d][\d -]{5,20}\d)",
}
_ASKED = {
    "name": r"what(?:'s| is) my name|我叫什么|我的名字是什么",
    "address": r"(?:what|which)\b[^.?!]{0,30}(?:my address|address do you have)|"
    r"我的.{0,4}地址是?(?:什么|哪|多少)",
    "phone": r"what\b[^.?!]{0,30}my (?:phone|mobile)|我的(?:电话|手机).{0,3}(?:什么|多少)",
}
# "My name is spelled wrong" and 我叫了快递 give no name.
_NO_NAME = re.compile(
    r"^(?:on|in|at|a|the|no|also|still|now|different)\b|\b(?:not|my|your|wrong\w*|incorrect\w*|"
    r"(?:mis)?spel[lt]\w*|missing|written|printed|show\w*)\b|"
    r"^[了的过他她你不人车写]|[错吗么啥]|快递|客服|^[\u3400-\u9fff]{5}|(?:\S+ ){5}",
    re.I,
)
_NEXT_CLAUSE = re.compile(
    r",? (?:and|but|so) (?:i|can|could|please|where|what|when|how)\b|[，,](?:请|我|能|可以|麻烦)",
    re.I,
)


class OrderBook(Orders):
    """An orders file that answers only for an order's owner."""

    def __init__(self, path: Path | None, encoding: str | None = None) -> None:
        super().__init__(path, encoding)
        self._owned: dict[tuple[str, str], list[Order]] = defaultdict(list)
        for order in self:
            for pair in order.owner.items():
                self._owned[pair].append(order)

    def owned(self, user: str | None, sender: Mapping[str, str]) -> list[Order]:
        """The orders of the run's user or, with no user, of the sender whom a dict input names."""
        theirs = {
            order.facts["order_id"]: order
            for claim in ([{field: user} for field in IDENTITY] if user else [sender])
            for field, who in claim.items()
            for order in self._owned.get((field, identity(field, who)), ())
            if order.standing(claim) == "theirs"
        }
        return list(theirs.values())

    def look_up(
        self,
        user: str | None,
        sender: Mapping[str, str],
        quoted: list[str],
        text: str,
        earlier: list[str],
    ) -> tuple[list[dict[str, Any]], list[str]]:
        """The owner's orders that a message is about, and the numbers in it that are not theirs.
        Another customer's order and one that does not exist look the same."""
        owned = {order_key(o.facts["order_id"]): dict(o.facts) for o in self.owned(user, sender)}
        meant = {n: order.facts["order_id"] if (order := self.get(n)) else n for n in quoted}
        hits = {number: owned.get(order_key(order_id)) for number, order_id in meant.items()}
        if hits:
            found = {facts["order_id"]: facts for facts in hits.values() if facts}
            return list(found.values()), [number for number, facts in hits.items() if not facts]
        named = naming(list(owned.values()), text)
        last = [owned[order_key(number)] for number in earlier if order_key(number) in owned]
        everything = re.search(r"\borders\b|所有|全部|哪些", text, re.IGNORECASE)
        return named or ([] if everything else last[:1]) or list(owned.values())[::-1], []


def naming(orders: list[dict[str, Any]], text: str) -> list[dict[str, Any]]:
    """The orders whose item a text speaks of."""
    words = {term for term in terms(text) if len(term) > 1}
    return [facts for facts in orders if words & set(terms(facts["item"]))]


def without_facts(text: str) -> str:
    """A message less what only gives or asks for the sender's own details."""
    text = text.replace("’", "'")
    for key, value in facts_stated(text).items():
        if match := re.search(_STATED[key], text, re.IGNORECASE):
            text = text[: match.start()] + text[match.start(1) + len(value) :]
    text = re.sub("|".join(_ASKED.values()), "", text, flags=re.IGNORECASE)
    return text.strip() if terms(text) else ""


def facts_stated(text: str) -> dict[str, str]:
    """The name, address and phone number that a message gives as its sender's own."""
    text = text.replace("’", "'")
    found = {key: re.search(pattern, text, re.IGNORECASE) for key, pattern in _STATED.items()}
    asked = facts_asked(text)
    return {
        key: _NEXT_CLAUSE.split(match[1])[0].strip()
        for key, match in found.items()
        if match and key not in asked and not (key == "name" and _NO_NAME.search(match[1]))
    }


def facts_asked(text: str) -> list[str]:
    return [key for key, ask in _ASKED.items() if re.search(ask, text.replace("’", "'"), re.I)]
