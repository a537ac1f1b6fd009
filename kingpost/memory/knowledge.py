"""A knowledge base: folders of documents, cut into passages that workers search and cite."""

import asyncio
import logging
import os
import re
import time
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from sqlalchemy import Connection

from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import digest, dumps, loads
from kingpost.core.tool import Tool, tool
from kingpost.memory.records import Record, checked_text, storable
from kingpost.models.tokens import count_tokens
from kingpost.store.database import Database
from kingpost.store.memory import answers, memories
from kingpost.store.memory.memories import Entry, Owner, Scope

log = logging.getLogger("kingpost")

SUFFIXES = (".md", ".markdown", ".txt", ".pdf")
MAX_FILE_BYTES = 100_000_000
PASSAGE_TOKENS = 200

_HEADING = re.compile(r"(#{1,6}) +(\S.*)")
# A sentence, or 200 characters of text that has no end of sentence.
_SENTENCE = re.compile(r".{1,200}?(?:[。！？；]|[.!?;]\s|$)|.{1,200}\s|.{1,200}", re.S)


@dataclass(frozen=True, slots=True)
class Passage:
    """Part of a document. `source` is its path inside the folder that was added."""

    source: str
    text: str
    score: float


@dataclass(frozen=True, slots=True)
class Synced:
    """What adding a folder did, by source. `unreadable` gives the reason for each."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)


class Knowledge:
    """A team's documents. Every user's runs can read them."""

    def __init__(
        self,
        database: Database,
        owner: Owner,
        recall: Callable[[Owner, str, int, bool], Awaitable[list[Record]]],
    ) -> None:
        self.owner = owner
        self._database, self._recall = database, recall
        self._synced: set[tuple[Path, str]] = set()
        self._turns = WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock]()

    async def add(self, folder: str | os.PathLike[str], name: str | None = None) -> Synced:
        """Add a folder of Markdown, text and PDF, or bring it up to date. It is known by `name`,
        by default its full path; give one if the folder may move or differs between machines."""
        root, files = await asyncio.to_thread(_documents, Path(folder))
        name = storable(name or str(root))
        known, report = await self._known(name), Synced()
        for source, path in files.items():
            try:
                checksum = await asyncio.to_thread(_checksum, path)
                subject = dumps([name, source, checksum])
                if known.get(source) == [subject]:
                    report.unchanged.append(source)
                    continue
                entries = await asyncio.to_thread(_entries, path, subject)
            except (KingpostError, OSError) as error:
                report.unreadable[source] = str(error)
                log.warning("%s was not added to the knowledge base: %s", path, error)
                continue
            if not entries and source not in known:
                report.unchanged.append(source)  # An empty file leaves nothing to be known by.
                continue
            await self._database.write(partial(self._replace, known.get(source, []), entries))
            (report.updated if source in known else report.added).append(source)
        report.removed.extend(sorted(known.keys() - files.keys()))
        for source in report.removed:
            await self._database.write(partial(self._replace, known[source], []))
        return report

    async def remove(self, folder: str | os.PathLike[str]) -> list[str]:
        """Take out a folder, given by its name or its path, and return the sources that went."""
        path = await asyncio.to_thread(Path(folder).expanduser().resolve)
        known = await self._known(os.fspath(folder)) or await self._known(str(path))
        subjects = [subject for versions in known.values() for subject in versions]
        await self._database.write(partial(self._replace, subjects, []))
        return sorted(known)

    async def search(self, query: str, k: int = 4) -> list[Passage]:
        """The best passages, best first."""
        found = await self._recall(self.owner, checked_text("A query", query), k, True)
        return [Passage(loads(r.subject or "")[1], r.text, r.score) for r in found]

    async def ensure(self, folder: Path, name: str) -> None:
        """`add`, unless this object has already added the folder, or is doing so."""
        async with self._turns.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
            if (folder, name) not in self._synced:
                await self.add(folder, name)
                self._synced.add((folder, name))

    async def _known(self, name: str) -> dict[str, list[str]]:
        """For each source in a folder, the subjects (folder, source, checksum) stored for it."""
        known: dict[str, list[str]] = {}
        for subject in await self._database.read(lambda conn: memories.subjects(conn, self.owner)):
            folder, source, _ = loads(subject)
            if folder == name:
                known.setdefault(source, []).append(subject)
        return known

    def _replace(self, subjects: list[str], entries: list[Entry], conn: Connection) -> None:
        scope = Scope(conn, self.owner)
        scope.forget([e.id for s in subjects for e in memories.on_subject(conn, self.owner, s)])
        scope.put(entries)
        if subjects or entries:
            answers.outdate_answers(scope)


def knowledge_tool(
    folder: str | os.PathLike[str] | None = None,
    *,
    name: str = "search_knowledge",
    description: str = "Search the team's documents. Cite the source of each passage you use.",
    k: int = 4,
) -> Tool:
    """A tool that searches the team's knowledge base. `folder` is brought up to date on its first
    use, under the tool's `name`, so a folder that has moved leaves no old copy behind."""

    @tool(risk="read", name=name, description=description, timeout=600)
    async def search(ctx: Any, query: str) -> list[dict[str, str]]:
        knowledge: Knowledge = ctx.memory.knowledge
        if folder is not None:
            await knowledge.ensure(Path(folder), name)
        return [{"source": p.source, "text": p.text} for p in await knowledge.search(query, k)]

    return search


