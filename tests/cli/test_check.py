import shutil
import sys
from pathlib import Path

from benchmarks.deploys import trial


async def test_runs_go_through_three_deploys_and_check_tells_those_from_mistakes(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(sys, "path", list(sys.path))
    figures = await trial(tmp_path, 9, checked=[last := "a new optional argument"])
    assert (figures["ended"], figures["paid once"], figures["payments"]) == ({"done": 9}, 9, 18)
    assert (figures[last]["exit"], figures[last]["tried"]) == (0, 8)
    removed, raw = figures["a removed tool"], figures["a raw uuid4()"]
    assert (removed["exit"], removed["runs named"], removed["workers named"]) == (1, 9, [])
    assert (raw["exit"], raw["workers named"]) == (1, ["agent"])


def test_a_finished_run_shows_the_clock_and_code_that_fails_on_old_results(cli, bank):
    assert cli("run", "shop.py", '{"text": "Ann", "cents": 300}').status == 0
    source = Path("shop.py").read_text().replace("import json,", "import datetime, json,")
    source = source.replace("return row\n", "return [datetime.date.today()]\n")
    Path("shop.py").write_text(source.replace('row.get("kind", "none")', 'row["kind"]'))
    stored = Path("kingpost.db").read_bytes()
    done = cli("check", "shop.py")
    assert done.status == 1
    assert """in step "settle", worker "cashier" now fails (KeyError: 'kind')""" in done.out
    assert 'Worker "reader" takes time or randomness' in done.out
    assert (len(bank()), Path("kingpost.db").read_bytes()) == (1, stored)


def test_a_database_of_an_older_format_is_left_as_it_is(cli):
    shutil.copy(old := Path(__file__).parents[1] / "store/format-1.sqlite", "kingpost.db")
    assert "Tried" in cli("check", "shop.py").out
    assert Path("kingpost.db").read_bytes() == old.read_bytes()
