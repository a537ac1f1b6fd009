"""Where a value stands in the evidence: on record, in the user's words, in hearsay, or nowhere."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any, Literal

from kingpost.checks.arguments import LONGEST_ID, arguments, holds, id_key
from kingpost.checks.evidence import Source, cents
from kingpost.checks.facts import emails, scan
from kingpost.checks.records import Numbers
from kingpost.checks.walking import containers, leaves, normal, unpacked

Standing = Literal["record", "stated", "hearsay", "retold", "invented"]
"""`retold` is what only a model has written before: in an answer, a plan or a note."""
STANDINGS: tuple[Standing, ...] = ("record", "stated", "hearsay", "retold")

_MISSING = re.compile(r"(?i:not.?found|no.such|unknown|invalid|missing|error)|不存在|未找到|错误")
_ABOUT_THE_CALL = re.compile(r"(?i:status|message|result|error|detail|code|count|^total$)|状态")
_FORMULA = re.compile(r"[\d\s.,()]+(?:[-+*/][\d\s.,()]+)+")
_GAPS = re.compile(r"[-_ ./()#]")
_LAST_DIGITS = re.compile(r"[0-9]{3,}$")


class Provenance:
    """An index of the ids, texts and numbers of the evidence, by their standing."""

    def __init__(self) -> None:
        self.numbers: dict[Standing, Numbers] = defaultdict(Numbers)
        self._fields: dict[str, set[str]] = defaultdict(set)
        """The spellings of each whole field on record, by `id_key`."""
        self._echoed: dict[str, set[str]] = defaultdict(set)
        """The same for ids that a result gave back along with facts about them."""
        self._texts: dict[Standing, list[str]] = defaultdict(list)
        self._unread: dict[Standing, list[tuple[str, frozenset[int]]]] = defaultdict(list)

    def read(self, source: Source) -> None:
        given = list(arguments(source.args))
        sums = [cents(abs(float(a.number))) for a in given if a.kind == "amount"]
        echoes = frozenset(n // unit for n in sums for unit in (1, 100) if n % unit == 0)
        said = sorted({str(a.value) for a in given if a.kind != "count"}, key=len, reverse=True)
        value, origin = source.value, source.origin
        if origin == "tool":
            value = _table_in(source)
        if origin in ("answer", "note"):
            self._prose("retold", value)
        elif origin == "file":
            self._prose("hearsay", value)
        elif origin == "error":
            self._prose("record", value, said, echoes)
        elif origin != "tool" and isinstance(value, str):
            self._prose("stated" if origin == "user" else "record", value)
        elif origin == "reply":
            self._prose("stated", value)
        elif self._is_calculated_from_guesses(source):
            self._prose("retold", value)
        else:
            self._read_fields(value, {id_key(text) for text in said})
            self.numbers["record"].read_fields(source._replace(value=value), echoes)
            standing: Standing = {"tool": "hearsay", "user": "stated"}.get(origin, "record")  # type: ignore[assignment]
            self._prose(standing, value, said, echoes, numbers=False)

    def _read_fields(self, value: Any, said: Collection[str]) -> None:
        fields = {
            str(leaf)
            for key, leaf, _ in leaves(value)
            if (type(leaf) is str and len(leaf) <= LONGEST_ID and holds(key) != "text")
            or (type(leaf) is int and holds(key) in ("id", "thing", "") and leaf.bit_length() < 256)
        }
        fields.update(str(key) for c in containers(value) if isinstance(c, dict) for key in c)
        for key, leaf, _ in leaves(value):
            if type(leaf) is str and "@" in leaf and holds(key) == "thing":
                fields.update(emails(leaf))
        known = bool(said) and _tells_more(value, said)
        for text in fields:
            if (key := id_key(text)) not in said:
                self._fields[key].add(text)
            elif known:
                self._echoed[key].add(text)

    def _prose(
        self,
        standing: Standing,
        value: Any,
        said: Collection[str] = (),
        echoes: frozenset[int] = frozenset(),
        numbers: bool = True,
    ) -> None:
        kinds = (str, int, float) if numbers else (str,)
        texts = dict.fromkeys(str(leaf) for _, leaf, _ in leaves(value) if type(leaf) in kinds)
        keys = set(map(id_key, said))
        text = normal("\n".join(t for t in texts if len(t) > LONGEST_ID or id_key(t) not in keys))
        for echo in [echo for echo in said if echo in text]:  # a pattern is dear to compile
            text = re.sub(rf"(?<![A-Za-z0-9]){re.escape(echo)}(?![A-Za-z0-9]|\.\d)", " ", text)
        self._texts[standing].append(text.casefold())
        self._unread[standing].append((text, echoes))

    def _is_calculated_from_guesses(self, source: Source) -> bool:
        """Whether this is a calculator's result, and one of its operands is not on record."""
        for _, leaf, _ in leaves(source.args):
            if isinstance(leaf, str) and _FORMULA.fullmatch(leaf) and "date" not in _kinds(leaf):
                numbers = self.numbers_of("record")
                known = {f.value for r in numbers.records for f in r.figures}
                known |= {f.value for f in numbers.loose} | {value * 100 for value in known}
                known |= {n * 100 for n in (*numbers.counts, *range(13), 100)}
                known |= {
                    round(v) for p in numbers.percents for v in (p, 100 - p, 100 + p, p * 100)
                }
                operands = re.findall(r"\d+(?:\.\d+)?", leaf)
                one_number = len(list(leaves(source.value))) <= 2
                return one_number and any(cents(float(n)) not in known for n in operands)
        return False

    def numbers_of(self, standing: Standing) -> Numbers:
        """The numbers of that standing. Prose is parsed only now, as most writes never need it."""
        for text, echoes in self._unread.pop(standing, ()):
            self.numbers[standing].read_prose(text, echoes, standing == "record")
        return self.numbers[standing]

    def standing(self, id: Any) -> Standing:
        """Where an id, an address or a name stands, in any spelling."""
        key = id_key(id)
        if key in self._fields:
            return "record"
        standing: Standing = next((s for s in STANDINGS if self._mentions(s, key)), "invented")
        # A phone number may have been given without its country code.
        national = [key[n:] for n in (1, 2, 3) if str(id)[0] == "+" and len(key) > 9]
        if standing == "invented" and any(self._mentions("stated", n) for n in national):
            return "stated"
        if key not in self._echoed:
            return standing
        # A look-up confirms an id that came from somewhere. It cannot make a lucky guess right.
        digits = _LAST_DIGITS.search(key)
        told = standing != "invented" or (digits and self._mentions("stated", digits[0]))
        return "record" if told else "retold"

    def spellings(self, id: Any) -> list[str]:
        """How the records spell an id, or the one id of theirs that ends in these digits."""
        key = id_key(id)
        if found := self._fields.get(key) or self._echoed.get(key):
            return sorted(found)
        if not (key.isdigit() and len(key) >= 4):
            return []
        ending = re.compile(rf"[a-z]+0*{key}")
        longer = [known for known in (*self._fields, *self._echoed) if ending.fullmatch(known)]
        # A sentence may end in the number too.
        ids = [[text for text in self.spellings(k) if text.count(" ") < 2] for k in set(longer)]
        return next(filter(None, ids)) if sum(map(bool, ids)) == 1 else []

    def _mentions(self, standing: Standing, key: str) -> bool:
        texts = self._texts[standing]
        if "@" in key[1:]:
            return any(key in emails(text) for text in texts if key in text)
        if not key.isalnum():
            return any(key in text for text in texts)
        key = key.lstrip("0") or "0" if key.isdigit() else key
        spans = _spans_like(key[0], len(key), key.isdigit()).finditer
        return any(
            _GAPS.sub("", span[1]) == key
            for text in texts
            if key[-1] in text
            for span in spans(text)
        )


