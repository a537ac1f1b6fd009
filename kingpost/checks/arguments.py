"""Which of a write's arguments say what it acts on, and which say how much."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from kingpost.checks.facts import emails, role, scan
from kingpost.checks.walking import name_words, normal

Kind = Literal["id", "name", "amount", "rate", "count", "word", "text"]
"""A `name` is an id with no digit, under a key such as `user`. A `word` is a short value that may
be either a name or a setting."""
Holds = Literal["id", "thing", "text", "money", "rate", "count", "setting", ""]

_THINGS = re.compile(
    r"(?:order|account|acct|customer|client|user|username|login|member|employee|patient|guest"
    r"|payee|payer|beneficiary|recipient|receiver|vendor|supplier|assignee|owner|to|from|cc|bcc"
    r"|destination|dest|target|email|phone|mobile|iban|card|wallet|invoice|ticket|case|claim"
    r"|booking|reservation|confirmation|pnr|flight|subscription|contract|shipment|product|item"
    r"|listing|asin|host|hostname|server|service|device|channel|repo|project|path|file|url|slug|handle"
    r"|zip|zipcode|postcode)s?"
    r"|.*(?:订单|工单|账户|客户|用户|会员|收[件款]人|收款方|邮箱|手机|电话|商品|邮编)"
)
_TEXT = re.compile(
    r"(?:reason|note|memo|comment|message|text|body|content|subject|title|description|summary"
    r"|remark|review|status|state|type|kind|category|mode|method|level|priority|currency|unit"
    r"|language|locale|timezone|format|label|tag|nonce)s?"
    r"|.*(?:原因|理由|备注|留言|说明|内容|标题|状态|类型|方式|币种)"
)
_SETTING = re.compile(
    r"(?:time|timeout|timestamp|date|at|year|month|day|hour|minute|second|ms|week|version|page|index"
    r"|offset|port|retries|age|lat|lon|lng|latitude|longitude|width|height|size|confidence|score"
    r"|rank|rating|probability)s?|.*(?:时间|日期|评分)"
)
_VALUABLE = re.compile(
    r"value|sum|money|shipping|postage|discount|surcharge|tip|net|gross|owed|outstanding"
    r"|refundable|remaining|(?:fund|point|coin|mile|euro|pound|buck|rupee|peso|franc|earning|saving)s|积分|.*金"
)
_DURATIONS = frozenset({"seconds", "secs", "minutes", "mins", "days", "weeks", "months", "years"})
_COUNTED = re.compile(r"count|n|num|stock|[a-z]+[^sui]s|库存")
_NUMBER = re.compile(r"[-+]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:[eE][-+]?\d{1,2})?", re.ASCII)
_COMPACT_DAY = re.compile(r"20\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])")
_SEPARATORS = re.compile(r"[\W_]+")
LONGEST_ID = 200


class Argument(NamedTuple):
    """One value in a call's arguments. `path` leads to it through objects, as in `lines.price`."""

    path: str
    kind: Kind
    value: Any
    number: Decimal = Decimal()

    @property
    def key(self) -> str:
        return self.path.rpartition(".")[2]


def targets(args: Mapping[str, Any]) -> dict[str, str]:
    """The ids and recipients of a write by path, each in the form that `id_key` gives.

    Several values under one path are sorted and numbered, so the order of a list does not matter.
    A write with no id at all is taken to act on its other short values, settings aside."""
    found = list(arguments(args))
    named = [a for a in found if a.kind in ("id", "name")] or [a for a in found if a.kind == "word"]
    return _by_path([(a.path, id_key(a.value)) for a in named])


def amounts(args: Mapping[str, Any]) -> dict[str, Decimal]:
    """The sums of money, quantities and rates of a write, by path as in `targets`."""
    kinds = ("amount", "rate", "count")
    return _by_path([(a.path, a.number) for a in arguments(args) if a.kind in kinds])


def id_key(value: Any) -> str:
    """What all spellings of an id share: "#a-1001" and "A1001" give "a1001"."""
    text = normal(str(value)).strip().casefold()
    if "@" in text[1:]:
        return text
    if text.endswith(".0") and text[:-2].isdigit():
        text = text[:-2]
    key = _SEPARATORS.sub("", text) or text
    return key.lstrip("0") or "0" if key.isdigit() else key


