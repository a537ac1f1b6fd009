"""The ids and amounts of a write that a model proposes must have a source."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from kingpost.checks.arguments import Argument, arguments, holds, id_key
from kingpost.checks.claim_phrases import field_report
from kingpost.checks.evidence import Evidence, cents
from kingpost.checks.excerpts import Needle, needle_for_id, needle_for_number
from kingpost.checks.facts import Fact, emails, facts, unit_field
from kingpost.checks.grounding import MAX_PROBLEMS, ungrounded
from kingpost.checks.provenance import Provenance, Standing
from kingpost.checks.records import Record, unit_in, unit_of
from kingpost.checks.states import States, shape
from kingpost.checks.verbs import FAMILY, meaning
from kingpost.checks.walking import containers, leaves, name_words, normal
from kingpost.checks.workings import Workings, pairs

Remedy = Literal["refuse", "correct", "ask"]
"""Send the call back; send it back, and ask a person if the model insists; ask a person."""

_NEW_THINGS = frozenset({"path", "file", "filename", "slug"})
_CODE = re.compile("[0-9]{7,}(?<!00)")
_SMALL = 5
_LARGEST = 10**15
_SHOWN = 8
_WHERE: dict[Standing, tuple[Remedy, str]] = {
    "stated": ("correct", "is only the user's word, and no record bears it out"),
    "hearsay": ("ask", "stands only in the free text of a result"),
    "retold": ("correct", "comes from a model, and no record bears it out"),
    "invented": ("refuse", "is not in the input, memory or any tool result"),
}


class Problem(NamedTuple):
    """An argument that cannot pass as it is. `text` is for a person as well as for the model."""

    argument: Argument
    remedy: Remedy
    text: str


@dataclass(frozen=True, slots=True)
class Rules:
    """What a tool and its worker declare. `stated` are the arguments that may rest on the user's
    word, and None means all. `schema` is the JSON schema of the arguments."""

    stated: Collection[str] | None = ()
    schema: Mapping[str, Any] = field(default_factory=dict)
    description: str = ""
    prose: bool = True
    """Whether the facts in messages and other long texts are checked too."""
    name: str = ""


def unsourced(args: Mapping[str, Any], evidence: Evidence, rules: Rules) -> list[Problem]:
    """What is wrong with the sources of a write's arguments, given as plain JSON."""
    return unsourced_values(args, evidence, rules)[:MAX_PROBLEMS]


def unsourced_values(args: Mapping[str, Any], evidence: Evidence, rules: Rules) -> list[Problem]:
    """The same, however many there are."""
    problems = list(_Write(args, evidence, rules).problems())
    return [*map(_perhaps_from_a_file, problems)] if evidence.has_unread_files else problems


def _perhaps_from_a_file(problem: Problem) -> Problem:
    """What stands nowhere else may have been read from a picture, and so is hearsay."""
    if problem.remedy != "refuse":
        return problem
    return Problem(problem.argument, "ask", f"{problem.text} It may be from an attached file.")


def amounts_on_record(args: Mapping[str, Any], evidence: Evidence) -> str:
    """The amounts of the records that a write is about, as a model should be shown them."""
    records = _Write(args, evidence, Rules()).own_records()
    shown: dict[str, None] = {}
    for record in records:
        for key, value, _ in record.figures:
            number = value if unit_of(key) == "minor" else Decimal(value) / 100
            shown[f"{key or 'amount'} {number}"] = None
    return ", ".join(list(shown)[:_SHOWN])


def ungrounded_arguments(args: Any, evidence: Evidence) -> list[str]:
    """One sentence for each id or email address in a write's arguments that the evidence lacks."""
    problems = unsourced(args, evidence, Rules(None))
    return [p.text for p in problems if p.remedy == "refuse" and p.argument.kind in ("id", "text")]


def _needles_for_names(given: Sequence[Argument]) -> Iterator[Needle]:
    for argument in given:
        if argument.kind == "text":
            yield from map(needle_for_id, emails(str(argument.value)))
        elif argument.kind in ("id", "name", "word"):
            yield needle_for_id(argument.value)


