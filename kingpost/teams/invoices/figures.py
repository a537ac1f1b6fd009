"""The amounts on a page, each with the label that stands beside it or above it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import groupby, permutations

from babel.core import get_global
from babel.numbers import get_territory_currencies

from kingpost.core.errors import KingpostError
from kingpost.core.notation import CURRENCY
from kingpost.files import parse_amount
from kingpost.files.cells import Mark
from kingpost.teams.invoices.labels import Meaning, meaning_of
from kingpost.teams.invoices.layout import Cell, Line, in_column
from kingpost.teams.parts.goals import FULL_DATE

_DIGITS = r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d\d)?(?![.,]?\d)|\d(?:[\d.,'’]{0,20}\d)?"
_NOT_WORDS = re.compile(
    rf"{CURRENCY}|\d+(?:[.,]\d+)? ?%|[零壹贰叁肆伍陆柒捌玖拾佰仟万亿圆角分整正负]|[\W\d_]"
)
_ASIDE = re.compile(r"\([^()]*\d[^()]*[^\W\d][^()]*\)|\([^()]*[^\W\d][^()]*\d[^()]*\)")


@dataclass(slots=True, eq=False)
class Figure:
    value: Decimal
    cell: Cell
    """As it is written, with its currency."""
    line: int
    label: str = ""
    meaning: Meaning = ""
    last: bool = False
    """Whether it is the last amount on its line."""
    doubt: str = ""
    """Why its value is unclear."""


@cache
def currency_codes() -> str:
    """Every currency in use, as a pattern."""
    places = get_global("territory_currencies")
    return "|".join(sorted({code for place in places for code in get_territory_currencies(place)}))


@cache
def _money() -> re.Pattern[str]:
    unit = rf"(?:{CURRENCY}|(?<![A-Za-z])(?:{currency_codes()}|kr\.?)(?![A-Za-z]))"
    return re.compile(
        rf"(?=[-(\d$¥€£₹₩A-Zk\u3400-\u9fff])(?<![A-Za-z\d/#-])(?<!\d[.,:])"
        r"(?P<minus>- ?(?=\D)|-|\()?"
        rf"(?P<sign>{unit}(?: ?[$¥])? ?)?(?P<less>-)?(?P<digits>(?>{_DIGITS}))"
        r"(?P<whole>[.,]--?(?!\d))?(?P<scale>万)?(?P<after>(?<=[.,]\d\d)-(?!\d))?"
        rf"(?P<unit> ?{unit}(?! ?\d+[.,]\d))?(?P<closed>\))?(?![A-Za-z\d/-]|:\d| ?%)"
    )


def figures_in(lines: Sequence[Line]) -> list[Figure]:
    """Every amount, in reading order."""
    lines = list(_unstacked(lines))
    endings = (re.findall(r"\d([.,])\d\d(?![.,]?\d| ?%)", _bare(c)) for row in lines for c in row)
    counts = Counter(mark for found in endings for mark in found)
    mark: Mark | None = None
    if counts["."] != counts[","]:
        mark = "." if counts["."] > counts[","] else ","
    found = []
    for n, line in enumerate(lines):
        if row := list(_in_line(line, n, mark)):
            _label(row, lines[max(n - 2, 0) : n][::-1])
            found += row
    return found


def _bare(cell: Cell) -> str:
    """A cell's text with blanks for its dates, and for asides such as (2 items)."""
    text = FULL_DATE.sub(lambda found: " " * len(found[0]), cell.text)
    if text.startswith("(") and text.endswith(")"):
        return text
    return _ASIDE.sub(lambda found: " " * len(found[0]), text)


def _has_words(text: str) -> bool:
    return len(_NOT_WORDS.sub("", text)) > 1


