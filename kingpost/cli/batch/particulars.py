"""What a person needs to know of a row before opening its run."""

from contextlib import suppress
from typing import Any

from kingpost.checks.masking import masker
from kingpost.checks.money import money_of
from kingpost.checks.walking import leaves
from kingpost.cli.terminal import one_line
from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import Json, as_text
from kingpost.core.run import Run
from kingpost.files.columns import Columns, usual

LONGEST = 400
_COLUMNS = Columns(usual("text", "subject", "order_id", "amount", "currency"), (), {})


def particulars(run: Run) -> dict[str, str]:
    """Its `amount` is the sum that waits for approval, or else the row's own, or its order's."""
    hide = masker(run.id, run.input)

    def told(source: Json, *names: str) -> str:
        given = {n: as_text(source[n])[:4000] for n in names if source.get(n) not in (None, "")}
        return one_line(" ".join(hide(given).values()), LONGEST)

    cells = _by_usual_names(run.input if isinstance(run.input, dict) else {"text": run.input})
    output = run.output if isinstance(run.output, dict) else {}
    args, known = (run.approvals and run.approvals[0].args) or {}, [*run.results.values()]
    order = told(args, "order_id") or told(cells, "order_id") or told(output, "order_id")
    records = (_by_usual_names(record) for _, leaf, record in leaves(known) if leaf == order != "")
    priced = next((each for each in (cells, *records) if told(each, "amount")), {})
    price: Json = {name: priced[name] for name in ("amount", "currency") if name in priced}
    money = money_of(args, [run.input, *known]) or money_of(price)
    return {
        "severity": told(output, "severity"),
        "order": order,
        "amount": str(money or ""),
        "text": told(cells, "subject", "text") or told(cells, *[n for n in cells if n != "id"][:8]),
    }


def _by_usual_names(fields: dict[str, Any]) -> Json:
    with suppress(KingpostError):  # two of them could be the same one
        return dict(zip(_COLUMNS.names([*fields]), fields.values(), strict=True))
    return fields
