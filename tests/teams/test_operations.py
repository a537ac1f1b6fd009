import asyncio
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest

from kingpost import KingpostError
from kingpost.models import embeddings
from kingpost.store.database import Database
from kingpost.store.records import Records
from kingpost.teams.operations.report import unknown_ids
from kingpost.teams.operations.team import build
from kingpost.teams.operations.themes import ticket_themes
from kingpost.teams.parts.goals import day_in
from kingpost.teams.parts.tables import Table
from kingpost.testing import ScriptedModel
from tests.teams.sources import HANG, source

PRODUCTS = """门店,商品编号,商品名称,售价,成本,库存,日均销量
S1,P1,水壶,100,50,100,10
S1,P2,台灯,100,50,100,10
S1,P3,毛毯,100,50,20,10
S1,P4,杯子,100,50,21,10
S1,P5,风扇,待定,50,9,1
"""
PRICES = """日期,竞争对手,商品编号,价格
2025年3月9日,甲,P1,100
2025年3月10日,甲,P1,99
2025年3月9日,甲,P2,100
2025年3月10日,甲,P2,99.01
2025年3月10日,甲,P999,5
"""
DAY = {"day": "2025-03-10"}


@pytest.fixture
def files(tmp_path):
    def write(products=PRODUCTS, prices=PRICES, **more):
        texts = {"products": products, "prices": prices, **more}
        for name, text in texts.items():
            (tmp_path / f"{name}.csv").write_text(text, "gbk")
        return {name: str(tmp_path / f"{name}.csv") for name in texts}

    return write


@pytest.fixture
def changed(db):
    def read():
        ledger = Records(Database(db), "operations", "operations/price-changes")
        return [(change["product_id"], change["new"]) for change in ledger.list().values()]

    with ThreadPoolExecutor() as thread:
        yield lambda: thread.submit(read).result()


def outcomes(run):
    return {action["product_id"]: action["status"] for action in run.output["actions"]}


async def test_the_samples_give_a_report_that_replays(db):
    async with build(db=db) as team:
        run = await team.run("Write today's report")
        assert (await team.replay(run.id)).output == run.output
    assert run.status == "done"
    assert [theme["tickets"] for theme in run.output["themes"]] == [4, 3, 2]
    assert [row["hours_left"] for row in run.output["stock_risk"]] == [0, 28, 33]
    made = [(a["store_id"], a["new"]) for a in run.output["actions"] if a["status"] == "applied"]
    assert made == [("S01", 55), ("S02", 18.38)]  # The second stops at its margin.
    assert Path(run.output["file"]).read_text() == run.output["report"]


async def test_limits_are_exact_and_bad_rows_are_listed_outside_the_report(db, files):
    async with build(db=db, **files()) as team:
        output = (await team.run("生成 2025年3月10日 的运营日报")).output
    assert [move["product_id"] for move in output["price_moves"]] == ["P1"]
    assert [row["product_id"] for row in output["stock_risk"]] == ["P3"]
    assert "line 6" in output["problems"][0] and "P999" in output["problems"][1]
    assert "P999" not in output["report"] and "运营日报" in output["report"]


async def test_a_move_of_exactly_the_least_size_counts(db, files):
    async with build(
        db=db, min_move="0.1", **files(prices=PRICES.replace("99.01", "99.9"))
    ) as team:
        output = (await team.run(DAY)).output
    assert [move["product_id"] for move in output["price_moves"]] == ["P1", "P2"]


async def test_a_day_run_twice_stores_one_result(db, tmp_path, files, changed):
    async with build(db=db, **files()) as team:
        await asyncio.gather(team.run(DAY), team.run(DAY))
        assert outcomes(await team.run(DAY)) == {"P1": "applied"}
        again = await team.run(DAY)
        assert again.output["already_stored"] and again.effects == []
        assert outcomes(again) == {"P1": "applied"}
        files(PRODUCTS.replace("20,10", "900,10"))
        corrected = await team.run(DAY)
    assert corrected.output["stock_risk"] == [] and outcomes(corrected) == {"P1": "applied"}
    assert changed() == [("P1", 99)] and len(list(tmp_path.rglob("*.md"))) == 1


async def test_large_changes_and_clearances_wait_and_a_refusal_is_remembered(db, files, changed):
    settings = files(PRODUCTS + "S1,P6,蜡烛,10,1,500,1\n", PRICES.replace("P1,99", "P1,80"))
    async with build(db=db, **settings) as team:
        run = await team.run(DAY)
        asks = {ask.args["product_id"]: ask for ask in run.approvals}
        assert set(asks) == {"P1", "P6"} and changed() == []
        await team.approve(asks["P1"].id, by="ops", args={**asks["P1"].args, "new": 85})
        run = await team.reject(asks["P6"].id, by="ops", reason="Keep for winter")
        assert outcomes(run) == {"P1": "applied", "P6": "rejected"}
    async with build(db=db, **settings) as team:
        run = await team.run({"day": "2025-03-11"})
        assert (run.status, outcomes(run)) == ("done", {"P6": "declined"})
        assert "Keep for winter" in run.output["actions"][0]["note"]
        assert [entry["new"] for entry in run.output["last_week"]] == [85]
        later = await team.run({"day": "2025-03-20"})
        assert [ask.args["product_id"] for ask in later.approvals] == ["P6"]
    assert changed() == [("P1", 85)]


