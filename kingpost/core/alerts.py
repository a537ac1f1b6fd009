"""`Alert`: something that an operator should know."""

from dataclasses import dataclass

STRANDED = "stranded"
"""The kind for a run that today's code cannot go on with."""


@dataclass(frozen=True, slots=True)
class Alert:
    """What `Team(on_alert=)` is called with."""

    kind: str
    message: str
    worker: str | None = None
    run: str | None = None
