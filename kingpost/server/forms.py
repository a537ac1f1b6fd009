"""The form of each thing that a person may fill in: a call, an answer, a result or a write."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from kingpost.checks.arguments import holds
from kingpost.checks.walking import leaves
from kingpost.control.by_hand import tools_for
from kingpost.control.result_type import final_type, type_of
from kingpost.core import verdict
from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import Json, dumps
from kingpost.core.outputs import InvalidOutput, schema_of, validated
from kingpost.core.recording import Recording
from kingpost.core.run import Approval, Effect
from kingpost.core.tool import Tool
from kingpost.core.validation import is_number
from kingpost.reports.translation import _
from kingpost.runtime.spec import Spec
from kingpost.server.editing import Field, FieldError, blaming, edited, fields_of, text_or_object
from kingpost.server.write_reports import guarded, is_claim, is_report, reporting
from kingpost.store.runs import RunRecord

_EMPTY = {"number": 0, "integer": 0, "boolean": False, "string": "", "array": [], "object": {}}


@dataclass(frozen=True, slots=True)
class Form:
    """`kind` is the type that the value has to fit, and `tools` and `writes` are the writes that
    it could report and those that were made."""

    value: Any
    fields: Sequence[Field]
    kind: Any = None
    tools: Collection[Tool] = ()
    writes: Sequence[Effect] = ()

    def read(self, typed: Mapping[str, str]) -> Any:
        """The value as it was filled in, or a `FieldError`."""
        for field in self.fields:
            if (new := field.read(typed)) != field.value and is_claim(new, self.tools, self.writes):
                raise FieldError(field, _('"%s" reports a write that was not made.') % new)
        value = edited(self.value, self.fields, typed)
        if self.value is None and isinstance(value, str) and not (self.kind or self.tools):
            value = text_or_object(value, _("Result"))
        with blaming(self.fields, typed):
            self._check(value)
        return value

    def check_reports(self, given: Any) -> None:
        """Refuse a program's result if it says of a write what the journal does not."""
        for field in self.fields:
            if not (is_report(field, self.tools) and isinstance(given, dict)):
                continue
            if len(field.path) == 1 and given.get(field.key, field.value) != field.value:
                raise KingpostError(
                    f'"{field.key}" reports a write, and only a real one changes it. '
                    f"Give {dumps(field.value)}, or leave it out."
                )

    def _check(self, value: Any) -> None:
        """A fault in a locked field is let through, since nobody could put it right."""
        try:
            validated(self.kind, value)
        except InvalidOutput as error:
            locked = [field.path for field in self.fields if field.locked]
            if not all(any(at[: len(path)] == path for path in locked) for at in error.places):
                raise


def for_request(spec: Spec, record: RunRecord, recording: Recording, ask: Approval) -> Form:
    """A call's arguments, or an answer under review."""
    # A child's request is another team's, whose types are not known here.
    worker = spec.by_name.get(ask.worker) if record.team == spec.name else None
    if ask.kind == "call":
        tool = worker.toolbox.get(ask.tool or "") if worker else None
        schema = tool.parameters.schema if tool else None
        return Form(ask.args, fields_of(ask.args, schema) if ask.args else [])
    if ask.kind != "review":
        return Form(None, [])
    writes, kind = _standing(recording), type_of(worker) if worker else None
    tools = [tool for tool in (worker.tools if worker else ()) if tool.writes]
    tools += [t for w in spec.workers for t in w.tools if any(x.tool == t.name for x in writes)]
    fields = [guarded(field, tools, writes) for field in fields_of(ask.draft, schema_of(kind))]
    return Form(ask.draft, fields, kind if _fits(kind, ask.draft) else None, tools, writes)


def for_result(
    spec: Spec, record: RunRecord, recording: Recording, by_hand: Sequence[Effect]
) -> Form:
    """A person's result for a run that was handed over, after the writes made `by_hand`. It starts
    from the team's own output or draft, and lacking those from what the steps found out."""
    kind, draft = final_type(spec, recording), draft_of(record, recording)
    schema, own = schema_of(kind), _standing(recording)
    tools = [tool for worker in spec.workers for tool in worker.tools if tool.writes]
    whole = record.status == "escalated" and not (draft and _fits(kind, draft) and kind)
    if whole and schema and "properties" in schema and not isinstance(draft, dict):
        draft = None
    fields, known = [], {**_known(record, recording), "reason": record.reason}
    for field in fields_of(draft, schema, whole):
        field = guarded(field, tools, [*own, *by_hand])
        if field.path == ("needs_human",):
            field = replace(field, value=False, locked=True)
        elif field.value is None and not (isinstance(draft, dict) and field.label in draft):
            field = _recorded(field, known, own) if field.locked else _prefilled(field, known)
        fields.append(reporting(field, by_hand))
    checked = kind if whole or _fits(kind, draft) else None
    return Form(draft, fields, checked, tools, [*own, *by_hand])


def _recorded(field: Field, known: Json, writes: Sequence[Effect]) -> Field:
    """A locked field that the team never filled in: what its writes give, or a step's value that
    is no sum and no receipt, or else nothing."""
    found = reporting(field, writes).value
    if found is None and holds(field.key) not in ("money", "id") and field.control == "number":
        found = known[field.key] if is_number(known.get(field.key)) else None
    if found is None and field.control == "word":
        found = next((w.args[field.key] for w in writes if field.key in w.args), None)
    if found is None and field.required:
        found = _EMPTY.get(str(field.schema.get("type")))
    return replace(field, value=found)


def for_writes(spec: Spec, record: RunRecord, recording: Recording) -> dict[str, Form]:
    """For each write that a person may make, its arguments. Only its target is filled in."""
    known = {k: v for k, v in _known(record, recording).items() if holds(k) in ("id", "thing")}
    return {
        name: Form({}, [_prefilled(f, known) for f in _arguments(tool.parameters.schema)])
        for name, (tool, _worker, _step) in tools_for(spec, recording).items()
    }


def _arguments(schema: Json) -> list[Field]:
    return fields_of({}, schema, whole=True) if schema["properties"] else []


def draft_of(record: RunRecord, recording: Recording) -> Any:
    """The output that asked for a person, or else the last answer that a worker could not stand
    behind."""
    if record.status != "escalated":
        return record.output
    return next((a["answer"] for a in reversed(verdict.advice(recording)) if "answer" in a), None)


def _standing(recording: Recording) -> list[Effect]:
    own = [write.effect() for write in recording.writes.values() if write.stands]
    return own + [effect for child in recording.children.values() for effect in child.standing]


def _known(record: RunRecord, recording: Recording) -> Json:
    """The plain values of the input and the steps' results by name, the latest of each."""
    results = sorted((t.result for t in recording.tracks.values() if t.result), key=lambda r: r.seq)
    found = leaves([record.input, *(r.value for r in results if not r.step.is_item)])
    return {key: leaf for key, leaf, _record in found if leaf not in (None, "")}


def _prefilled(field: Field, known: Json) -> Field:
    value = known.get(field.key)
    texts = field.control in ("text", "word") and isinstance(value, str)
    # The customer's own `text` or `message` is no start for the answer to it.
    fits = value in field.choices or (texts and (field.control == "word" or field.key == "reason"))
    return replace(field, value=value) if field.value is None and field.path and fits else field


def _fits(kind: Any, value: Any) -> bool:
    with suppress(InvalidOutput):
        validated(kind, value)
        return True
    return False
