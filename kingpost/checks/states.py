"""What the evidence shows to have happened already, so that an answer may report it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from kingpost.checks.arguments import holds, id_key
from kingpost.checks.claim_phrases import ANYTHING, field_report, reports
from kingpost.checks.evidence import Source, cents, squash
from kingpost.checks.facts import Fact, facts, role, scan
from kingpost.checks.verbs import CHINESE, COMMON, FAMILY, Report, is_past, verb
from kingpost.checks.walking import leaves, name_words, normal


def flat_facts(record: Mapping[str, Any]) -> list[Fact]:
    """The facts in a record's own short fields."""
    flat = {
        k: v
        for k, v in record.items()
        if not isinstance(v, dict | list) and not (isinstance(v, str) and len(v) > 64)
    }
    return [fact for _, fact in facts(flat)][:50]


def shape(name: str) -> str:
    """What ids of one kind have in common."""
    if "@" in name:
        return "@"
    prefix = name.rstrip("0123456789")
    return prefix or str(len(name)) if prefix.isalpha() or not prefix else f"mixed {len(name)}"


BACK = ("refund", "return", "credit")
MONEY_BACK = "money back"
"""The state that a negative payment shows."""

_IMPLIED = {"deliver": ("ship", "send", "pay"), "ship": ("send", "pay"), "refund": ("return",)}
_STATUS_IN_TEXT = re.compile(
    r"(\w{0,20}(?:status|state|状态))['\"]? ?(?:[:=]|is) ?['\"]?(\w{1,30})"
)


_PRESUPPOSED = {"reservation": "book", "booking": "book", "appointment": "book", "id": "create"}
_PRESUPPOSED |= {
    "payment": "pay",
    "charge": "pay",
    "paid": "pay",
    "transaction": "pay",
    "transactions": "pay",
    "流水": "pay",
    "交易": "pay",
}
_MADE = ("book", "create")
_REFUNDED = re.compile(r"(?!.*(?:able|eligible|max|limit|due|pending|request|days)).*refund.*")
_RUNNING_TOTAL = re.compile(r"balance$|余额$")
_PAID = re.compile("[已实]付")
_LOG_KEY = re.compile(r"(?:logs?|events?|history|timeline|日志)$", re.IGNORECASE)
_TIME = re.compile(r"[0-9]:[0-9][0-9]")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_NEGATED = re.compile(r"\b(?:not|no|never|be|if|failed)\b|n't")
_STATUS = re.compile(r"(?i:status|state|stage)|状态|进度")
_UNFINISHED = re.compile(r"(?i:pending|progress|processing|review|queued|open)|待|正在|中$")
_SELF_HELP = frozenset({"reset", "restart", "unblock", "block"})
_LITTLE = frozenset({"the", "and", "have", "has", "been", "was", "now", "just", "your", "you"})


def _subjects(clause: str) -> set[str]:
    return {w for w in name_words(clause) if len(w) > 2 and not is_past(w)} - _LITTLE


