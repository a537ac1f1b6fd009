"""The code of the one step of a turn's run: it makes the calls that the agent has proposed."""

from kingpost.core.errors import Halted
from kingpost.core.events import Proposed, Told
from kingpost.core.signals import Pause
from kingpost.core.tool import IN_WORKER
from kingpost.runtime.agent.langchain.sources import ThreadEvidence
from kingpost.runtime.agent.langchain.tools import Answer
from kingpost.runtime.nesting import OUTER_STEP
from kingpost.tools.context import Context
from kingpost.tools.gateway import call_tool
from kingpost.tools.gateway.faults import text_of
from kingpost.tools.scope import Scope


async def make_calls(ctx: Context) -> None:
    """Like any step, it starts from its top each time, and finds its earlier calls in the journal.
    So the gateway sees a turn's calls just as it sees those of a model worker."""
    scope = OUTER_STEP.get()
    assert scope is not None
    IN_WORKER.set(False)
    source, evidence = scope.mode.source or scope.recording, ThreadEvidence(scope)
    waits: list[str] = []
    for proposed in [event.whole for event in source.proposed.values()]:
        evidence.add(proposed.sources)
        ends = [told for told in source.told.get(proposed.call, ()) if not told.waits_for]
        if ends and (ends[0].raised or ends[0].attempt != scope.attempt):
            continue  # its model knows how it ended, and it would not be found but tried again
        told = await _make(scope, proposed)
        evidence.given(proposed.tool, told.text)
        before = scope.recording.told.get(proposed.call)
        if not before or before[-1].waits_for not in ("", told.waits_for):
            scope.note(told)
        # The calls of one reply are asked about together. Only a doubt holds up the others.
        waits += scope.paused_on
        scope.paused_on.clear()
        if told.waits_for and scope.recording.asks[told.waits_for].kind == "doubt":
            break
    if waits:
        scope.paused_on += waits
        raise Pause


async def _make(scope: Scope, proposed: Proposed) -> Told:
    scope.being_read, scope.has_other_reads = set(proposed.being_read), proposed.reads
    try:
        ended = await call_tool(scope, proposed.tool, proposed.args, proposed=True)
    except Pause:
        return Told(call=proposed.call, waits_for=scope.paused_on[0])
    except Halted:
        raise
    except Exception as error:  # from one of the tool's rules, such as its key
        text = f"error: {type(error).__name__}: {text_of(error)[:1000]}"
        return Told(call=proposed.call, text=text, raised=True)
    text, ok = Answer.of(scope.worker.toolbox.get(proposed.tool), ended)
    return Told(call=proposed.call, text=text, ok=ok)
