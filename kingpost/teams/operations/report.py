"""The day's report as Markdown, and the check that it names only what exists."""

import re
from collections.abc import Iterable

from kingpost.core.jsonish import Json
from kingpost.teams.operations.themes import OTHER
from kingpost.teams.parts.prose import speaker, table

_TOKEN = re.compile(r"[A-Za-z0-9]+(?:[-_][A-Za-z0-9]+)*")
_NAMED = re.compile(
    r"(?:\b(?:store|product|sku)[ #]{1,2}|(?:门店|商品) ?#?)([A-Za-z_-]{0,20}\d[A-Za-z0-9_-]*)",
    re.IGNORECASE,
)
_WORDS = {
    "match": ("match a cut", "跟进降价"),
    "clearance": ("clearance", "清仓"),
    "applied": ("applied", "已执行"),
    "advice": ("advice only", "仅为建议"),
    "expired": ("advice only: not approved in time", "仅为建议：审批超时"),
    "rejected": ("rejected", "已驳回"),
    "declined": ("not proposed: rejected in the last week", "未再提出：一周内已被驳回"),
    "failed": ("not made", "未能执行"),
    "short": ("hold: stock is short", "维持：库存不足"),
    "margin": ("hold: no margin left", "维持：已无利润空间"),
    "stale": ("advice only: the competitor's price is old", "仅为建议：竞品价格已过时"),
    "unavailable": ("hold: the competitor does not show it in stock", "维持：竞品未显示有货"),
    "implausible": ("hold: the competitor's price fell by over half", "维持：竞品降价过半，请核实"),
    "young": ("hold: the product is new", "维持：新品"),
    "unsold": ("hold: it has never sold, and may be new", "维持：尚无销量，可能是新品"),
}


def gather(found: Json) -> Json:
    """The report's figures, from the results of the steps before it."""
    day, advice, tickets = found["day"]["day"], found["advice"], found["tickets"]
    names = {
        (row["store_id"], row["product_id"]): row["name"] for row in found["stock"]["products"]
    }
    changed = [
        {**entry, "name": names[key], "status": "applied"}
        for entry in advice["changed"]
        if (key := (entry["store_id"], entry["product_id"])) in names
    ]
    actions = [*(entry for entry in changed if entry["day"] == day), *found["act"], *advice["held"]]
    lost = [] if "themes" in tickets else [f"tickets: {tickets['reason']}"]
    problems = [
        p for step in ("stock", "prices", "tickets") for p in found[step].get("problems", ())
    ]
    return {
        "day": day,
        "price_moves": found["prices"]["moves"],
        "price_gaps": found["prices"].get("gaps", []),
        "stock_risk": found["stock"]["at_risk"],
        "stock_covered": found["stock"].get("covered", []),
        "themes": tickets.get("themes", []),
        "actions": [{k: v for k, v in a.items() if k not in ("cost", "worth")} for a in actions],
        "last_week": [entry for entry in changed if entry["day"] < day],
        "problems": lost + problems,
        "missing": ["tickets"] if lost else [],
        "inputs": found["day"]["inputs"],
    }


def names_in(found: Json) -> list[str]:
    """Every id and name that the shop's files vouch for."""
    rows = [
        *found["stock"]["products"],
        *found["prices"]["moves"],
        *found["prices"].get("gaps", ()),
    ]
    keys = ("store_id", "product_id", "name", "competitor")
    return [row[key] for row in rows for key in keys if row.get(key)]


def unknown_ids(text: str, known: Iterable[str]) -> list[str]:
    """What a text calls a store or product, or spells like one, that is not among `known`."""
    tokens = {token for name in known for token in _TOKEN.findall(name)}
    shapes = {_shape(token) for token in tokens if re.search(r"[A-Za-z].*\d", token)}
    named = [token for token in _TOKEN.findall(text) if _shape(token) in shapes]
    return sorted({*named, *_NAMED.findall(text)} - tokens)


def _shape(token: str) -> str:
    return re.sub(r"\d+", "0", token)


def headline(report: Json, chinese: bool) -> str:
    moves, short = len(report["price_moves"]), len(report["stock_risk"])
    applied = sum(action["status"] == "applied" for action in report["actions"])
    if chinese:
        return f"竞品调价 {moves} 项，缺货风险 {short} 项，已调价 {applied} 项。"
    return f"Competitor moves: {moves}. At risk of running out: {short}. Prices changed: {applied}."


