"""Where the facts in a finished run's output came from, judged from its journal alone."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from kingpost.checks import Evidence, ungrounded
from kingpost.checks.evidence import squash
from kingpost.checks.facts import emails, facts
from kingpost.checks.walking import leaves
from kingpost.core import events as e
from kingpost.core.events import Event
from kingpost.core.recording import Recording
from kingpost.store.runs import RunRecord

_PROSE = re.compile(r"[\s\u3040-\u9fff]")


def given_to(record: RunRecord, events: Sequence[Event], *, writes: bool = True) -> list[Any]:
    """What the run was told or looked up: its input, results of calls, and people's replies."""
    found = [record.input]
    for event in events:
        if isinstance(event, e.CallEnded) and (writes or isinstance(event, e.Called)):
            found.append(event.result)
        elif isinstance(event, e.Value | e.Decided):
            found.append(event.value)
        elif isinstance(event, e.Delegated):
            found += [event.output, *(effect.result for effect in event.effects if writes)]
    return found


def _briefings(events: Sequence[Event]) -> Iterator[Any]:
    for event in events:
        if isinstance(event, e.Planned):
            yield event.plan
        elif isinstance(event, e.ModelCalled) and not event.continues:
            # Later turns quote the very mistakes that the model is asked to put right.
            yield [message.get("content") for message in event.messages]


def unsupported(
    record: RunRecord, events: Sequence[Event], recording: Recording, known: Any = None
) -> list[str]:
    """A sentence for each fact in the output that nothing in the run, or in `known`, bears out.

    Code may work out any amount or date, so only the ids in its sentences are checked.
    """
    if record.output is None or not recording.plans:
        return []
    evidence = Evidence()
    for source in (*given_to(record, events), *_briefings(events), known):
        evidence.add(source)
    steps = recording.plans[-1].plan["steps"]
    inner = {id for step in steps for id in step.get("after", ())}
    results = [track.result for track in recording.tracks.values() if track.result]
    for result in results:
        if result.step.name in inner:
            evidence.add(result.value)
    by_a_model = {(call.step, call.attempt) for call in events if isinstance(call, e.ModelCalled)}
    problems = []
    for result in results:
        if result.step.name in inner:
            continue
        prose = []
        for key, leaf, _ in leaves(result.value):
            if isinstance(leaf, str) and _PROSE.search(leaf):
                prose.append(leaf)
            else:
                evidence.add({key: leaf})
        if (result.step, result.attempt) not in by_a_model:
            prose = [fact.text for _, fact in facts(prose) if fact.kind == "id"]
        problems += ungrounded(prose, evidence)
    return list(dict.fromkeys(problems))[:20]


def names_in(value: Any) -> frozenset[str]:
    """The ids and email addresses in a value."""
    found = {squash(fact.text).lstrip("#") for _, fact in facts(value) if fact.kind == "id"}
    for _, leaf, _ in leaves(value):
        if isinstance(leaf, str) and "@" in leaf:
            found.update(emails(leaf.lower()))
    return frozenset(found)


def not_given(
    record: RunRecord, events: Sequence[Event], recording: Recording, known: Any = None
) -> frozenset[str]:
    """The ids and addresses that the run gave out, in its output or a write, and was not given."""
    said = names_in([record.output, [write.args for write in recording.writes.values()]])
    if not said:
        return said
    # A simulated write may only echo its arguments, which must not vouch for themselves.
    read = given_to(record, events, writes=False)
    made = names_in([write.result for write in recording.writes.values()])
    made -= names_in([write.args for write in recording.writes.values()])
    return said - made - names_in([read, list(_briefings(events)), known])
