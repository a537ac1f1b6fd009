"""An invocation by Studio, a parent graph or a user's code, which finds its run from the state.

The run is a fork only if the caller named an old checkpoint or edited the state."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.config import get_config
from langgraph.pregel import Pregel
from langgraph.types import Command

from kingpost.core.attachments import Attachment, ids_in, take_out
from kingpost.core.errors import Conflict, KingpostError, NotFound
from kingpost.core.jsonish import Json, digest, dumps, loads
from kingpost.core.moves import Move
from kingpost.core.recording import Recording
from kingpost.core.run import Simulation
from kingpost.core.task import Task, new_id
from kingpost.core.turns import Busy
from kingpost.core.verdict import Verdict
from kingpost.graphs.external import first_ids
from kingpost.graphs.external.activity import Describe, reporting
from kingpost.graphs.external.internals import CHECKPOINTER, Call, call_of, is_edited, node_notes
from kingpost.graphs.external.parents import Parent, Place
from kingpost.graphs.state import StudioInput
from kingpost.runtime.engine import Engine
from kingpost.runtime.execution import Execution
from kingpost.runtime.forking import fork
from kingpost.runtime.invocation import POLL_SECONDS, Invocation
from kingpost.runtime.snapshot import REFERENCE, edits
from kingpost.store import approvals, attachments
from kingpost.store.checkpoints import INVOCATION, Checkpointer
from kingpost.store.journal import Journal
from kingpost.store.runs import RunRecord

_FORK = "kingpost_fork"
"""In the metadata of a fork's checkpoints, since the first may be saved before it has a run."""
_SAY_WHICH = 'Give the team a "run_id" to say which run is meant.'


