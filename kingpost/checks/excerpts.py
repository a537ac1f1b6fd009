"""A large source is not indexed whole: only its start, its totals and the parts asked about."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from operator import mul
from typing import Any, NamedTuple

from kingpost.checks.facts import Fact, role
from kingpost.checks.walking import normal, unpacked
from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import as_text
from kingpost.core.notation import MONTHS

LARGE = 100_000
"""Characters. A model is shown far less of one result."""
START = 20_000
MAX_NEEDLES = 500
"""Beyond this many searches, it is quicker to index everything."""
MAX_HITS = 200
"""For one search, which also stops once its hits are `LARGE` together."""

_MANY = 100
_BLOCK = 32
_PASSAGE = re.compile(r"(?s).{1,500}(?:.{0,500}?(?:[.!?]\s|[\n。])|\S{0,200})")
_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?")
_NOT_DIGITS = bytes(byte for byte in range(256) if byte not in b"0123456789")

_Place = Callable[[Any], Any]
"""Puts a row back inside the keys, and beside the ids, that enclose it."""


class Needle(NamedTuple):
    """What to search for. Any match holds these `digits` with no other digit between, and looking
    for those first is ten times quicker."""

    pattern: str
    digits: bytes = b""


class _Block:
    """Neighbouring rows, which are told apart only once a search finds something among them."""

    def __init__(self, rows: list[Any], place: _Place) -> None:
        self.rows, self.place = rows, place
        self.text = _searchable(place(rows))
        self.digits = _digits(self.text)

    @cached_property
    def texts(self) -> list[str]:
        return [_searchable(self.place(row)) for row in self.rows]


class Excerpts:
    """The rows or passages of a large value, each of which is handed out once."""

    def __init__(self, value: Any, unpack: bool) -> None:
        self._unpack = unpack
        self._totals: list[Any] = []
        self._blocks = list(self._split(value, lambda part: part))
        self._sought: set[Needle] = set()
        self._taken: set[tuple[int, int]] = set()

    def start(self) -> list[Any]:
        """The first parts, and the totals of the lists."""
        return [*self._take(self._hits(Needle(""), START, START)), *self._totals]

    def matching(self, needles: Iterable[Needle]) -> list[Any]:
        """The parts not yet handed out in which one of these is found."""
        new = set(needles) - self._sought
        self._sought |= new
        if len(new) > MAX_NEEDLES:
            sizes = (len(block.rows) for block in self._blocks)
            everything = self._take((b, row) for b, n in enumerate(sizes) for row in range(n))
            self._blocks.clear()
            return everything
        return self._take(hit for needle in new for hit in self._hits(needle, MAX_HITS, LARGE))

    def _hits(self, needle: Needle, most: int, characters: int) -> Iterator[tuple[int, int]]:
        """The block and the row of the first hits."""
        search = re.compile(needle.pattern).search
        for number, block in enumerate(self._blocks):
            if needle.digits in block.digits and search(block.text):
                for row, text in enumerate(block.texts):
                    if search(text):
                        yield number, row
                        most, characters = most - 1, characters - len(text)
                        if not most or characters < 0:
                            return

    def _take(self, hits: Iterable[tuple[int, int]]) -> list[Any]:
        new = sorted(set(hits) - self._taken)
        self._taken.update(new)
        return [self._blocks[b].place(self._blocks[b].rows[row]) for b, row in new]

    def _split(self, value: Any, place: _Place) -> Iterator[_Block]:
        if isinstance(value, str) and self._unpack:
            value = unpacked(value)
        if isinstance(value, str):
            # In a list, so that a passage is never taken for a whole result.
            yield from self._rows(_PASSAGE.findall(value), lambda row: place([row]), place)
        elif isinstance(value, list):
            self._totals.append(_totals(value))
            yield from self._rows(value, lambda row: place([row]), place, len(value) > _MANY)
        elif isinstance(value, dict) and len(value) > _MANY:
            yield from self._rows([{key: item} for key, item in value.items()], place, place)
        elif isinstance(value, dict) and list(map(type, value.values())) == [dict]:
            ((key, inner),) = value.items()  # a mere wrapper, which is not worth measuring
            yield from self._split(inner, partial(_under, place, {}, key))
        elif isinstance(value, dict):
            head = {key: item for key, item in value.items() if size(item) <= START}
            ids = {key: item for key, item in head.items() if role(str(key)) == "id"}
            fields = [head] if size(head) <= LARGE else [{**ids, k: v} for k, v in head.items()]
            yield _Block(fields, place)
            for key in (key for key in value if key not in head):
                yield from self._split(value[key], partial(_under, place, ids, key))

    def _rows(
        self, rows: list[Any], place: _Place, outer: _Place, many: bool = True
    ) -> Iterator[_Block]:
        """Blocks of rows. A row that is large itself is split in turn, inside `outer`."""
        largest = LARGE if many else START
        for at in range(0, len(rows), _BLOCK):
            some = rows[at : at + _BLOCK]
            if many and len((block := _Block(some, place)).text) <= largest:
                yield block
                continue
            for row in some:
                yield from (
                    self._split(row, outer) if size(row) > largest else [_Block([row], place)]
                )


def _under(place: _Place, ids: dict[str, Any], key: str, part: Any) -> Any:
    return place({**ids, key: part})


def size(value: Any) -> int:
    return len(_text(value))


def _text(value: Any) -> str:
    try:
        return as_text(value)
    except KingpostError:  # half of a surrogate pair, say
        return repr(value)


def _searchable(value: Any) -> str:
    # A line break is written as it is, so that it does not join an "n" to what follows.
    return normal(_text(value).replace("\\n", "\n")).lower()


def _digits(text: str) -> bytes:
    return text.encode("ascii", "ignore").translate(None, _NOT_DIGITS)


def _totals(rows: list[Any]) -> list[dict[str, float]]:
    """The sum and the mean of each column of money, and its sum by quantity."""
    columns: dict[str, list[float]] = {}
    keys = (key for row in rows[:_MANY] for key in (row if isinstance(row, dict) else ["total"]))
    for key in dict.fromkeys(keys):
        if role(str(key)) in ("money", "minor", "quantity"):
            columns[key] = _column(rows, key)
    quantities = [columns.pop(key) for key in list(columns) if role(str(key)) == "quantity"]
    totals: list[dict[str, float]] = []
    for key, column in columns.items():
        whole, weighted = sum(column), [sum(map(mul, column, each)) for each in quantities]
        totals += [{key: round(total, 2)} for total in (whole, whole / len(column), *weighted)]
    return totals


def _column(rows: list[Any], key: str) -> list[float]:
    """A bare number among the rows counts as a "total"."""
    bare = key == "total"
    cells = [row.get(key) if isinstance(row, dict) else row if bare else None for row in rows]
    return [c if type(c) is float and -1e15 < c < 1e15 else _number(c) for c in cells]


def _number(cell: Any) -> float:
    if type(cell) in (int, float):
        return float(cell) if abs(cell) < 1e15 else 0.0
    return float(cell) if isinstance(cell, str) and _NUMBER.fullmatch(cell) else 0.0


def needle_for_id(id: Any) -> Needle:
    """Finds an id or a name in any spelling."""
    name = "".join(filter(str.isalnum, normal(str(id)).lower()[:200]))
    return Needle(r"[\W_]{0,2}".join(name) or "$^", _digits(name))


def needle_for_number(number: float) -> Needle:
    """Finds an amount in either unit, however its digits are grouped."""
    whole, _, fraction = f"{abs(number):.2f}".rstrip("0").partition(".")
    digits = (whole + fraction).lstrip("0") or "0"
    first, rest = digits[0], digits[1:]
    # With the first digit before the look-behind, the search can skip to it.
    start, middle = rf"{first}(?<![1-9]{first})", "".join(f"[,. ']?{d}" for d in rest)
    return Needle(rf"{start}{middle}(?:[.,]?00?)?(?!\d)", _digits(digits))


def needles_for(fact: Fact) -> Iterator[Needle]:
    """What finds the places that may bear out a fact."""
    if fact.kind == "id":
        yield needle_for_id(fact.text)
    elif fact.kind == "amount":
        yield needle_for_number(fact.value)
        if fact.value % 100 == 0:
            yield needle_for_number(fact.value / 100)
    for year, month, day in fact.days:
        name, numbered = MONTHS[(month - 1) % 12], rf"0?{month}[-/.月] ?0?{day}(?!\d)"
        yield Needle(rf"{year}[-/.年] ?{numbered}" if year else rf"[-/.年]{numbered}")
        yield Needle(rf"{name}(?:(?<={day} {name})|[a-z.]* 0?{day}(?!\d))")
        day_first = rf"(?<={day}[/.]0{month})|(?<={day}[/.]{month})"
        yield Needle(rf"{month}(?:{day_first}|[/月]0?{day}(?!\d))")
