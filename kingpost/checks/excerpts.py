"""A large source is not indexed whole: only its start, its totals and the parts asked about."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from kingpost.checks.facts import Fact, role
from kingpost.checks.walking import normal, unpacked
from kingpost.core.notation import MONTHS

LARGE = 100_000
"""Characters. A model is shown far less of one result."""
START = 20_000
MAX_NEEDLES = 50
MAX_HITS = 200

_PASSAGE = re.compile(r"(?s).{1,500}(?:.{0,500}?(?:[.!?]\s|[\n。])|\S{0,200})")
_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?")


class Excerpts:
    """The rows or passages of a large value, each of which is handed out once."""

    def __init__(self, value: Any, unpack: bool) -> None:
        self._unpack = unpack
        self.totals: list[Any] = []
        self._parts = list(self._split(value))
        texts = [normal(_text(part)).lower() for part in self._parts]
        self._text = "\n".join(texts)
        self._ends = list(accumulate(len(text) + 1 for text in texts))
        self._left = set(range(len(texts)))

    def start(self) -> list[Any]:
        """The first parts, and the totals of the lists."""
        return [*self._take(range(bisect_right(self._ends, START) + 1)), *self.totals]

    def matching(self, needles: Iterable[str]) -> list[Any]:
        """The parts not yet handed out in which one of these patterns is found."""
        needles = sorted(set(needles))
        if len(needles) > MAX_NEEDLES:
            return self._take(range(len(self._parts)))
        found = []
        for pattern in map(re.compile, needles if self._left else ()):
            at = 0
            for _ in range(MAX_HITS):
                if not (match := pattern.search(self._text, at)):
                    break
                found.append(part := bisect_right(self._ends, match.start()))
                at = self._ends[part]
        return self._take(found)

    def _take(self, numbers: Iterable[int]) -> list[Any]:
        taken = sorted(self._left.intersection(numbers))
        self._left.difference_update(taken)
        return [self._parts[n] for n in taken]

    def _split(self, value: Any) -> Iterator[Any]:
        if isinstance(value, str) and self._unpack:
            value = unpacked(value)
        if isinstance(value, str):
            # In a list, so that a passage is never taken for a whole result.
            yield from ([passage] for passage in _PASSAGE.findall(value))
        elif isinstance(value, list):
            self.totals.append(_totals(value))
            many = len(value) > 100
            for item in value:
                yield from [[item]] if many or size(item) <= START else self._split(item)
        elif isinstance(value, dict) and len(value) > 100:
            yield from ({key: item} for key, item in value.items())
        elif isinstance(value, dict):
            head = {key: item for key, item in value.items() if size(item) <= START}
            yield head
            ids = {key: item for key, item in head.items() if role(str(key)) == "id"}
            for key in (key for key in value if key not in head):
                yield from ({**ids, key: part} for part in self._split(value[key]))


def size(value: Any) -> int:
    return len(_text(value))


def _text(value: Any) -> str:
    # A line break is written as it is, so that it does not join an "n" to what follows.
    return value if isinstance(value, str) else repr(value).replace("\\n", "\n")


def _totals(rows: list[Any]) -> list[dict[str, float]]:
    """The sum and the mean of each column of money, and its sum by quantity."""
    records = [row if isinstance(row, dict) else {"total": row} for row in rows]
    columns: dict[str, list[float]] = defaultdict(list)
    for key in dict.fromkeys(key for record in records[:100] for key in record):
        if role(str(key)) in ("money", "minor", "quantity"):
            columns[key] = [_number(record.get(key)) for record in records]
    quantities = [columns.pop(key) for key in list(columns) if role(str(key)) == "quantity"]
    totals: list[dict[str, float]] = []
    for key, column in columns.items():
        weighted = [sum(a * n for a, n in zip(column, each, strict=True)) for each in quantities]
        sums = (sum(column), sum(column) / len(column), *weighted)
        totals += [{key: round(total, 2)} for total in sums]
    return totals


def _number(cell: Any) -> float:
    if type(cell) in (int, float):
        return float(cell) if abs(cell) < 1e15 else 0.0
    return float(cell) if isinstance(cell, str) and _NUMBER.fullmatch(cell) else 0.0


def needle_for_id(id: Any) -> str:
    """A pattern for an id or a name in any spelling."""
    return r"[\W_]{0,2}".join(filter(str.isalnum, normal(str(id)).lower()[:200])) or "$^"


def needle_for_number(number: float) -> str:
    """A pattern for an amount in either unit, however its digits are grouped."""
    whole, _, fraction = f"{abs(number):.2f}".rstrip("0").partition(".")
    first, *rest = list((whole + fraction).lstrip("0") or "0")
    # With the first digit before the look-behind, the search can skip to it.
    return (
        rf"{first}(?<![1-9]{first})" + "".join(f"[,. ']?{d}" for d in rest) + r"(?:[.,]?00?)?(?!\d)"
    )


def needles_for(fact: Fact) -> Iterator[str]:
    """Patterns for the places that may bear out a fact."""
    if fact.kind == "id":
        yield needle_for_id(fact.text)
    elif fact.kind == "amount":
        yield needle_for_number(fact.value)
        if fact.value % 100 == 0:
            yield needle_for_number(fact.value / 100)
    for year, month, day in fact.days:
        name, numbered = MONTHS[(month - 1) % 12], rf"0?{month}[-/.月] ?0?{day}(?!\d)"
        yield rf"{year}[-/.年] ?{numbered}" if year else rf"[-/.年]{numbered}"
        yield rf"{name}(?:(?<={day} {name})|[a-z.]* 0?{day}(?!\d))"
        yield rf"{month}(?:(?<={day}[/.]0{month})|(?<={day}[/.]{month})|[/月]0?{day}(?!\d))"