class States:
    """What trusted sources show to have happened, and to which ids."""

    def __init__(self) -> None:
        self.targets: dict[str, set[str]] = defaultdict(set)
        self.recorded: dict[str, set[str]] = defaultdict(set)
        """The same without what is only implied, and with each id as `id_key` gives it."""
        self._shapes: dict[str, set[str]] = defaultdict(set)
        self.returned: list[int] = []
        self._history: set[str] = set()
        self._unfinished: set[str] = set()
        self._self_help: dict[str, set[str]] = defaultdict(set)

    def read(self, source: Source) -> None:
        if not source.trusted:
            self._read_customer(source.data)
            return
        # A record's ids are parsed only if it shows something, and once for each action.
        keys: set[str] = set()
        noted: set[tuple[str, int]] = set()
        stack: list[tuple[str, Any, tuple[Any, ...]]] = [("", source.data, ())]
        while stack:
            key, item, owners = stack.pop()
            if item and key not in keys:
                keys.add(key)
                self._history.update(_PRESUPPOSED[w] for w in name_words(key) if w in _PRESUPPOSED)
            if isinstance(item, dict):
                inside = (*owners[-8:], key, item)
                stack += [(str(k), v, inside) for k, v in item.items()]
            elif isinstance(item, list):
                stack += [(key, v, owners) for v in item]
            elif isinstance(item, str) and " " in item:
                self._read_log(key, item)
            if isinstance(item, str):
                self._read_unfinished(key, item, owners)
            shown = list(_shown(key, item))
            # Among a bank's transactions a negative amount is a debit. Among payments it is not.
            if _is_money_back(key, item) and "payment" in str(owners[-2:-1]):
                shown.append((MONEY_BACK, frozenset()))
                self.returned.append(cents(-item))
            elif _REFUNDED.fullmatch(key) and type(item) in (int, float) and 0 < item < 1e15:
                self.returned.append(cents(item))
            for action, named in shown:
                ids = set(named)
                for owner in () if named else (*owners, key):
                    if (action, id(owner)) not in noted or isinstance(owner, str):
                        noted.add((action, id(owner)))
                        ids |= _ids(owner)
                self.recorded[action].update(map(id_key, ids or _ids(source.args)))
                for implied in (action, *_IMPLIED.get(action, ())):
                    self.targets[implied] |= ids
                    self._shapes[implied].update(map(shape, ids))

    def _read_unfinished(self, key: str, text: str, owners: Sequence[Any]) -> None:
        """Note a status such as "pending", with the actions that its record names."""
        fields = [(key, text)] if len(text) <= 40 and _STATUS.search(key) else []
        if not fields and _STATUS.search(text):
            fields = _STATUS_IN_TEXT.findall(text.lower())
        for name, value in fields:
            if _UNFINISHED.search(value):
                record = list(owners[-1])[:50] if owners else []
                about = " ".join(map(str, [name, value, *owners[-2:-1], *record]))
                self._unfinished.update([ANYTHING], map(verb, name_words(about)))
                self._unfinished.update(FAMILY[word] for word in re.findall(CHINESE, about))

    def goes_on(self, report: Report) -> bool:
        """Whether a record shows the work as begun."""
        return report.action in self._unfinished or report.action in self.targets

    def _read_log(self, key: str, text: str) -> None:
        for line in text.lower().splitlines():
            if (_LOG_KEY.search(key) or _TIME.search(line)) and not _NEGATED.search(line):
                self._history.update(verb(w) for w in re.findall("[a-z]+", line) if is_past(w))

    def _read_customer(self, source: Any) -> None:
        """Note what customers say that they did themselves, such as restarting a phone."""
        for _, leaf, _ in leaves(source):
            for report in reports(normal(leaf)) if isinstance(leaf, str) else ():
                if report.frame == "own" and report.action in _SELF_HELP:
                    self._self_help[report.action] |= _subjects(report.clause)

    def gave_back(self, amounts: Sequence[Fact]) -> bool:
        """Whether one of the amounts went back, in either unit, or is the sum of what did."""
        known = {*self.returned, sum(self.returned)}
        return any(cents(fact.value) * unit in known for fact in amounts for unit in (1, 100))

    def shows(self, report: Report, ids: Collection[str], found: Sequence[Fact]) -> bool:
        """Whether the action happened to each of the ids that are of a kind it happened to."""
        action, amounts = report.action, [fact for fact in found if fact.kind == "amount"]
        if action == "refund" and amounts and self.returned and not self.gave_back(amounts):
            return False
        if action == ANYTHING:
            return any(action in COMMON or action == "proces" for action in self.targets)
        # A reservation that exists "was booked", though it has not "just been booked".
        past = report.frame == "state" or (action in _MADE and "already" in report.clause)
        if past and action in self._history:
            return True
        if action in self._self_help and self._self_help[action] & _subjects(report.clause):
            return True
        # Money that once went back does not bear out a bare "it has been refunded".
        particular = ids or amounts or report.frame == "state"
        if action in BACK and action not in self.targets and particular:
            action = MONEY_BACK
        if action not in self.targets:
            return False
        known, shapes = self.targets[action], self._shapes[action]
        return all(name in known or shape(name) not in shapes for name in ids)


def _ids(source: str | Mapping[str, Any]) -> frozenset[str]:
    found = scan(source) if isinstance(source, str) else flat_facts(source)
    return frozenset(squash(fact.text) for fact in found if fact.kind == "id")


def _is_money_back(key: str, value: Any) -> bool:
    """Whether a field shows money going back, as a payment of -2580 does."""
    named = role(key) in ("money", "minor") and not _RUNNING_TOTAL.search(key.lower())
    return type(value) in (int, float) and -1e15 < value < 0 and named


def _plainly(key: str, item: Any) -> str | None:
    """The action in shipped="2026-06-13" or access="suspended"."""
    if isinstance(item, str) and _DAY.match(item):
        return field_report(key, True)
    named = isinstance(item, str) and is_past(item) and holds(key) != "text"
    return field_report("status", item) if named else None


def _shown(key: str, item: Any) -> Iterator[tuple[str, frozenset[str]]]:
    words, nothing = name_words(key), frozenset[str]()
    if not item or isinstance(item, dict):
        return
    if isinstance(item, list):
        if words in (("refunds",), ("payments",), ("charges",), ("shipments",)):
            yield verb(words[0]), nothing
    elif _PAID.match(key):
        yield "pay", nothing
    elif action := field_report(key, item) or _plainly(key, item):
        yield action, nothing
    elif words[:1] == ("tracking",) or words == ("refund", "id"):
        yield "ship" if words[0] == "tracking" else "refund", nothing
    elif isinstance(item, str):
        if words[:1] in (("transaction",), ("event",)):
            yield from ((verb(word), nothing) for word in name_words(item[:40]))
        for line in (
            normal(item).splitlines() if not item.isidentifier() or not item.isascii() else ()
        ):
            actions = [field_report(*pair) for pair in _STATUS_IN_TEXT.findall(line)]
            if any(actions):
                yield from ((action, _ids(line)) for action in set(actions) if action)
            yield from ((r.action, _ids(r.clause)) for r in reports(line) if r.frame != "promise")
