"""Price bands and discounts, now and before. Each currency is compared only with itself."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from statistics import mean, median, quantiles

from kingpost.core.jsonish import Json
from kingpost.teams.competitors.listings import key_of
from kingpost.teams.competitors.matching import outliers, retitled
from kingpost.teams.parts.money import cents, change, exact, percent
from kingpost.teams.parts.prose import plain_text, speaker, table


def compare(
    now: list[Json], before: list[Json], bands: Sequence[float], unseen: list[Sequence[str]]
) -> Json:
    """`unseen` are the keys of listings with no usable row today, which count on neither side."""
    skipped = set(map(tuple, unseen))
    before = [row for row in before if row["price"] and key_of(row) not in skipped]
    old, new = ({key_of(row): row for row in rows} for rows in (before, now))
    gone = [row for key, row in old.items() if key not in new]
    for was, row in retitled(gone, [row for key, row in new.items() if key not in old]):
        old[key_of(row)] = old.pop(key_of(was))
    pairs = [(old[key], row) for key, row in new.items() if key in old]
    moves = [
        {**_brief(row), "was": was["price"], "percent": percent(was["price"], row["price"])}
        | ({"was_titled": was["title"]} if was["title"] != row["title"] else {})
        for was, row in pairs
        if was["currency"] == row["currency"] and was["price"] != row["price"]
    ]
    (now, far), (before, _) = _without_outliers(now), _without_outliers(before)
    usual = {id(row) for row in before}
    markets = []
    for currency in sorted({row["currency"] for row in now}):
        ours, then = ([r for r in rows if r["currency"] == currency] for rows in (now, before))
        edges = sorted(set(bands)) or _thirds(then or ours)
        figures = {"now": _figures(ours, edges), "before": _figures(then, edges) if then else None}
        markets.append({"currency": currency, "bands": _names(edges), **figures})
    return {
        "markets": markets,
        "moves": sorted(moves, key=lambda move: -abs(move["percent"])),
        "new": [_brief(row) for row in now if old and key_of(row) not in old],
        "gone": [_brief(row) for key, row in old.items() if key not in new and id(row) in usual],
        "outliers": list(map(_brief, far)),
    }


def _without_outliers(rows: list[Json]) -> tuple[list[Json], list[Json]]:
    currencies = sorted({row["currency"] for row in rows})
    far = [row for c in currencies for row in outliers([r for r in rows if r["currency"] == c])]
    keys = set(map(key_of, far))
    return [row for row in rows if key_of(row) not in keys], far


def _brief(row: Json) -> Json:
    return {key: row[key] for key in ("competitor", "id", "title", "price", "currency")}


def _thirds(rows: list[Json]) -> list[float]:
    if len(rows) < 3:
        return []
    cuts = quantiles([row["price"] for row in rows], n=3, method="inclusive")
    return sorted({float(f"{cut:.2g}") for cut in cuts})


def _names(edges: Sequence[float]) -> list[str]:
    shown = [f"{edge:.12g}" for edge in edges]
    if not shown:
        return ["> 0"]
    return [f"0–{shown[0]}", *(f"{a}–{b}" for a, b in pairwise(shown)), f"{shown[-1]}+"]


def _figures(rows: list[Json], edges: Sequence[float]) -> Json:
    prices = [row["price"] for row in rows]
    counts = [0] * (len(edges) + 1)
    for price in prices:
        counts[bisect_right(edges, price)] += 1
    listed = [row for row in rows if row["list_price"]]
    cuts = [-change(r["list_price"], r["price"]) for r in listed if r["list_price"] > r["price"]]
    return {
        "listings": len(rows),
        "lowest": min(prices),
        "median": cents(median(map(exact, prices))),
        "highest": max(prices),
        "in_band": counts,
        # With no list prices at all, nothing is known of discounts.
        "discounted": len(cuts) if listed else None,
        "mean_discount": float(round(mean(cuts), 1)) if cuts else None,
    }


def headline(brief: Json, chinese: bool) -> str:
    down = sum(move["was"] > move["price"] for move in brief["moves"])
    up, new, since = len(brief["moves"]) - down, len(brief["new"]), brief["compared_with"]
    if not since:
        return "没有更早的记录可供比较。" if chinese else "There is no earlier day to compare with."
    if chinese:
        return f"与 {since} 相比：降价 {down} 款，涨价 {up} 款，新上架 {new} 款。"
    return f"Since {since}: {down} cheaper, {up} dearer, {new} new."


def render(brief: Json, chinese: bool) -> str:
    say = speaker(chinese)

    def listed(rows: list[Json]) -> list[list[object]]:
        return [[r["competitor"], r["title"], f"{r['price']:.2f} {r['currency']}"] for r in rows]

    name, day = plain_text(brief["category"]), brief["day"]
    parts = [say(f"# Competitors: {name}, {day}", f"# 竞品简报：{name}，{day}"), brief["summary"]]
    for market in brief["markets"]:
        labels = [
            *say("Listings, Lowest, Median, Highest", "商品数, 最低价, 中位价, 最高价").split(", "),
            *(say(f"Priced {band}", f"价格带 {band}") for band in market["bands"]),
            *say("On discount, Mean discount", "打折商品数, 平均折扣幅度").split(", "),
        ]
        columns = [_column(market[when], len(labels)) for when in ("now", "before")]
        head = say("Figure, Now, Before", "指标, 本期, 上期")
        parts.append(f"{say('## Prices', '## 价格')} {plain_text(market['currency'])}".strip())
        parts.append(table(head, zip(labels, *columns, strict=True), chinese))
    head = say("Competitor, Listing, Price", "竞争对手, 商品, 价格")
    if far := brief["outliers"]:
        parts.append(say("## Outliers, left out of the figures", "## 价格异常，未计入统计"))
        parts.append(table(head, listed(far), chinese))
    if sold_out := brief["unavailable"]:
        parts.append(
            say("## Not shown in stock, left out of the figures", "## 未显示有货，未计入统计")
        )
        rows = ([r["competitor"], r["title"], r["price"], r["availability"]] for r in sold_out)
        parts.append(table(head + say(", Availability", ", 库存状态"), rows, chinese))
    if brief["compared_with"]:
        moves = (
            [*row, f"{move['was']:.2f}", f"{move['percent']:+.1f}%"]
            for row, move in zip(listed(brief["moves"]), brief["moves"], strict=True)
        )
        parts += [
            say("## Price moves", "## 价格变动"),
            table(head + say(", Was, Change", ", 上期, 变动"), moves, chinese),
            say("## New", "## 新上架"),
            table(head, listed(brief["new"]), chinese),
            say("## Gone", "## 已下架"),
            table(head, listed(brief["gone"]), chinese),
        ]
    gaps = [len(brief[key]) for key in ("no_details", "unmapped", "problems")]
    if any(gaps):
        words = say(
            "Left out: {} with no details, {} in no category, {} bad rows. See {}.json.",
            "未计入：缺少详情 {} 款，未归类 {} 款，数据有误 {} 行。详见 {}.json。",
        )
        parts.append(words.format(*gaps, day))
    return "\n\n".join(parts) + "\n"


def _column(figures: Json | None, size: int) -> list[object]:
    if figures is None:
        return [None] * size
    prices = (f"{figures[key]:.2f}" for key in ("lowest", "median", "highest"))
    cut = figures["mean_discount"] and f"{figures['mean_discount']}%"
    return [figures["listings"], *prices, *figures["in_band"], figures["discounted"], cut]
