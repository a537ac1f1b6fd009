import asyncio
from pathlib import Path

import pytest

from kingpost import KingpostError
from kingpost.models import embeddings
from kingpost.teams.operations.archive import Archive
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
def changed(tmp_path):
    return lambda: [(c["product_id"], c["new"]) for c in Archive(tmp_path / "operations").changes()]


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