def passages(text: str, markdown: bool = True) -> Iterator[str]:
    """Pieces of about `PASSAGE_TOKENS`, each under the headings that it belongs to."""
    for headings, body in _sections(text) if markdown else [("", text)]:
        title = f"{headings}\n" if headings else ""
        piece, size = "", 0
        for paragraph in re.split(r"(?<=\n\n)", body):
            fits = count_tokens(paragraph) <= PASSAGE_TOKENS
            for part in [paragraph] if fits else _SENTENCE.findall(paragraph):
                if size + count_tokens(part) > PASSAGE_TOKENS:
                    if piece.strip():
                        yield title + piece.strip()
                    piece, size = "", 0
                piece, size = piece + part, size + count_tokens(part)
        if piece.strip():
            yield title + piece.strip()


def _sections(text: str) -> Iterator[tuple[str, str]]:
    trail: dict[int, str] = {}
    lines: list[str] = []
    fenced = False
    for line in [*text.splitlines(), None]:
        fenced ^= bool(line and line.startswith(("```", "~~~")))
        heading = _HEADING.match(line) if line and not fenced and len(line) < 200 else None
        if line is not None and not heading:
            lines.append(line)
            continue
        level, body = len(heading[1]) if heading else 0, "\n".join(lines)
        titles = " > ".join(trail.values())
        # A heading with nothing under it would otherwise be lost.
        bare = not body.strip() and level <= max(trail, default=0)
        yield ("", titles) if bare else (titles, body)
        if heading:
            trail = {depth: t for depth, t in trail.items() if depth < level} | {level: heading[2]}
        lines = []


def _documents(folder: Path) -> tuple[Path, dict[str, Path]]:
    root = folder.expanduser().resolve()
    if not root.exists():
        raise KingpostError(f'There is no folder "{folder}" to add to the knowledge base.')
    if not root.is_dir() and root.suffix.lower() not in SUFFIXES:
        raise KingpostError(f'"{folder}" is not Markdown, text or PDF. Save it as one of those.')
    found = {p.relative_to(root): p for p in sorted(root.rglob("*"))} if root.is_dir() else {}
    return root, {
        storable(source.as_posix()): path
        for source, path in (found or {Path(root.name): root}).items()
        if path.suffix.lower() in SUFFIXES
        and path.is_file()
        and not any(part.startswith(".") for part in source.parts)
        and path.resolve().is_relative_to(root)  # A link could expose any file to every user.
    }


def _checksum(path: Path) -> str:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise KingpostError(f"It is over {MAX_FILE_BYTES // 10**6} MB. Split it.")
    return sha256(path.read_bytes()).hexdigest()[:16]


def _entries(path: Path, subject: str) -> list[Entry]:
    from kingpost.files import read_document

    texts = passages(storable(read_document(path)), path.suffix.lower() in (".md", ".markdown"))
    now, stem = time.time(), digest(subject)[:16]
    return [
        Entry(f"{stem}:{number}", text, "document", subject=subject, created=now)
        for number, text in enumerate(texts)
    ]
