"""The types that a generated tool gives its `amount` and its `note`.

Each says how a caller writes a value, and how to read back what a tool got or a person saw.
"""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, SecretStr


class Payment(BaseModel):
    cents: int
    ref: str = Field(default_factory=lambda: uuid.uuid4().hex)
    memo: str | None = None


@dataclass(frozen=True)
class Amount:
    annotation: Any
    python_type: type
    written: Callable[[int], Any]
    read: Callable[[Any], dict]
    """From the value as JSON."""


AMOUNTS = {
    "int": Amount(int, int, lambda cents: cents, lambda value: {"cents": value}),
    "decimal": Amount(
        Decimal,
        Decimal,
        lambda cents: f"{cents / 100:.2f}",
        lambda value: {"cents": int(Decimal(str(value)) * 100)},
    ),
    # Validated twice, this is a hundred times too much.
    "dollars": Amount(
        Annotated[float, AfterValidator(lambda dollars: round(dollars * 100))],
        int,
        lambda cents: cents / 100,
        lambda value: {"cents": value},
    ),
    "nested": Amount(
        Payment,
        Payment,
        lambda cents: {"cents": cents},
        lambda value: {name: value[name] for name in ("cents", "ref") if name in value},
    ),
}
NOTES = {
    "str": str,
    "prefixed": Annotated[str, AfterValidator(lambda note: f"Re: {note}")],
    "secret": SecretStr,
}


class Signature:
    def __init__(self, options):
        self.amount = AMOUNTS[options.get("amount", "int")]
        self.note = options.get("note", "str")

    def meant(self, **values):
        """What a tool should get when these `cents` or this `note` are written."""
        if "note" in values and self.note == "prefixed":
            values["note"] = f"Re: {values['note']}"
        return values

    def got(self, order_id, amount, note):
        """What a tool or one of its rules got. A value of the wrong type shows as its repr."""
        if self.note == "secret":
            note = note.get_secret_value() if isinstance(note, SecretStr) else repr(note)
        if type(amount) is not self.amount.python_type or "memo" in _set_in(amount):
            return {"order_id": order_id, "cents": repr(amount), "note": note}
        plain = amount.model_dump() if isinstance(amount, Payment) else amount
        return {"order_id": order_id, **self.amount.read(plain), "note": note}

    def shown(self, args):
        """What a request or an effect shows, which is everything but a secret."""
        note = {} if self.note == "secret" else {"note": args["note"]}
        return {"order_id": args["order_id"], **self.amount.read(args["amount"]), **note}


def _set_in(amount):
    return amount.model_fields_set if isinstance(amount, Payment) else ()