@lru_cache(maxsize=4096)
def holds(key: str) -> Holds:
    """What a key's name says of its value. A `thing` is named for what it identifies: `order`."""
    words = name_words(key) or ("",)
    last = words[-2] if words[-1] in ("name", "address") and len(words) > 1 else words[-1]
    kind = role(key)
    if kind == "id":
        return "id"
    if _TEXT.fullmatch(last):
        return "text"
    if _THINGS.fullmatch(last):
        return "thing"
    if kind == "minor" or _VALUABLE.fullmatch(last):
        return "money"
    if kind == "rate":
        return "rate"
    if _SETTING.fullmatch(last) and not (kind == "money" and "per" in words):
        return "setting"
    if kind != "money" and not _DURATIONS.isdisjoint(words):
        return "setting"
    if kind == "money" and (role(last) == "money" or "per" in words):
        return "money"
    if kind in ("quantity", "judgement") or _COUNTED.fullmatch(last):
        return "count"
    return "money" if kind == "money" else ""


def arguments(value: Any, path: str = "") -> Iterator[Argument]:
    """Each value in plain JSON arguments, with what kind of value it is."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            # In {"prices": {"SKU-1001": 19.9}} the key is itself an id.
            if path and (key.isdigit() or _is_id(key)):
                yield Argument(path, "id", key)
                yield from arguments(item, path)
            else:
                yield from arguments(item, f"{path}.{key}" if path else key)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from arguments(item, path)
    elif value not in (None, "") and not isinstance(value, bool):
        yield from _read(path, value)


def _read(path: str, value: Any) -> Iterator[Argument]:
    key, text = path.rpartition(".")[2], normal(str(value)).strip()
    words, held = name_words(key), holds(key)
    named = held in ("id", "thing")
    if "idempotency" in words:
        return
    if held == "text" or (len(text) > LONGEST_ID and not named):
        yield Argument(path, "text", value)
    elif (addresses := emails(text)) and (named or addresses == [text]):
        yield from (Argument(path, "id", address) for address in addresses)
    elif held != "id" and (number := number_in(text)) is not None:
        if kind := _kind_of_number(key, text, number):
            yield Argument(path, kind, value, number)
    elif named:
        # "Order A1001" under `order_id` is A1001.
        label, _, rest = text.partition(" ")
        is_label = label.lower().rstrip(":") in words and not (label.isupper() and len(label) < 4)
        value = rest if rest and is_label else value
        if held == "id" or [fact.kind for fact in scan(text)] != ["date"]:
            coded = held == "id" or (re.search("[0-9]", text) and not re.search("[ /]", str(value)))
            yield Argument(path, "id" if coded else "name", value)
    elif _is_id(text):
        yield Argument(path, "id", value)
    else:
        short = len(text.split()) <= 3 and len(text) <= 64 and held != "setting"
        short = short and all(fact.kind != "date" for fact in scan(text))
        yield Argument(path, "word" if short else "text", value)


def number_in(text: str) -> Decimal | None:
    """The number in a text such as "499.5", "1,250" or "$20" that holds nothing else."""
    if _NUMBER.fullmatch(text):
        return Decimal(text.replace(",", ""))
    found = scan(text)
    if len(found) == 1 and found[0].kind in ("amount", "percent") and found[0].text == text:
        return Decimal(str(found[0].value))
    return None


def _kind_of_number(key: str, text: str, number: Decimal) -> Kind | None:
    held, whole = holds(key), _NUMBER.fullmatch(text) and number == number.to_integral_value()
    if held == "setting" or (not held and _COMPACT_DAY.fullmatch(text)):
        return None
    if held == "rate" or text.endswith("%"):
        return "rate"
    if held == "count" and whole:
        return "count" if len(text) < 10 else "id"
    if held == "thing":
        # `total_items` counts things, and `new_order` names one.
        return "amount" if not whole else "count" if key.endswith("s") and role(key) else "id"
    coded = name_words(key)[-1:] in (("code",), ("key",)) or text[0] == "0" or len(text) >= 10
    return "id" if whole and number and coded and not held else "amount"


def _is_id(text: str) -> bool:
    return [(fact.kind, fact.text) for fact in scan(text)] == [("id", text.lstrip("#"))]


def _by_path(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    grouped = defaultdict(list)
    for path, value in pairs:
        grouped[path].append(value)
    return {
        f"{path}[{n}]" if len(values) > 1 else path: value
        for path, values in grouped.items()
        for n, value in enumerate(sorted(values))
    }
