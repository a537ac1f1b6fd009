"""The evidence as it reads if its whole numbers of no stated unit are cents.

Many APIs give 3450 for 34.50 and do not say so. An answer may read them either way, but not both.
"""

from typing import Any

from kingpost.checks.arguments import holds
from kingpost.checks.evidence import Evidence, Source
from kingpost.checks.facts import unit_field
from kingpost.checks.records import MAX_DEPTH, unit_of


class InCents:
    """An index that holds the other reading. It `differs` once a source has such a number."""

    def __init__(self) -> None:
        self.evidence = Evidence()
        self.differs = False

    def read(self, source: Source) -> None:
        value = self._read("", source.data, 0)
        self.evidence.add_from(source.origin, value, source.args, source.about)

    def _read(self, key: str, value: Any, depth: int) -> Any:
        if isinstance(value, dict) and depth < MAX_DEPTH:
            if unit_of(unit_field(value)):
                return value
            return {k: self._read(str(k), v, depth + 1) for k, v in value.items()}
        if isinstance(value, list) and depth < MAX_DEPTH:
            return [self._read(key, item, depth + 1) for item in value]
        may_be_money = key and holds(key) in ("money", "") and not unit_of(key)
        if type(value) is int and 100 <= abs(value) < 1e15 and may_be_money:
            self.differs = True
            return value / 100
        return value
