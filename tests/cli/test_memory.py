import json

import pytest
from typer.testing import CliRunner

from kingpost import Team, Worker
from kingpost.cli.memory import app
from kingpost.core.errors import KingpostError


@pytest.fixture
def call(db):
    return lambda *args: CliRunner().invoke(app, [*args, "--db", db], catch_exceptions=False).stdout


def test_a_memory_is_added_found_corrected_and_forgotten(call):
    id = call("add", "Lives in Leeds", "--user", "ana").strip()
    call("add", "Plays the violin\x1b[2J", "--user", "ana")
    call("correct", id, "Lives in York", "--user", "ana")
    assert json.loads(call("search", "home town", "--user", "ana", "--json"))[0]["id"] == id
    assert "York" in call("list") and "\x1b" not in call("list")
    call("forget", id, "--user", "ana")
    assert json.loads(call("forget-user", "ana", "--json"))["memories"] == 1
    assert json.loads(call("list", "--json")) == []


def test_a_folder_is_learned_and_searched(call, tmp_path):
    (tmp_path / "returns.md").write_text("Shoes can be returned within 30 days.")
    assert call("learn", str(tmp_path)).startswith("1 added")
    assert call("search", "sneakers", "--knowledge").startswith("returns.md: Shoes")


def test_a_missing_database_or_an_unclear_team_is_an_error(call):
    with pytest.raises(KingpostError, match="no database"):
        call("list")
    call("add", "one", "--team", "support")
    assert "one" in call("list")
    call("add", "two", "--team", "desk")
    with pytest.raises(KingpostError, match="desk, support"):
        call("list")


def test_a_first_memory_goes_to_the_team_whose_database_it_is(call, db):
    Team([Worker("echo", run=lambda ctx: ctx.input)], db=db, name="shop").run_sync("hi")
    call("add", "Closed on Sundays")
    assert "Sundays" in call("list", "--team", "shop")
