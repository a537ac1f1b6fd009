"""Which of a write's arguments say what it acts on, and which say how much."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from kingpost.checks.facts import emails, role, scan
from kingpost.checks.walking import name_words, normal

Kind = Literal["id", "name", "amount", "count", "word", "text"]
"""A `name` is an id with no digit, under a key such as `user`. A `word` is a short value that may
be either a name or a setting. A `count` is a quantity or a rate."""

_THINGS = re.compile(
    r"(?:order|account|acct|customer|client|user|username|login|member|employee|patient|guest"
    r"|payee|payer|beneficiary|recipient|receiver|vendor|supplier|assignee|owner|to|from|cc|bcc"
    r"|destination|dest|target|email|phone|mobile|iban|card|wallet|invoice|ticket|case|claim"
    r"|booking|reservation|pnr|flight|subscription|contract|shipment|product|item|listing|asin"
    r"|host|hostname|server|service|device|channel|repo|project|path|file|url|slug|handle"
    r"|zip|zipcode|postcode)s?"
    r"|.*(?:订单|工单|账户|客户|用户|会员|收[件款]人|收款方|邮箱|手机|电话|商品|邮编)"
)
_DESCRIBES = re.compile(
    r"(?:reason|note|memo|comment|message|text|body|content|subject|title|description|summary"
    r"|status|state|type|kind|category|mode|method|level|priority|currency|unit|language|locale"
    r"|timezone|format|label|tag|nonce)s?|.*(?:原因|理由|备注|说明|内容|标题|状态|类型|方式|币种)"
)
_SETTING = re.compile(
    r"(?:time|timeout|timestamp|date|at|year|month|day|hour|minute|second|week|version|page|index"
    r"|port|retries|age|lat|lon|lng|latitude|longitude|width|height|size)s?|.*(?:时间|日期)"
)
_NUMBER = re.compile(r"[-+]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:[eE][-+]?\d{1,3})?", re.ASCII)
_LONGEST_ID = 200


class Argument(NamedTuple):
    """One value in a call's arguments. `path` leads to it through objects, as in `lines.price`."""

    path: str
    kind: Kind
    value: Any
    number: Decimal = Decimal()


def targets(args: Mapping[str, Any]) -> dict[str, str]:
    """The ids and recipients of a write by path, each in the form that `id_key` gives.

    Several values under one path are sorted and numbered, so the order of a list does not matter.
    A write with no id at all is taken to act on its other short values, settings aside."""
    found = list(arguments(args))
    named = [a for a in found if a.kind in ("id", "name")] or [a for a in found if a.kind == "word"]
    return _by_path([(a.path, id_key(a.value)) for a in named])


def amounts(args: Mapping[str, Any]) -> dict[str, Decimal]:
    """The sums of money, quantities and rates of a write, by path as in `targets`."""
    return _by_path([(a.path, a.number) for a in arguments(args) if a.kind in ("amount", "count")])


def id_key(value: Any) -> str:
    """What all spellings of an id share: "#a-1001" and "A1001" give "a1001"."""
    text = normal(str(value)).strip().casefold()
    if "@" in text[1:]:
        return text
    key = "".join(filter(str.isalnum, re.sub(r"^(\d+)\.0+$", r"\1", text))) or text
    return key.lstrip("0") or "0" if key.isdigit() else key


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
    key = path.rpartition(".")[2]
    words = name_words(key) or ("",)
    last = words[-2] if words[-1] in ("name", "address") and len(words) > 1 else words[-1]
    is_id, is_thing = role(key) == "id", bool(_THINGS.fullmatch(last))
    text = normal(str(value)).strip()
    if "idempotency" in words:
        return
    if _DESCRIBES.fullmatch(last) or len(text) > _LONGEST_ID * (20 if is_thing else 1):
        yield Argument(path, "text", value)
    elif (addresses := emails(text)) and (is_id or is_thing or addresses == [text]):
        yield from (Argument(path, "id", address) for address in addresses)
    elif (number := _number(text)) is not None and not is_id:
        if kind := _kind_of_number(key, last, text, number):
            yield Argument(path, kind, value, number)
    elif is_id or is_thing:
        # "Order A1001" under `order_id` is A1001.
        label, _, rest = text.partition(" ")
        value = rest if rest and label.lower().rstrip(":") in words else value
        if [fact.kind for fact in scan(text)] != ["date"] or is_id:
            yield Argument(path, "id" if is_id or re.search("[0-9]", text) else "name", value)
    elif _is_id(text):
        yield Argument(path, "id", value)
    else:
        short = len(text.split()) <= 3 and len(text) <= 64 and not _SETTING.fullmatch(last)
        yield Argument(path, "word" if short else "text", value)


def _number(text: str) -> Decimal | None:
    """The number in a text such as "499.5", "1,250" or "$20" that holds nothing else."""
    if _NUMBER.fullmatch(text):
        return Decimal(text.replace(",", ""))
    found = scan(text)
    if len(found) == 1 and found[0].kind == "amount" and found[0].text == text:
        return Decimal(str(found[0].value))
    return None


def _kind_of_number(key: str, last: str, text: str, number: Decimal) -> Kind | None:
    whole = _NUMBER.fullmatch(text) and number == number.to_integral_value()
    if whole and _THINGS.fullmatch(last) and not (role(key) and name_words(key)[1:]):
        return "id"
    if role(key) in ("money", "minor"):
        return "amount"
    if role(key) in ("quantity", "rate") or last in ("count", "n"):
        return "count"
    if role(key) == "judgement" or _SETTING.fullmatch(last):
        return None
    coded = last in ("code", "key") or (text.isdigit() and len(text) > 1 and text[0] == "0")
    return "id" if whole and (coded or len(text) >= 10) else "amount"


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
