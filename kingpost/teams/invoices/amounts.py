"""The labelled amounts on an invoice, and which of them is its total."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import product

from kingpost.checks.numerals import chinese_number
from kingpost.core.errors import KingpostError
from kingpost.files import decimal_mark_in, parse_amount
from kingpost.teams.parts.goals import FULL_DATE
from kingpost.teams.parts.money import CURRENCY, SHARED_SIGNS, currencies_in

_TAX = r"(?:sales tax|taxes|tax|vat|gst|hst|pst|qst)"
_LABELS = {
    "other": r"total (?:qty|quantity|items?|hours|weight|units|pages|savings|paid|payments?)|"
    rf"(?:previous|prior|opening) balance|{_TAX} ?(?:id|no|number|reg\w*|rate|invoice|code|#)|"
    r"line total|(?:amount )?paid|deposit|已付|预付|税率|数量合计|合计数量",
    "grand": rf"grand total|invoice total|gross total|total \(?inc(?:l|luding)?\.? ?(?:of )?{_TAX}|"
    r"total invoice(?: amount| value)?|价税合计|含税(?:总额|总价|合计|金额)|合计\(含税\)|\(小写\)",
    "subtotal": rf"sub[- ]?total|net (?:total|amount)|total net|"
    rf"total \(?(?:exc?l?|excluding|before)\.? ?{_TAX}|"
    r"小计|不含税(?:金额|合计|总额)|未税金额|合计金额|金额合计",
    "taxes": rf"total {_TAX}|(?<![a-z] ){_TAX} total|合计税额|税额合计",
    "tax": rf"{_TAX}(?: amount)?|税额|税费|税金|增值税(?![专普电发])",
    "discount": r"(?:total )?discounts?|折扣|优惠",
    "shipping": r"shipping(?: (?:and|&) handling)?|freight|postage|delivery(?: fee| charge)?|tip|"
    r"service charge|运费|服务费",
    "due": r"(?:total )?(?:amount|balance) (?:due|payable)|total (?:due|payable|to pay)|"
    r"please pay|应付(?:金额|总额|合计)?|实付(?:金额)?",
    "total": r"total(?: amount| price| charges)?|invoice amount|总计|总金额|总额|合计|发票金额",
    "amount": r"^(?:amount|金额)(?=:)",
}
_LABEL = re.compile(
    "|".join(rf"(?<![a-z])(?P<{kind}>{words})(?![a-z])" for kind, words in _LABELS.items()), re.I
)
_DIGITS = r"\d{1,3}(?:[ '’]\d{3})+[.,]\d\d(?!\d)|\d(?:[\d.,'’]{0,20}\d)?"
_MONEY = re.compile(
    rf"(?<![A-Za-z\d/#-])(?<!\d[.,])(?P<minus>-|\()?"
    rf"(?P<sign>(?:{CURRENCY})(?: ?[$¥])? ?)?(?P<less>-)?"
    rf"(?P<digits>(?>{_DIGITS}))(?P<scale>万)?(?P<unit> ?(?:{CURRENCY})(?! ?\d))?(?P<closed>\))?"
    r"(?![A-Za-z\d/-]| ?%)"
)
_FILLER = re.compile(
    rf"\([^()]{{0,40}}\)|{CURRENCY}|\d+(?:[.,]\d+)? ?%|"
    r"[零壹贰叁肆伍陆柒捌玖拾佰仟万亿圆角分整正负]|"
    r"(?i:\b(?:at|in|of|is|on|by|amount|included|today|now)\b)|金额|[\W_]"
)
_CAPITALS = re.compile(
    r"负?[零壹贰叁肆伍陆柒捌玖拾][零壹贰叁肆伍陆柒捌玖拾佰仟万亿]{0,30}[圆元][零壹贰叁肆伍陆柒捌玖角分]{0,6}"
)
_SLACK = Decimal("0.02")
_MOST = 12
"""Totals, or labels in a run, that one invoice is taken to have."""


class NoTotal(KingpostError):
    """No amount has a label that is known to mean the total."""


@dataclass(frozen=True, slots=True)
class Money:
    value: Decimal
    text: str
    """As it is written, with the label or the currency beside it."""


@dataclass(frozen=True, slots=True)
class Sums:
    total: Money
    subtotal: Decimal | None
    tax: Decimal | None
    warning: str = ""


class Amounts:
    """The amounts of one document. `lines` are normalised and not empty."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = [FULL_DATE.sub(" ", line) for line in lines]
        self._text = "\n".join(self._lines)
        self._mark = decimal_mark_in({m["digits"] for m in _MONEY.finditer(self._text)})
        self._unclear: dict[str, str] = {}
        self.labelled: dict[str, list[Money]] = defaultdict(list)
        for kind, label, match in self._pairs():
            try:
                coded = set(currencies_in(match[0])) - SHARED_SIGNS.keys()
                written = match[0] if coded else f"{label} {match[0]}"
                self.labelled[kind].append(Money(self._value(match), written))
            except KingpostError as error:
                self._unclear[kind] = str(error)

    def find(self, value: Decimal) -> Money | None:
        """Where the document has this amount, with a currency sign if possible."""
        found = []
        for match in _MONEY.finditer(self._text):
            with suppress(KingpostError):
                if self._value(match) == value:
                    found.append(match[0])
        return Money(value, max(found, key=len)) if found else None

    def _value(self, match: re.Match[str]) -> Decimal:
        if len(re.sub(r"\D", "", match["digits"])) > 15:
            raise KingpostError(f'"{match["digits"]}" is too long for an amount.')
        written = "".join(match[part] or "" for part in ("digits", "scale", "unit"))
        value = parse_amount((match["sign"] or "") + written, decimal_mark=self._mark)
        negative = match["less"] or match["minus"] == "-" or (match["minus"] and match["closed"])
        return -value if negative else value

    def _pairs(self) -> Iterator[tuple[str, str, re.Match[str]]]:
        """An amount stands after its label, under it, or in a run after a run of labels."""
        waiting: list[tuple[str, str]] = []
        below: list[re.Match[str]] = []
        for line in [*self._lines, "end"]:
            labels = list(_LABEL.finditer(line))
            if waiting and not labels and not _FILLER.sub("", _MONEY.sub("", line)):
                below += _MONEY.finditer(line)
                if len(below) < len(waiting):
                    continue
            if below:
                if len(below) == len(waiting):
                    yield from ((*label, m) for label, m in zip(waiting, below, strict=True))
                waiting, below = [], []
            bare = []
            for label, end in zip(
                labels, [*(m.start() for m in labels[1:]), len(line)], strict=False
            ):
                kind, rest = label.lastgroup or "", line[label.end() : end]
                found = self._after(rest)
                if len(found) == 2 and label[0] == "合计":  # A 发票 sums its amounts and its tax.
                    yield from (("subtotal", rest, found[0]), ("taxes", rest, found[1]))
                elif len(found) == 3 and kind == "total":  # A row of net, tax and gross.
                    yield from zip(("subtotal", "taxes", kind), [rest] * 3, found, strict=True)
                elif found:
                    yield kind, rest[: found[0].start()], found[-1]
                else:
                    bare.append((kind, rest))
            only_labels = bare and not _FILLER.sub("", _LABEL.sub("", line))
            waiting = [*waiting[-_MOST:], *bare] if only_labels else []

    @staticmethod
    def _after(rest: str) -> list[re.Match[str]]:
        """The amounts that follow a label with no other words between."""
        found: list[re.Match[str]] = []
        asides = [m.span() for m in re.finditer(r"\([^()]*[A-Za-z\u3400-\u9fff%][^()]*\)", rest)]
        at = 0
        for match in _MONEY.finditer(rest):
            whole = match["minus"] == "(" and match["closed"]
            if not whole and any(start <= match.start() < end for start, end in asides):
                continue
            if _FILLER.sub("", rest[at : match.start()]):
                break
            # "Total 3 items" counts things.
            counted = re.match(r" ?[a-z]{2}| ?[件个项页张天]", rest[match.end() :])
            if counted and match[0].strip().isdigit():
                break
            if found and whole:  # The same sum in another currency.
                break
            found.append(match)
            at = match.end()
        return found

    def sums(self) -> Sums:
        """The total, checked against its parts. It raises rather than guess."""
        if spelt := {_spelt(words) for words in _CAPITALS.findall(self._text)}:
            value, stated = spelt.pop(), set(map(abs, self._values("grand")))
            if spelt or (stated and abs(value) not in stated):
                raise KingpostError("Its totals in words and in figures do not agree.")
            figures = [money for money in self.labelled["grand"] if abs(money.value) == abs(value)]
            found = figures[0] if figures else self.find(value) or self.find(-value)
            return self.checked(found or Money(value, "元"))
        for kind in ("grand", "total", "due", "amount"):
            if kind in self._unclear:
                raise KingpostError(f"Its total is unclear: {self._unclear[kind]}")
            if not (totals := {money.value: money for money in self.labelled[kind]}):
                continue
            if kind == "amount" and self._taxes():
                break  # It may be the sum before tax.
            if kind == "total" and (due := self._due_with_tax(list(totals)[-_MOST:])):
                totals = {due.value: due}
            if len(totals) > 1:
                few = list(totals.values()) if len(totals) <= _MOST else []
                fitting = [money for money in few if self._parts(money.value, list(totals))]
                if len(fitting) != 1:
                    shown = ", ".join(map(str, list(totals)[:5]))
                    raise KingpostError(
                        f"It has several totals ({shown}). Give each invoice a file."
                    )
                return self.checked(fitting[0], list(totals))
            (total,) = totals.values()
            if kind == "due" and (self.labelled["other"] or not total.value):
                return self._before_payments(total)
            return self.checked(total)
        raise NoTotal("No total was found in it.")

    def _before_payments(self, due: Money) -> Sums:
        """What is still due is not what was invoiced."""
        for paid in self.labelled["other"][-_MOST:]:
            whole = Money(due.value + abs(paid.value), due.text)
            if self._parts(whole.value) or whole.value in self._values("subtotal"):
                return self.checked(whole)
        if self._parts(due.value):
            return self.checked(due)
        raise KingpostError(f"It shows {due.value} as due after payments, and no total.")

    def _due_with_tax(self, totals: list[Decimal]) -> Money | None:
        """Some invoices call the net sum "total", and the gross one "due"."""
        if any(self._parts(total) for total in totals):
            return None
        return next(
            (m for m in self.labelled["due"][-_MOST:] if self._parts(m.value, totals)), None
        )

    def _values(self, kind: str) -> list[Decimal]:
        return list(dict.fromkeys(money.value for money in self.labelled[kind]))[-5:]

    def _taxes(self) -> list[Decimal]:
        each = [money.value for money in self.labelled["tax"]]
        return [*self._values("taxes"), *([sum(each, Decimal(0))] if each else []), *each[-3:]]

    def _parts(
        self, total: Decimal, others: Sequence[Decimal] = ()
    ) -> tuple[Decimal, Decimal] | None:
        """A subtotal and a tax that make up `total`, with any shipping and discount."""
        subtotals = [*self._values("subtotal"), *(n for n in others[:5] if n != total)]
        extras = [Decimal(0), *self._values("shipping"), sum(self._values("shipping"), Decimal(0))]
        cuts = [Decimal(0), *map(abs, self._values("discount"))]
        for net, tax, extra, cut in product(subtotals, self._taxes() or [Decimal(0)], extras, cuts):
            if abs(net + tax + extra - cut - total) <= _SLACK:
                return net, tax
        return None

    def checked(self, total: Money, others: Sequence[Decimal] = ()) -> Sums:
        if parts := self._parts(total.value, [*others, *self._values("total")]):
            return Sums(total, parts[0], parts[1] if self._taxes() else None)
        net, tax = next(iter(self._values("subtotal")[::-1]), None), next(iter(self._taxes()), None)
        included = net == total.value and re.search(r"(?i)\binc(?:l|\b)|含税", self._text)
        if net is None or included:
            return Sums(total, net, tax)
        warning = f"Subtotal {net} and tax {tax or 0} do not make the total {total.value}."
        return Sums(total, net, tax, warning)


def _spelt(words: str) -> Decimal:
    """An amount in Chinese capital numerals, such as 壹仟零陆拾圆伍角."""
    whole, fraction = re.split("[圆元]", words.removeprefix("负"))
    total = Decimal(chinese_number(whole))
    for digit, place in re.findall("([^角分])([角分])", fraction):
        total += Decimal(chinese_number(digit)) / (10 if place == "角" else 100)
    return -total if words.startswith("负") else total