class _Write:
    def __init__(self, args: Mapping[str, Any], evidence: Evidence, rules: Rules) -> None:
        self._args, self._evidence, self._rules = args, evidence, rules
        self._arguments = list(arguments(args))
        evidence.seek(_needles_for_names(self._arguments))
        self._index = evidence.index(Provenance)
        self._ids = {id_key(a.value) for a in self._arguments if a.kind in ("id", "name")}
        self._fields: dict[str, list[Any]] = defaultdict(list)
        """The schemas of the arguments by name, however deep they stand."""
        for part in containers(dict(rules.schema)):
            if isinstance(part, dict) and isinstance(part.get("properties"), dict):
                for name, schema in part["properties"].items():
                    self._fields[name].append(schema)
        evidence.seek(self._needles_for_amounts())
        evidence.index(Provenance)

    def _needles_for_amounts(self) -> Iterator[Needle]:
        """An amount that stands in the target's own records need not be sought elsewhere."""
        own = self.own_records()
        for argument in (a for a in self._arguments if a.kind == "amount"):
            number = argument.number
            if not (
                0 < number < _LARGEST
                and self._follows(self._readings(argument, number), own, [], plain=True)
            ):
                yield needle_for_number(float(number))
                yield needle_for_number(float(number) / 100)

    def problems(self) -> Iterator[Problem]:
        pays = any(holds(a.key) == "money" for a in self._arguments)
        for argument in self._arguments:
            if self._is_offered(argument):
                continue
            if argument.kind in ("id", "name") or (
                argument.kind == "word" and pays and not self._ids
            ):
                yield from self._target(argument)
            elif self._is_code(argument):
                yield from self._target(argument._replace(kind="id"))
            elif abs(argument.number) >= _LARGEST:
                yield self._problem(argument, "ask", "is too large to check")
            elif argument.kind in ("amount", "rate", "count"):
                yield from self._number(argument)
            elif self._rules.prose and isinstance(argument.value, str):
                yield from self._text(argument)
        yield from self._paid_already()

    def _paid_already(self) -> Iterator[Problem]:
        """An amount may be on record because it was paid. A further part of the whole passes."""
        sums = [a for a in self._arguments if a.kind == "amount" and a.number]
        if not (sums and self._rules.name):
            return
        # By its name if that says enough: "Return money" is not done by the goods' return.
        name, about = self._rules.name, self._rules.description
        acts = meaning(name, "").acts & set(FAMILY.values()) or meaning(name, about).acts
        done = self._evidence.index(States).recorded
        if all(self._ids.isdisjoint(done.get(act, ())) for act in acts):
            return
        figures = [figure for record in self.own_records() for figure in record.figures]
        before = {f.value for f in figures if f.value and field_report(f.key, f.value) in acts}
        whole = max((figure.value for figure in figures), default=0)
        for argument in sums:
            readings = [value for value, _ in self._readings(argument, argument.number)]
            if not before or any(v in before or v + max(before) > whole for v in readings[:1]):
                yield self._problem(
                    argument, "ask", "may have been paid: the record says that it was"
                )

    def _declared(self, argument: Argument, *keys: str) -> list[Any]:
        """What the argument's schema gives under those keys."""
        schemas = self._fields[argument.key]
        return [leaf for key, leaf, _ in leaves(schemas) if key in keys]

    def _is_offered(self, argument: Argument) -> bool:
        """Whether the tool's author wrote this value, as a default or as one of a few choices."""
        choices = [v for k, v, _ in leaves(self._rules.schema.get("$defs", {})) if k == "enum"]
        offered = [*choices, *self._declared(argument, "default", "enum", "const")]
        return argument.value in offered

    def _is_code(self, argument: Argument) -> bool:
        """Whether a number under an unknown name is an id: long, not round, and taken as text."""
        is_text = set(self._declared(argument, "type")) - {"null"} == {"string"}
        return is_text and not holds(argument.key) and bool(_CODE.fullmatch(str(argument.value)))

    def _problem(self, argument: Argument, remedy: Remedy, fault: str) -> Problem:
        value = json.dumps(argument.value, ensure_ascii=False)[:100]
        return Problem(argument, remedy, f"{argument.path}={value} {fault}.")

    def _where(self, standing: Standing) -> tuple[Remedy, str]:
        if standing == "retold" and self._evidence.has_unread_files:
            return "ask", "comes from a model, which may have read it in an attached file"
        return _WHERE[standing]

    def _target(self, argument: Argument) -> Iterator[Problem]:
        value, standing = argument.value, self._index.standing(argument.value)
        if standing == "invented":
            told = [self._rules.description, *self._declared(argument, "description")]
            words = name_words(argument.path)
            is_new = holds(argument.key) != "id" and not _NEW_THINGS.isdisjoint(words)
            # An id in a description is an example, and a name there is a choice.
            if is_new or (argument.kind != "id" and str(value).lower() in str(told).lower()):
                return
        if standing not in ("record", "stated"):
            remedy, fault = self._where(standing)
            # A name may have been translated or inflected, so it is not refused outright.
            loose = argument.kind != "id" and remedy == "refuse"
            yield self._problem(argument, "correct" if loose else remedy, fault)
        elif argument.kind == "id" and isinstance(value, str):
            spellings = self._index.spellings(value)
            if spellings and value not in spellings:
                yield self._problem(
                    argument, "correct", f'is spelt "{spellings[0]}" in the records'
                )

    def _text(self, argument: Argument) -> Iterator[Problem]:
        for address in emails(normal(argument.value)):
            if self._index.standing(address) == "invented":
                yield self._problem(argument._replace(value=address), *_WHERE["invented"])
        own = [a.number for a in self._arguments if a.kind == "amount"]
        for text in ungrounded(argument.value, self._evidence, dates=False, given=own):
            yield Problem(argument, "refuse", f"In {argument.path}: {text}")

    def _number(self, argument: Argument) -> Iterator[Problem]:
        number, key = argument.number, argument.key
        if not holds(key) and abs(number) <= _SMALL and number % 1 == 0:
            return  # a grade or a level, such as severity=2
        others = [a.number for a in self._arguments if a.kind == "amount" and a is not argument]
        if not number and (argument.kind != "amount" or any(others)):
            return
        stated, top = self._rules.stated, argument.path.partition(".")[0]
        may_state = argument.kind == "count" or stated is None or top in stated or key in stated
        standing = self._standing(argument)
        if standing is None:
            yield self._problem(argument, "correct", "is not on record for this target")
        elif standing != "record" and not (standing == "stated" and may_state):
            remedy, fault = self._where(standing)
            loose = holds(key) != "money" and remedy == "refuse"
            yield self._problem(argument, "correct" if loose else remedy, fault)
        elif number < 0 and argument.kind == "amount" and not self._may_be_negative(argument):
            yield self._problem(argument, "correct", "is below zero, and its source is not")
        elif standing == "stated" and number > 100 and id_key(number) in self._ids:
            yield self._problem(argument, "correct", "is the number of the target itself")
        elif not number and standing == "record":
            yield self._problem(argument, "correct", "would move nothing")
        elif standing == "record" and self._is_scaled_on_a_guess(argument, may_state):
            # Not sent back, or a model would pay the record's dollars as cents.
            fault = "is 100 times too much unless the record is in dollars, and it names no unit"
            yield self._problem(argument, "ask", fault)

    def _is_scaled_on_a_guess(self, argument: Argument, may_state: bool) -> bool:
        """Whether an amount in cents follows only if whole numbers of no stated unit are not."""
        number = abs(argument.number)
        readings = self._readings(argument, number)
        same_unit = [(amount, in_cents or amount == number) for amount, in_cents in readings]
        records = self._relevant_records() if same_unit != readings else []
        if not any(figure.unitless for record in records for figure in record.figures):
            return False
        standings: list[Standing] = ["record", "stated"] if may_state else ["record"]
        follows = self._follows(readings, records, ["record"])
        return bool(follows) and self._follows(same_unit, records, standings) is False

    def _may_be_negative(self, argument: Argument) -> bool:
        bounds = self._declared(argument, "minimum", "maximum", "exclusiveMinimum")
        readings = {value for value, _ in self._readings(argument, argument.number)}
        return bool(bounds) or not readings.isdisjoint(self._index.numbers["record"].negative)

    def _standing(self, argument: Argument) -> Standing | None:
        """None is for an amount that follows only from other targets' records, or by chance."""
        number = abs(argument.number)
        order: tuple[Standing, ...] = ("record", "stated", "hearsay", "retold")
        if argument.kind == "count":
            return next((s for s in order if self._counted(int(number), s)), "invented")
        if argument.kind == "rate":
            rates = {round(float(n), 6) for n in (number, number * 100)}
            for standing in order:
                if not rates.isdisjoint(self._index.numbers_of(standing).percents):
                    return standing
        # The parts of a split payment need no source of their own if their sum has one.
        parts = [
            a.number for a in self._arguments if a.path == argument.path and 0 < a.number < _LARGEST
        ]
        readings = self._readings(argument, number)
        split = self._readings(argument, sum(parts, Decimal())) if len(parts) > 1 else []
        record = self._index.numbers_of("record")
        own, relevant = self.own_records(), self._relevant_records()
        # Arithmetic is done on the target's records, and on those of nobody's, such as a tariff.
        general = [r for r in relevant if not any(owner.ids for owner in r.lineage())]
        operands = [*own, *general] if any(r.figures for r in own) else relevant
        is_vague = cents(float(number)) in record.vague
        if is_vague and holds(argument.key) != "money":
            return "record"
        if self._follows(readings, relevant, ["record"], plain=True):
            return "record"
        if verdict := self._follows(readings + split, operands, ["record"]):
            return "record"
        if self._follows(readings + split, operands, ["record", "stated"]):
            return "stated"
        if verdict is None or self._follows(readings, record.records, [], plain=True):
            return None
        # 12 dollars may be a record's 1200, where nothing names the unit.
        if self._follows([(amount, True) for amount, _ in readings], own, [], plain=True):
            return None
        if is_vague:
            return None
        # "2 GB" for `gb_amount`.
        measures = (f"{number.normalize():f} {word}" for word in name_words(argument.key))
        if "stated" in map(self._index.standing, measures):
            return "stated"
        found = (s for s in order[2:] if self._follows(readings, [], [s], plain=True))
        return next(found, "invented")

    def _counted(self, n: int, standing: Standing) -> bool:
        counts = self._index.numbers_of(standing).counts
        if standing == "stated":
            known = counts | self._index.numbers_of("record").counts | self._lengths() | {1}
            return n in known or n in pairs(known, known)
        return n in counts

    def _lengths(self) -> set[int]:
        return {len(part) for part in containers(dict(self._args)) if isinstance(part, list)}

    def _readings(self, argument: Argument, number: Decimal) -> list[tuple[int, bool]]:
        """What the number may be in hundredths, each with whether a record's whole numbers of no
        stated unit are then taken to be cents."""
        key = argument.key
        described = " ".join(map(str, self._declared(argument, "description")))
        beside = (unit_field(record) for k, _, record in leaves(dict(self._args)) if k == key)
        unit = unit_of(key) or unit_of(next(filter(None, beside), argument.path))
        unit = unit or unit_in(described)
        unit = unit or unit_in(self._rules.description)
        size = float(abs(number))
        major, minor = cents(size), round(size)
        if unit == "minor":
            return [(minor, True), (minor, False)] if number % 1 == 0 else []
        if unit == "major" or number % 1:
            return [(major, False), (major, True)] if number % 1 else [(major, False)]
        # 6450 can stand for 64.50 only where whole numbers are all that the tool takes.
        types = self._declared(argument, "type")
        if "number" in types:
            return [(major, False)]
        whole = "integer" in types and minor % 100
        in_cents = whole or any(self._index.numbers_of(s).in_cents for s in ("record", "stated"))
        return [(major, False), (minor, False), (minor, True)] if in_cents else [(major, False)]

    def _follows(
        self,
        readings: Sequence[tuple[int, bool]],
        records: Sequence[Record],
        standings: Sequence[Standing],
        plain: bool = False,
    ) -> bool | None:
        """Whether a reading follows from the records, or with `plain` stands there."""
        rules = [self._index.numbers_of(standing) for standing in standings]
        counts = self._lengths().union(
            *(self._index.numbers_of(standing).counts for standing in ("record", "stated"))
        )
        verdicts = set()
        for amount, in_cents in readings:
            workings = Workings(records, rules, counts, in_cents)
            verdicts.add(amount in workings.fields or (not plain and workings.judge(amount)))
            if True in verdicts:
                return True
        return None if None in verdicts else False

    def _is_own(self, record: Record) -> bool:
        return any(id_key(v) in self._ids for r in record.lineage() for _, v in r.ids)

    def own_records(self) -> list[Record]:
        """The records of the write's targets, with all that they enclose."""
        return list(filter(self._is_own, self._index.numbers["record"].records))

    def _relevant_records(self) -> list[Record]:
        """All records but those of other targets of the same kind, such as another order."""
        records, own = self._index.numbers["record"].records, set(self.own_records())
        kinds = {
            (key, shape(name))
            for record in own
            for key, value in record.ids
            if (name := id_key(value)) in self._ids
        }
        return [
            record
            for record in records
            if record in own
            or not any((k, shape(id_key(v))) in kinds for r in record.lineage() for k, v in r.ids)
        ]


