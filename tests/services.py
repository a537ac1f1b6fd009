"""Real Postgres, Temporal and Chroma servers, on free loopback ports and in temporary folders.

    with Postgres() as postgres:
        Team(workers, db=postgres.database())

`.ci/services` installs the programs. Without one, the tests that need it are skipped.
"""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from unittest import SkipTest

CACHE = Path(
    os.environ.get("KINGPOST_SERVICES")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kingpost-services"
)


def free_ports(count):
    probes = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [probe.getsockname()[1] for probe in probes]
    for probe in probes:
        probe.close()
    return ports


def program(name, module, *folders):
    if find_spec(module) is None:
        raise SkipTest(f'{module} is not installed: pip install "kingpost[cluster]"')
    path = os.pathsep.join([*map(str, folders), os.environ.get("PATH", "")])
    if (found := shutil.which(name, path=path)) is None:
        raise SkipTest(f"The program {name} is not installed: run .ci/services")
    return Path(found).resolve()


class Service:
    """A server that can be stopped and started again, on the same port and data."""

    user = None
    stop_signal = signal.SIGKILL

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="kingpost-service-"))
        self.port, self.process = free_ports(1)[0], None
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    def prepare(self):
        pass

    def start(self):
        log = self.folder / "log"
        with log.open("a") as out:
            self.process = subprocess.Popen(
                list(map(str, self.command())),
                stdout=out,
                stderr=out,
                cwd=self.folder,
                user=self.user,
                env={**os.environ, "ANONYMIZED_TELEMETRY": "False"},
            )
        patience = time.monotonic() + 120
        while not self.ready():
            if self.process.poll() is not None or time.monotonic() > patience:
                raise RuntimeError(f"{type(self).__name__} did not start:\n{log.read_text()}")
            time.sleep(0.05)

    def ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self):
        """Without warning, as in a crash."""
        if self.process is not None:
            self.process.send_signal(self.stop_signal)
            self.process.wait()


class Postgres(Service):
    stop_signal = signal.SIGQUIT
    password = "s3cret-horse"

    def prepare(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self.bin = program("initdb", "psycopg", *debian).parent
        self._numbers = itertools.count()
        (self.folder / "password").write_text(self.password)
        if os.geteuid() == 0:  # which Postgres refuses to run as
            self.user = "nobody"
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, self.user)
        options = "-D data -U kingpost -A password --pwfile password -E UTF8 --no-locale --no-sync"
        command = [self.bin / "initdb", *options.split()]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def command(self):
        return [self.bin / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", ""]

    def url(self, name):
        return f"postgresql://kingpost:{self.password}@{self.address}/{name}"

    def ready(self):
        import psycopg

        try:
            return bool(self.sql("SELECT 1"))
        except psycopg.OperationalError:
            return False

    def sql(self, statement, url=None):
        import psycopg

        with psycopg.connect(url or self.url("postgres"), autocommit=True) as conn:
            result = conn.execute(statement)
            return result.fetchall() if result.description else None

    def database(self):
        """The URL of a new, empty database."""
        name = f"test{next(self._numbers)}"
        self.sql(f"CREATE DATABASE {name}")
        return self.url(name)


class Temporal(Service):
    def prepare(self):
        self.program = program("temporal", "temporalio", CACHE / "temporal" / "bin")

    def command(self):
        options = "server start-dev --headless --ip 127.0.0.1 --db-filename temporal.db"
        # With a write-ahead log, a commit syncs once and not three times.
        journal = ["--sqlite-pragma", "journal_mode=WAL", "--sqlite-pragma", "synchronous=NORMAL"]
        return [self.program, *options.split(), *journal, "--port", self.port]

    def ready(self):
        check = [self.program, "operator", "namespace", "describe", "--address", self.address]
        return super().ready() and not subprocess.run(check, capture_output=True).returncode


class Chroma(Service):
    def prepare(self):
        self.program = program("chroma", "chromadb", Path(sys.executable).parent)

    def command(self):
        return [self.program, "run", "--path", "data", "--host", "127.0.0.1", "--port", self.port]
