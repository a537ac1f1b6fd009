"""The amounts, rates and counts in the evidence, kept with the record that each belongs to."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

from kingpost.checks.arguments import holds, number_in
from kingpost.checks.evidence import Source, cents
from kingpost.checks.facts import facts, role, unit_field
from kingpost.checks.numerals import counts_in_words
from kingpost.checks.walking import name_words, normal

MAX_DEPTH = 32
MAX_KINDS = 4

_MINOR = re.compile(r"(?<![a-z])(?:cents|pence|fen|minor units?)(?![a-z])|(?:单位[为是:]?|[以(])分")
_MAJOR = re.compile(r"dollar|usd|eur|gbp|pound|cny|rmb|yuan|元")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_SENTENCE = re.compile(r"[.!?;](?=\s)|[\n。]")
_EACH = re.compile(r"(?i:\b(?:per|each|every|times|a (?:night|day|month))\b)|每|/ ?[^\W\d]")
_HALF = re.compile(r"(?i:\bhalf\b)|一半|半价")
_MEASURE = re.compile(
    r"(?i:[ -](?:to \d+ |or \d+ )?(?:business |working |calendar )?"
    r"(?:(?!as\b|thanks|plus)[a-z]+[a-hj-rtv-z]s|day|hour|minute|week|month|year|digit|[kmg]b|kg)\b)"
    r"|:\d| ?(?:[个件次天日月年周岁]|小时)"
)


class Figure(NamedTuple):
    """An amount in hundredths. It is `unitless` if it may as well be written in cents."""

    key: str
    value: int
    unitless: bool = False


@dataclass(slots=True, eq=False)
class Record:
    """One object of a result. `ids` are its own fields that may identify it."""

    parent: "Record | None" = None
    ids: list[tuple[str, Any]] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    quantity: int = 0
    counts: list[int] = field(default_factory=list)
    lists: list[list["Record"]] = field(default_factory=list)

    def lineage(self) -> Iterator["Record"]:
        """This record, and then those that enclose it."""
        record: Record | None = self
        while record is not None:
            yield record
            record = record.parent


def unit_in(text: str) -> str:
    """The unit of money that a name or a description gives: "minor", "major", or none."""
    text = normal(text).lower().replace("_", " ")
    return "minor" if _MINOR.search(text) else "major" if _MAJOR.search(text) else ""


@lru_cache(maxsize=4096)
def unit_of(key: str) -> str:
    """The unit of money that a field's name gives."""
    return "minor" if role(key) == "minor" else unit_in(key)


def nights_in(record: Mapping[str, Any]) -> list[int]:
    """The number of days from one date to the other, if the record has just two."""
    days = [day[0] for v in record.values() if type(v) is str and (day := _DAY.match(v))]
    if len(days) == 2:
        with suppress(ValueError):
            first, last = sorted(map(date.fromisoformat, days))
            return [(last - first).days] if first < last else []
    return []


