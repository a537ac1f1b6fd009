"""Competitors' listings: their columns, and which of them are current and in a category."""

from collections import defaultdict

from kingpost.core.jsonish import Json
from kingpost.teams.competitors.categories import Categories
from kingpost.teams.parts.availability import AVAILABILITY, mark_available
from kingpost.teams.parts.tables import CURRENCY, DATE, Column, Table

_ID = "listing id, product id, item id, sku, asin, 商品编号, 商品id, 编号, 货号"
DETAILS = {
    "price": Column("sale price, current price, 价格, 售价, 现价, 促销价, 到手价", "price"),
    "list_price": Column(
        "original price, regular price, compare at price, was, rrp, msrp, 原价, 划线价, 吊牌价",
        "number",
    ),
    "currency": CURRENCY,
}
DETAILS_FILE = {"id": Column(_ID, required=True), **DETAILS}
LISTINGS = {
    "date": Column(DATE, "date", whole=True),
    "competitor": Column("seller, shop, store, retailer, vendor, 竞争对手, 店铺, 商家, 卖家"),
    "id": Column(_ID),
    "title": Column(
        "name, product, product name, product title, item, 标题, 商品, 商品名称, 商品标题, 名称",
        required=True,
    ),
    "category": Column("type, product type, 类别, 分类, 类目, 品类"),
    "url": Column("details, details url, detail url, link, 链接, 详情链接"),
    **AVAILABILITY,
    **DETAILS,
}


def key_of(listing: Json) -> tuple[str, str]:
    return listing.get("competitor") or "", listing.get("id") or listing.get("title", "")


def sort_out(table: Table, categories: Categories, category: str, today: str) -> Json:
    """A category's listings on each competitor's newest day, and on its day before that."""
    mark_available(table)
    days = defaultdict(set)
    for row in table.rows:
        row["date"] = row["date"] or today
        days[row["competitor"]].add(row["date"])
    last_two = {competitor: sorted(seen, reverse=True)[:2] for competitor, seen in days.items()}
    groups = defaultdict(list)
    for row in table.rows:
        if row["date"] in last_two[row["competitor"]]:
            groups[row["date"], key_of(row)].append(row)
    found: Json = {"listings": [], "earlier": [], "unmapped": [], "unavailable": []}
    found["unseen"] = [key_of(cells) for cells in table.faulty]
    for row, *others in groups.values():
        if any(other["price"] != row["price"] for other in others):
            for each in (row, *others):
                table.refuse(each["line"], "another row has another price for the same listing.")
            found["unseen"].append(key_of(row))
            continue
        fits = categories.of(row["title"], row["category"])
        current = row["date"] == last_two[row["competitor"]][0]
        if fits and category not in fits:
            continue
        row["doubtful"] = fits == [category] and categories.doubtful(category, row["title"])
        if current and not row["available"]:
            found["unseen"].append(key_of(row))
            if fits == [category]:
                shown = ("competitor", "id", "title", "price", "currency", "availability")
                found["unavailable"].append({key: row[key] for key in shown})
        elif not current:
            found["earlier"].append({**row, "fits": fits == [category]})
        elif fits == [category]:
            found["listings"].append(row)
        else:
            found["unmapped"].append({**row, "out": categories.rules_out(category, row["title"])})
    day = max((seen[0] for seen in last_two.values()), default=today)
    return {**found, "category": category, "day": day, "problems": table.problems}


def join_details(listings: Table, details: Table) -> None:
    """Give the listings that have no price the one that a table of details has for their id."""
    by_id: dict[str, Json | None] = {}
    for row in details.rows:
        first = by_id.setdefault(row["id"], row)
        if first is None or first["price"] != row["price"]:
            details.refuse(row["line"], f'an earlier row has another price for "{row["id"]}".')
            by_id[row["id"]] = None
    newest: dict[str, str] = {}
    for row in listings.rows:
        newest[row["competitor"]] = max(newest.get(row["competitor"], ""), row["date"] or "")
    for row in listings.rows:
        current = (row["date"] or "") == newest[row["competitor"]]
        if current and not row["price"] and (found := by_id.get(row["id"])):
            row |= {key: found[key] for key in DETAILS if found[key]}
    listings.problems += details.problems


def as_list(body: bytes) -> bytes:
    """One listing's JSON as a table of one row, so that no list inside it is taken for the rows."""
    return b"[" + body + b"]" if body.lstrip().startswith(b"{") else body
