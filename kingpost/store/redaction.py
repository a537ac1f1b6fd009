"""Strikes credentials out of events, and puts them back for the code that goes on to use them.

An event that lost something keeps its JSON in pieces, with a short hash between them where each
credential stood. No text of a user's or a model's can stand for a credential that way.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

from kingpost.checks.masking import redact, secret_forms
from kingpost.core.events import Asked, Event, ModelCalled
from kingpost.core.jsonish import Json, digest, dumps, loads

E = TypeVar("E", bound=Event)

_PLACE = ("run", "seq", "step", "time", "size")
_OURS = frozenset(
    {"id", "run", "step", "worker", "tool", "tags", "kind", "status", "key", "write", "subject"}
    | {"continues", "plan", "identity", "name", "on", "again", "relisted", "source"}
)
"""Fields that hold the team's own names."""


class Redaction:
    def __init__(self, secrets: Sequence[str]) -> None:
        self._secrets = secrets
        in_json = [dumps(form)[1:-1] for form in secret_forms(secrets)]
        self._forms = {digest(form)[:4]: form for form in in_json}
        self._pattern = re.compile(f"({'|'.join(map(re.escape, in_json))})" if in_json else "(?!)")

    def strike(self, event: E, text: str) -> tuple[E, str]:
        """An event and its JSON, without the credentials."""
        if len(pieces := self._pattern.split(text)) == 1:
            return event, text
        data = self._redacted(loads(text))
        if isinstance(event, Asked):
            data["request"] = self._redacted(loads(text)["request"])
        if not isinstance(event, ModelCalled):
            data["struck"] = [digest(p)[:4] if n % 2 else p for n, p in enumerate(pieces)]
        struck = _like(event, data)
        struck.unredacted = event
        return struck, dumps(data)

    def restore(self, event: E) -> E:
        """A stored event, given its `whole` self unless a credential has changed since."""
        if event.struck:
            with suppress(KeyError):
                pieces = (self._forms[p] if n % 2 else p for n, p in enumerate(event.struck))
                event.unredacted = _like(event, loads("".join(pieces)))
        return event

    def _redacted(self, data: Json) -> Json:
        return {k: v if k in _OURS else redact(v, self._secrets) for k, v in data.items()}


def _like(event: E, data: Json) -> E:
    return event.of(data, **{name: getattr(event, name) for name in _PLACE})
