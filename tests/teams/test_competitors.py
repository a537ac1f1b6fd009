import json
import shutil

import pytest

from kingpost.teams.competitors.matching import retitled
from kingpost.teams.competitors.team import build
from kingpost.testing import ScriptedModel
from tests.shop import kinds
from tests.teams.sources import HANG, source

TITLES = [{"id": f"K{n}", "title": f"Steel kettle {n}", "seller": "Rival"} for n in range(20)]


async def brief(db, goal="kettle", **settings):
    async with build(db=db, **settings) as team:
        return await team.run(goal)


@pytest.mark.parametrize("goal", ["What do rivals charge for headphones?", {"category": "耳机"}])
async def test_the_samples_are_compared_with_their_earlier_day(db, tmp_path, goal):
    output = (await brief(db, goal)).output
    (market,) = output["markets"]
    assert (market["now"]["median"], market["before"]["median"]) == (99, 79)
    assert (market["now"]["in_band"], market["now"]["discounted"]) == ([2, 3, 2], 5)
    assert output["unmapped"] == ["Silicone case for Pulse earbuds"]
    assert [row["id"] for row in output["new"] + output["gone"]] == ["H6", "H5"]
    assert ("竞品简报" in output["brief"]) == isinstance(goal, dict)
    assert [f.read_text() for f in tmp_path.rglob("*.md")] == [output["brief"]]


async def test_a_later_export_is_compared_with_stored_history(db, tmp_path):
    file = tmp_path / "竞品.csv"
    head = "日期,店铺,商品名称,售价,原价\n"
    file.write_text(head + "2025年3月1日,甲,电水壶,￥100,￥100\n", "gbk")
    assert (await brief(db, "水壶", source=file)).output["compared_with"] is None
    rows = "2025/3/8,甲,电水壶,￥80,￥100\n2025/3/8,乙,旅行水壶,$9,\n2025/3/8,乙,玻璃水壶,面议,\n"
    file.write_text(head + rows, "gbk")
    for _ in range(2):
        output = (await brief(db, "水壶", source=file)).output
        assert output["compared_with"] == "2025-03-01"
        assert [move["percent"] for move in output["moves"]] == [-20]
    assert {m["currency"]: m["now"]["median"] for m in output["markets"]} == {"CNY": 80, "USD": 9}
    assert "line 4" in output["problems"][0] and "面议" in output["problems"][0]
    assert len(list(tmp_path.rglob("*.md"))) == 2


async def test_a_source_that_always_times_out_gives_no_brief_and_says_why(db, tmp_path):
    with source(lambda path: HANG) as (url, _):
        run = await brief(db, source=f"{url}/list?key=hush", timeout="0.1")
    assert (run.status, run.output, run.effects) == ("failed", None, [])
    assert "timed out" in run.reason and f"{url}/list" in run.reason and "hush" not in run.reason
    assert not list(tmp_path.rglob("*.md"))


async def test_titles_alone_make_no_brief_and_a_dead_source_is_not_pestered(db, tmp_path):
    file = tmp_path / "titles.csv"
    file.write_text("id,title\n" + "".join(f"{t['id']},{t['title']}\n" for t in TITLES))
    with source(lambda path: HANG) as (url, asked):
        run = await brief(db, source=file, details=url + "/items/{id}", timeout="0.1")
    assert (run.status, run.output, run.effects) == ("escalated", None, [])
    assert "20 of 20" in run.reason and "timed out" in run.reason
    assert len(set(asked)) <= 5
    assert "nowhere to fetch" in (await brief(db, source=file)).reason


async def test_pages_and_details_are_fetched_and_replay_offline(db):
    def answer(path):
        if path == "/kettle":
            return {"items": TITLES[:10], "next": "/kettle?page=2"}
        if path.endswith("page=2"):
            return {"items": TITLES[10:], "next": None}
        return 404 if path == "/items/K7" else {"price": "€1.010,50", "photos": [{"w": 1}]}

    with source(answer) as (url, _):
        team = build(db=db, source=url + "/{category}", details=url + "/items/{id}", timeout=60)
        run = await team.run("kettle")
    assert run.status == "partial"
    assert [row["id"] for row in run.output["no_details"]] == ["K7"]
    now = run.output["markets"][0]["now"]
    assert (now["listings"], now["median"], now["discounted"]) == (19, 1010.5, None)
    async with team:
        assert (await team.replay(run.id)).output == run.output


async def test_a_listing_cannot_send_the_team_to_another_host(db):
    with source(lambda path: {"price": 1}) as (other, asked):
        with source(lambda path: [{"title": "Kettle", "url": f"{other}/x"}]) as (url, _):
            run = await brief(db, source=url, timeout=60)
        assert run.status == "escalated" and "another host" in run.reason and asked == []


async def test_a_source_with_no_host_is_named(db):
    assert "http:///list is not an address" in (await brief(db, source="http:///list")).reason


async def test_details_may_be_a_file(db, tmp_path):
    (tmp_path / "a.csv").write_text("id,title\n1,Kettle one\n2,Kettle two\n")
    (tmp_path / "b.csv").write_text("sku;price\n1;10,50\n2;20,50\n")
    run = await brief(db, source=tmp_path / "a.csv", details=tmp_path / "b.csv")
    assert run.output["markets"][0]["now"]["median"] == 15.5


