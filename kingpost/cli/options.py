"""The arguments that several commands share, and what they open. Importing this stays cheap."""

import gc
import json
import re
import sys
import sysconfig
import traceback
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from kingpost.cli.terminal import visible
from kingpost.core.errors import Halted, KingpostError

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
Encoding = Annotated[
    str | None, typer.Option(help="The file's encoding, such as big5. By default it is detected.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
RunId = Annotated[str, typer.Argument(metavar="RUN", help="A run's id.")]
By = Annotated[str | None, typer.Option(help="Who decides. By default, your login name.")]


def pairs(given: list[str] | None, option: str = "--set") -> dict[str, str]:
    """The values of a repeated KEY=VALUE option."""
    for text in given or ():
        if not text.partition("=")[0] or "=" not in text:
            raise KingpostError(f'{option} takes KEY=VALUE, not "{text}".')
    return dict(text.split("=", 1) for text in given or ())


def preload(module: str) -> None:
    """Import out of the cycle collector's sight. It would walk the libraries while they load, at
    every full pass and at exit, for a quarter of a short command's time. A user's code is loaded
    afterwards, so its objects are still finalised."""
    if module not in sys.modules and gc.isenabled():
        gc.disable()
        try:
            import_module(module)
            gc.freeze()
        finally:
            gc.enable()


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Turn an error in a user's own code into one line that names the file and the line."""
    try:
        yield
    except Halted:
        raise
    except Exception as error:
        libraries = [Path(sysconfig.get_path(kind)) for kind in ("stdlib", "purelib")]
        libraries.append(Path(__file__).parents[1])
        places = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        problem = str(error)
        if isinstance(error, SyntaxError) and error.filename:
            places, problem = [*places, (error.filename, error.lineno)], error.msg
            if re.search("'(await|async .+)' outside", problem):
                problem += ". The command runs the team, so its file only has to define `team`."
        own = [
            f"{file}, line {line}"
            for file, line in places
            if file.endswith(".py") and not any(map(Path(file).is_relative_to, libraries))
        ]
        if not isinstance(error, KingpostError):
            problem = f"{type(error).__name__}: {problem}"
        elif not own:
            raise
        raise KingpostError(f"{own[-1] if own else name}: {problem}") from error


def team_options(settings: list[str] | None, db: str | None, temporal: str | None) -> list[str]:
    """The options that open the same team again, for a command that is suggested."""
    given = [*(("--set", pair) for pair in settings or ()), ("--db", db), ("--temporal", temporal)]
    # A URL may hold a password.
    shown = [
        (option, re.sub("(?<=://)[^/]*(?=@)|(?<=password=)[^&]*", "…", value))
        for option, value in given
        if value
    ]
    return [word for pair in shown for word in pair]


def text_or_json(text: str) -> Any:
    """A JSON value if the text is one, and otherwise the text."""
    try:
        value = json.loads(text, parse_constant=str)
        json.dumps(value, allow_nan=False)  # a code such as 12e456 would be stored as null
    except (ValueError, RecursionError):
        return text
    return value


def json_object(text: str, what: str) -> dict[str, Any]:
    from kingpost.files.data import parse_json

    try:
        value = parse_json(text)
    except ValueError as error:
        raise KingpostError(f"{what} is not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise KingpostError(f'{what} must be a JSON object, such as {{"name": "value"}}.')
    return value


def login_name() -> str | None:
    import getpass

    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return None


def whoever(by: str | None) -> str:
    """Who decides: the name given, or else the login name."""
    if (name := login_name() if by is None else by) is None:
        raise KingpostError("Say who decides, with --by.")
    return name


def with_team(team: "Team", work: Callable[["Team"], Awaitable[T]]) -> T:
    """Run `work` to its end, and close the team."""
    import asyncio

    async def main() -> T:
        async with team:
            return await work(team)

    return asyncio.run(main())


def with_store(db: str | None, work: Callable[["Store"], Awaitable[T]], create: bool = False) -> T:
    """Run `work` on a database. Unless told to `create` it, a mistyped path makes no file."""
    preload("kingpost.store.store")
    import asyncio

    from kingpost.store.store import Store

    store = Store(db)
    if not create:
        require_database(store)

    async def main() -> T:
        try:
            return await work(store)
        finally:
            await store.database.close()

    return asyncio.run(main())


def require_database(store: "Store") -> None:
    if not store.database.backend.exists():
        name = store.database.backend.name
        raise KingpostError(f"There is no database at {name}. Name the team's with --db.")


def print_json(value: Any) -> None:
    from kingpost.core.jsonish import dumps

    sys.stdout.write(visible(dumps(value)) + "\n")
