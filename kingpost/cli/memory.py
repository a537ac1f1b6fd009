"""`kingpost memory`: look at, correct and forget what a team remembers."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from kingpost.cli.option_groups import group, takes_store
from kingpost.cli.options import AsJson, Db, print_json, with_store
from kingpost.cli.terminal import one_line
from kingpost.core.errors import KingpostError, did_you_mean

if TYPE_CHECKING:
    from kingpost.memory import Memory, Record
    from kingpost.store.store import Store

T = TypeVar("T")

app = group("memory", "List, search, correct and forget memories.")

Team = Annotated[str | None, typer.Option(help="The team's name, if the database has several.")]
User = Annotated[str | None, typer.Option(help="Whose memories. Without it, the team's own.")]
Chroma = Annotated[str | None, typer.Option(help="A Chroma server, or KINGPOST_CHROMA_URL.")]


@app.command("list")
def list_(
    user: Annotated[str | None, typer.Option(help="Only this user's.")] = None,
    kind: Annotated[str | None, typer.Option(help="memory, summary, lesson or document.")] = None,
    limit: int = 100,
    db: Db = None,
    team: Team = None,
    json: AsJson = False,
) -> None:
    """List memories, newest first."""
    options: dict[str, Any] = {"kind": kind, "limit": limit, "everyone": user is None}
    _show(_with(lambda memory: memory.list(user, **options), db, team), json)


@app.command()
def search(
    query: str,
    user: User = None,
    k: Annotated[int, typer.Option("-k", "--limit")] = 5,
    knowledge: Annotated[bool, typer.Option(help="Search the knowledge base.")] = False,
    db: Db = None,
    team: Team = None,
    chroma_url: Chroma = None,
    json: AsJson = False,
) -> None:
    """Recall the memories that best answer a query."""
    if knowledge:
        found = _with(lambda memory: memory.knowledge.search(query, k), db, team, chroma_url)
        _say(found, "\n".join(f"{one_line(p.source)}: {one_line(p.text)}" for p in found), json)
    else:
        _show(_with(lambda memory: memory.recall(query, user, k), db, team, chroma_url), json)


@app.command()
def add(
    text: str,
    user: User = None,
    key: Annotated[str | None, typer.Option(help="Replace the memory with this key.")] = None,
    id: Annotated[str | None, typer.Option(help="Replace the memory with this id.")] = None,
    expires_in: Annotated[float | None, typer.Option(help="Seconds that it lasts.")] = None,
    db: Db = None,
    team: Team = None,
    json: AsJson = False,
) -> None:
    """Store a memory, and print its id."""
    options: dict[str, Any] = {"id": id, "key": key, "expires_in": expires_in}
    stored = _with(lambda memory: memory.remember(text, user, **options), db, team, create=True)
    _say({"id": stored}, stored, json)


@app.command()
def correct(
    id: str, text: str, user: User = None, db: Db = None, team: Team = None, json: AsJson = False
) -> None:
    """Change a memory's text."""
    _with(lambda memory: memory.correct(id, text, user), db, team)
    _say({"corrected": id}, f"Corrected {id}.", json)


@app.command()
def forget(
    id: str, user: User = None, db: Db = None, team: Team = None, json: AsJson = False
) -> None:
    """Delete one memory."""
    _with(lambda memory: memory.forget(id, user), db, team)
    _say({"forgotten": id}, f"Forgot {id}.", json)


