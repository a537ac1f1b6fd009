"""The Chroma client: a server, or a folder that this process alone uses.

Two processes on one Chroma folder damage it without any error. So each process locks the first
free numbered folder and fills it from the database. A folder is trusted only if it is exactly as
its last user closed it, since damaged files can give wrong answers or crash the process.
"""

import itertools
import os
import shutil
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from filelock import BaseFileLock, FileLock, Timeout

from kingpost.core.errors import KingpostError
from kingpost.core.hosting import ForkAware
from kingpost.core.jsonish import digest

if TYPE_CHECKING:
    from chromadb.api import ClientAPI

PREFIX = "kingpost-"
SERVER_TIMEOUT = 60


class IndexUnavailable(KingpostError):
    """Chroma failed. The memories themselves are in the database."""


class Chroma(ForkAware):
    """Opens on first use. Its methods block, and may be called from any thread."""

    def __init__(self, root: Path, url: str | None) -> None:
        self.root, self.url = root, url
        self._lock = threading.RLock()
        self._client: Any = None
        self._folder: _Folder | None = None
        self.epoch = 0
        """Changes when collections that were handed out can no longer be used."""
        self.watch_forks()

    def before_fork(self) -> None:
        """Two processes must not share a folder, and Chroma's threads do not survive a fork."""
        self._lock.acquire()
        if self.is_open:
            self.close()

    def after_fork_in_parent(self) -> None:
        self._lock.release()

    def after_fork_in_child(self) -> None:
        self._lock = threading.RLock()

    @property
    def is_open(self) -> bool:
        return self._client is not None

    @contextmanager
    def using(self) -> Iterator["ClientAPI"]:
        """The client, with whatever it raises turned into `IndexUnavailable`."""
        with self._lock, self._faults():
            if self._client is None:
                if self.url:
                    self._client = _connect(self.url)
                else:
                    paths = (self.root / str(number) for number in itertools.count())
                    self._folder = next(filter(None, map(_Folder.take, paths)))
                    self._client = self._folder.client
            yield self._client

    @contextmanager
    def still_open(self, epoch: int) -> Iterator[None]:
        """As `using`, for work in the background, which must not open what was closed."""
        with self._lock, self._faults():
            if epoch != self.epoch:
                raise IndexUnavailable("The Chroma index was closed.")
            yield

    def drop(self, unwanted: Callable[[str], bool], everywhere: bool = False) -> None:
        """Delete collections by name; with `everywhere`, from idle folders too. A folder that has
        one is deleted whole, since Chroma leaves a deleted collection's vectors in its files."""
        with self._lock:
            if self.url:
                with self.using() as client:
                    for name in _names(client, unwanted):
                        client.delete_collection(name)
                return
            with self._faults():
                if self._folder and _names(self._folder.client, unwanted):
                    self.close(keep=False)
                idle = list(self.root.glob("*/")) if everywhere else []
                for folder in filter(None, map(_Folder.take, idle)):
                    folder.close(keep=not _names(folder.client, unwanted))

    def discard(self, name: str) -> None:
        """Give up on a collection. A damaged folder is given up whole."""
        if self.url:
            self.drop(name.__eq__)
        else:
            self.close(keep=False)

    def close(self, keep: bool = True) -> None:
        with self._lock:
            if self._folder:
                self._folder.close(keep)
            elif self._client:
                self._client.close()
            self._client = self._folder = None
            self.epoch += 1

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except (KingpostError, KeyboardInterrupt, SystemExit, GeneratorExit):
            raise
        except BaseException as error:  # A panic in Chroma's Rust is not an Exception.
            place = urlsplit(self.url).netloc.rpartition("@")[2] if self.url else self.root
            fix = "Check that `chroma run` serves there" if self.url else "Check the disk"
            raise IndexUnavailable(
                f"The Chroma index at {place} failed ({error}). {fix}; no memory is lost."
            ) from error


class _Folder:
    def __init__(self, path: Path, lock: BaseFileLock) -> None:
        import chromadb

        seal = path.with_suffix(".seal")
        if not seal.is_file() or seal.read_bytes() != _fingerprint(path):
            shutil.rmtree(path, ignore_errors=True)
        seal.unlink(missing_ok=True)
        settings = chromadb.config.Settings(anonymized_telemetry=False)
        self.client = chromadb.PersistentClient(path, settings)
        self._close = partial(_seal, self.client, path, lock, os.getpid())
        self._unclosed = weakref.finalize(self, self._close, keep=True)

    @classmethod
    def take(cls, path: Path) -> "_Folder | None":
        """The folder, or None if it is in use."""
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        lock = FileLock(path.with_suffix(".lock"), thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
        return cls(path, lock)

    def close(self, keep: bool) -> None:
        if self._unclosed.detach():
            self._close(keep=keep)


def _seal(client: Any, path: Path, lock: BaseFileLock, pid: int, keep: bool) -> None:
    if os.getpid() != pid:
        return
    with suppress(Exception):  # With no seal, the folder is rebuilt.
        client.close()
        if keep:
            path.with_suffix(".seal").write_bytes(_fingerprint(path))
    if not keep:
        shutil.rmtree(path, ignore_errors=True)
    lock.release()


def _fingerprint(path: Path) -> bytes:
    files = ((str(f.relative_to(path)), f.stat()) for f in sorted(path.rglob("*")) if f.is_file())
    return digest([(name, stat.st_size, stat.st_mtime_ns) for name, stat in files]).encode()


def _connect(url: str) -> Any:
    import chromadb

    settings = chromadb.config.Settings(anonymized_telemetry=False)
    client: Any = chromadb.HttpClient(url.rstrip("/"), settings=settings)
    # Chroma has no setting for this, and would wait for a frozen server for ever. This is the
    # one private name of Chroma in use, and the reason why pyproject.toml caps its version.
    client._server._session.timeout = SERVER_TIMEOUT
    return client


def _names(client: "ClientAPI", unwanted: Callable[[str], bool]) -> list[str]:
    names = (collection.name for collection in client.list_collections())
    return [name for name in names if name.startswith(PREFIX) and unwanted(name)]