class Numbers:
    """The numbers of some sources. `loose` are amounts in prose, and `tariffs` those of them that
    are given for each of something."""

    def __init__(self) -> None:
        self.records: list[Record] = []
        self.loose: set[Figure] = set()
        self.tariffs: set[Figure] = set()
        self.percents: set[float] = set()
        self.counts: set[int] = set()
        self.vague: set[int] = set()
        self.negative: set[int] = set()
        self.in_cents = False

    def latest(self, most: int) -> list[Record]:
        """About that many of the latest records. The records of one source stay together."""
        start = max(len(self.records) - most, 0)
        while self.records and self.records[start].parent is not None:
            start -= 1
        return self.records[start:]

    def read_prose(self, text: str, echoes: frozenset[int], strict: bool) -> None:
        """With `strict`, a bare number is an amount only in a sentence that speaks of money."""
        for sentence in _SENTENCE.split(normal(text)):
            self.counts |= counts_in_words(sentence)
            self.in_cents |= _MINOR.search(sentence) is not None
            if _HALF.search(sentence):
                self.percents.add(50)
            at = 0
            for _, fact in facts(sentence):
                at = sentence.find(fact.text, at) + len(fact.text)
                bare = fact.kind == "number" or (fact.kind == "id" and fact.text.isdigit())
                if fact.kind == "percent":
                    self.percents.add(fact.value)
                elif fact.kind == "number" and fact.value % 1 == 0:
                    self.counts.add(int(fact.value))
                bare = bare and not _MEASURE.match(sentence, at)
                if bare and strict:
                    bare = any(holds(word) == "money" for word in name_words(sentence[:500]))
                if fact.kind == "amount" or bare:
                    figure = Figure("", cents(fact.value), bare and fact.text.isdigit())
                    self.in_cents |= fact.minor
                    if figure.value not in echoes:
                        self.loose.add(figure)
                        if fact.kind == "amount" and _EACH.search(sentence):
                            self.tariffs.add(figure)

    def read_fields(self, source: Source, echoes: frozenset[int] = frozenset()) -> None:
        """Read structured data. `echoes` are amounts of the call, which its result cannot prove."""
        root = Record(ids=[(k, v) for k, v in source.args.items() if holds(k) in ("id", "thing")])
        self.counts.update(nights_in(source.args))
        start = len(self.records)
        self.records.append(root)
        self._read(root, "", source.value, unit_in(source.about), echoes, 0)
        figures = [figure for record in self.records[start:] for figure in record.figures]
        # Beside a total, a whole number under another name, such as "weight", may be anything.
        if any(holds(figure.key) == "money" for figure in figures):
            for record in self.records[start:]:
                vague = set(filter(self._is_vague, record.figures))
                self.vague.update(figure.value for figure in vague)
                record.figures = [figure for figure in record.figures if figure not in vague]
        # Beside 64.5, a whole 5 is not in cents.
        if any(figure.value % 100 and not unit_of(figure.key) for figure in figures):
            for record in self.records[start:]:
                record.figures = [Figure(f.key, f.value) for f in record.figures]

    def _is_vague(self, figure: Figure) -> bool:
        return bool(figure.key) and not (holds(figure.key) or figure.value % 100)

    def _read(
        self, record: Record, key: str, value: Any, unit: str, echoes: frozenset[int], depth: int
    ) -> None:
        if depth > MAX_DEPTH:
            return
        if isinstance(value, list):
            self.counts.add(len(value))
            rows = []
            for item in value:
                if isinstance(item, dict | list) or holds(key) in ("money", ""):
                    rows.append(row := self._child(record))
                    name = key if holds(key) == "money" and not isinstance(item, dict) else ""
                    self._read(row, name, item, unit, echoes, depth + 1)
            record.lists.append(rows)
        elif isinstance(value, dict):
            unit = unit_of(unit_field(value) or key) or unit
            # In {"prices": {"economy": 187}} it is the outer name that says what the number is.
            inherits = holds(key) in ("money", "count", "setting")
            members: dict[Record, str] = {}
            for name, item in zip(map(str, value), value.values(), strict=True):
                nested = isinstance(item, dict) and (holds(name) != "money" or name[-1:].isdigit())
                inner = f"{name} {key}" if inherits and not (nested or holds(name)) else name
                owner = self._child(record) if nested else record
                self._read(owner, inner, item, unit, echoes, depth + 1)
                members |= {owner: name.rstrip("0123456789")} if nested else {}
            self.counts.update(nights_in(value))
            if len(members) == len(value) > 1:  # rows kept by their ids
                record.lists.append(list(members))
                kinds = dict.fromkeys(members.values())  # gift_card_1, gift_card_2, voucher_3
                for kind in kinds if 1 < len(kinds) <= MAX_KINDS else ():
                    record.lists.append([row for row in members if members[row] == kind])
        elif type(value) in (str, int, float):
            self._leaf(record, key, value, unit, echoes)

    def _child(self, parent: Record) -> Record:
        self.records.append(record := Record(parent))
        return record

    def _leaf(
        self, record: Record, key: str, value: Any, unit: str, echoes: frozenset[int]
    ) -> None:
        held = holds(key)
        if held == "thing" and type(value) is int and key.endswith("s") and role(key):
            held = "count"  # "orders": 12
        if held == "id" or (held == "thing" and type(value) is not float):
            record.ids.append((key, value))
            return
        if held in ("text", "setting"):
            return
        whole = type(value) is int
        if type(value) is str:
            if len(value) > 32 or (number := number_in(normal(value).strip())) is None:
                return
            held = "rate" if value.endswith("%") else held
            whole, value = value.lstrip("-").isdigit(), float(number)
            if whole and key and not held:
                return  # a code, such as the last four digits of a card
        if not abs(value) < 1e15 or math.isnan(value):
            return
        if held == "rate":
            self.percents.add(round(abs(value) * 100, 6) if abs(value) < 1 else abs(value))
            if value <= 30:  # above that, a hotel's "rate" is its price
                return
        if held == "count" and value % 1 == 0:
            self.counts.add(int(value))
            record.counts.append(int(value))
            if role(key) == "quantity":
                record.quantity = record.quantity or int(value)
        elif cents(abs(value)) not in echoes:
            unit = unit_of(key) or (unit if whole else "major")
            amount = round(abs(value)) if unit == "minor" else cents(abs(value))
            self.in_cents |= unit == "minor"
            record.figures.append(Figure(key, amount, not unit))
            if value < 0:
                self.negative.add(amount)
