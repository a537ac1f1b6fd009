"""The machines and the database on which schedules are played."""

import itertools
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from multiprocessing import Pipe
from pathlib import Path

import psutil

HASH_SEEDS = (1, 2)
PATIENCE = 60
"""Seconds after which a move counts as hanging."""


def _until_stopped(thread):
    with suppress(psutil.NoSuchProcess):
        while psutil.Process(thread).status() not in (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE):
            time.sleep(0.001)


class Machine:
    """The conductor's end of a `host`."""

    def __init__(self, hash_seed, folder, postgres):
        folder.mkdir()
        self.folder, self.pid = folder, None
        self.line, theirs = Pipe()
        env = {"PYTHONHASHSEED": str(hash_seed), "SIMULATION_POSTGRES": "1" if postgres else ""}
        self.host = subprocess.Popen(
            [sys.executable, "-m", "tests.simulation.host", str(theirs.fileno()), folder],
            pass_fds=[theirs.fileno()],
            cwd=Path(__file__).parents[2],
            env={**os.environ, **env, "XDG_DATA_HOME": str(folder)},
        )
        theirs.close()

    def boot(self):
        if self.pid is None:
            self.line.send("fork")
            self.pid = self.line.recv()

    def send(self, order):
        """Returns ("finished",), ("died",), ("hung",) or ("stalled", is past its last look)."""
        self.boot()
        self.line.send(order)
        if not self.line.poll(PATIENCE):
            self.signal(signal.SIGUSR1)  # it prints where its threads stand
            time.sleep(1)
            self.kill()
            return ("hung",)
        reply = self.line.recv()
        if reply == ("died",):
            self.pid = None
        return reply

    def signal(self, number):
        with suppress(ProcessLookupError):  # a tool's thread may have killed it
            os.kill(self.pid, number)

    def kill(self):
        if self.pid is not None:
            self.signal(signal.SIGKILL)
            self.pid = None
            with suppress(EOFError):
                while self.line.recv() != ("died",):
                    pass

    def close(self):
        self.kill()
        self.host.kill()
        self.host.wait()
        self.line.close()


class World:
    """Two machines with different hash seeds. `postgres` is a URL, and SQLite is the default."""

    def __init__(self, postgres=None):
        self.postgres, self.numbers = postgres, itertools.count()

    def __enter__(self):
        memory = "/dev/shm" if Path("/dev/shm").is_dir() else None
        self.folder = Path(tempfile.mkdtemp(prefix="kingpost-simulation-", dir=memory))
        self.machines = [Machine(n, self.folder / f"host{n}", self.postgres) for n in HASH_SEEDS]
        return self

    def __exit__(self, *_):
        for machine in self.machines:
            machine.close()
        shutil.rmtree(self.folder)

    @contextmanager
    def schedule(self):
        """A team's name, a database and an empty ledger. On Postgres the teams share a database."""
        name = f"team{os.getpid()}x{next(self.numbers)}"
        folder = self.folder / name
        folder.mkdir()
        (folder / "ledger").touch()
        self.machines[0].boot()
        db = self.postgres or shutil.copy(self.machines[0].folder / "empty.db", folder)
        try:
            yield {"name": name, "db": db, "ledger": str(folder / "ledger")}
        except BaseException:
            for machine in self.machines:
                machine.kill()
            raise
        else:
            for machine in self.machines:
                if machine.pid:
                    machine.send(None)
        finally:
            shutil.rmtree(folder)

    @contextmanager
    def frozen(self, machine, db):
        """Stop every thread of a process, and end its heartbeat as ten seconds would."""
        with closing(self._connect(db)) as conn:
            # Held by us, the lock cannot be one that the frozen process keeps.
            conn.execute("LOCK TABLE holders, runs" if self.postgres else "BEGIN IMMEDIATE")
            machine.signal(signal.SIGSTOP)
            with suppress(psutil.NoSuchProcess):
                # A thread that has yet to stop could still take the lock once it is free.
                for thread in psutil.Process(machine.pid).threads():
                    _until_stopped(thread.id)
            conn.execute(f"UPDATE holders SET until = until - 60 WHERE pid = {machine.pid}")
            conn.commit()
        try:
            yield
        finally:
            machine.signal(signal.SIGCONT)

    def _connect(self, db):
        if not self.postgres:
            return sqlite3.connect(db, timeout=PATIENCE, isolation_level=None)
        import psycopg

        return psycopg.connect(db)
