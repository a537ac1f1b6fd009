"""A machine of the simulation: python -m tests.simulation.host FD FOLDER

It imports everything once, and then forks a process that makes the moves it is sent. When that
one dies it says so and forks the next, so a crash costs a fork and not a start of Python.
"""

import asyncio
import faulthandler
import gc
import logging
import os
import signal
import sys
import traceback
from collections import Counter
from multiprocessing.connection import Connection
from pathlib import Path

from tests.simulation import clock

if __name__ == "__main__":
    clock.install()

from kingpost.core.errors import Halted, KingpostError, NotFound
from tests.simulation.actions import ACTIONS, NothingToDo, Turn
from tests.simulation.ledger import Ledger
from tests.simulation.program import Program

FREEZE_SECONDS = 12
WARM_UP = {
    "tools": {"pay": {"amount": "nested", "sync": True}},
    "steps": [
        {"id": "code", "each": "fixed", "acts": [{"do": "pay", "tool": "pay", "order": 0}]},
        {"id": "model", "tool": "pay", "order": 10, "replies": ["look", "pay"]},
        {"id": "ask", "acts": [{"do": "ask"}]},
    ],
}


class Process:
    """It keeps its team from one move of a schedule to the next, as a server would."""

    def __init__(self, conductor):
        self.conductor, self.program, self.task = conductor, None, None

    def serve(self):
        with asyncio.Runner() as runner:
            while True:
                order = self.conductor.recv()
                runner.run(self.make(**order) if order else self.close())
                self.conductor.send(("finished",))

    async def close(self):
        for team in self.program.teams[::-1] if self.program else ():
            await team.aclose()
        self.program = None

    async def make(self, case, name, db, ledger, now, move):
        ledger = Ledger(ledger)
        clock.set_to(now)
        try:
            release = sum(number <= move["number"] for number in case.get("deploys", []))
            if self.program and self.program.release != release:
                await self.close()
            self.program = self.program or Program(case, ledger, name, db, release)
            trap = self.trap(move, ledger)
            for team in self.program.teams:
                team.store.on_fault_point = trap
            try:
                if "do" in move:
                    self.task = asyncio.create_task(
                        ACTIONS[move["do"]].act(Turn(self.program, move))
                    )
                    await self.task
            except asyncio.CancelledError:
                if not self.task.cancelling():
                    raise
            except NothingToDo:
                pass
            except Halted as error:
                ledger.add("halted", move=move["number"], error=repr(error))
            except KingpostError as error:
                ledger.add("refused", move=move["number"], error=repr(error))
            await self.look(move)
        except BaseException:
            ledger.add("raised", move=move["number"], error=traceback.format_exc(-6))
        teams = self.program.teams if self.program else ()
        if move.get("wait") is False or any(t.driver.engine.in_background for t in teams):
            await self.close()  # or its background work would hold the run between moves

    def trap(self, move, ledger):
        """The function for fault points, which strikes at the one that the move names."""
        passed, fault = Counter(), move.get("fault", {})

        def on_fault_point(point, run_id):
            passed[point] += 1
            passed["any"] += 1
            if point == "before_intent":
                passed["writes open"] += 1
            elif (
                point == "after_outcome" and passed["writes open"]
            ):  # a settled doubt has only an outcome
                passed["writes open"] -= 1
            wanted = fault.get("point")
            if wanted not in (point, "any") or passed[wanted] != fault.get("nth", 1):
                return
            writing = passed["writes open"] > (point == "before_intent")
            ledger.add("fault", point=point, how=fault["how"], writing=writing)
            if fault["how"] == "crash":
                os._exit(9)
            if fault["how"] == "interrupt":  # as Ctrl-C does, or a server that shuts down
                self.task.cancel()
                return
            # Past its last look at the lease, nothing can stop a call.
            own = point in ("after_intent", "after_call")
            committed = (
                passed["before_call"] > passed["after_call"]
                or passed["before_undo"] > passed["after_undo"]
                or passed["after_intent"] - passed["after_outcome"] > own
            )
            self.conductor.send(("stalled", committed))
            self.conductor.recv()
            if fault["how"] == "freeze":
                clock.skip(FREEZE_SECONDS)

        return on_fault_point

    async def look(self, move):
        """Write what Kingpost says of each run into the ledger, beside what happened."""
        program = self.program

        def writes(effects):
            return [
                {
                    "key": e.key,
                    "undone": e.undone,
                    "values": program.signature(e.tool).shown(e.args),
                    "result": e.result,
                }
                for e in effects
            ]

        for name in "AB" if program.case.get("second_run") else "A":
            try:
                run = await program.team.store.runs.get(f"{program.name}/{name}")
            except NotFound:
                continue
            program.ledger.add(
                "seen",
                run=name,
                move=move["number"],
                status=run.status,
                reason=run.reason,
                pruned=run.input is None,
                results=await program.results_of(run),
                requests={ask.id: ask.kind for ask in run.approvals},
                waits=["timer" if wait.signal is None else "signal" for wait in run.waits],
                effects=writes(run.effects),
                doubts=writes(run.doubts),
            )


async def warm_up(folder):
    """Do once what every process would import or compile, and leave an empty database."""
    process = Process(None)
    ledger, db = str(folder / "ledger"), str(folder / "warm.db")
    for number, do in enumerate(["start", "answer", "replay", "prune"]):
        await process.make(WARM_UP, "warm", db, ledger, 2e9, {"do": do, "number": number})
    await process.close()
    await process.make(WARM_UP, "warm", str(folder / "empty.db"), ledger, 2e9, {"number": 0})
    await process.close()


def main(fd, folder):
    faulthandler.register(signal.SIGUSR1)
    logging.disable(logging.CRITICAL)
    conductor = Connection(int(fd))
    if os.environ.get("SIMULATION_POSTGRES"):
        import kingpost.store.postgres.backend  # noqa: F401
    asyncio.run(warm_up(Path(folder)))
    gc.freeze()
    while True:
        if conductor.recv() != "fork":
            continue  # it was meant for the process that has just died
        if (pid := os.fork()) == 0:
            try:
                conductor.send(os.getpid())
                Process(conductor).serve()
            finally:
                os._exit(1)
        os.waitpid(pid, 0)
        conductor.send(("died",))


if __name__ == "__main__":
    main(*sys.argv[1:])
