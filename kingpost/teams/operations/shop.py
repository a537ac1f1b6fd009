"""A shop's files, and the figures that come straight from them."""

from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

from kingpost.core.errors import ToolError
from kingpost.core.recording import Json
from kingpost.files import USUAL_NAMES
from kingpost.teams.parts.money import change, exact, percent, same_currency
from kingpost.teams.parts.sources import file_table
from kingpost.teams.parts.tables import CURRENCY, DATE, Column, Table

SALES_DAYS = 7
FRESH_DAYS = 2
"""Competitor prices that are older than this are reported, and change no price."""
ONLY_STORE = "main"

_ID = "product id, sku, sku id, item id, product code, 商品编号, 商品编码, 商品id, 货号, sku编码"
_PRODUCT = Column(_ID, required=True)
_STORE = Column("store, shop, shop id, branch, 门店, 门店编号, 门店id, 店铺, 店铺id", whole=True)
PRODUCTS = {
    "store_id": _STORE,
    "product_id": _PRODUCT,
    "name": Column("product, product name, item, title, 商品, 商品名称, 名称, 品名"),
    "price": Column("our price, unit price, selling price, 售价, 价格, 单价, 现价", "price", True),
    "cost": Column("unit cost, cost price, 成本, 成本价, 进价", "number"),
    "currency": CURRENCY,
    "stock": Column(
        "on hand, in stock, inventory, quantity, qty, 库存, 库存数量, 库存量", "number", True
    ),
    "daily_sales": Column(
        "sales per day, units per day, avg daily sales, average daily sales, 日均销量, 日销量",
        "number",
    ),
}
SALES = {
    "date": Column(f"{DATE}, order date, 销售日期", "date", True),
    "store_id": _STORE,
    "product_id": _PRODUCT,
    "units": Column("units sold, quantity, qty, sold, 销量, 数量, 销售数量", "number", True),
}
PRICES = {
    "date": Column(DATE, "date", True),
    "product_id": _PRODUCT,
    "competitor": Column("competitor name, rival, seller, 竞争对手, 竞品, 对手, 竞店", whole=True),
    "price": Column("competitor price, their price, 价格, 售价, 竞品价格, 竞品价", "price", True),
    "currency": CURRENCY,
}
TICKETS = {
    "date": Column(f"{DATE}, created, created at, 创建时间, 提交时间", "date", whole=True),
    "product_id": Column(_ID),
    "text": Column(", ".join(USUAL_NAMES["text"]), required=True),
}


def days_before(day: str, days: int) -> str:
    return (date.fromisoformat(day) - timedelta(days)).isoformat()


def read_products(path: Path) -> Table:
    """One row for each product in each store. Rows that contradict each other are all left out."""
    table, groups = file_table(path, PRODUCTS), defaultdict(list)
    for row in table.rows:
        row["store_id"] = row["store_id"] or ONLY_STORE
        groups[row["store_id"], row["product_id"]].append(row)
    table.rows = []
    for first, *others in groups.values():
        if any({**row, "line": 0} != {**first, "line": 0} for row in others):
            for row in (first, *others):
                table.refuse(row["line"], "another row has other figures for the same product.")
        elif min(first["cost"] or 0, first["daily_sales"] or 0) < 0:
            table.refuse(first["line"], "its cost or its daily sales are below 0.")
        else:
            table.rows.append(first)
    if not table.rows:
        raise ToolError(" ".join([f"{path} has no usable product.", *table.problems[:1]]))
    return table


def with_sales(products: Table, sales: Table, day: str) -> None:
    """Set each product's daily sales to its mean over the last week that the file covers."""
    rows = [row for row in sales.rows if row["date"] <= day]
    if not rows:
        raise ToolError(f"{sales.name} has no sales on or before {day}.")
    last = max(row["date"] for row in rows)
    first = max(min(row["date"] for row in rows), days_before(last, SALES_DAYS - 1))
    span = (date.fromisoformat(last) - date.fromisoformat(first)).days + 1
    stores = {row["store_id"] for row in products.rows}
    implied = next(iter(stores)) if len(stores) == 1 else None
    sold = {(row["store_id"], row["product_id"]): 0.0 for row in products.rows}
    for row in rows:
        if (key := (row["store_id"] or implied, row["product_id"])) not in sold:
            sales.refuse(row["line"], f"store and product {key} are not in {products.name}.")
        elif row["date"] >= first:
            sold[key] += row["units"]
    for row in products.rows:
        row["daily_sales"] = max(sold[row["store_id"], row["product_id"]], 0) / span
    products.problems += sales.problems


def stock_risk(products: Table, hours: float) -> Json:
    """What runs out within `hours` at its usual rate of sale, soonest first."""
    at_risk = []
    for row in products.rows:
        rate = row["daily_sales"]
        if rate is None:
            products.refuse(row["line"], "no daily sales are given, so its risk is unknown.")
        if row["stock"] <= 0 or (rate and row["stock"] * 24 <= hours * rate):
            left = round(row["stock"] * 24 / rate, 1) if row["stock"] > 0 else 0
            about = {key: row[key] for key in ("store_id", "product_id", "name", "stock")}
            at_risk.append({**about, "daily_sales": rate and round(rate, 1), "hours_left": left})
    at_risk.sort(key=lambda row: row["hours_left"])
    return {"at_risk": at_risk, "products": products.rows, "problems": products.problems}


def price_moves(prices: Table, products: Table, day: str, least: float) -> Json:
    """Each competitor's newest prices on or before `day`, against the ones before them."""
    ours = {row["product_id"]: row for row in products.rows}
    series: dict[tuple[str, str], dict[str, Json]] = defaultdict(dict)
    newest: dict[str, str] = {}
    clashes = set()
    for row in prices.rows:
        if row["product_id"] not in ours:
            prices.refuse(row["line"], f'"{row["product_id"]}" is not in {products.name}.')
        elif row["date"] <= day:
            key = row["product_id"], row["competitor"] or ""
            newest[key[1]] = max(newest.get(key[1], ""), row["date"])
            if (other := series[key].setdefault(row["date"], row))["price"] != row["price"]:
                prices.refuse(row["line"], f"line {other['line']} has another price for that day.")
                clashes.add((key, row["date"]))
    moves, ignored = [], 0
    for key, by_day in series.items():
        days = sorted(by_day)[-2:]
        if len(days) < 2 or days[1] != newest[key[1]] or any((key, d) in clashes for d in days):
            continue
        old, new = (by_day[each] for each in days)
        if not same_currency(old, new):
            prices.refuse(new["line"], f"its currency is not that of line {old['line']}.")
        elif abs(change(old["price"], new["price"])) < exact(least):
            ignored += old["price"] != new["price"]
        elif old["price"] != new["price"]:
            moves.append(
                {"product_id": key[0], "name": ours[key[0]]["name"], "competitor": key[1]}
                | {"date": new["date"], "old": old["price"], "new": new["price"]}
                | {"currency": new["currency"] or old["currency"]}
                | {"percent": percent(old["price"], new["price"])}
            )
    moves.sort(key=lambda move: -abs(move["percent"]))
    as_of = max(newest.values(), default=None)
    return {"as_of": as_of, "moves": moves, "ignored": ignored, "problems": prices.problems}
