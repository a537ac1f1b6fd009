"""The arguments that several commands share, and what they open. Importing this stays cheap."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from kingpost.core.errors import KingpostError

if TYPE_CHECKING:
    from kingpost.store.store import Store
    from kingpost.team import Team

T = TypeVar("T")

TeamName = Annotated[
    str, typer.Argument(metavar="TEAM", help="A bundled team's name, or a Python file.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A setting for the team's build()."),
]
Db = Annotated[str | None, typer.Option("--db", help="A SQLite file or a Postgres URL.")]
Temporal = Annotated[
    str | None, typer.Option("--temporal", metavar="HOST:PORT", help="Run on Temporal's workers.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def pairs(given: list[str] | None, option: str = "--set") -> dict[str, str]:
    """The values of a repeated KEY=VALUE option."""
    for text in given or ():
        if not text.partition("=")[0] or "=" not in text:
            raise KingpostError(f'{option} takes KEY=VALUE, not "{text}".')
    return dict(text.split("=", 1) for text in given or ())


def open_team(
    name: str, settings: list[str] | None, db: str | None, temporal: str | None
) -> "Team":
    from kingpost.teams import load_team

    return load_team(name, pairs(settings), db=db, temporal=temporal)


def with_team(team: "Team", work: Callable[["Team"], Awaitable[T]]) -> T:
    """Run `work` to its end, and close the team."""

    async def main() -> T:
        async with team:
            return await work(team)

    return asyncio.run(main())


def with_store(db: str | None, work: Callable[["Store"], Awaitable[T]]) -> T:
    """Run `work` on a database that exists already, so that a mistyped path makes no file."""
    from kingpost.store.store import Store

    store = Store(db)
    if not store.database.backend.exists():
        name = store.database.backend.name
        raise KingpostError(f"There is no database at {name}. Name the team's with --db.")

    async def main() -> T:
        try:
            return await work(store)
        finally:
            await store.database.close()

    return asyncio.run(main())


def print_json(value: Any) -> None:
    from kingpost.core.jsonish import dumps

    sys.stdout.write(dumps(value) + "\n")