def _unstacked(lines: Sequence[Line]) -> Iterator[Line]:
    """Text copied from a table may have a run of labels, and then the run of their amounts."""

    def sort(line: Line) -> str:
        if len(line) > 1:
            return ""
        if _money().fullmatch(line[0].text):
            return "amount"
        return "label" if not re.search(r"\d", line[0].text) and meaning_of(line[0].text) else ""

    waiting: list[Line] = []
    for kind, group in groupby(lines, sort):
        run = list(group)
        if kind == "amount" and len(run) == len(waiting):
            run, waiting = [a + b for a, b in zip(waiting, run, strict=True)], []
        yield from waiting
        waiting = run if kind == "label" else []
        yield from [] if waiting else run
    yield from waiting


def _in_line(line: Line, number: int, mark: Mark | None) -> Iterator[Figure]:
    """A line's amounts, each with the words since the amount before it."""
    words: list[str] = []
    for cell in line:
        text, at = _bare(cell), 0
        for match in _money().finditer(text):
            label = _nearest([*words, text[at : match.start()]])
            priced = match["sign"] or match["unit"] or match["whole"]
            if not (priced or re.search(r"[.,]\d\d$", match["digits"])):
                # A bare 3 counts something, unless it ends a line that has an amount's label.
                ends = cell is line[-1] and not text[match.end() :].strip()
                if not (ends and meaning_of(label) in ("gross", "total", "due", "net", "tax")):
                    continue
                if re.search(r"(?i)\b(?:no|nr|id|number|reg\w*)\b|nummer|#|号", label):
                    continue
            if len(re.sub(r"\D", "", match["digits"])) > (15 if priced else 11):
                continue
            figure = Figure(Decimal(0), cell.part(*match.span()), number, label)
            try:
                figure.value = _value(match, mark)
            except KingpostError as error:
                figure.doubt = str(error)
            yield figure
            words, at = [], match.end()
        words.append(text[at:])


def _nearest(words: list[str]) -> str:
    """The nearest cell that is a label, of the last two with words, and what follows it."""
    worded = [n for n, text in enumerate(words) if _has_words(text)][-2:]
    start = next((n for n in worded[::-1] if meaning_of(words[n])), worded[-1] if worded else 0)
    return " ".join(" ".join(words[start:]).split())


def _value(match: re.Match[str], mark: Mark | None) -> Decimal:
    sign = re.search(CURRENCY, f"{match['sign']} {match['unit']}")
    written = f"{sign[0] if sign else ''}{match['digits']}{match['scale'] or ''}"
    value = parse_amount(written, decimal_mark=mark)
    bracketed = match["minus"] == "(" and match["closed"]
    negative = match["less"] or match["after"] or "-" in (match["minus"] or "") or bracketed
    return -value if negative else value


def _label(row: list[Figure], above: Sequence[Line]) -> None:
    """Give a line's amounts their meanings."""
    row[-1].last = True
    runs: list[list[Figure]] = []
    for figure in row:
        if runs and not _has_words(figure.label):
            runs[-1].append(figure)
        else:
            runs.append([figure])
    for run in runs:
        label = run[0].label
        meaning = meaning_of(label)
        if not _has_words(label):
            for figure in run:
                heads = [h.text for h in in_column(figure.cell, above) if not _amount_in(h)]
                figure.label = next((head for head in heads if meaning_of(head)), "")
                figure.meaning = meaning_of(figure.label)
            label = run[-1].label
            meaning = "total" if run[-1].meaning else ""
        elif len(run) == 2 and label.startswith("合计"):  # A 发票 sums its amounts and its tax.
            run[0].meaning, run[1].meaning = "net", "tax"
        else:
            run[-1].label, run[-1].meaning = label, meaning
        for net, tax, gross in permutations(run[-4:], 3) if meaning in ("total", "gross") else ():
            if net.value + tax.value == gross.value and 0 < abs(tax.value) < abs(net.value):
                net.meaning, tax.meaning, gross.meaning, gross.label = "net", "tax", "total", label


def _amount_in(cell: Cell) -> bool:
    return bool(re.search(r"\d[.,]\d\d(?! ?%)", _bare(cell)))
