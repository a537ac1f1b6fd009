"""One invoice's text into one row. What it does not plainly say is left empty."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from unicodedata import normalize

from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import digest
from kingpost.core.recording import Json
from kingpost.files import day_first_in, parse_date
from kingpost.teams.invoices.amounts import Amounts, Sums
from kingpost.teams.parts.goals import FULL_DATE
from kingpost.teams.parts.money import SHARED_SIGNS, currencies_in
from kingpost.teams.parts.tables import ORDER_HINT

MAX_CHARACTERS = 500_000
MAX_LINE = 1000

_ID = r"([A-Za-z]{0,10}(?:[-/_][A-Za-z]{1,10}){0,3}[-/_]?\d[A-Za-z0-9/_.-]{0,40})"
_NUMBER_LABEL = (
    r"(?<!original )(?<!against )(?<!for )(?<!to )\b(?:invoice|inv|receipt|credit note|bill)\.? ?"
    r"(?:number|num\b|no\b|nr\b|id\b|ref(?:erence)?\b|#)|"
    r"(?<![原字应])发票号码?|发票编号|账单编?号|票据号码?"
)
_NUMBER = re.compile(rf"(?:{_NUMBER_LABEL})[.:# ]{{0,6}}\n?{_ID}", re.IGNORECASE)
_LOOSE_NUMBER = re.compile(
    rf"^(?:(?:tax )?invoice|credit note|number|no\.?|编号)[:# ]{{0,4}}\n?#? ?{_ID}"
    r"(?:$| (?!\w+ (?:st|road|ave)))",
    re.IGNORECASE | re.MULTILINE,
)
_DATE_LABEL = re.compile(
    r"invoice date|date of issue|issue date|issued|开票日期|账单日期|"
    r"(?<!due )(?<!order )(?<!ship )(?<!delivery )(?<!payment )\bdated?\b(?! due)|"
    r"(?<![\u3400-\u9fff])日期",
    re.IGNORECASE,
)
_SELLER = re.compile(
    r"(?:^(?:from|seller|vendor|supplier|sold by|billed by|bill from|issued by)(?::|$)|"
    r"(?:销售方|销方|供应商|收款单位|开票单位|卖方)(?:信息)?\s?(?:名称)?:|"
    r"(?<![\u3400-\u9fff])[销售] ?名称:)\s?(.+)",
    re.IGNORECASE | re.MULTILINE,
)
_TITLE = re.compile(
    r"\b(?:tax |commercial )?(?:invoice|receipt|credit note)\b|发票|账单|收据", re.I
)
_NOT_ONE = re.compile(
    r"(?:quotation|quote|estimate|purchase order|pro[- ]?forma|statement)\b|"
    r"报价单|对账单|采购订单|形式发票",
    re.I,
)
_COPY = re.compile(r"\W*(?:copy|duplicate|original|reminder|paid|page \d.*|副本|复印件)\W*", re.I)
_ELSEWHERE = re.compile(r"\b(?:GST|HST|ABN|Canada|Australia|New Zealand|Singapore|Hong Kong)\b")


class Document:
    def __init__(self, text: str, day_first: bool | None = None) -> None:
        self._day_first = day_first
        if len(text) > MAX_CHARACTERS:
            raise KingpostError(
                f"It has over {MAX_CHARACTERS:,} characters, too many for an invoice."
            )
        text = normalize("NFKC", text).replace("−", "-")
        lines = (" ".join(line.split()) for line in text.splitlines())
        # Forms space their labels out: 合    计.
        spaced = (
            r"(?<![\u3400-\u9fff]{2})(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff](?![\u3400-\u9fff]))"
        )
        self.lines = [re.sub(spaced, "", line[-MAX_LINE:]) for line in lines if line]
        self.text = "\n".join(self.lines)
        self.amounts = Amounts(self.lines)

    def check_kind(self) -> None:
        """Refuse what only looks like an invoice."""
        if not self.lines:
            raise KingpostError("It is empty.")
        if other := next(filter(None, map(_NOT_ONE.match, self.lines[:3])), None):
            raise KingpostError(f'It is headed "{other[0]}", so it is not counted as an invoice.')
        if not _TITLE.search(self.text) and not self._numbers():
            raise KingpostError("It does not say that it is an invoice.")
        if len(numbers := self._numbers()) > 1:
            raise KingpostError(f"It holds several invoices ({', '.join(numbers[:3])}). Split it.")

    def row(self, sums: Sums) -> Json:
        day, unclear = self._date()
        currency = self._currency(sums.total.text)
        credit = any(re.match(r"(?i)credit (?:note|memo)", line) for line in self.lines[:5])
        sign = -1 if credit and sums.total.value > 0 else 1

        def signed(value: Decimal | None) -> float | None:
            return None if value is None else float(value * sign)

        notes = [sums.warning, unclear, "" if currency else "Its currency is unclear."]
        return {
            "number": next(iter(self._numbers()), None),
            "date": day,
            "seller": self._seller(),
            "currency": currency,
            "total": signed(sums.total.value),
            "subtotal": signed(sums.subtotal),
            "tax": signed(sums.tax),
            "note": " ".join(filter(None, notes)),
            "content": digest("".join(self.text.split())),
        }

    def _numbers(self) -> list[str]:
        text = FULL_DATE.sub(lambda m: m[0] if _inside_id(m) else " ", self.text)
        found = _NUMBER.findall(text)
        if not found and "发票号码" in text:  # Its labels and its values came out apart.
            found = re.findall(r"(?m)^(\d{20}|\d{8})(?: |$)", text)[:1]
        if not found:
            found = [*self._under_heading(), *_LOOSE_NUMBER.findall(text)][:1]
        return list(dict.fromkeys(number.rstrip("./-") for number in found))

    def _under_heading(self) -> Iterator[str]:
        for line, below in pairwise(self.lines):
            if re.match(_NUMBER_LABEL, line, re.IGNORECASE) and (first := re.match(_ID, below)):
                yield first[1]

    def _date(self) -> tuple[str | None, str]:
        dates = FULL_DATE.findall(self.text)
        near = (
            re.match(r".*(?:\n.*)?", self.text[label.end() : label.end() + 200])
            for label in _DATE_LABEL.finditer(self.text)
        )
        labelled = next((d[0] for text in near if text and (d := FULL_DATE.search(text[0]))), None)
        alone = len(set(dates)) == 1 and not re.search(r"(?i)\bdue (?:date|by|on)|到期", self.text)
        if not (written := labelled or (dates[0] if alone else None)):
            return None, ""
        shown = day_first_in(dates)
        try:
            return parse_date(
                written, day_first=self._day_first if shown is None else shown
            ).isoformat(), ""
        except KingpostError:
            return None, f'Its date "{written}" is unclear. {ORDER_HINT}'

    def _seller(self) -> str | None:
        if named := _SELLER.search(self.text):
            return re.split(r" (?:纳税人|统一社会|密|Invoice\b)", named[1])[0][:120]
        if "发票" in self.text:
            # The buyer comes first on the form, and the seller second.
            names = re.findall(r"(?<![\u3400-\u9fff])名称: ?([^\s:]{2,60})(?!\S)", self.text)
            return names[1] if len(names) == 2 else None
        for line in self.lines[:3]:
            name = _TITLE.split(line)[0].strip(" -|#:")
            if re.search(r"(?i):|\b(?:bill(?:ed)?|ship|sold) to\b|^to$|^\d|\d{3}", name):
                break
            if re.search(r"\w\w", name) and not _COPY.fullmatch(name):
                return name[:120]
        return None

    def _currency(self, beside_total: str) -> str:
        """The total's own currency, or else the document's if it has only one."""
        # 元 is also part of ordinary words, such as 单元 in an address.
        everywhere = currencies_in(re.sub(r"(?<=[\u3400-\u9fff])(?<![美欧日港])元", "", self.text))
        found = currencies_in(beside_total) or everywhere
        codes = [name for name in found if name not in SHARED_SIGNS]
        if codes:
            return codes[0] if len(codes) == 1 else ""
        if len(found) != 1:
            return "CNY" if not found and "发票" in self.text else ""
        sign = found[0]
        family = (
            ("CNY", "JPY")
            if sign == "¥"
            else ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN")
        )
        if named := set(everywhere) & set(family):
            return named.pop() if len(named) == 1 else ""
        if sign == "¥":
            return "JPY" if re.search(r"[\u3040-\u30ff]|Japan|Tokyo", self.text) else "CNY"
        return "" if _ELSEWHERE.search(self.text) else "USD"


def _inside_id(date: re.Match[str]) -> bool:
    """INV-2025-03-01 is a number and not a date."""
    around = (
        date.string[max(date.start() - 1, 0) : date.start()]
        + date.string[date.end() : date.end() + 1]
    )
    return bool(re.search(r"[A-Za-z/_-]", around))
