"""A shop's files, and the figures that come straight from them."""

from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

from kingpost.core.errors import ToolError
from kingpost.core.jsonish import Json
from kingpost.files import USUAL_NAMES
from kingpost.teams.parts.tables import CURRENCY, DATE, Column, Table, dated, read_table

SALES_DAYS = 7
USUAL_DAYS = 28
"""A clearance needs slow sales over this span too, since one quiet week may be a stock-out."""
ONLY_STORE = "main"

_ID = "product id, sku, sku id, item id, product code, 商品编号, 商品编码, 商品id, 货号, sku编码"
PRODUCT = Column(_ID, required=True)
_STORE = Column("store, shop, shop id, branch, 门店, 门店编号, 门店id, 店铺, 店铺id", whole=True)
PRODUCTS = {
    "store_id": _STORE,
    "product_id": PRODUCT,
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
    "incoming": Column(
        "in transit, inbound, incoming stock, 在途, 在途库存, 在途数量", "number", dispensable=True
    ),
    "on_order": Column("qty on order, 已订购", "number", dispensable=True),
    "arrives": Column(
        "eta, arrival date, expected date, due date, restock date, "
        "到货日期, 预计到货, 预计到货日期",
        "date",
        dispensable=True,
    ),
    "launched": Column(
        "launch date, first stocked, date added, listed on, 上架日期, 上架时间, 上市日期",
        "date",
        dispensable=True,
    ),
}
SALES = {
    "date": Column(f"{DATE}, order date, 销售日期", "date", True),
    "store_id": _STORE,
    "product_id": PRODUCT,
    "units": Column("units sold, quantity, qty, sold, 销量, 数量, 销售数量", "number", True),
}
TICKETS = {
    "date": Column(f"{DATE}, created, created at, 创建时间, 提交时间", "date", whole=True),
    "product_id": Column(_ID),
    "text": Column(", ".join(USUAL_NAMES["text"]), required=True),
}


def days_before(day: str, days: int) -> str:
    return (date.fromisoformat(day) - timedelta(days)).isoformat()


def days_between(first: str, last: str) -> int:
    return (date.fromisoformat(last) - date.fromisoformat(first)).days


def read_products(path: Path, day_first: bool | None) -> Table:
    """One row for each product in each store. Rows that contradict each other are all left out."""
    table, groups = read_table(path, dated(PRODUCTS, day_first)), defaultdict(list)
    for row in table.rows:
        row["store_id"] = row["store_id"] or ONLY_STORE
        on_order = row.pop("on_order")
        row["incoming"] = row["incoming"] or on_order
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
    """Give each product its "daily_sales" over the last week that the file covers, its
    "usual_sales" over four weeks, and the day that it was "first_sold", or "" if it never was."""
    rows = [row for row in sales.rows if row["date"] <= day]
    if not rows:
        raise ToolError(f"{sales.name} has no sales on or before {day}.")
    first, last = min(row["date"] for row in rows), max(row["date"] for row in rows)
    stores = {row["store_id"] for row in products.rows}
    implied = next(iter(stores)) if len(stores) == 1 else None
    sold: dict[tuple[str, str], list[Json]] = {
        (row["store_id"], row["product_id"]): [] for row in products.rows
    }
    for row in rows:
        if (key := (row["store_id"] or implied, row["product_id"])) in sold:
            sold[key].append(row)
        else:
            sales.refuse(row["line"], f"store and product {key} are not in {products.name}.")
    for row in products.rows:
        own = sold[row["store_id"], row["product_id"]]
        row["first_sold"] = min((sale["date"] for sale in own if sale["units"] > 0), default="")
        on_sale = min(row["launched"] or first, row["first_sold"] or last)
        for name, days in (("daily_sales", SALES_DAYS), ("usual_sales", USUAL_DAYS)):
            since = max(first, on_sale, days_before(last, days - 1))
            units = sum(sale["units"] for sale in own if sale["date"] >= since)
            row[name] = max(units, 0) / (days_between(since, last) + 1)
        # A sale in the file's first week says nothing of when the product came.
        if row["first_sold"] and days_between(first, row["first_sold"]) < SALES_DAYS:
            row["first_sold"] = None
    products.problems += sales.problems


def stock_risk(products: Table, day: str, hours: float) -> Json:
    """What runs out within `hours` at its rate of sale, soonest first, and what would but for a
    delivery that is due in time."""
    at_risk, covered = list[Json](), list[Json]()
    for row in products.rows:
        stock, rate = row["stock"], row["daily_sales"]
        if rate is None:
            products.refuse(row["line"], "no daily sales are given, so its risk is unknown.")
        if stock <= 0 or (rate and stock * 24 <= hours * rate):
            left = round(stock * 24 / rate, 1) if stock > 0 else 0
            in_time = row["arrives"] and 0 <= days_between(day, row["arrives"]) * 24 < left
            enough = in_time and (stock + (row["incoming"] or 0)) * 24 > hours * rate
            shown = ("store_id", "product_id", "name", "stock", "incoming", "arrives")
            (covered if enough else at_risk).append(
                {key: row[key] for key in shown}
                | {"daily_sales": rate and round(rate, 1), "hours_left": left}
            )
    at_risk.sort(key=lambda row: row["hours_left"])
    found = {"at_risk": at_risk, "covered": covered}
    return {**found, "products": products.rows, "problems": products.problems}
