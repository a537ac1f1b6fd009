"""Hiding personal data and secrets in what is shown, logged or exported."""

import json
import logging
import re
from base64 import b64encode
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import Any
from urllib.parse import quote

from kingpost.checks.phones import LONGEST, SHORTEST, is_phone
from kingpost.checks.walking import name_words
from kingpost.core.notation import CODES, NAME, SPOKEN, SYMBOL

SHORTEST_SECRET = 4
STRUCK = "[secret]"

Span = tuple[int, int, str]
Mask = Callable[[Any], Any]

# Chinese has no spaces, so the words beside an address are kept apart from it by their script.
_HAN = r"\u2e80-\u9fff"
_EMAIL = re.compile(
    rf"(?:(?:[^\W{_HAN}]|[.%+-]|(?<=\w)'){{1,64}}+|[{_HAN}]{{1,16}}+)"
    r"@(?:[\w-]{1,63}\.){1,7}(?:xn--[a-z0-9]+|[A-Za-z]{2,24}|[^\W\d_]{2,24})"
)
_WIDE = str.maketrans(
    "０１２３４５６７８９＠＋－（）．\u00a0\u3000\u202f\u2009‐‑‒–", "0123456789@+-().    ----"
)
_START, _END = r"(?<![A-Za-z0-9_#$€£¥￥])(?<![A-Za-z0-9][-.])", r"(?![A-Za-z0-9_]|[-.]\d|-\w{4})"
_CARDS = re.compile(
    _START + r"[2-6]\d{3}(?:\d{9,15}|[ -]\d{6}[ -]\d{4,5}|(?:[ -]\d{4}){3}(?:[ -]\d{3})?)" + _END,
    re.ASCII,
)
_YEAR, _DAY = r"(?:19|20)\d\d", r"(?:3[01]|[12]\d|0?[1-9])"
_NO_PHONE = re.compile(
    rf"""(?<![\d+])(?<!\d[-.])(?:
      {_YEAR}[-./]{_DAY}[-./]{_DAY} | {_DAY}[-./]{_DAY}[-./]{_YEAR} | {_YEAR}-{_YEAR}
      | {_YEAR}(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])
      | \d\d?:\d\d(?::\d\d)?(?:\.\d+)?
      | \d+\.\d\d? | \d{{1,2}}\.\d+ | \d+\.\d{{5,}} | \d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?
    )(?![-.]?\d) | \+\d+\.\d\d?(?![-.]?\d)""",
    re.VERBOSE | re.ASCII,
)
_DIGITS = re.compile(
    r"(?:(?<=(?i:tel|mob|fax))|(?<=(?i:tel|mob|fax)[-.])|(?<=(?i:phone))|(?=\+)"
    rf"|(?<=[a-z]{{2}}\.)|{_START})"
    r"\(?\+?\d+(?:(?:\ ?[-/]\ ?|[.]|\ ?\(|\)[ .-]?|\ {1,2})\d+){0,30}"
    rf"(?:(?=(?:x|ext\.?)\d)|{_END})",
    re.ASCII,
)
_ESCAPE = re.compile(r"\\(?:[nrtbf]|u[0-9a-fA-F]{4})")
_ENOUGH = re.compile(r"[0-9][0-9 ()./-]{4}[0-9]")
_SUM = re.compile(r"[1-9]\d{0,2}(?:[ .]?\d{3})+")
_CURRENCY_BEFORE = re.compile(rf"(?:(?<![A-Za-z])(?:{CODES})|{SYMBOL}) $")
_CURRENCY_AFTER = re.compile(rf" ?(?:(?:{CODES})(?![A-Za-z])|{SYMBOL}|{NAME}|{SPOKEN})(?! ?\d)")
_NAMED = r"s?(?: ?(?:number|no\.?|id|is|号码|号|码|是|为)){0,3}"
_GAP = _NAMED + r"(?: (?:me|us|at|on)){0,2}[\s\"':：=.\[]{0,5}$"
_PHONE = re.compile(
    rf"(?:phone|mobile|\b(?:tel|mob|cell|fax|call|ring)|whatsapp|电话|手机|致电|拨打){_GAP}"
)
_CARD = re.compile(rf"(?:(?<!gift )card|\bpan|visa|amex|卡){_GAP}")
_OTHER = re.compile(
    r"(?:\b(?:order|tracking|invoice|ticket|run|sku|item|product|id|ref\.?|reference|timestamp"
    r"|time|(?:created|updated) at|amount|total|price|cents|version)|订单|运单|单号|编号|流水|金额)"
    rf"{_NAMED}[ \"':：=\[]{{0,5}}$"
)
_OWN_ID = re.compile(r"(?:ticket |run )?id|ticket (?:number|no)|工单编?号|编号")


