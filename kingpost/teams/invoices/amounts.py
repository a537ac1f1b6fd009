"""Which of an invoice's amounts is its total, and what confirms it."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import product

from kingpost.checks.numerals import chinese_number
from kingpost.core.errors import KingpostError
from kingpost.core.notation import SHARED_SIGNS, currencies_in
from kingpost.teams.invoices.figures import Figure, figures_in
from kingpost.teams.invoices.labels import says_tax_is_included
from kingpost.teams.invoices.layout import Cell, Line, text_of

_CAPITALS = re.compile(
    r"负?[零壹贰叁肆伍陆柒捌玖拾][零壹贰叁肆伍陆柒捌玖拾佰仟万亿]{0,30}[圆元][零壹贰叁肆伍陆柒捌玖角分]{0,6}"
)
_ZERO, _CENT, _SLACK = Decimal(0), Decimal("0.01"), Decimal("0.02")
_TOTALS = ("gross", "total", "due")
"""The meanings that a total may have, the surest first."""
_MOST = 12
"""The amounts of one meaning that are tried."""


class NoTotal(KingpostError):
    """No amount has a label that is known to mean the total."""


@dataclass(frozen=True, slots=True)
class Sums:
    total: Figure
    subtotal: Decimal | None = None
    tax: Decimal | None = None
    confirmed_by: str = ""
    note: str = ""


class Amounts:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._text = text_of(lines)
        every = figures_in(lines)
        self._unclear = [f for f in every if f.doubt and f.meaning in _TOTALS]
        self._figures = [f for f in every if not f.doubt and f.meaning != "count"]

    def chosen(self, value: Decimal) -> Sums | None:
        """The sums, if the total is this value. None if the document does not have it."""
        found = [figure for figure in self._figures if figure.value == value]
        return (self._confirmed(found[-1]) or Sums(found[-1])) if found else None

    def sums(self) -> Sums:
        """The total. Unless something independent of its label confirms it, it has a note."""
        if spelt := {_spelt(words) for words in _CAPITALS.findall(self._text)}:
            return self._in_capitals(spelt)
        labelled = [f for meaning in _TOTALS for f in self._meaning(meaning) if f.value]
        labelled = labelled or self._meaning("paid") or self._meaning("amount")
        # What is still due is not what was invoiced.
        whole = [
            replace(due, value=due.value + abs(paid.value), meaning="total")
            for due, paid in product(self._meaning("due")[-2:], self._meaning("paid"))
        ]
        proven = [sums for figure in [*labelled, *whole] if (sums := self._confirmed(figure))]
        proven = [sums for sums in proven if not self._only_owed(sums, proven)]
        # A total that only leads to another, by tax or by a discount, is not the last word.
        steps = {s.subtotal for s in proven if s.subtotal != s.total.value}
        if final := [sums for sums in proven if sums.total.value not in steps]:
            home = _currency(min(final, key=lambda sums: sums.total.line).total)
            final = [s for s in final if not home or _currency(s.total) in ("", home)]
            best = max(final, key=lambda s: (s.total.meaning == "gross", abs(s.total.value)))
            best = self._challenged(best, labelled, proven)
            named = best.tax or best.subtotal in [net.value for net in self._meaning("net")]
            return best if named else replace(best, subtotal=None)
        if self._unclear:
            raise KingpostError(f"Its total is unclear: {self._unclear[-1].doubt}")
        most = max((abs(figure.value) for figure in labelled), default=_ZERO)
        nets = [*(net.value for net in self._meaning("net")), *(net for net, _ in self._taxed)]
        if found := self._unlabelled([f for f in self._figures if abs(f.value) > most], nets):
            return found
        if labelled:
            return self._unconfirmed(labelled)
        raise NoTotal("No total was found in it.")

    def _in_capitals(self, spelt: set[Decimal]) -> Sums:
        value, stated = spelt.pop(), {abs(f.value) for f in self._meaning("gross")}
        found = [figure for figure in self._figures if abs(figure.value) == abs(value)]
        if spelt or (stated and not found):
            raise KingpostError("Its totals in words and in figures do not agree.")
        if not found:
            return Sums(Figure(value, Cell("元", 0, 0), 0), note="Its total is only in words.")
        if stated and abs(value) not in stated and max(stated) > abs(value):
            raise KingpostError("Its totals in words and in figures do not agree.")
        total = next((figure for figure in found if figure.meaning == "gross"), found[-1])
        return replace(self._confirmed(total) or Sums(total), confirmed_by="capitals")

    def _only_owed(self, due: Sums, proven: list[Sums]) -> bool:
        """Whether a sum that is due only adds unknown things, such as old debts, to a total."""
        if due.total.meaning != "due" or due.tax or due.subtotal == due.total.value:
            return False
        known = [*self._meaning("discount"), *self._meaning("shipping")]
        return any(
            base.total.value == due.subtotal
            and (base.tax or len(base.total.label.split()) == 1)
            and not any(base.total.line < figure.line < due.total.line for figure in known)
            for base in proven
        )

    def _challenged(self, best: Sums, labelled: list[Figure], proven: list[Sums]) -> Sums:
        """A confirmed total, weighed against the amounts that it does not account for."""
        total = best.total
        later = [figure for figure in self._figures if figure.line > total.line]
        if found := self._unlabelled(later, [total.value]):
            return found
        known = {total.value, best.subtotal, best.tax, *(f.value for f in self._meaning("net"))}
        # After a payment or an old balance, the sums are those of an account.
        account = [*self._meaning("paid"), *self._meaning("carried")]
        end = min((f.line for f in account if f.line > total.line), default=math.inf)
        others = [
            f
            for f in labelled
            if f.value not in known
            and f.line < end
            and not (account and f.meaning == "due")
            and len({_currency(f), _currency(total)} - {""}) < 2
        ]
        gross = total.meaning == "gross" or bool(best.tax)
        after = [f for f in others if f.line > total.line]
        larger = [f for f in others if abs(f.value) > abs(total.value)]
        if not gross and (rivals := [f for f in after if f in larger or f.meaning == "gross"]):
            return self._unconfirmed(rivals)
        doubts = [f for f in after if f.meaning == "due" or f in larger]
        doubts += [] if self._meaning("discount") else larger
        # Two sums under one label, each with its tax, may be two invoices.
        twins = [s.total for s in proven if s.tax and s.total.label == total.label]
        if sum({f.value for f in twins} - {total.value}) not in (0, total.value):
            doubts += [f for f in twins if f in others]
        if not gross and total.meaning != "due":  # The lines may go on, after one part's total.
            rest = (f for f in later if f.line < end and f.meaning in ("", "total"))
            rest = (f for f in rest if f.line == total.line + 1 or _under([f], total))
            doubts += [f for f in rest if f.value and f.value not in known]
        if total.meaning == "due":
            doubts += [figure for figure in self._meaning("carried") if figure.value]
        if doubts:
            return replace(best, note=f'It also shows {doubts[0].value} as "{doubts[0].label}".')
        return best

    def _unlabelled(self, figures: list[Figure], bases: list[Decimal]) -> Sums | None:
        """The largest amount that is one of the `bases` with its tax or its extras."""
        least = min(map(abs, bases), default=_ZERO)
        bare = [f for f in figures if f.meaning in ("", "amount") and abs(f.value) > least]
        for figure in sorted(bare, key=lambda figure: -abs(figure.value))[:_MOST]:
            if parts := self._net_plus_tax(figure, bases):
                note = f'Its total adds up, but its label "{figure.label[:40]}" is not known.'
                return Sums(figure, *parts, note=note)
        return None

    def _unconfirmed(self, labelled: list[Figure]) -> Sums:
        alike = [figure for figure in labelled if figure.meaning == labelled[0].meaning]
        total = max(alike, key=lambda figure: abs(figure.value))
        if total.meaning == "due" and any(paid.value for paid in self._meaning("paid")):
            raise KingpostError(f"It shows {total.value} as due after payments, and no total.")
        net, tax = (next((f.value for f in self._meaning(m)[::-1]), None) for m in ("net", "tax"))
        if net is not None:
            note = f"Subtotal {net} and tax {tax or 0} do not make the total {total.value}."
        elif len(values := dict.fromkeys(str(figure.value) for figure in alike)) > 1:
            note = f"It has several totals ({', '.join(values)}), and nothing confirms one."
        else:
            note = f"Nothing confirms its total{', which may be before tax' if tax else ''}."
        return Sums(total, net, tax, note=note)

    def _confirmed(self, total: Figure) -> Sums | None:
        earlier = [f for f in self._meaning("total") if f.line < total.line]
        earlier += [f for f in self._meaning("gross") if f.line < total.line]
        bases = [figure.value for figure in [*earlier, *self._meaning("net")][::-1]]
        if parts := self._net_plus_tax(total, [*bases, *(net for net, _ in self._taxed)]):
            return Sums(total, *parts, "net plus tax" if parts[1] else "lines")
        sums = self._columns(total)
        if parts := self._net_plus_tax(total, sums):
            return Sums(total, *parts, "lines")
        taxes, nets = [f for f in self._meaning("tax") if f.value], self._meaning("net")
        within = next((t for t in self._taxes if self._is_rate(total.value - t, t)), None)
        # A tax that is neither added nor said to be included may have been left out.
        if taxes and not within and not any(says_tax_is_included(f.label) for f in [total, *taxes]):
            return None
        tax = within or (taxes[-1].value if taxes else None)
        if any(abs(each - total.value) <= _SLACK for each in sums):
            return Sums(total, total.value - (tax or 0), tax, "lines")
        if within or (any(net.value == total.value for net in nets) and (taxes or not sums)):
            return Sums(total, total.value - (tax or 0), tax, "net plus tax")
        return None

    def _net_plus_tax(
        self, total: Figure, bases: Iterable[Decimal]
    ) -> tuple[Decimal, Decimal | None] | None:
        """A base and a tax that make up `total`, with any charges and discounts."""
        sign = -1 if total.value < 0 else 1
        extras = _sums_of(f.value for f in self._meaning("shipping"))
        cuts = _sums_of(sign * abs(f.value) for f in self._meaning("discount"))
        nets = [net for net in dict.fromkeys(bases) if net and net != total.value][: 3 * _MOST]
        ways = list(product([*self._taxes, _ZERO], nets, [_ZERO, *extras[:3]], [_ZERO, *cuts[:3]]))
        # Among very many sums, one would come near by chance.
        slack = _SLACK if len(ways) <= 50 else _ZERO
        for tax, net, extra, cut in ways[:1000]:
            if (tax or extra or cut) and abs(net + tax + extra - cut - total.value) <= slack:
                return net, tax or None
        # Or with all that stands between the two, whatever it is called.
        added, tax = _ZERO, _ZERO
        for figure in [f for f in self._figures if f.last and f.line < total.line][:-_MOST:-1]:
            if figure.value in nets and added and abs(figure.value + added - total.value) <= _SLACK:
                return figure.value, tax or None
            # Something taken off what is due may be a payment.
            if figure.meaning in ("paid", "carried") or (
                total.meaning == "due" and not figure.meaning and figure.value * sign < 0
            ):
                break
            if figure.meaning not in ("net", *_TOTALS):
                added += -sign * abs(figure.value) if figure.meaning == "discount" else figure.value
                tax += figure.value if figure.meaning == "tax" else 0
        return None

    def _columns(self, total: Figure) -> list[Decimal]:
        """What the lines above a total add up to: their last amounts, and each column of them."""
        end = max(
            [total.line, *(f.line for f in self._meaning(total.meaning) if f.value == total.value)]
        )
        items = [f for f in self._figures if f.line < end and not f.meaning]
        columns = [[figure for figure in items if figure.last]]
        for figure in sorted(items, key=lambda figure: figure.cell.right):
            if (
                len(columns) == 1
                or figure.cell.right - columns[-1][-1].cell.right > figure.cell.size
            ):
                columns.append([])
            columns[-1].append(figure)
        # A few amounts that happen to align are not the lines.
        whole = [c for c in columns if c and (len(c) * 2 > len(columns[0]) or _under(c, total))]
        return [sum((figure.value for figure in column), _ZERO) for column in whole]

    def _meaning(self, meaning: str) -> list[Figure]:
        return self._by_meaning[meaning][-_MOST:]

    @cached_property
    def _by_meaning(self) -> dict[str, list[Figure]]:
        found = defaultdict(list)
        for figure in self._figures:
            found[str(figure.meaning)].append(figure)
        return found

    @cached_property
    def _rates(self) -> list[Decimal]:
        found = re.findall(r"(?<![\d.,])(\d\d?(?:[.,]\d{1,3})?) ?%", self._text)
        return [rate for rate in {Decimal(r.replace(",", ".")) for r in found[-50:]} if rate]

    def _is_rate(self, net: Decimal, tax: Decimal) -> bool:
        return abs(tax) > _SLACK and any(abs(net * r / 100 - tax) <= _CENT for r in self._rates)

    @cached_property
    def _taxed(self) -> list[tuple[Decimal, Decimal]]:
        """Pairs of amounts of which the second is the first at a rate that the page names."""
        last = self._figures[-5 * _MOST :]
        taxes = dict.fromkeys(f.value for f in last if f.meaning in ("", "tax"))
        pairs = product(dict.fromkeys(figure.value for figure in last), taxes)
        return [pair for pair in pairs if self._is_rate(*pair)][-_MOST:]

    @cached_property
    def _taxes(self) -> list[Decimal]:
        labelled = _sums_of(figure.value for figure in self._meaning("tax"))
        return list(dict.fromkeys([*labelled, *_sums_of(tax for _, tax in self._taxed)]))


def _sums_of(values: Iterable[Decimal]) -> list[Decimal]:
    """What several amounts of one kind may come to, since a page can list, repeat or sum them."""
    each = [value for value in values if value]
    tails = (sum(each[n:], _ZERO) for n in range(len(each)))
    return [n for n in dict.fromkeys([*tails, sum(set(each), _ZERO), *each[::-1]]) if n][:_MOST]


def _under(column: list[Figure], total: Figure) -> bool:
    return abs(column[-1].cell.right - total.cell.right) <= total.cell.size


def _currency(figure: Figure) -> str:
    codes = set(currencies_in(f"{figure.label} {figure.cell.text}")) - SHARED_SIGNS.keys()
    return codes.pop() if len(codes) == 1 else ""


def _spelt(words: str) -> Decimal:
    """An amount in Chinese capital numerals, such as 壹仟零陆拾圆伍角."""
    whole, fraction = re.split("[圆元]", words.removeprefix("负"))
    total = Decimal(chinese_number(whole))
    for digit, place in re.findall("([^角分])([角分])", fraction):
        total += Decimal(chinese_number(digit)) / (10 if place == "角" else 100)
    return -total if words.startswith("负") else total