async def test_another_machine_has_the_report_and_can_undo_a_change(db, tmp_path, files, changed):
    async with build(db=db, **files()) as team:
        first = await team.run(DAY)
        shutil.rmtree(tmp_path / "operations")
        again = await team.run(DAY)
        assert again.output["already_stored"]
        assert Path(again.output["file"]).read_text() == first.output["report"]
        await team.undo(first.id, by="ops")
    assert changed() == [] and not list(tmp_path.rglob("*price-changes.csv"))


async def test_a_ledger_in_a_file_is_taken_into_the_database(db, tmp_path, files, changed):
    (tmp_path / "operations").mkdir()
    with closing(sqlite3.connect(tmp_path / "operations/price-changes.db")) as old, old:
        old.execute("CREATE TABLE changes (key, day, store_id, product_id, kind, old, new)")
        old.execute("INSERT INTO changes VALUES ('k', '2025-03-08', 'S1', 'P1', 'match', 105, 100)")
    async with build(db=db, **files()) as team:
        run = await team.run(DAY)
    assert (outcomes(run), changed()) == ({}, [("P1", 100)])


async def test_only_a_believable_cut_by_a_rival_with_stock_is_matched(db, files):
    cuts = {"A": "95,In stock", "B": "95,Sold out", "C": "95,Back in stock soon", "D": "95,"}
    cuts |= {"E": "9.5,yes", "F": "95,Only 2 left"}
    products = "sku,price,cost,stock,daily sales\n" + "".join(
        f"{p},100,90,90,9\n" for p in "ABCDEFG"
    )
    prices = "date,rival,sku,price,availability\n" + "".join(
        f"2025-03-09,X,{sku},100,yes\n2025-03-10,X,{sku},{cut}\n" for sku, cut in cuts.items()
    )
    prices += "".join(f"2025-03-{d},X,G,{p},yes\n" for d, p in (("07", 99), ("08", 76), (10, 76)))
    async with build(db=db, **files(products, prices)) as team:
        run = await team.run(DAY)
    held = dict.fromkeys("BCD", "unavailable")
    assert outcomes(run) == {"A": "applied", "F": "applied", "E": "implausible", **held}
    (gap,) = run.output["price_gaps"]
    assert (gap["product_id"], gap["percent"], gap["since"]) == ("G", -24, "2025-03-08")
    assert "-24.0%" in run.output["report"]


async def test_stock_in_transit_counts_only_if_it_is_due_in_time(db, files):
    due = {"A": "50,2025-03-11", "B": "50,2025-03-14", "C": "50,TBC", "D": "1,2025-03-11"}
    products = "sku,price,stock,daily sales,on order,ETA\n"
    products += "".join(f"{sku},10,15,10,{cells}\n" for sku, cells in due.items())
    async with build(db=db, products=files(products)["products"]) as team:
        output = (await team.run(DAY)).output
    assert [row["product_id"] for row in output["stock_risk"]] == ["B", "C", "D"]
    assert [row["product_id"] for row in output["stock_covered"]] == ["A"]


async def test_neither_a_new_product_nor_one_quiet_week_makes_a_clearance(db, files):
    launched = {"OLD": "2024-01-05", "NEW": "2025-03-03", "UNSOLD": "", "LATE": "", "QUIET": ""}
    products = "sku,price,cost,stock,launch date\n"
    products += "".join(f"{sku},10,2,50,{day}\n" for sku, day in launched.items())
    sales = "date,sku,qty\n2025-02-01,QUIET,9\n2025-02-25,QUIET,40\n2025-03-10,LATE,1\n"
    settings = files(products, sales=sales)
    async with build(db=db, products=settings["products"], sales=settings["sales"]) as team:
        (ask,) = (await team.run(DAY)).approvals
        run = await team.approve(ask.id, by="ops")
    assert outcomes(run) == {"OLD": "applied", "NEW": "young", "UNSOLD": "unsold", "LATE": "young"}


def test_tickets_that_only_sound_alike_are_called_other(monkeypatch):
    texts = ["The lid leaks", "Leaking base", "Hello, any vouchers?", "Hello, do you engrave?"]
    vectors = np.array([[1, 0, 0, 0], [0.5, 0.866, 0, 0], [0, 0, 1, 0], [0, 0, 0.5, 0.866]])
    monkeypatch.setattr(embeddings.LocalEmbeddings, "encode", lambda *_: vectors)
    rows = [{"date": None, "product_id": None, "text": text} for text in texts]
    themes = ticket_themes(Table("t", rows), set(), "2025-03-10")["themes"]
    assert themes[0]["example"] in texts[:2] and themes[1]["example"] == "other"


