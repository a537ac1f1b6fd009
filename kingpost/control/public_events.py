"""Turns a run's journal into the events of `kingpost.events`."""

from collections.abc import Iterator

from kingpost.core import events as e
from kingpost.core.sentences import sentences
from kingpost.events import (
    ApprovalNeeded,
    RunEvent,
    StepFinished,
    StepStarted,
    Tokens,
    ToolCalled,
    Withdrawn,
)

_ENDS_A_DRAFT = (e.CheckFailed, e.CallEnded, e.Intent, e.Asked, e.Failure, e.Ending)


class Describer:
    """Call it with each event in order. The same journal always gives the same events."""

    def __init__(self) -> None:
        self._drafts: dict[str, list[e.Said]] = {}
        self._by_model: set[str] = set()

    def __call__(self, event: e.Event) -> Iterator[RunEvent]:
        seq, step = event.seq, str(event.step)
        if isinstance(event, _ENDS_A_DRAFT):
            yield from self._withdraw(step, seq)
        match event:
            case e.Routed():
                self._by_model.discard(step)
                yield StepStarted(seq, step, event.worker, event.reason)
            case e.ModelCalled():
                self._by_model.add(step)
            case e.Said():
                if (draft := self._drafts.get(step)) and draft[0].message != event.message:
                    yield from self._withdraw(step, seq)
                self._drafts.setdefault(step, []).append(event)
                yield Tokens(seq, step, event.worker, event.text, event.message)
            case e.CallEnded():
                outcome = event.status, event.result, event.error
                yield ToolCalled(seq, step, event.worker, event.tool, event.args, *outcome)
            case e.Asked():
                yield ApprovalNeeded(seq, event.request)
            case e.Delegated(recorded=False):
                yield from (ApprovalNeeded(seq, request) for request in event.asked)
            case e.Result():
                yield from self._rest(event)
                yield StepFinished(seq, step, "done", event.value, "")
            case e.Ending():
                yield StepFinished(seq, step, event.status, None, event.reason)
            case e.Ended():
                for step in list(self._drafts):
                    yield from self._withdraw(step, seq)

    def _rest(self, result: e.Result) -> Iterator[RunEvent]:
        """What is left to say of a model's answer, once it is the step's result."""
        step = str(result.step)
        text = result.value if isinstance(result.value, str) and step in self._by_model else ""
        if not text.startswith("".join(said.text for said in self._drafts.get(step, ()))):
            yield from self._withdraw(step, result.seq)
        draft = self._drafts.pop(step, [])
        message = draft[0].message if draft else f"{result.run}/{result.seq}"
        for sentence in sentences(text[sum(len(said.text) for said in draft) :]):
            yield Tokens(result.seq, step, result.worker, sentence, message)

    def _withdraw(self, step: str, seq: int) -> Iterator[Withdrawn]:
        if draft := self._drafts.pop(step, None):
            yield Withdrawn(seq, step, draft[0].message)
