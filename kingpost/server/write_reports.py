"""Which fields of a result may report a write. Only a real write changes those.

Where a team writes, a person may edit what is known to be safe: words and choices that speak of no
write. A field's schema overrules this either way, with `readOnly`.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from kingpost.checks.arguments import holds
from kingpost.checks.facts import role
from kingpost.checks.money import money_of, sum_in
from kingpost.checks.walking import leaves, name_words
from kingpost.core.run import Effect
from kingpost.core.tool import Tool
from kingpost.core.validation import is_number
from kingpost.server.editing import Field

_DONE = re.compile(r"[a-z]{2,}[^e]ed|paid|sent|已.+")
_OF_THE_WRITE = {"amount", "total", "cents", "id", "status", "state", "made", "done"}


def guarded(field: Field, tools: Collection[Tool], writes: Sequence[Effect]) -> Field:
    """The field locked, or else less the choices that claim a write which was not made."""
    if field.schema.get("readOnly", _may_report(field, tools, writes)):
        return replace(field, locked=True)
    true = [c for c in field.choices if c == field.value or not is_claim(c, tools, writes)]
    return replace(field, choices=true)


def is_claim(value: Any, tools: Collection[Tool], writes: Sequence[Effect]) -> bool:
    """Whether a short value, such as "refunded", says that a write was made when none was."""
    words = name_words(value) if isinstance(value, str) and len(value) < 40 else ()
    unmade = {tool.name for tool in tools} - {write.tool for write in writes}
    short = len(words) <= 2 and "not" not in words
    return short and any(_is_past(word, tool) for word in words for tool in unmade)


def is_report(field: Field, tools: Collection[Tool]) -> bool:
    """Whether a field surely reports a write, and is not locked merely as a precaution."""
    return field.locked and any(_is_named_for(field.key, tool.name) for tool in tools)


def _may_report(field: Field, tools: Collection[Tool], writes: Sequence[Effect]) -> bool:
    if field.control not in ("text", "word", "choice") or True in field.choices:
        # A team with no write of its own may still have another team make one.
        return bool(tools or writes) or any(map(_DONE.fullmatch, name_words(field.key)))
    if not (tools or writes):
        return False
    written = (leaf for write in writes for _, leaf, _ in leaves([write.args, write.result]))
    if field.value and field.value in written:
        return True
    if any(field.key in tool.parameters.schema["properties"] for tool in tools):
        return False
    names = {*(tool.name for tool in tools), *(write.tool for write in writes)}
    return holds(field.key) == "id" or any(_is_named_for(field.key, name) for name in names)


def _is_past(word: str, tool: str) -> bool:
    """As "refunded", "issued", "cancelled", "replied" and "paid" are."""
    endings = ("ed", "d", "ied", "id")
    stems = {stem for n in name_words(tool) for stem in (n, n + n[-1], n.removesuffix("y"))}
    return any(word == stem + ending for stem in stems for ending in endings)


def _is_named_for(key: str, tool: str) -> bool:
    """As `refunded`, `refund_id` and `refund_amount` are for `refund`, and `refundable` is not."""
    words, own = set(name_words(key)), set(name_words(tool))
    about = bool(words & own and words & _OF_THE_WRITE) and words <= own | _OF_THE_WRITE
    return about or key == tool or any(_is_past(word, tool) for word in words)


def reporting(field: Field, writes: Sequence[Effect]) -> Field:
    """A locked field, brought up to date with writes that it does not count yet."""
    value = field.value
    for write in (w for w in writes if field.locked and _is_named_for(field.key, w.tool)):
        result = write.result if isinstance(write.result, dict) else {}
        told = result.get(field.key, result.get("id") if holds(field.key) == "id" else None)
        if field.control == "number":
            total = Decimal(str(value or 0)) + _sum(field, write, told)
            whole = total == int(total) and not isinstance(value, float)
            value = str(total) if isinstance(value, str) else int(total) if whole else float(total)
        elif told is not None or True in field.choices:
            value = True if told is None else told
    return replace(field, value=value)


def _sum(field: Field, write: Effect, told: Any) -> Decimal:
    if is_number(told):
        return Decimal(str(told))
    money, given = money_of(write.args), sum_in(write.args)
    if money is None or given is None:
        return Decimal()
    if role(field.key) != "minor":
        return money.amount
    return given.number if role(given.key) == "minor" else money.amount * 100