def render(report: Json, results: Json, least: float, hours: float, chinese: bool) -> str:
    say = speaker(chinese)

    def grid(english: str, in_chinese: str, rows: list[Json], *keys: str) -> str:
        cells = ([_cell(key, row.get(key), chinese) for key in keys] for row in rows)
        return table(say(english, in_chinese), cells, chinese)

    def stock(rows: list[Json]) -> str:
        return grid(
            "Store, Product, Name, Stock, Sold a day, Hours left, In transit, Due",
            "门店, 商品, 名称, 库存, 日均销量, 剩余小时, 在途, 预计到货",
            rows,
            *("store_id", "product_id", "name", "stock", "daily_sales", "hours_left"),
            *("incoming", "arrives"),
        )

    def gap(found: Json | None) -> str:
        if not found or not (found.get("as_of") or found.get("tickets")):
            return say("Data missing: there is none for this day.", "数据缺失：没有当天的数据。")
        return ""

    day, prices, tickets = report["day"], results["prices"], results["tickets"]
    parts = [say(f"# Shop report for {day}", f"# {day} 运营日报"), report["summary"]]
    parts.append(say("## Competitor price moves", "## 竞品价格变动"))
    if not gap(prices):
        as_of, ignored = prices["as_of"], prices["ignored"]
        parts.append(
            say(
                f"As of {as_of}. Moves under {least:g}% that are left out: {ignored}.",
                f"截至 {as_of}。已忽略 {ignored} 项小于 {least:g}% 的变动。",
            )
        )
    parts += [
        gap(prices)
        or grid(
            "Product, Name, Competitor, Was, Now, Change, In stock",
            "商品, 名称, 竞争对手, 原价, 现价, 变动, 有货",
            report["price_moves"],
            *("product_id", "name", "competitor", "old", "new", "percent", "available"),
        ),
        say("## Standing price gaps", "## 持续价差"),
        gap(prices)
        or grid(
            "Store, Product, Name, Competitor, Ours, Theirs, Gap, Since",
            "门店, 商品, 名称, 竞争对手, 本店价, 竞品价, 价差, 起始日期",
            report["price_gaps"],
            *("store_id", "product_id", "name", "competitor", "ours", "theirs", "percent", "since"),
        ),
        say(f"## Out of stock within {hours:g} hours", f"## {hours:g} 小时内的缺货风险"),
        stock(report["stock_risk"]),
    ]
    if covered := report["stock_covered"]:
        parts += [
            say("Low, with a delivery due in time:", "库存偏低，但补货可及时到达："),
            stock(covered),
        ]
    parts.append(say("## Ticket themes", "## 工单主题"))
    if not gap(tickets):
        count, alone, as_of = tickets["tickets"], tickets["alone"], tickets["as_of"] or day
        parts.append(
            say(
                f"Tickets of {as_of}: {count}. Like no other: {alone}.",
                f"{as_of} 共 {count} 张工单，其中 {alone} 张未归类。",
            )
        )
    parts += [
        gap(tickets)
        or grid(
            "Tickets, A typical one, Products",
            "工单数, 典型内容, 相关商品",
            report["themes"],
            *("tickets", "example", "products"),
        ),
        say("## Promotion advice", "## 促销建议"),
        grid(
            "Store, Product, Name, Kind, Price, Proposed, Outcome",
            "门店, 商品, 名称, 类型, 现价, 建议价, 结果",
            report["actions"],
            *("store_id", "product_id", "name", "kind", "old", "new", "status"),
        ),
        say("## Prices changed in the last week", "## 过去一周的调价"),
        grid(
            "Day, Store, Product, Was, Now",
            "日期, 门店, 商品, 原价, 新价",
            report["last_week"],
            *("day", "store_id", "product_id", "old", "new"),
        ),
    ]
    if count := len(report["problems"]):
        parts.append(
            say(
                f'Problems in the data: {count}. They are listed under "problems" in {day}.json.',
                f'数据中有 {count} 处问题，详见 {day}.json 的 "problems"。',
            )
        )
    return "\n\n".join(parts) + "\n"


def _cell(key: str, value: object, chinese: bool) -> object:
    if key in ("kind", "status"):
        return _WORDS[str(value)][chinese]
    if key == "available":
        return "" if value in (True, None) else "否" if chinese else "no"
    if key == "example" and value == OTHER and chinese:
        return "其他"
    if isinstance(value, list):
        return ", ".join(value)
    if isinstance(value, int | float):
        if key == "percent":
            return f"{value:+.1f}%"
        return f"{value:.2f}" if key in ("old", "new", "ours", "theirs") else f"{value:.12g}"
    return value