def unsourced_in_request(
    args: Mapping[str, Any], evidence: Evidence
) -> Iterator[tuple[Fact, Problem]]:
    """What is wrong with the ids and figures in the texts of a request to another agent, which will
    take them for its user's word. Each is judged as the argument of a write would be."""
    texts = [a.value for a in arguments(args) if a.kind in ("text", "word", "name", "id")]
    found = dict.fromkeys(fact for _, fact in facts([t for t in texts if isinstance(t, str)]))
    ids = [fact.text for fact in found if fact.kind == "id" and not fact.text.isdigit()]
    for fact in found:
        verdicts = [
            [
                p
                for p in unsourced_values({"ids": ids, key: value}, evidence, Rules(None))
                if p.argument.path == key
            ]
            for key, value in _meanings(fact).items()
        ]
        if verdicts and all(verdicts):
            problem = min((p[0] for p in verdicts), key=lambda p: p.remedy == "refuse")
            fault = problem.text.partition(" ")[2]
            yield fact, problem._replace(text=f"In the request, {fact.text} {fault}")


def _meanings(fact: Fact) -> dict[str, Any]:
    """The arguments that a fact in a text may stand for. One with a source is enough."""
    named = {"id": fact.text} if fact.kind == "id" else {}
    if not fact.value:
        return named
    if fact.kind == "percent":
        return {"percent": fact.value}
    if fact.kind == "amount":
        return {"cents": cents(fact.value)} if fact.minor else {"dollars": fact.value}
    return named | {"amount": fact.value} | ({} if named else {"quantity": fact.value})