@lru_cache(maxsize=1024)
def _spans_like(first: str, length: int, is_number: bool) -> re.Pattern[str]:
    """Finds what may be an id of that length, spelt with gaps. A pattern is dear to compile, so
    one serves all ids of a shape."""
    gap = f"{_GAPS.pattern}{{0,2}}" if length > 4 else "[-_ ]?"
    before = r"(?<![0-9])0*" if is_number else r"(?<![a-z0-9])"
    span = rf"{re.escape(first)}(?:{gap}[^\W_]){{{length - 1}}}"
    return re.compile(rf"{before}(?=({span})(?![a-z0-9]|[-_.][0-9]))")


def _kinds(text: str) -> Iterator[str]:
    return (fact.kind for fact in scan(text))


def _table_in(source: Source) -> Any:
    """A result, with the JSON or CSV that it is, or that the file it was read from holds. Data in
    any other text may have been typed by anyone."""
    value = source.value
    if isinstance(value, dict) and isinstance(value.get("text"), str) and "path" in source.args:
        return {**value, "text": unpacked(value["text"])}
    return unpacked(value) if isinstance(value, str) else value


def _tells_more(value: Any, said: Collection[str]) -> bool:
    """Whether a result holds something beyond its call's arguments and word of a failure."""
    more = False
    for key, leaf, _ in leaves(value):
        if not leaf or isinstance(leaf, bool):
            if leaf is False and key.lower() in ("found", "exists", "ok", "success", "valid"):
                return False
        elif key == "error" or (_ABOUT_THE_CALL.search(key) and _MISSING.search(str(leaf)[:200])):
            return False
        else:
            more = more or (id_key(leaf) not in said and str(leaf).lower() != "ok")
    return more
