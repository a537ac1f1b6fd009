"""What a run has seen, indexed for the checks."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from kingpost.checks.excerpts import LARGE, Excerpts, Needle, size
from kingpost.checks.facts import TOKEN, Day, Fact, emails, facts, local_days, role, typed
from kingpost.checks.numerals import in_digits
from kingpost.checks.walking import containers, leaves, normal, parsed
from kingpost.core.jsonish import as_text

T = TypeVar("T", bound="Index")
Origin = Literal["user", "reply", "operator", "tool", "error", "answer", "note", "file"]
"""The run's input; the user's reply to a question; instructions, or a person's decision; a tool's
result; a tool's refusal; a model's answer that passed its checks; anything else a model wrote;
an attached text file."""
Unrecorded = Literal["stated", "hearsay", "retold", "invented"]
"""Where a value stands that is not on record."""


class Source(NamedTuple):
    """One piece of evidence."""

    origin: Origin
    value: Any
    args: Mapping[str, Any] = {}
    about: str = ""

    @property
    def data(self) -> Any:
        """The value, parsed if it is JSON text."""
        return parsed(self.value)

    @property
    def trusted(self) -> bool:
        """Whether it can show that something happened."""
        return self.origin in ("tool", "error", "answer")


_AS_GOOD_AS: dict[Unrecorded, Origin] = {"stated": "user", "hearsay": "file", "retold": "note"}
_TOKEN = re.compile(rf"(?<![A-Za-z0-9])(?=[A-Za-z_-]{{0,64}}+[0-9]){TOKEN}")
_PART = re.compile(r"[a-z0-9]+")
_DIGITS = re.compile(r"[0-9]{3,}")
_SPACED = re.compile(r"(?<![0-9])[0-9]{2,6}(?:\)? [0-9]{2,6}(?:-[0-9]{2,6})?){1,7}")
_DOTTED = re.compile(r"(?<![0-9])[0-9]{1,4}(?:\.[0-9]{1,5}){2,3}")
_TIME_KEY = re.compile(r"(?i:time|date|created|updated|expire|_at$|^ts$|时间)|At$")
_COMPACT_DAY = re.compile(r"(?<![0-9])(20[0-9]{2})([01][0-9])([0-3][0-9])(?![0-9])")


class Index(Protocol):
    def read(self, source: Source) -> None: ...


def cents(value: float) -> int:
    """An amount in hundredths, with halves rounded up."""
    return int(min(value, 1e30) * 100 + 0.500001)


def squash(text: str) -> str:
    """An id without its case and separators."""
    return text.lower().replace("-", "").replace("_", "")


class WholeFields:
    """The ids and amounts that are whole fields. Most answers quote only these, and are then
    checked without any text being parsed."""

    def __init__(self) -> None:
        self.texts: set[str] = set()
        self.amounts: set[int] = set()
        self.currencies: set[str] = set()

    def read(self, source: Source) -> None:
        for key, leaf, record in leaves(source.data):
            if type(leaf) is str:
                self.texts.add(leaf)
                if len(leaf) == 3 and ("urrency" in key or key == "币种"):
                    self.currencies.add(leaf.upper())
            elif type(leaf) in (int, float) and 0 < leaf < 1e15:
                fact = typed(key, str(leaf), leaf, record)
                if fact.kind == "amount" and not fact.unitless:
                    self.amounts.add(cents(fact.value))


class KnownIds:
    """The ids and email addresses in some sources."""

    def __init__(self) -> None:
        self.ids: set[str] = set()
        self.emails: set[str] = set()

    def read(self, source: Source) -> None:
        data = source.data
        keys = [key for part in containers(data) if isinstance(part, dict) for key in part]
        text = "\n".join(map(str, [*keys, *(leaf for _, leaf, _ in leaves(data))]))
        text = normal(text).lower()
        self.emails.update(emails(text))
        tokens = _TOKEN.findall(text)
        joined = " ".join(tokens)
        # People quote a part of an id: 4923227 for #W4923227, or a card by its last four digits.
        runs = _DIGITS.findall(joined)
        self.ids.update(squash(joined).split(), _PART.findall(joined), runs)
        self.ids.update(_DOTTED.findall(text))
        self.ids.update([f"*{run[-4:]}" for run in runs])
        self.ids.update(["".join(_PART.findall(spaced)) for spaced in _SPACED.findall(text)])


class Figures:
    """The numbers and dates in some sources. Amounts are held in hundredths."""

    def __init__(self) -> None:
        self.stated: set[int] = set()
        self.tallies: set[int] = set()
        self.money: dict[int, None] = {}
        """In the order of their arrival."""
        self.minor: set[int] = set()
        self.major: set[int] = set()
        self.days: dict[Day, None] = {}
        self._sorted: list[int] = []

    def read(self, source: Source) -> None:
        data = source.data
        for key, fact in facts(data):
            self._note(key, fact)
        # An answer may say which days were looked up or booked.
        for _, fact in facts(dict(source.args)):
            self.days |= dict.fromkeys(fact.days)
        # In {"prices": {"economy": 187}} it is the outer name that says what the number is.
        for record in containers(data):
            for key, inner in record.items() if isinstance(record, dict) else ():
                if isinstance(inner, dict) and role(str(key)) in ("money", "minor"):
                    numbers = [v for k, v in inner.items() if type(v) is int and not role(str(k))]
                    self.read(source._replace(value={key: numbers}))

    def _note(self, key: str, fact: Fact) -> None:
        amount = cents(fact.value)
        if fact.kind == "date":
            self.days |= dict.fromkeys(fact.days)
        elif fact.kind == "percent":
            if role(key) == "rate" and fact.text[-1].isdigit():  # a hotel's "rate" is its price
                self.stated.update((amount, cents(fact.value / 100)))  # or that of a unit: 0.165
                if fact.value > 30:
                    self.money[amount] = None
        elif fact.kind == "amount":
            self.stated.update((amount, cents(fact.other or fact.value)))
            self.money[amount] = None
            if not fact.unitless:
                (self.minor if fact.minor else self.major).add(amount)
        elif role(key) != "id":
            counted = role(key) in ("quantity", "judgement") and amount % 100 == 0
            (self.tallies if counted else self.stated).add(amount)
            if amount % 100 or ("." in fact.text and not counted):
                self.money[amount] = None
            if compact := _COMPACT_DAY.fullmatch(fact.text):
                self.days[int(compact[1]), int(compact[2]), int(compact[3])] = None
            seconds = fact.value / 1000 if fact.value > 1e12 else fact.value
            if 1e9 < seconds < 3e9 and _TIME_KEY.search(key):
                self.days |= dict.fromkeys(local_days(datetime.fromtimestamp(seconds, UTC)))

    def near(self, amount: int, slack: int) -> bool:
        """Whether a stated number lies within `slack` of the amount."""
        if len(self._sorted) != len(self.stated):
            self._sorted = sorted(self.stated)
        at = bisect_left(self._sorted, amount - slack)
        return at < len(self._sorted) and self._sorted[at] <= amount + slack


def _without(value: Any, found: Iterable[str]) -> Any:
    """Plain JSON less some ids and figures."""
    if not (texts := sorted((in_digits(normal(fact)) for fact in found), key=len, reverse=True)):
        return value
    either = "|".join(map(re.escape, texts))
    whole = re.compile(rf"(?<![0-9a-z])(?<![0-9][.,])(?:{either})(?![.,]?[0-9])", re.IGNORECASE)

    def strike(part: Any) -> Any:
        if isinstance(part, dict):
            return {strike(key): strike(item) for key, item in part.items()}
        if isinstance(part, list):
            return list(map(strike, part))
        text, count = whole.subn(" ", in_digits(normal(str(part))))
        return text if count else part

    return strike(value)


class Evidence:
    """The texts and plain JSON that a model may draw on. Each is indexed at most once."""

    def __init__(self) -> None:
        self.files: dict[str, bool] = {}
        """The files that the model has seen, and whether the text of each is among the sources."""
        self.retold: Mapping[str, Unrecorded] = {}
        """Ids and figures that a model put in the run's input, with where each stood before."""
        self._unread: list[Source] = []
        self._sources: list[Source] = []
        self._large: list[tuple[Source, Excerpts]] = []
        self._indexes: dict[Any, tuple[Any, int]] = {}

    @property
    def has_unread_files(self) -> bool:
        """Whether the model has seen a file, such as an image, whose facts no check can read."""
        return not all(self.files.values())

    def add(self, value: Any, trusted: bool = False) -> None:
        """Add the user's input, or with `trusted` a tool's result: only results can show that
        something happened, whereas a customer can claim anything."""
        self.add_from("tool" if trusted else "user", value)

    def add_from(
        self, origin: Origin, value: Any, args: Mapping[str, Any] | None = None, about: str = ""
    ) -> None:
        """Add a source. For a tool's result or error, give the call's `args`, so that an echo of
        them proves nothing, and the tool's description as `about`, which may name the unit."""
        if value is not None and origin == "user" and self.retold:
            self._add_retold(value)
        elif value is not None:
            self._unread.append(Source(origin, value, args or {}, about))

    def _add_retold(self, value: Any) -> None:
        """Add a user's input once for each standing, less the facts that do not stand so well."""
        worse = dict(self.retold)
        if not isinstance(value, str):
            self._unread.append(Source("user", _without(value, worse)))
        for standing, origin in _AS_GOOD_AS.items():
            if standing == "stated" or standing in worse.values():
                worse = {fact: stands for fact, stands in worse.items() if stands != standing}
                self._unread.append(Source(origin, as_text(_without(parsed(value), worse))))

    def seek(self, needles: Iterable[Needle]) -> None:
        """Have the indexes read the parts of large sources in which these are found.
        With no large source, `needles` is not iterated."""
        self._take_in()
        wanted = list(needles) if self._large else []
        for source, excerpts in self._large:
            self._sources += [source._replace(value=part) for part in excerpts.matching(wanted)]

    def _take_in(self) -> None:
        for source in self._unread:
            if size(source.value) <= LARGE:
                self._sources.append(source)
                continue
            # Only a whole result, or a file's text, is data when it looks like data.
            whole = isinstance(source.value, str) or "path" in source.args
            excerpts = Excerpts(source.value, unpack=source.origin == "tool" and whole)
            self._large.append((source, excerpts))
            self._sources += [source._replace(value=part) for part in excerpts.start()]
        self._unread.clear()

    def index(self, kind: Callable[[], T]) -> T:
        """The index of that class, after its `read` has seen each source once."""
        self._take_in()
        index, seen = self._indexes.get(kind) or (kind(), 0)
        for source in self._sources[seen:]:
            index.read(source)
        self._indexes[kind] = index, len(self._sources)
        return index