class ExternalInvocation(Invocation):
    _call: Call

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self.resumes = True
        self._describe: Describe | None = None
        self._forks = False
        """The caller has named an old checkpoint or edited the state, in this invocation."""
        self._in_fork = False
        """It did so in this invocation, or in an earlier one since the last input."""
        self._saved: Json = {}
        self._first_id: str | None = None
        self._files: list[Attachment] | None = None
        """Those of a new input, which checkpoints know only by their labels."""
        self._finding = asyncio.Lock()
        self.unmatched: Json | None = None
        """A resumed node's input, until it is known to be that of the run which it gets."""

    async def prepare(
        self,
        graph: Pregel[Any, Any, Any, Any],
        input: Any,
        config: RunnableConfig | None,
        options: dict[str, Any],
        describe: Describe,
    ) -> tuple[Any, RunnableConfig]:
        """Note what the caller asks for, before the graph changes the thread. It gives the input
        and config for the graph, and amends `options`."""
        is_new = not (input is None or isinstance(input, Command))
        input, config = _whole(input) if is_new else input, (config or {}).copy()
        if is_new:
            labelled, self._files = take_out(whole := dumps(input["input"]), is_input=True)
            if labelled != whole:
                input["input"] = loads(labelled)
        own = config["configurable"] = dict(config.get("configurable", {}))
        if in_step := INVOCATION in call_of(config).configurable:
            # Another team's step is no node of that team's graph, and cannot be interrupted.
            given = {} if INVOCATION in own else own
            own = config["configurable"] = {"thread_id": new_id(), **given}
            own.pop(CHECKPOINTER, None)
        self._call = call = call_of(graph.config, config)
        saver = call.configurable.get(CHECKPOINTER, graph.checkpointer)
        if not (call.nested or call.configurable.get("thread_id")):
            own["thread_id"] = new_id()
        thread = str(own.get("thread_id") or call.configurable.get("thread_id"))
        self._forks = isinstance(input, Command) and bool(input.update or input.goto)
        if is_new and not (call.nested or in_step) and input["run_id"] in (None, ""):
            input["run_id"] = new_id()  # in the first checkpoint, so that a crash cannot lose it
        if is_new and call.nested:
            node_notes(call).append(digest(input["input"]))
            self.unmatched = input if call.resumed else None
        if saver:
            options["durability"] = "sync"
            options.pop("checkpoint_during", None)
        if saver and not call.nested:
            self.thread = thread if isinstance(saver, Checkpointer) else None
            if self.thread and is_new and not call.named and input["run_id"] != thread:
                await self._check_not_a_runs(thread)
            if call.named or not is_new:
                await self._read_head(saver, thread, is_new)
            config["metadata"] = {**config.get("metadata", {}), _FORK: self._in_fork}
        asked = options.get("stream_mode") or ()
        modes = call.stream_modes.union([asked] if isinstance(asked, str) else asked)
        self._describe = describe if modes & {"custom", "messages"} else None
        self.stepping = bool(options.get("interrupt_before") or options.get("interrupt_after"))
        return input, config

    async def _check_not_a_runs(self, thread: str) -> None:
        """A run goes on along the thread that has its id, where this caller would then find it."""
        with suppress(NotFound):
            record = await self.engine.store.runs.record(thread)
            if record.options.get("thread") != thread and not record.pruned:
                raise Conflict(
                    f'"{thread}" is the id of a run, and so of that run\'s own thread. Give a new '
                    "input another thread_id."
                )

    async def check_asked_for(self, run: str) -> None:
        """Refuse the run that a resumed node's call has been matched to, if it is of another task.
        LangGraph matches them by order, whatever their inputs."""
        given, self.unmatched = self.unmatched, None
        if given is None or given["run_id"] == run or given["replay"]:
            return
        record = await self.engine.store.runs.record(run)
        if record.pruned or record.mode != "live":
            return
        asked = await self.engine.record_for(_task(given)) if given["input"] is not None else None
        if asked and not given["run_id"] and asked.team == record.team:
            if asked.input_hash == record.input_hash:
                return
            # A message that answers its session's question gets the run that asked.
            asks = await self.engine.store.database.read(partial(approvals.of_runs, ids=[run]))
            if record.session and any(ask.value == asked.input for ask in asks):
                return
        raise Conflict(
            f'This call began run "{run}" with another input, so its node now makes its calls in '
            "another order, or changes their inputs. Keep both fixed, or send each task by a Send. "
            f"{_SAY_WHICH}"
        )

    async def _read_head(self, saver: Any, thread: str, is_new: bool) -> None:
        head = await saver.aget_tuple({"configurable": {"thread_id": thread, "checkpoint_ns": ""}})
        if head is None:
            return
        self._forks |= self._call.named not in (None, head.checkpoint["id"])
        self._forks |= not is_new and is_edited(head)
        self._in_fork = self._forks or (not is_new and head.metadata.get(_FORK) is True)
        self._saved = state = head.checkpoint["channel_values"]
        if not (is_new or state.get("run_id")):
            self._first_id = await first_ids.of_thread(saver, head)
        if not (is_new or self._in_fork) and state.get("thread", thread) != thread:
            raise Conflict(
                f'This thread is a copy of "{state["thread"]}", so its writes might not be meant. '
                f'To go on for real, give the "run_id" "{state.get("run")}". To fork, edit the '
                "state or choose an older checkpoint."
            )

    async def run_for_input(self, state: Json) -> Execution:
        async with self._finding:  # a jump can start two nodes at once
            if self.run is None:
                await self._begin(state)
        return await super().run_for(state)

    async def run_for(self, state: Json) -> Execution:
        async with self._finding:
            if self.run is None:
                await (self._resume(state) if "run" in state else self._begin(state))
        return await super().run_for(state)

    async def run_for_worker(self) -> Execution | None:
        """With breakpoints, the supervisor would send the same steps for ever."""
        if self.run is None and self.stepping and self._saved and not self._forks:
            return await self.run_for(self._saved)
        return self.run

    async def hold(self, journal: Journal | None) -> bool:
        if journal is not None and self._describe is not None:
            self.exits.enter_context(reporting(journal, self._describe))
        return await super().hold(journal)

    async def update(self, move: Move, **standing: object) -> Json:
        thread = str(get_config()["configurable"].get("thread_id"))
        return await super().update(move, thread=thread, **standing)

    async def _begin(self, state: Json) -> None:
        if self.unmatched and self.unmatched["input"] == state.get("input"):
            self.unmatched = None
        if state.get("replay"):
            return await self._fork_from_start(str(state["replay"]).strip(), "replay")
        place, input = await self._place(beginning=True), state.get("input")
        forks = self._forks or self._in_fork or place.went_back
        id = state.get("run_id") or None
        if forks and input == {REFERENCE: "input"} and "run" in state:
            return await self._fork_from_start(state["run"], "fork")
        if "input" not in state and not id:
            raise KingpostError('This thread has no run to go on with. Give it an "input".')
        if input is None and id:
            return await (self._fork_from_start(id, "fork") if forks else self._join(id))
        task, self.resumes = _task(state), False
        if self._call.nested and not (forks or id):
            forks = (id := await self._real_id(task, place)) is None
        if forks:
            id, task = f"fork-{new_id()[:14]}", replace(task, simulation=Simulation("fork"))
        record = await self.engine.record_for(replace(task, id=id or self._first_id))
        record.files = await self._files_for(record)
        record.names_its_thread = record.id == str(get_config()["configurable"].get("thread_id"))
        if self.thread is not None:
            record.options["thread"] = self.thread
        self.exits.enter_context(self.engine.queued())
        # Before the run is stored: if this fails, nothing is left for `recover` to do unasked.
        await self.engine.version_of(record).ready()
        if not await self.start(record):
            await self._join(record.id)

    async def _files_for(self, record: RunRecord) -> Sequence[Attachment]:
        """An earlier invocation may have ended between its first checkpoint and storing them."""
        if self._files is None and (ids := set(ids_in(dumps(record.input)))):
            read = partial(attachments.read, ids=ids, user=record.user)
            stored = await self.engine.store.database.read(read)
            if ids - stored.keys() - {file.id for file in record.files}:
                raise KingpostError(
                    "The files of this thread's input are not stored, so the team did not start. "
                    "Send the input again, with its files."
                )
        return [*record.files, *(self._files or ())]

    async def _real_id(self, task: Task, place: Place) -> str | None:
        """The id of the run that a parent's node has begun for this input, or else a new one.
        None means that an edit of the parent has changed the input of its run."""
        wanted, others = (await self.engine.record_for(task)).input_hash, set[str]()
        team = self.engine.current.spec.name
        for id in dict.fromkeys([place.id, *place.retried, *place.replaced]):
            with suppress(NotFound):
                found = await self.engine.store.runs.record(id)
                if (found.team, found.input_hash) == (team, wanted):
                    return id
                if found.team == team and id not in place.retried:
                    others.add(id)
        if len(others) == 1 and place.edited:
            return None
        if others:
            raise Conflict(f'This node began run "{min(others)}" with another input. {_SAY_WHICH}')
        # LangGraph matches a node's calls to their checkpoints by order, whatever their inputs.
        begun = await self.engine.store.runs.with_input(place.before, team, wanted)
        if begun and len(begun) >= node_notes(self._call).count(digest(task.input)):
            raise Conflict(
                f'This node began run "{begun[0]}" for the same input, and now makes its calls in '
                "another order. Call the team in a fixed order, or send each task by a Send."
            )
        if place.came_second:
            raise Conflict(
                "Another invocation has gone on from the same checkpoint of this thread, so the "
                f"team did not start. Send the thread one input at a time. {_SAY_WHICH}"
            )
        return place.id

    async def _resume(self, state: Json) -> None:
        record, events = await self._load(state["run"])
        past = [event for event in events if event.seq <= state["at"]]
        changed = {} if record.pruned else edits(state, record.input, Recording(past))
        in_fork = self._in_fork or (await self._place(beginning=False)).went_back
        if changed or self._forks or (in_fork and record.mode == "live"):
            simulation = Simulation("fork", record.id, redecide=True)
            await self.hold(
                await fork(self.engine.version_of(record), record, past, simulation, changed)
            )
            return
        await self.check_asked_for(record.id)
        await self._join(record.id)
        known = (state.get("next") or {}).get("verdict")
        if known and self.run and self.run.recording.seq == state["at"]:
            self.run.verdict = Verdict(**known)

    async def _join(self, id: str) -> None:
        record = await self.engine.store.runs.record(id)
        self.engine.current.check_owner(record)
        while not await self.take(record):
            await asyncio.sleep(POLL_SECONDS)
            record = await self.engine.store.runs.record(id)

    async def _fork_from_start(self, id: str, mode: Any) -> None:
        record, events = await self._load(id)
        # What a retry discarded cannot be played again, so a retried run starts from its retry.
        at = Recording(events).retried_at
        past = [event for event in events if event.seq <= at]
        simulation = Simulation(mode, record.id, redecide=mode == "fork")
        await self.hold(await fork(self.engine.version_of(record), record, past, simulation, {}))

    async def _load(self, id: str) -> tuple[RunRecord, list[Any]]:
        record, events = await self.engine.store.runs.load(id)
        self.engine.current.check_owner(record)
        return record, events

    async def _place(self, *, beginning: bool) -> Place:
        if not self._call.nested:
            return Place("")
        return await Parent(get_config(), self._call).place(beginning=beginning)


def _task(state: Json) -> Task:
    # A form sends its empty fields as empty text.
    user, session, context = (state.get(key) or None for key in ("user", "session", "run_context"))
    busy: Busy = state.get("busy") or "queue"
    return Task(state.get("input"), user=user, session=session, busy=busy, context=context)


def _whole(input: Any) -> Json:
    """A new input with every field, so that none is left over from the thread's last task."""
    # A parent's state may be a dataclass or a pydantic model.
    fields = {
        key: input.get(key) if isinstance(input, dict) else getattr(input, key, None)
        for key in StudioInput.__annotations__
    }
    if fields["input"] is None and not (fields["replay"] or fields["run_id"]):
        raise KingpostError(
            f'A team\'s graph takes {{"input": text or a dict}}, not {repr(input)[:80]}.'
        )
    return fields
