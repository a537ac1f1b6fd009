"""Turning a value into a form's fields, and what was typed back into a value."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kingpost.core.errors import KingpostError
from kingpost.core.validation import is_number
from kingpost.server.parsing import read_json
from kingpost.server.wording import pretty

_MOST_FIELDS = 50


@dataclass(frozen=True, slots=True)
class Field:
    """Text is typed as it is, so that 007 stays text. Anything else is typed as JSON."""

    name: str
    label: str
    value: Any

    @property
    def is_text(self) -> bool:
        return isinstance(self.value, str)

    @property
    def is_number(self) -> bool:
        return is_number(self.value)

    @property
    def text(self) -> str:
        # A browser changes line ends and NULs, which must not count as an edit.
        return pretty(self.value).replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")

    def read(self, form: Mapping[str, str]) -> Any:
        typed = form.get(self.name, self.text)
        if typed == self.text:
            return self.value
        try:
            return typed if self.is_text else read_json(typed, f'"{self.label}"')
        except KingpostError:
            if not self.is_number:
                raise
        raise KingpostError(f'"{self.label}" is a number like {self.text}, not "{typed[:40]}".')


def _has_fields(value: Any) -> bool:
    return isinstance(value, dict) and 0 < len(value) <= _MOST_FIELDS


def fields_of(value: Any, label: str = "Answer") -> list[Field]:
    """A field for each key of a dict, or one for the whole value."""
    if _has_fields(value):
        return [Field(f"field{n}", name, item) for n, (name, item) in enumerate(value.items())]
    return [Field("field", label, value)]


def edited(value: Any, form: Mapping[str, str]) -> Any:
    if _has_fields(value):
        return {field.label: field.read(form) for field in fields_of(value)}
    return fields_of(value)[0].read(form)


def text_or_object(typed: str, what: str) -> Any:
    """A JSON object if it starts like one, and otherwise the text."""
    if not typed.strip():
        raise KingpostError(f"{what} is empty.")
    return read_json(typed, what) if typed.lstrip().startswith(('{"', "{\n", "{ ")) else typed
