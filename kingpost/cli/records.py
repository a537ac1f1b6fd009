"""`kingpost records`: the ledgers and reports that a team keeps in its database."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kingpost.cli.option_groups import takes_store
from kingpost.cli.options import AsJson, print_json
from kingpost.cli.terminal import one_line, visible
from kingpost.core.errors import KingpostError, NotFound, did_you_mean

if TYPE_CHECKING:
    from kingpost.store.store import Store

app = typer.Typer()


@app.command()
@takes_store()
async def records(
    store: "Store",
    name: Annotated[str | None, typer.Argument(help="A collection. Without it, list them.")] = None,
    key: Annotated[str | None, typer.Argument(help="Only the record with this key.")] = None,
    field: Annotated[str | None, typer.Option(help="Only this field of the record.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write a table, or a text field.")] = None,
    team: Annotated[str | None, typer.Option(help="The team's name, if several have it.")] = None,
    user: Annotated[str, typer.Option(help="This user's personal records.")] = "",
    json: AsJson = False,
) -> None:
    """List or export the records that a team's tools keep."""
    from kingpost.core.jsonish import as_text
    from kingpost.files import check_writable, replacing, write_rows

    if field and not key:
        raise KingpostError("--field takes a field of one record, so give that record's KEY.")
    rows = await _rows(store, team, user, name, key)
    if field and field not in rows[0]:
        raise NotFound(f'The record has no "{field}". It has: {", ".join(rows[0])}.')
    value = rows[0][field] if field else rows
    if out:
        if isinstance(value, list) and all(isinstance(row, dict) for row in value):
            write_rows(out, value)
        else:
            with replacing(check_writable(out, (".md", ".txt"))) as file:
                file.write(as_text(value).encode())
        print_json({"file": str(out)}) if json else typer.echo(f"Wrote {out}.")
    elif json:
        print_json(value)
    elif field:
        typer.echo(visible(as_text(value)))
    else:
        for row in rows:
            typer.echo(one_line("  ".join(f"{k}={as_text(v)[:60]}" for k, v in row.items())))


async def _rows(
    store: "Store", team: str | None, user: str, name: str | None, key: str | None
) -> list[dict[str, Any]]:
    from kingpost.store.records import Records, collections

    every = await store.database.read(lambda conn: collections(conn, user))
    every = [found for found in every if team in (None, found[0])]
    if name is None:
        return [dict(zip(("team", "collection", "records"), c, strict=True)) for c in every]
    teams = [owner for owner, collection, _ in every if collection == name]
    if len(teams) > 1:
        raise KingpostError(f'"{name}" is kept by {" and ".join(teams)}. Choose with --team.')
    if not teams:
        hint = did_you_mean(name, [collection for _, collection, _ in every])
        raise NotFound(f'There are no records in "{name}".{hint}')
    kept = Records(store.database, teams[0], name, user)
    found = await kept.alist() if key is None else {key: await kept.aget(key)}
    if key is not None and found[key] is None:
        raise NotFound(f'"{name}" has no record "{key}".{did_you_mean(key, await kept.akeys())}')
    return [{"record": k, **(v if isinstance(v, dict) else {"value": v})} for k, v in found.items()]