def _luhn(digits: str) -> bool:
    doubled = (int("0246813579"[int(d)]) for d in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0


def _label(match: re.Match[str], key: str) -> str:
    """The words before a number, or the name of the field that it begins."""
    start = match.start()
    before = match.string[max(0, start - 32) : start].lower().replace("_", " ")
    return before or " ".join(name_words(key))


def _cards(text: str, key: str) -> Iterator[Span]:
    for match in _CARDS.finditer(text):
        label, digits = _label(match, key), re.sub(r"\D", "", match[0])
        issued = digits[0] != "2" or "2221" <= digits[:4] <= "2720"
        unbroken = match[0].isdigit()
        # Only its label tells an order number from a card number.
        if _OTHER.search(label):
            likely = issued and not unbroken and _luhn(digits)
        else:
            likely = issued and (not unbroken or _luhn(digits))
        if likely or _CARD.search(label):
            yield *match.span(), "[card]"


def _is_money(text: str, start: int, end: int) -> bool:
    """Whether a currency stands beside the digits, and is not that of another number."""
    before = _CURRENCY_BEFORE.search(text, max(0, start - 5), start)
    leads = before and not text[: before.start()][-2:].strip()[-1:].isdigit()
    return bool(_SUM.fullmatch(text, start, end) and (leads or _CURRENCY_AFTER.match(text, end)))


def _phones(text: str, key: str) -> Iterator[Span]:
    """Numbers that follow one another are one row of digits, so each stretch of it is tried."""
    text = _NO_PHONE.sub(lambda known: "~" * len(known[0]), text)
    for row in _DIGITS.finditer(text):
        if len(row[0]) < SHORTEST:
            continue
        words = [word.span() for word in re.compile("[^ /]+").finditer(text, *row.span())]
        label, end = _label(row, key), 0
        called = _PHONE.search(label)
        if not called and _is_money(text, *row.span()):
            continue
        # A label covers only the number right after it.
        other = not called and _OTHER.search(label) and not row[0].startswith(("+", "("))
        for first, (start, _) in enumerate(words):
            if start < end or (other and first == 0 and words[0][1] - start >= SHORTEST):
                continue
            for last in reversed(range(first, min(first + 7, len(words)))):
                written = text[start : words[last][1]]
                digits = re.sub(r"\D", "", written)
                # Single digits are a list, and not groups.
                fits = max(SHORTEST, 2 * (last - first)) <= len(digits) <= LONGEST + 2
                if fits and ((called and first == 0) or is_phone(written, digits)):
                    yield start, (end := words[last][1]), "[phone]"
                    break


def _mask_text(text: str, key: str, keep: Collection[str]) -> str:
    plain = text if text.isascii() else text.translate(_WIDE)
    if "\\" in plain:  # text that quotes JSON, where "\n" would be glued to the next word
        plain = _ESCAPE.sub(lambda escape: "\n" * len(escape[0]), plain)
    for id in (id for id in keep if id in plain):
        whole = rf"(?<![A-Za-z0-9@.+]){re.escape(id)}(?![A-Za-z0-9@]|\.[A-Za-z0-9])"
        plain = re.sub(whole, "~" * len(id), plain)
    spans: list[Span] = []
    if "@" in plain:
        spans += [(*match.span(), "[email]") for match in _EMAIL.finditer(plain)]
    if _ENOUGH.search(plain):
        spans += [*_cards(plain, key), *_phones(plain, key)]
    parts: list[str] = []
    at = 0
    for start, end, label in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= at:
            parts += text[at:start], label
        at = max(at, end)
    return "".join(parts) + text[at:]


def _rewrite(value: Any, change: Callable[[Any, str], Any], key: str = "") -> Any:
    if isinstance(value, dict):
        result = {}
        for n, (name, item) in enumerate(value.items()):
            shown = change(name, "")
            # Two addresses used as keys must not collapse into one entry.
            result[f"{shown} {n}" if shown in result else shown] = _rewrite(item, change, str(name))
        return result
    if isinstance(value, list | tuple):
        return [_rewrite(item, change, key) for item in value]
    return change(value, key)


def mask(value: Any, keep: Collection[str] = ()) -> Any:
    """A copy of text or plain JSON with email addresses, phone and card numbers masked. The ids
    in `keep` are left, whatever they look like."""

    def change(leaf: Any, key: str) -> Any:
        if isinstance(leaf, str):
            return _mask_text(leaf, key, keep)
        if type(leaf) in (int, float) and 10**6 <= leaf < 10**19 and leaf == int(leaf):
            name, text = " ".join(name_words(key)), str(int(leaf))
            named = _PHONE.search(name) or _CARD.search(name) or "contact" in name
            if named and (masked := _mask_text(text, key, keep)) != text:
                return masked
        return leaf

    return _rewrite(value, change)


def input_id(input: Any) -> str:
    """The id that a ticket or a row gives itself, if it has one."""
    for name, id in input.items() if isinstance(input, dict) else ():
        fits = type(id) in (str, int) and 0 < len(str(id).strip()) <= 100
        if fits and _OWN_ID.fullmatch(" ".join(name_words(name)) or name):
            return str(id).strip()
    return ""


def masker(run: str, input: Any) -> Mask:
    """`mask` for what belongs to a run. It leaves the run's id, and its input's own."""
    return partial(mask, keep=[id for id in {run, input_id(input)} if mask(id) != id])


def _in_base64(secret: str) -> list[str]:
    """The part of its encoding that does not depend on its neighbours, at each of three offsets,
    as in a Basic header."""
    data = secret.encode(errors="replace")
    parts = [data[skip:][: (len(data) - skip) // 3 * 3] for skip in range(3)]
    return [b64encode(part).decode() for part in parts if len(part) >= 6]


def secret_forms(secrets: Iterable[str]) -> list[str]:
    """The ways in which the secrets may stand in a text, the longest first."""
    forms = {
        form
        for secret in secrets
        for part in (secret, secret.removeprefix("Bearer ").removeprefix("Basic "))
        if len(part) >= SHORTEST_SECRET
        for form in (
            part,
            json.dumps(part)[1:-1],
            quote(part, safe="", errors="replace"),
            *_in_base64(part),
        )
    }
    return sorted(forms, key=len, reverse=True)


def redact(value: Any, secrets: Iterable[str]) -> Any:
    """A copy of text or plain JSON with each secret of four or more characters replaced, also
    where it is escaped for JSON or a URL, or in Base64."""
    forms = secret_forms(secrets)
    pattern = "|".join(map(re.escape, forms))

    def change(leaf: Any, key: str) -> Any:
        if isinstance(leaf, str):
            return re.sub(pattern, STRUCK, leaf) if forms else leaf
        return STRUCK if type(leaf) is int and str(leaf) in forms else leaf

    return _rewrite(value, change)


class MaskingFilter(logging.Filter):
    """Masks a record's message and traceback. On a handler it covers every logger."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        super().__init__()
        self._secrets = tuple(secrets)

    def filter(self, record: logging.LogRecord) -> bool:
        try:
            message = record.getMessage()
        except (TypeError, ValueError, KeyError):
            # A bad format string must not raise into the caller, as it does not without a filter.
            message = f"{record.msg} {record.args}"
        record.msg, record.args = self._hide(message), None
        if record.exc_info:
            record.exc_text = logging.Formatter().formatException(record.exc_info)
            record.exc_info = None
        record.exc_text = self._hide(record.exc_text)
        record.stack_info = self._hide(record.stack_info)
        return True

    def _hide(self, text: str | None) -> Any:
        return mask(redact(text, self._secrets))
