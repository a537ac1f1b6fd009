"""The shop's orders, and whose they are."""

import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, TypeVar

from kingpost.checks.walking import fold
from kingpost.core.errors import KingpostError
from kingpost.core.notation import currencies_in
from kingpost.teams.desk.exports import (
    COLUMNS,
    IDENTITY,
    Record,
    order_key,
    read_records,
    status_of,
)
from kingpost.teams.parts.tables import date_reader, number_reader

Book = TypeVar("Book", bound="Orders")

UNKNOWN = "unknown"
_SUM = re.compile(r"amount|total|value|^refund(?:ed|s)?$|金额")

Standing = Literal["theirs", "anonymous", "not theirs"]
"""An "anonymous" sender gives nothing that proves whether they own the order."""


def identity(field: str, value: str) -> str:
    """The form in which customers are compared. "aB7" and "Ab7" may be two accounts, and so may
    two addresses that only look alike, so no more than an address's ASCII case is dropped."""
    if field == "email":
        return re.sub("[A-Z]+", lambda upper: upper[0].lower(), value.strip())
    return fold(value) if field == "customer" else value.strip()


@dataclass(frozen=True, slots=True)
class Order:
    facts: Mapping[str, Any]
    """What its owner may be told. What the file lacks, or holds unreadably, is "unknown"."""
    owner: Mapping[str, str]
    refunded: float | None = 0
    """How much has gone back, or None if a column speaks of a refund and gives no sum."""
    faults: tuple[str, ...] = ()
    """What in the records keeps a refund from being made unattended."""

    @property
    def refundable(self) -> float:
        """What the records show to be left, which is 0 if they do not show it."""
        amount, status = self.facts["amount"], self.facts["status"]
        if amount == UNKNOWN or self.refunded is None or status == "refunded":
            return 0
        return max(0.0, round(float(amount) - self.refunded, 2))

    def standing(self, sender: Mapping[str, str]) -> Standing:
        """The strongest identifier that both sides have decides."""
        for field in IDENTITY:
            if field in self.owner and sender.get(field):
                if self.owner[field] != identity(field, sender[field]):
                    return "not theirs"
                # Names repeat, so a name proves nothing where the order has an id or an email.
                return "anonymous" if field == "customer" and len(self.owner) > 1 else "theirs"
        return "anonymous"


class Orders:
    """An orders file, held in memory."""

    def __init__(self, path: Path | None, encoding: str | None = None) -> None:
        records = read_records(path, encoding) if path else []
        number = number_reader(record.cells.get("amount") for record in records)
        parsers: dict[str, Callable[[Any], Any]] = {
            "amount": lambda cell: round(number(cell), 2),
            "delivered": date_reader(record.cells.get("delivered") for record in records),
            "days_since_delivery": lambda cell: int(number(cell)),
        }
        orders = [_order(record, parsers) for record in records]
        self._orders = {order_key(order.facts["order_id"]): order for order in orders}
        self._forms = Counter(map(_form, self._orders))
        self._aliases: dict[str, Order | None] = {}
        for key, order in self._orders.items():
            for alias in {_bare(key), re.sub(r"^\D+", "", key), _bare(order.facts["tracking"])}:
                self._aliases[alias] = None if alias in self._aliases else order
        self.has_owners = any(order.owner for order in self)
        owners = (pair for order in self for pair in order.owner.items())
        self._people = {fold(who) for field, who in owners if field != "customer_id"}

    def __iter__(self) -> Iterator[Order]:
        return iter(self._orders.values())

    def get(self, order_id: str) -> Order | None:
        """By its number, with or without its letters and dashes, or by its tracking number."""
        key = order_key(order_id)
        return self._orders.get(key) or (self._aliases.get(_bare(key)) if key != UNKNOWN else None)

    def could_hold(self, number: str) -> bool:
        """Whether a number has the form of those in the file."""
        return _form(order_key(number)) in self._forms

    @property
    def form(self) -> str:
        """The commonest form of a number, with 0 for each digit."""
        return next((form.upper() for form, _ in self._forms.most_common(1)), "nothing")

    def people_in(self, text: str, allowed: Iterable[str]) -> list[str]:
        """The customers whom a text names, by name or email, other than within `allowed`."""
        text = fold(text)
        words = re.findall(r"[^\W\u3400-\u9fff]+(?:[-.@+][^\W\u3400-\u9fff]+)*", text)
        found = {" ".join(words[at : at + n]) for at in range(len(words)) for n in (1, 2, 3, 4)}
        for run in re.findall(r"[\u3400-\u9fff]+", text):
            found |= {run[at : at + n] for at in range(len(run)) for n in (2, 3, 4)}
        own = [fold(words) for words in allowed]
        return sorted(name for name in found & self._people if not any(name in o for o in own))


def latest(path: Path | None, read: Callable[[], Book]) -> Callable[[], Book]:
    """`read`, which is called again only when the file has changed. It blocks."""
    cached, lock = lru_cache(1)(lambda _: read()), threading.Lock()

    def current() -> Book:
        with lock:
            found = path.stat() if path and path.exists() else None
            return cached(found and (found.st_mtime_ns, found.st_size))

    return current


def _form(key: str) -> str:
    return re.sub(r"\d", "0", key)


def _bare(number: str) -> str:
    return re.sub(r"[\W_]", "", number.casefold())


def _order(record: Record, parsers: Mapping[str, Callable[[Any], Any]]) -> Order:
    facts: dict[str, Any] = {name: UNKNOWN for name in COLUMNS if name not in IDENTITY}
    row, faults = record.cells, set(record.faults)
    for name in facts.keys() & row.keys():
        try:
            facts[name] = parsers.get(name, str)(row[name])
        except KingpostError as error:
            faults.add(f"In the orders file, {name}: {error}")
    facts["item"] = ", ".join(map(str, record.items)) or UNKNOWN
    facts["status"] = record.status() or UNKNOWN
    if "currency" not in row and (shown := currencies_in(row.get("amount", ""))):
        facts["currency"] = shown[0]
    faults |= {f'In the orders file, {k} is "{v}".' for k, v in record.money_back.items()}
    refunded = _refunded(record, parsers["amount"])
    whole = refunded and facts["amount"] != UNKNOWN and refunded >= facts["amount"]
    if whole or "refunded" in (status_of(str(cell)) for cell in record.money_back.values()):
        facts["status"] = "refunded"
    owner = {field: identity(field, str(row[field])) for field in IDENTITY if field in row}
    return Order(facts, owner, refunded, tuple(sorted(faults)))


def _refunded(record: Record, amount: Callable[[Any], float]) -> float | None:
    sums = (cell for name, cell in record.money_back.items() if _SUM.search(fold(name)))
    try:
        return max((abs(amount(cell)) for cell in sums), default=None if record.money_back else 0)
    except KingpostError:
        return None