async def test_an_unknown_category_lists_the_known_ones(db):
    assert "Headphones, Kettles" in (await brief(db, "shoes")).reason


async def test_a_model_maps_what_words_miss_but_cannot_invent_a_figure(db, tmp_path):
    (tmp_path / "a.csv").write_text("title,price\nKettle,10\nWater boiler,30\nToaster,70\n")
    model = ScriptedModel([{"numbers": [1]}, *["The median is $4,321.77."] * 2])
    output = (await brief(db, source=tmp_path / "a.csv", model=model)).output
    assert (output["markets"][0]["now"]["median"], output["unmapped"]) == (20, ["Toaster"])
    assert output["summary_by"] == "code" and "4,321" not in output["brief"]


async def test_unclear_dates_need_a_setting_and_a_bad_row_is_not_called_gone(db, tmp_path):
    (file := tmp_path / "a.csv").write_text(
        "date,title,price\n01/03/2025,Kettle A,10\n01/03/2025,Kettle B,20\n"
        "02/03/2025,Kettle A,9\n02/03/2025,Kettle B,n/a\n"
    )
    assert "dates=day-first" in (await brief(db, source=file)).reason
    output = (await brief(db, source=file, dates="day-first")).output
    assert (output["day"], output["gone"], len(output["problems"])) == ("2025-03-02", [], 1)


async def test_history_comes_from_old_files_once_and_then_from_the_database(db, tmp_path):
    (file := tmp_path / "a.csv").write_text("date,title,price\n2025-03-01,Kettle,10\n")
    await brief(tmp_path / "earlier.db", source=file)
    (stored,) = tmp_path.rglob("2025-03-01.json")
    assert json.loads(stored.read_text())["listings"]
    file.write_text("date,title,price\n2025-03-02,Kettle,9\n")
    for _ in range(2):
        assert (await brief(db, source=file)).output["moves"][0]["was"] == 10
        shutil.rmtree(tmp_path / "competitors")


@pytest.mark.parametrize(
    ("old", "new", "list_price", "same"),
    [
        ("Arlo Kettle Cream", "Arlo Kettle Cream - SPRING SALE", None, True),
        ("Arlo Kettle Cream", "NEW! Arlo kettle cream (20% off)", None, True),
        ("Arlo Kettle Cream", "Cream Arlo Kettle", None, True),
        ("青禾电水壶1.7L", "【年货节】青禾电水壶1.7L 包邮", None, True),
        ("Arlo Steel Kettle | Xmas deal", "Arlo Steel Kettle | Last few", 50, True),
        ("Arlo Kettle", "Arlo Kettle bestseller", 50, True),
        ("Arlo Kettle", "Arlo Kettle Pro", None, False),
        ("Arlo Kettle 1.7L", "Arlo Kettle 1.2L", 50, False),
        ("Arlo Kettle - Cream", "Arlo Kettle - Black", None, False),
        ("Arlo Kettle - SALE", "Brio Kettle - SALE", 50, False),
    ],
)
def test_a_retitled_listing_is_told_from_another_product(old, new, list_price, same):
    old, new = (
        {"competitor": "A", "id": None, "list_price": list_price, "title": t} for t in (old, new)
    )
    assert bool(retitled([old], [new])) == same
    assert retitled([old], [new, dict(new)]) == retitled([old], [{**new, "competitor": "B"}]) == []


async def test_outliers_and_sold_out_listings_are_listed_and_in_no_figure(db, tmp_path):
    rows = ["Basic lamp,15,", "Desk lamp 40 cm,45,", "Arc lamp brass,90,", "Floor lamp,140,"]
    rows += ["Bulb for lamps,6,", "Lamp table oak,260,", "Wall lamp,4500,", "Clip lamp,9,sold out"]
    (file := tmp_path / "a.csv").write_text("\n".join(["title,price,availability", *rows]))
    output = (await brief(db, "lamps", source=file)).output
    now = output["markets"][0]["now"]
    assert (now["lowest"], now["highest"], now["listings"]) == (15, 140, 4)
    assert [row["price"] for row in output["outliers"] + output["unavailable"]] == [6, 260, 4500, 9]
    assert "Lamp table oak" in output["brief"] and "sold out" in output["brief"]


async def test_a_watched_category_reports_each_large_move_once(db, tmp_path, skip):
    file = tmp_path / "rivals.csv"
    rows = "date,seller,title,price\n"
    rows += "2025-03-01,Rival,Steel kettle,100\n2025-03-01,Rival,Glass kettle,100\n"
    rows += "2025-03-02,Rival,Steel kettle,80\n2025-03-02,Rival,Glass kettle,{}\n"
    async with build(db=db, source=file, watch="kettle", alert_over="10") as team:
        await team.scheduler.tick()
        alerts = []
        for price in (99, 99, 120):
            file.write_text(rows.format(price))
            skip(86_400)
            await team.scheduler.tick()
            run = await team.wait((await team.scheduled())[0].last_run)
            assert run.status == "done"
            alerts.append([event.message for event in await kinds(team, run, "alert")])
    [first], [], [third] = alerts
    assert "Steel kettle 100.00 → 80.00" in first and "Glass" not in first
    assert "(+20.0%)" in third and "Steel" not in third
