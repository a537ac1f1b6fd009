import sqlite3
from collections.abc import Callable
from datetime import date
from functools import partial, update_wrapper
from typing import Annotated

import numpy as np
import pytest
from pydantic import BaseModel, ConfigDict, Field

from kingpost import KingpostError, Worker, tool
from kingpost.core.jsonish import plain
from tests.shop import solo


async def called(db, declared, **args):
    async def work(ctx):
        return await ctx.call(declared, **args)

    return await solo(db, work, declared).run("x")


def find(pool: sqlite3.Connection, order: "str", shop: str = "south") -> list:
    """Look an order up."""
    return [pool, order, shop]


@pytest.mark.parametrize("dressed", [False, True])
async def test_what_a_partial_binds_is_hidden_and_fixed(db, dressed):
    bound = partial(find, "pool", shop="north")
    found = tool(risk="read")(update_wrapper(bound, find) if dressed else bound)
    assert (found.name, found.description) == ("find", "Look an order up.")
    assert list(found.parameters.schema["properties"]) == ["order"]
    assert (await called(db, found, order="A")).output == ["pool", "A", "north"]
    assert '"shop" is not expected' in (await called(db, found, order="A", shop="x")).reason


class Shop:
    def __init__(self, limit):
        self.limit = limit

    @tool(risk="write", approval=lambda self, cents: cents > self.limit)
    async def credit(self, ctx, cents: int) -> int:
        """Give store credit."""
        return self.limit - cents


async def test_a_method_and_its_rules_get_their_own_object(db):
    small, large = Shop(10), Shop(1000)
    assert (await called(db, small.credit, cents=100)).status == "waiting"
    assert (await called(db, large.credit, cents=100)).output == 900
    assert large.credit is large.credit
    with pytest.raises(KingpostError, match="take it from an object"):
        Worker("clerk", tools=[Shop.credit])


class Visit(BaseModel):
    model_config = ConfigDict(strict=True)
    day: date
    guests: int = 1


async def test_a_strict_model_takes_its_json_and_stays_strict(db):
    @tool(risk="read")
    def book(visit: Visit) -> int:
        """Book a visit."""
        return visit.day.day

    assert (await called(db, book, visit={"day": "2026-01-02"})).output == 2
    run = await called(db, book, visit={"day": "2026-01-02", "guests": "2"})
    assert "visit.guests: Input should be a valid integer" in run.reason


@pytest.mark.parametrize("kind", [sqlite3.Connection, Callable, Annotated[int, Field(ge=2, le=1)]])
def test_an_argument_that_no_call_could_give_is_named_when_declared(kind):
    def look(order: str, how: kind):
        """Look."""

    with pytest.raises(KingpostError, match='"how"'):
        tool(risk="read")(look)


def test_numpy_values_and_data_frames_are_results():
    import pandas as pd
    import polars as pl

    days = pd.to_datetime(["2026-01-02", None])
    frame = pd.DataFrame({"sku": ["a", "b"], "sold": [1.5, None], "day": days})
    rows = [
        {"sku": "a", "sold": 1.5, "day": "2026-01-02T00:00:00"},
        {"sku": "b", "sold": None, "day": None},
    ]
    for extra in ({}, {np.int64(2026): np.arange(4).reshape(2, 2).T}):
        made = [frame, frame.set_index("sku"), pl.DataFrame(rows), frame.groupby("sku").size()]
        result = plain({"made": made, "names": np.array(["a"]), **extra})
        assert (result["made"], result["names"]) == ([rows] * 3 + [{"a": 1, "b": 1}], ["a"])
    assert result["2026"] == [[0, 2], [1, 3]]
