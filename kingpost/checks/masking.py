"""Hiding personal data and secrets in what is shown, logged or exported."""

import json
import logging
import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import quote

from kingpost.checks.facts import EMAIL
from kingpost.checks.walking import name_words

SHORTEST_SECRET = 4
STRUCK = "[secret]"

_EMAIL = re.compile(EMAIL.replace("{1,64}", "{1,64}+", 1))
_WIDE = str.maketrans("０１２３４５６７８９＠＋－（）．\u00a0\u3000", "0123456789@+-().  ")
_NUMBERS = re.compile(
    r"""(?<![A-Za-z0-9_#$€£¥￥])(?<![A-Za-z0-9][-.])(?:
      (?P<card>[2-6]\d{3}(?:\d{9,15}|[ -]\d{6}[ -]\d{4,5}|(?:[ -]\d{4}){3}(?:[ -]\d{3})?))
      |(?P<phone>\+[1-9]\d{0,2}[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d{1,12}(?:[ .-]\d{2,8}){0,4}
        |(?:1[ .-])?(?:\(\d{3}\)\ ?\d{3}[ .-]|\d{3}-\d{3}-|\d{3}\.\d{3}\.|[2-9]\d\d\ \d{3}\ )\d{4}
        |(?:(?:00)?86[ -]?)?1[3-9]\d(?:\d{8}|[ -]\d{4}[ -]\d{4})
        |(?:0\d{2,3}[ -]|\(0\d{2,3}\)\ ?)\d{3,4}[ -]?\d{4}|0\d{4}\ \d{6})
      |(?P<bare>\d{3,4}-\d{4}|\d{7,15})
    )(?![A-Za-z0-9_]|[-.]\d|-[A-Za-z0-9]{4})""",
    re.VERBOSE | re.ASCII,
)
_ESCAPE = re.compile(r"\\(?:[nrtbf]|u[0-9a-fA-F]{4})")
_ENOUGH = re.compile(r"[0-9][0-9 ().-]{5}[0-9]")
_GAP = r"(?: ?(?:number|no|id|is|me|us|at|on|号码|号|码|是|为)){0,3}[\s\"':：=.]{0,5}$"
_PHONE = re.compile(rf"(?:phone|mobile|\btel|\bcell|\bfax|\bcall|whatsapp|电话|手机|致电){_GAP}")
_CARD = re.compile(rf"(?:(?<!gift )card|\bpan|visa|amex|卡){_GAP}")
_OTHER = re.compile(
    r"(?:\b(?:order|tracking|invoice|ticket|sku|item|product|id|ref|reference|timestamp|time|at"
    rf"|amount|total|cents)|订单|运单|单号|编号|流水|金额){_GAP}"
)


def _luhn(digits: str) -> bool:
    doubled = (int("0246813579"[int(d)]) for d in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0


def _label(match: re.Match[str], key: str) -> str | None:
    start = match.start()
    before = match.string[max(0, start - 32) : start].lower().replace("_", " ")
    before = before or " ".join(name_words(key))
    digits = re.sub(r"\D", "", match[0])
    if _PHONE.search(before) and 7 <= len(digits) <= 15:
        return "[phone]"
    if match["card"] and _CARD.search(before):
        return "[card]"
    # Only its label tells an unbroken order number from a phone or card number.
    if match["bare"] or (match[0].isdigit() and _OTHER.search(before)):
        return None
    if match["card"]:
        grouped = not match[0].isdigit() and not _OTHER.search(before)
        issued = digits[0] != "2" or "2221" <= digits[:4] <= "2720"
        return "[card]" if issued and (grouped or _luhn(digits)) else None
    signed_amount = re.fullmatch(r"\+\d+\.\d+", match[0])
    return "[phone]" if 8 <= len(digits) <= 15 and not signed_amount else None


def _mask_text(text: str, key: str = "") -> str:
    plain = text if text.isascii() else text.translate(_WIDE)
    if "\\" in plain:  # text that quotes JSON, where "\n" would be glued to the next word
        plain = _ESCAPE.sub(lambda escape: " " * len(escape[0]), plain)
    spans = []
    if "@" in plain:
        spans += [(*match.span(), "[email]") for match in _EMAIL.finditer(plain)]
    if _ENOUGH.search(plain):
        spans += [(*m.span(), label) for m in _NUMBERS.finditer(plain) if (label := _label(m, key))]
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


def _mask_leaf(leaf: Any, key: str) -> Any:
    if isinstance(leaf, str):
        return _mask_text(leaf, key)
    if type(leaf) is int and 10**6 <= leaf < 10**19:
        name = " ".join(name_words(key))
        named = _PHONE.search(name) or _CARD.search(name)
        if named and (masked := _mask_text(str(leaf), key)) != str(leaf):
            return masked
    return leaf


def mask(value: Any) -> Any:
    """A copy of text or plain JSON with email addresses, phone and card numbers masked."""
    return _rewrite(value, _mask_leaf)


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
