"""One invoice's lines into one row. What it does not plainly say is left empty, or marked."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from babel.numbers import get_currency_name

from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import Json, digest
from kingpost.core.notation import SHARED_SIGNS, currencies_in
from kingpost.files import day_first_in, parse_date
from kingpost.teams.invoices.amounts import Amounts, Sums
from kingpost.teams.invoices.fields import date_in, numbers_in, seller_in, with_english_dates
from kingpost.teams.invoices.figures import Figure, currency_codes
from kingpost.teams.invoices.kinds import kind_of
from kingpost.teams.invoices.layout import Line, text_of
from kingpost.teams.parts.goals import FULL_DATE
from kingpost.teams.parts.tables import ORDER_HINT

_ELSEWHERE = re.compile(r"\b(?:GST|HST|ABN|Canada|Australia|New Zealand|Singapore|Hong Kong)\b")
_LOCAL_SIGNS = {"zł": "PLN", "Kč": "CZK", "Rs": "INR", "Euro": "EUR", "euros": "EUR"}
_LOCAL_SIGN = re.compile(r"(?<=\d) ?(zł|Kč|Euro|euros)\b|\b(Rs)\b\.?")
_DAY_FIRST = ("EUR", "GBP", "CHF", "INR", "AUD", "NZD")


def _usual(text: str) -> str:
    coded = _LOCAL_SIGN.sub(lambda found: f" {_LOCAL_SIGNS[found[1] or found[2]]}", text)
    return with_english_dates(coded).strip()


class Document:
    """It refuses what only looks like an invoice."""

    def __init__(self, lines: Sequence[Line], day_first: bool | None = None) -> None:
        if not lines:
            raise KingpostError("It holds no text.")
        self._lines = [[replace(cell, text=_usual(cell.text)) for cell in line] for line in lines]
        self._day_first, self.text = day_first, text_of(self._lines)
        self._kind, self._doubt, self._self_billed = kind_of(self._lines)
        if self._kind is None:
            raise KingpostError("It does not say that it is an invoice.")
        if self._kind not in ("invoice", "credit note"):
            raise KingpostError(f"It is a {self._kind}, so it is not counted as an invoice.")
        self._numbers = numbers_in(self._lines, self._kind == "credit note" or self._self_billed)
        if len(self._numbers) > 1:
            some = ", ".join(self._numbers[:3])
            raise KingpostError(f"It holds several invoices ({some}). Split it.")
        self.amounts = Amounts(self._lines)

    def row(self, sums: Sums) -> Json:
        currency = self._currency(sums.total)
        day, unclear = self._date(sums.total, currency)
        seller, guessed = seller_in(self._lines)
        sign = -1 if self._kind == "credit note" and sums.total.value > 0 else 1

        def signed(value: Decimal | None) -> float | None:
            return None if value is None else float(value * sign)

        doubt = self._doubt if sums.total.value > 0 else ""
        notes = [sums.note, doubt, unclear, "" if currency else "Its currency is unclear."]
        return {
            "number": next(iter(self._numbers), None),
            "date": day,
            "seller": seller,
            "currency": currency,
            "total": signed(sums.total.value),
            "subtotal": signed(sums.subtotal),
            "tax": signed(sums.tax),
            "note": " ".join(filter(None, notes)),
            "seller_guessed": guessed,
            "confirmed_by": sums.confirmed_by,
            "self_billed": self._self_billed,
            "content": digest("".join(self.text.split())),
        }

    def _date(self, total: Figure, currency: str) -> tuple[str | None, str]:
        """The date, and a note if its order is not known."""
        if not (written := date_in(self._lines)):
            return None, ""
        # No country that writes a decimal comma puts the month first.
        comma = True if re.search(r",\d\d\b", total.cell.text) else None
        orders = (day_first_in(FULL_DATE.findall(self.text)), self._day_first, comma)
        order = next((known for known in orders if known is not None), None)
        with suppress(KingpostError):
            return parse_date(written, day_first=order).isoformat(), ""
        if currency in _DAY_FIRST:
            with suppress(KingpostError):
                day = parse_date(written, day_first=True).isoformat()
                return day, f'Its date "{written}" was read day first. {ORDER_HINT}'
        return None, f'Its date "{written}" is unclear. {ORDER_HINT}'

    def _currency(self, total: Figure) -> str:
        """The total's own currency, or else the document's if it has only one."""
        if coded := re.search(rf"\b(?:{currency_codes()})\b", total.cell.text):
            return coded[0]
        # 元 is also part of ordinary words, such as 单元 in an address.
        everywhere = currencies_in(re.sub(r"(?<=[\u3400-\u9fff])(?<![美欧日港])元", "", self.text))
        found = currencies_in(total.cell.text) or currencies_in(total.label) or everywhere
        codes = [name for name in found if name not in SHARED_SIGNS]
        if codes:
            return codes[0] if len(codes) == 1 else ""
        if not found and (
            coded := re.search(rf"(?i:currency|währung|devise)\W+({currency_codes()})\b", self.text)
        ):
            return coded[1]
        if len(found) != 1:
            return "CNY" if not found and "发票" in self.text else ""
        sign = found[0]
        family = (
            ("CNY", "JPY")
            if sign == "¥"
            else ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN")
        )
        text = self.text.casefold()
        spelt = {code for code in family if get_currency_name(code, locale="en").casefold() in text}
        if named := set(everywhere) & set(family) | spelt:
            return named.pop() if len(named) == 1 else ""
        if sign == "¥":
            return "JPY" if re.search(r"[\u3040-\u30ff]|Japan|Tokyo", self.text) else "CNY"
        return "" if _ELSEWHERE.search(self.text) else "USD"
