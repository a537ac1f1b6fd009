"""Turning a value and its JSON schema into a form's fields, and what was typed into a value."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal
from unicodedata import normalize
from urllib.parse import quote

from kingpost.checks.arguments import holds
from kingpost.core.errors import Conflict, Halted, KingpostError, NotAllowed, NotFound
from kingpost.core.jsonish import Json, as_text
from kingpost.core.validation import is_number
from kingpost.reports.translation import _
from kingpost.server.parsing import read_json
from kingpost.server.wording import pretty

Control = Literal["text", "word", "number", "choice", "lines", "json"]

_MOST_FIELDS, _DEEPEST = 50, 2
_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
_TYPES = {str: "string", int: "number", float: "number", bool: "boolean", list: "array"}


class FieldError(KingpostError):
    """A refusal that is shown beside the field with this `name`."""

    def __init__(self, field: "Field", message: str) -> None:
        super().__init__(message)
        self.name = field.name


@dataclass(frozen=True, slots=True)
class Field:
    """One part of a value, which `path` leads to. A `value` of None is shown as nothing."""

    path: tuple[str, ...]
    value: Any
    control: Control
    schema: Json
    choices: Sequence[Any] = ()
    required: bool = False
    locked: bool = False

    @property
    def name(self) -> str:
        return "/" + "/".join(quote(part, safe="") for part in self.path)

    @property
    def key(self) -> str:
        return self.path[-1] if self.path else ""

    @property
    def label(self) -> str:
        return ".".join(self.path) or _("Result")

    @property
    def text(self) -> str:
        return "" if self.value is None else self.shown(self.value)

    def shown(self, value: Any) -> str:
        text = "\n".join(value) if self.control == "lines" else pretty(value)
        # A browser changes line ends and NULs, which must not count as an edit.
        return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")

    def read(self, form: Mapping[str, str]) -> Any:
        typed = form.get(self.name, self.text)
        if self.locked and typed != self.text:
            raise FieldError(
                self, _('"%s" may report a write, so it cannot be edited.') % self.label
            )
        if self.required and not self.locked and not typed.strip():
            raise FieldError(self, _('"%s" cannot be empty.') % self.label)
        if typed == self.text:
            return self.value
        if self.control == "lines":
            return [line for line in typed.split("\n") if line.strip()]
        if self.control in ("text", "word"):
            return typed
        if not typed.strip():
            return None
        if self.control == "choice":
            return self._chosen(typed)
        if self.control == "number":
            return self._number(normalize("NFKC", typed).strip())
        try:
            return read_json(typed, f'"{self.label}"')
        except KingpostError as error:
            raise FieldError(self, str(error)) from None

    def _chosen(self, typed: str) -> Any:
        for choice in self.choices:
            if self.shown(choice) == typed:
                return choice
        listed = ", ".join(map(as_text, self.choices[:20]))
        raise FieldError(self, _('"%s" is not one of: %s.') % (typed[:40], listed))

    def _number(self, typed: str) -> Any:
        if not _NUMBER.fullmatch(typed):
            about = self.label, self.text or "12", typed[:40]
            raise FieldError(self, _('"%s" is a number like %s, not "%s".') % about)
        # A sum of nothing would use the request up, and a negative one would turn it round.
        if holds(self.key) == "money" and float(typed) <= 0 < float(self.text or self.required):
            raise FieldError(self, _('"%s" must be above 0.') % self.label)
        if isinstance(self.value, str):  # a decimal, which as text stays exact
            return typed
        return float(typed) if "." in typed else int(typed)


def fields_of(value: Any, schema: Json | None = None, whole: bool = False) -> list[Field]:
    """A field for each plain part of a value. With `whole`, also for those that only the schema
    has."""
    schema = schema or {}
    return list(_fields((), value, schema, schema.get("$defs", {}), whole, True))


def _fields(
    path: tuple[str, ...], value: Any, schema: Json, known: Json, whole: bool, needed: bool
) -> Iterator[Field]:
    options = [_resolved(each, known) for each in schema.get("anyOf") or [schema]]
    kinds = [option for option in options if option.get("type") != "null"] or options
    needed = needed and len(kinds) == len(options)
    own = {**(kinds[0] if len(kinds) == 1 else {}), **schema}
    parts, given = own.get("properties", {}), value if isinstance(value, dict) else {}
    names = [*dict.fromkeys([*(parts if whole and (needed or given) else ()), *given])]
    is_mapping = path and own.get("type") == "object" and not parts  # whose keys are data
    if 0 < len(names) <= _MOST_FIELDS and len(path) < _DEEPEST and not is_mapping:
        for name in names:
            part = parts[name] if isinstance(parts.get(name), dict) else {}
            wanted = name in own.get("required", ()) if parts else True
            inner = given.get(name, part.get("default"))
            yield from _fields((*path, name), inner, part, known, whole, wanted)
        return
    types = {as_text(kind.get("type", _TYPES.get(type(value), ""))) for kind in kinds}
    listed = [kind.get("enum", [kind["const"]] if "const" in kind else None) for kind in kinds]
    choices = [c for each in listed for c in each or ()] if all(listed) else []
    choices = choices or ([True, False] if types == {"boolean"} else [])
    if choices and value is not None and value not in choices:
        choices.insert(0, value)
    control = (
        "choice" if choices else _control(path, value, types, _resolved(own.get("items"), known))
    )
    # What the team itself left empty may stay so, unless the type says otherwise.
    filled = value not in ("", []) and (value is not None or (whole and control != "lines"))
    required = (needed and filled and control != "lines") or own.get("minLength", 0) > 0
    yield Field(path, value, control, own, choices, required)


def _resolved(schema: Any, known: Json) -> Json:
    if not isinstance(schema, dict):
        return {}
    found: Json = known.get(schema.get("$ref", "").rpartition("/")[2], schema)
    return found


def _control(path: tuple[str, ...], value: Any, types: set[str], items: Json) -> Control:
    numeric = value is None or is_number(value) or _NUMBER.fullmatch(as_text(value))
    if numeric and not types.isdisjoint({"number", "integer"}):
        return "number"
    if isinstance(value, str) or (value is None and (types == {"string"} or not path)):
        named = path and holds(path[-1]) in ("id", "thing", "setting")
        return "word" if named and (value or "").isprintable() else "text"
    if types == {"array"} and (value or items.get("type") == "string"):
        plain = all(isinstance(v, str) and v.strip() and v.isprintable() for v in value or ())
        return "lines" if plain else "json"
    return "json"


def edited(value: Any, fields: Sequence[Field], form: Mapping[str, str]) -> Any:
    """The value with what its fields hold in the form. What it lacked and was not given stays
    out."""
    root = {"": deepcopy(value)}
    for field in fields:
        *way, last = "", *field.path
        place, new = root, field.read(form)
        for part in way:
            place[part] = place[part] if isinstance(place.get(part), dict) else {}
            place = place[part]
        if new is not None or last in place:
            place[last] = new
    return root[""]


@contextmanager
def blaming(fields: Sequence[Field], form: Mapping[str, str]) -> Iterator[None]:
    """Show a refusal beside the field that it is about: one that it names, or that was changed."""
    try:
        yield
    except (FieldError, Conflict, NotAllowed, NotFound, Halted):
        raise
    except KingpostError as error:
        said, open = str(error), [field for field in fields if not field.locked]
        named = [f for f in open if re.search(rf'(: |"){re.escape(f.label)}[:"]', said)]
        changed = [f for f in open if form.get(f.name, f.text) != f.text]
        # A rule's refusal quotes the whole call, and then perhaps the value that it objects to.
        quoted = [f for f in changed if f.control == "word" and said.count(form[f.name]) > 1]
        numbers = [f for f in changed if f.control == "number"]
        if blamed := [*named, *quoted, *numbers, *changed]:
            raise FieldError(blamed[0], said) from None
        raise


def text_or_object(typed: str, what: str) -> Any:
    """A JSON object if it starts like one, and otherwise the text."""
    if not typed.strip():
        raise KingpostError(f"{what} is empty.")
    return read_json(typed, what) if typed.lstrip().startswith(('{"', "{\n", "{ ")) else typed
