"""`kingpost try-model`: see what a model can do."""

from typing import Annotated

import typer

from kingpost.cli.options import AsJson, print_json
from kingpost.reports.wording import spent

app = typer.Typer()


@app.command("try-model")
def try_model(
    name: Annotated[str, typer.Argument(help='Such as "gpt-5.6" or "anthropic:claude-sonnet-5".')],
    base_url: Annotated[str | None, typer.Option(help="Its server, if not the usual.")] = None,
    json: AsJson = False,
) -> None:
    """Try a model on a few short runs, for a few cents, and say what works."""
    import asyncio

    from kingpost.core.chat import Usage
    from kingpost.evals import model_trial
    from kingpost.models.model import Model

    async def findings() -> list[model_trial.Finding]:
        found = []
        async for one in model_trial.try_model(Model(name, base_url, timeout=300, patience=60)):
            found.append(one)
            if not json:
                verdict = "works" if one.works else "FAILS" if one.needed else "no"
                typer.echo(f"{verdict:6} {one.ability}{one.note and ': '}{one.note}")
        return found

    found = asyncio.run(findings())
    usage = sum((one.usage for one in found if one.usage), Usage())
    if json:
        print_json({"model": name, "findings": found, "usage": usage})
    else:
        cost = spent(usage.tokens, usage.cost, usage.unpriced)
        typer.echo(f"{usage.model_calls} model calls, {cost}.")
    if any(one.needed and not one.works for one in found):
        raise typer.Exit(1)
