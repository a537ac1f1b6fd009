"""The type of a run's result, which a person who closes the run has to keep to."""

import inspect
from contextlib import suppress
from functools import lru_cache
from typing import Any, get_type_hints

from pydantic import PydanticUserError

from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import dumps
from kingpost.core.outputs import InvalidOutput, schema_of, validated
from kingpost.core.recording import Recording
from kingpost.core.routing import able
from kingpost.core.worker import Worker
from kingpost.runtime.spec import Spec


def final_type(spec: Spec, recording: Recording) -> Any:
    """The type of the last step's worker, or None if it has none or there are several steps."""
    if not recording.plans:
        return None
    try:
        plan = spec.restore(recording.plans[-1].plan)
    except KingpostError:  # its code has changed, and a person can still close it
        return None
    finals = [plan.by_id[id] for id in plan.finals if id not in plan.guards]
    if len(finals) != 1 or finals[0].each is not None:
        return None
    routed = [spec.by_name.get(route.worker) for route in recording.tracks[finals[0].id].routes]
    workers = [*filter(None, reversed(routed)), *able(spec.workers, finals[0], ())]
    return next(filter(None, map(type_of, workers)), None)


@lru_cache(maxsize=256)
def type_of(worker: Worker) -> Any:
    """Its `output`, or else what its function is annotated to return."""
    if worker.output is not None or not inspect.isroutine(worker.run):
        return worker.output
    with suppress(NameError, TypeError, PydanticUserError):
        kind = get_type_hints(worker.run, include_extras=True).get("return")
        return kind if kind is str or "properties" in (schema_of(kind) or ()) else None
    return None


def check_fields(kind: Any, output: Any, before: Any) -> None:
    """Refuse a field that does not fit the type, unless the team's output had it so `before`.
    Fields may be left out, and a result that has none, such as a note in words, passes."""
    fields = (schema_of(kind) or {}).get("properties", {})
    if not (fields and isinstance(output, dict)):
        return
    try:
        validated(kind, output)
        unfit = set()
    except InvalidOutput as error:
        if not all(error.places):  # a rule on the whole, which runs only once every field fits
            raise
        unfit = {place[0] for place in error.places}
    for name, value in output.items():
        if name not in fields or (isinstance(before, dict) and (name, value) in before.items()):
            continue
        # A list of choices may stand in the schema alone, where no validator sees it.
        if name in unfit or value not in fields[name].get("enum", [value]):
            raise InvalidOutput(
                f'"{name}" cannot be {dumps(value)[:80]}. '
                f"The result's type has it as {dumps(fields[name])[:500]}.",
                [(name,)],
            )
