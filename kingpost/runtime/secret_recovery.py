"""Gets a write's secret arguments back for its undo. They are never stored, so the attempt that
made the call is replayed offline, and gives them again."""

from contextlib import suppress
from dataclasses import replace

from kingpost.core.board import Board
from kingpost.core.errors import KingpostError
from kingpost.core.events import Intent
from kingpost.core.run import Simulation
from kingpost.core.signals import Diverged
from kingpost.runtime.attempt import Attempt
from kingpost.runtime.services import Services
from kingpost.store.journal import Journal, ReadOnlyJournal
from kingpost.store.writer import Lease
from kingpost.tools.replay import Replay
from kingpost.tools.scope import Site


async def recover_secrets(services: Services, real: Journal, intent: Intent) -> None:
    """Put into the vault what the attempt gives. Nothing is called, and nothing is stored."""
    await real.flush()
    spec, id = services.spec, real.record.id
    route = real.recording.tracks[intent.step].routes[intent.attempt - 1]
    past = [event for event in await real.store.runs.events(id) if event.seq <= route.seq]
    taken = Lease(id, 0), replace(real.record, mode="replay"), past
    journal = ReadOnlyJournal(real.store, taken, spec.secrets)
    mode = Replay(Simulation("replay", id), real.recording)
    site = Site(journal, services.threads, services.vault, mode, make_deps=spec.deps)
    recording = journal.recording
    with suppress(Diverged, KingpostError):  # the undo then says what it lacks
        plan = spec.restore(recording.plans[-1].plan)
        board = Board(plan, real.record.input, recording, journal.note, mode.evaluated)
        job = next((job for job in board.ready if job.id == intent.step), None)
        if job and (worker := spec.by_name.get(intent.worker)):
            await Attempt(services, site, board, job, worker).make()