@app.command()
@takes_store()
async def forget_user(
    store: "Store",
    user: str,
    force: Annotated[bool, typer.Option("--force", help="Cancel their unfinished runs.")] = False,
    scrub: Annotated[bool, typer.Option(help="Rewrite a SQLite file, to leave no copy.")] = True,
    team: Annotated[str | None, typer.Option(help="Only in this team, not in all.")] = None,
    chroma_url: Chroma = None,
    json: AsJson = False,
) -> None:
    """Erase a user's runs, memories, sessions, cached answers and vectors."""
    from kingpost.control import erasing
    from kingpost.memory import Memory
    from kingpost.store.retention import teams_of

    known = await store.database.read(lambda conn: teams_of(conn, user))
    if team and known and team not in known:
        raise KingpostError(f'"{user}" is known to {", ".join(known)}, and not to "{team}".')
    names = [team] if team else known or ["team"]
    memories = [Memory(store.database, team=name, chroma_url=chroma_url) for name in names]
    try:
        done = await erasing.forget_user(store, memories, user, force, scrub)
    finally:
        for memory in memories:
            await memory.aclose()
    counts = f"Runs erased: {done.runs:,}. Memories deleted: {done.memories:,}."
    lead = "Forgot" if done.runs or done.memories else "No run or memory was found for"
    _say(done, f"{lead} {one_line(user)}. {counts}", json)


@app.command()
def learn(
    folder: Path,
    name: Annotated[str | None, typer.Option(help="Know it by this, not by its path.")] = None,
    db: Db = None,
    team: Team = None,
    json: AsJson = False,
) -> None:
    """Add a folder of Markdown, text and PDF to the knowledge base, or bring it up to date."""
    report = _with(lambda memory: memory.knowledge.add(folder, name), db, team, create=True)
    outcomes = ("added", "updated", "removed", "unchanged", "unreadable")
    _say(report, ", ".join(f"{len(getattr(report, name))} {name}" for name in outcomes), json)
    if report.unreadable:
        raise typer.Exit(1)


@app.command()
@takes_store()
async def prune(
    store: "Store",
    idle_sessions: Annotated[
        float | None, typer.Option(help="Also sessions idle for so many seconds.")
    ] = None,
    json: AsJson = False,
) -> None:
    """Delete every team's expired memories and cached answers."""
    from kingpost.memory import Memory

    count = await Memory(store.database).prune(idle_sessions)
    _say({"memories": count}, f"Expired memories deleted: {count}.", json)


@app.command()
def download(
    multilingual: Annotated[bool, typer.Option(help="Also the 470 MB model.")] = True,
    reranker: Annotated[bool, typer.Option(help="Also the support team's, of 470 MB.")] = False,
) -> None:
    """Download the embedding models, to use them offline later."""
    from kingpost.models.embeddings import ENGLISH, MULTILINGUAL, LocalEmbeddings, cache_dir, rerank

    for model in [ENGLISH, MULTILINGUAL] if multilingual else [ENGLISH]:
        LocalEmbeddings(model).encode(["ready"])
    if reranker:
        rerank("Ready?", ["Ready."])
    typer.echo(f"The models are in {cache_dir()}.")


def _with(
    action: Callable[["Memory"], Awaitable[T]],
    db: str | None,
    team: str | None,
    chroma_url: str | None = None,
    create: bool = False,
) -> T:
    """Act on the memory of the team named, or of the only one that the database knows."""
    from kingpost.memory import Memory
    from kingpost.store.memory.memories import teams

    async def work(store: "Store") -> T:
        known = await store.database.read(teams)
        if team is None and len(known) > 1:
            raise KingpostError(
                f"Several teams use this database. Pass --team: {', '.join(known)}."
            )
        if team and known and team not in known and not create:
            raise KingpostError(f'No team "{team}" has memories.{did_you_mean(team, known)}')
        name = team or next(iter(known), "team")
        async with aclosing(Memory(store.database, team=name, chroma_url=chroma_url)) as memory:
            return await action(memory)

    return with_store(db, work, create)


def _show(records: Sequence["Record"], json: bool) -> None:
    from kingpost.memory.records import keyed_text

    rows = ((r.id, r.user or "(team)", r.kind, r.run or "-", keyed_text(r)) for r in records)
    _say(records, "\n".join("  ".join(map(one_line, row)) for row in rows), json)


def _say(value: Any, text: str, json: bool) -> None:
    if json:
        print_json(value)
    else:
        typer.echo(text or "Nothing found.")