async def test_an_expired_change_is_advice_only(db, files, changed):
    settings = files(prices=PRICES.replace("P1,99", "P1,80"))
    async with build(db=db, approval_timeout="0.05", **settings) as team:
        run = await team.run(DAY)
        while run.status in ("waiting", "running"):
            await asyncio.sleep(0.05)
            run = await team.get(run.id)
    assert (run.status, outcomes(run), changed()) == ("partial", {"P1": "expired"}, [])
    assert "advice only" in run.output["report"]


async def test_a_price_source_that_times_out_gives_no_report(db, tmp_path, files):
    with source(lambda path: HANG) as (url, _):
        async with build(db=db, products=files()["products"], prices=url, timeout=0.1) as team:
            run = await team.run(DAY)
    assert (run.status, run.output) == ("failed", None)
    assert "timed out" in run.reason and url in run.reason
    assert "stock" in run.results and not list(tmp_path.rglob("*.md"))


async def test_lost_tickets_are_marked_missing(db, files):
    async with build(db=db, tickets="nowhere.csv", **files()) as team:
        run = await team.run(DAY)
    assert (run.status, run.output["missing"]) == ("partial", ["tickets"])
    assert "Data missing" in run.output["report"] and "nowhere.csv" in run.reason


async def test_the_rate_of_sale_may_come_from_a_sales_file(db, files):
    sales = "date,sku,qty\n2025-03-01,P1,999\n2025-03-05,P1,200\n2025-03-10,P1,220\n"
    async with build(db=db, **files(sales=sales)) as team:
        run = await team.run(DAY)
    assert [(r["product_id"], r["hours_left"]) for r in run.results["stock"]["at_risk"]] == [
        ("P1", 40)
    ]


@pytest.mark.parametrize(("words", "by"), [("Restock P3 first.", "model"), ("Watch P7.", "code")])
async def test_a_models_opening_names_only_what_exists(db, files, words, by):
    async with build(db=db, model=ScriptedModel(lambda _: words), **files()) as team:
        output = (await team.run(DAY)).output
    assert output["summary_by"] == by and (words in output["report"]) == (by == "model")


def test_ids_are_known_by_their_shape_or_by_what_they_are_called():
    text = "SKU-12 and SKU-99 in store 7, 门店8 and store 3; 48 hours"
    assert unknown_ids(text, ["SKU-12", "3"]) == ["7", "8", "SKU-99"]


def test_offline_tickets_are_clustered_by_their_words(monkeypatch):
    def unavailable(*_):
        raise embeddings.ModelUnavailable("offline")

    monkeypatch.setattr(embeddings.LocalEmbeddings, "encode", unavailable)
    texts = ["水壶漏水 a@b.com", "快递太慢了", "新买的水壶底部漏水", "快递怎么这么慢", "能开发票吗"]
    rows = [{"date": None, "product_id": None, "text": text} for text in texts]
    found = ticket_themes(Table("t", rows), set(), "2025-03-10")
    assert ([t["tickets"] for t in found["themes"]], found["alone"]) == ([2, 2], 1)
    assert found["clustered_by"] == "words" and "a@b.com" not in str(found)


@pytest.mark.parametrize(
    ("goal", "day"),
    [
        ("the report, if I may", "2025-03-10"),
        ("yesterday's report", "2025-03-09"),
        ("Report for March 2, 2025", "2025-03-02"),
        ("report for 30 Dec", "2024-12-30"),
        ("3月5日的日报", "2025-03-05"),
        ({"date": "20250304"}, "2025-03-04"),
    ],
)
def test_the_day_is_read_from_the_goal(goal, day):
    assert day_in(goal, "2025-03-10") == day


def test_a_bad_setting_is_named():
    with pytest.raises(KingpostError, match="hours=soon"):
        build(hours="soon")
    with pytest.raises(KingpostError, match="products=FILE"):
        build(prices="mine.csv")


async def test_each_morning_has_its_report_by_the_shops_own_clock(db, tmp_path, skip):
    (file := tmp_path / "stock.csv").write_text("product_id,price,stock\nP1,10,5\n")
    settings = {"schedule": "0 7 * * *", "timezone": "Asia/Shanghai", "language": "zh"}
    async with build(db=db, products=file, **settings) as team:
        await team.scheduler.tick()
        due = (await team.scheduled())[0].next
        skip(due - time.time())
        await team.scheduler.tick()
        run = await team.wait((await team.scheduled())[0].last_run)
    day = datetime.fromtimestamp(due, UTC).date() + timedelta(1)  # it is 23:00 in Greenwich
    assert (run.status, run.output["day"]) == ("done", day.isoformat())
    assert "日报" in run.output["report"]
    assert build(schedule="off").schedules == ()
