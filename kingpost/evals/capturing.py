"""Turns a stored run into a case, and adds it to a suite's file."""

import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from kingpost.checks import mask
from kingpost.core.errors import Conflict, KingpostError
from kingpost.core.events import Called, CallEnded, Delegated
from kingpost.core.jsonish import Json, digest, dumps
from kingpost.core.recording import Recording
from kingpost.core.run import Approval, show_call
from kingpost.evals.cases import Approvals, Suite, load_suite
from kingpost.evals.matching import literal
from kingpost.evals.measures import FAILED_CALLS, calls_of
from kingpost.files import read_text, replacing
from kingpost.files.text import Where
from kingpost.store.approvals import of_runs
from kingpost.store.store import Store

_CUT_SHORT = "A case cannot give the replies that this run got, so it ends where a person is asked."
_NOT_YAML = re.compile("[\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]")
_FIRST_CASE = re.compile(r"^(?:cases:[^\n]*\n(?:[ ]*(?:#[^\n]*)?\r?\n)*([ ]*)- |- )", re.MULTILINE)


async def case_from_run(store: Store, id: str, *, masked: bool = True) -> Json:
    """A case that expects what the run did. A tool that always gave one result gives it again."""
    record, events = await store.runs.load(id)
    if record.pruned or record.status in ("running", "cancelled"):
        why = "was pruned" if record.pruned else f"is {record.status}"
        raise Conflict(f'Run "{id}" {why}, so it cannot be a case.')
    recording = Recording(events)
    below = await store.runs.events_below(id) if recording.children else []
    calls = [call for call in calls_of(events, below) if call.status != "invalid" and not call.idle]
    gave: dict[str, list[CallEnded]] = {}
    pairs = pairwise(sorted(events, key=lambda event: event.step))
    delegating = {
        event.seq
        for before, event in pairs
        if isinstance(before, Delegated)
        and isinstance(event, Called)
        and isinstance(event.result, dict)
        and "writes" in event.result
    }
    # A call that ends a delegation is given no result, so that the child is run again.
    for event in [*(e for e in events if e.seq not in delegating), *below]:
        if isinstance(event, CallEnded) and event.status != "invalid":
            gave.setdefault(event.tool, []).append(event)
    failed = [tool for tool, got in gave.items() if all(o.status in FAILED_CALLS for o in got)]
    steady = {
        tool: outcomes[0].result
        for tool, outcomes in gave.items()
        if all(o.status == "ok" and o.result == outcomes[0].result for o in outcomes)
    }
    # An eval approves a call as the team asks for it, so that is the call to expect.
    edits = [ask for ask in recording.asks.values() if ask.kind == "call" and ask.value is not None]
    asked = {digest(ask.step, ask.tool, ask.value): ask.args for ask in edits}
    tools = [{c.tool: asked.get(digest(c.step, c.tool, c.args), c.args)} for c in calls]
    expect: Json = {"status": record.status, "tools": tools}
    expect |= {"any_order": True} if len({call.step for call in calls}) > 1 else {}
    expect |= {} if record.output is None else {"output": record.output}
    notes = [f"A person changed the call to {show_call(a.tool or '', a.value)}." for a in edits]
    asks = await store.database.read(lambda conn: of_runs(conn, [id])) if below else []
    if (approvals := _approvals([*recording.asks.values(), *asks])) is None:
        expect, notes = {"status": "waiting"}, [_CUT_SHORT]
    elif notes:
        notes.append("The case expects the call that the team asked for.")
    signals: Json = {}
    for woke in (woke for woke in recording.waits.ended.values() if woke.name):
        signals.setdefault(woke.name, []).extend([woke.value] if woke.id else [])
    given = {
        "note": " ".join(notes),
        "user": record.as_given("user"),
        "session": record.as_given("session"),
        "context": record.context,
        "signals": signals,
        "plan": record.options.get("plan"),
        "results": steady,
        "faults": dict.fromkeys(failed, "error"),
        "approvals": approvals != "ask" and approvals,
    }
    case = {"input": record.input, **{k: v for k, v in given.items() if v}}
    case["expect"] = literal(expect)
    return {"id": id, **(mask(case) if masked else case)}


def _approvals(asks: Iterable[Approval]) -> Approvals | None:
    """The one way of deciding that gives what people decided, if there is one."""
    ways: dict[str, Approvals] = {"pending": "ask", "approved": "approve", "rejected": "reject"}
    found = {
        None if (ask.kind, ask.status) == ("question", "approved") else ways.get(ask.status)
        for ask in asks
        if ask.kind != "doubt"  # no simulated write is ever in doubt
    }
    return None if len(found) > 1 else next(iter(found), "ask")


def add_case(path: Where, case: Json) -> None:
    """Append a case to a YAML or JSON Lines suite, which may be new. Its comments are kept."""
    file = Path(path).expanduser()
    if file.suffix.lower() not in (".yaml", ".yml", ".jsonl"):
        raise KingpostError(f"{file} must end in .yaml or .jsonl for a case to be added to it.")
    text = read_text(file).rstrip() if file.exists() else ""
    before = load_suite(file).cases if text else []
    (new,) = Suite.of([case]).cases
    if any(old.id == new.id for old in before):
        raise Conflict(f'{file} already has the case "{new.id}".')
    if file.suffix.lower() == ".jsonl":
        lines = [text, dumps(case)]
    else:
        first = _FIRST_CASE.search(text)
        indent = (first[1] or "") if first else "  "
        lines = [text or "cases:"]
        for number, (key, value) in enumerate(case.items()):
            flow = _NOT_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", dumps(value))
            lines.append(f"{indent}{'  ' if number else '- '}{key}: {flow}")
    content = "\n".join(filter(None, lines)).encode() + b"\n"
    with TemporaryDirectory() as folder:
        (draft := Path(folder, file.name)).write_bytes(content)
        try:
            sound = load_suite(draft).cases == [*before, new]
        except KingpostError:
            sound = False
    if not sound:
        raise KingpostError(
            f'The case cannot be added to {file}, which is unchanged. Make "cases" its last key, '
            'with a "- " before each case, or use a .jsonl file.'
        )
    with replacing(file) as out:
        out.write(content)
