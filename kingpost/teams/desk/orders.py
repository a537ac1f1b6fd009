"""The shop's orders, and whose they are."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from unicodedata import normalize

from kingpost.core.errors import KingpostError
from kingpost.files import (
    USUAL_NAMES,
    day_first_in,
    decimal_mark_in,
    parse_amount,
    parse_date,
    read_rows,
    usual,
)
from kingpost.files.columns import Columns

UNKNOWN = "unknown"
COLUMNS = {
    **usual("order_id", "customer_id", "email", "item", "amount", "currency", "status"),
    "customer": (*USUAL_NAMES["customer"], "name"),
    "delivered": (
        "delivered on",
        "delivered at",
        "delivery date",
        "签收日期",
        "签收时间",
        "送达日期",
    ),
    "days_since_delivery": ("签收天数",),
    "carrier": ("courier", "快递公司", "物流公司"),
    "tracking": ("tracking number", "tracking no", "运单号", "快递单号", "物流单号"),
}
_STATUSES = {
    "processing": "paid, pending, unshipped, not shipped, unfulfilled, confirmed, packed, "
    "awaiting shipment, 待发货, 未发货, 已付款, 已支付, 处理中, 备货中, 等待卖家发货",
    "shipped": "in transit, dispatched, despatched, sent, fulfilled, out for delivery, on the way, "
    "已发货, 运输中, 派送中, 配送中, 待收货, 已揽收, 在途, 卖家已发货, 等待买家确认收货",
    "delivered": "completed, complete, received, signed for, 已签收, 签收, 已送达, 已完成, 已收货, "
    "已妥投, 妥投, 交易成功, 交易完成",
    "lost": "lost in transit, parcel lost, 丢件, 已丢件, 已丢失, 丢失, 包裹丢失, 遗失",
    "returned": "return received, 已退货, 已退回, 退货完成, 退货已入库",
    "refunded": "fully refunded, refund issued, 已退款, 退款成功, 退款完成, 已全额退款",
    "cancelled": "canceled, voided, 已取消, 已关闭, 交易关闭",
}
# Names that mean a column only in a file that has no better one, likeliest first.
_LESSER = {
    "order_id": "id, 编号, 单号, 主订单编号, reference, ref, number",
    "amount": "grand total, total paid, total price, order value, 买家实际支付金额, 实付款, "
    "支付金额, 付款金额, 总金额, 合计",
    "status": "delivery status, shipping status, shipment status, fulfillment status, "
    "fulfilment status, 交易状态, 物流状态, 配送状态, 发货状态",
    "delivered": "date delivered, delivered date, received on, 送达时间, 确认收货时间, 收货时间, "
    "收货日期, 妥投时间",
    "customer": "billing name, shipping name, recipient, 收货人, 收货人姓名, 收件人, 买家昵称, "
    "买家会员名",
    "email": "buyer email, billing email, 买家邮箱",
    "item": "product title, description, 商品标题, 宝贝标题, 品名",
}
_STATUS = {word: status for status, words in _STATUSES.items() for word in words.split(", ")}
_CURRENCY = re.compile(r"[A-Z]{3}|[A-Z]{0,2}\$|[¥￥€£₹₩元]")
_IDENTITY = ("customer_id", "email", "customer")

Standing = Literal["theirs", "unproven", "not theirs"]


def _key(text: str) -> str:
    return " ".join(normalize("NFKC", text).casefold().lstrip("#").split())


@dataclass(frozen=True, slots=True)
class Order:
    facts: Mapping[str, Any]
    """What its owner may be told. What the file lacks, or holds unreadably, is "unknown"."""
    owner: Mapping[str, str]
    faults: tuple[str, ...] = ()

    def standing(self, sender: Mapping[str, str]) -> Standing:
        """The strongest identifier that both sides have decides."""
        for field in _IDENTITY:
            if self.owner.get(field) and sender.get(field):
                return "theirs" if self.owner[field] == _key(sender[field]) else "not theirs"
        return "unproven" if self.owner else "theirs"


class Orders:
    """An orders file, held in memory."""

    def __init__(self, path: Path | None) -> None:
        rows = _rows(path) if path else []
        mark = decimal_mark_in({row["amount"] for row in rows if row.get("amount")})
        day_first = day_first_in({row["delivered"] for row in rows if row.get("delivered")})
        parsers: dict[str, Callable[[Any], Any]] = {
            "amount": lambda cell: float(round(parse_amount(cell, decimal_mark=mark), 2)),
            "delivered": lambda cell: parse_date(cell, day_first=day_first).isoformat(),
            "days_since_delivery": lambda cell: int(parse_amount(cell)),
        }
        self._orders: dict[str, Order] = {}
        for row in rows:
            order = _order(row, parsers)
            key = _key(order.facts["order_id"])
            if self._orders.setdefault(key, order) != order:
                raise KingpostError(
                    f'{path} has two different rows for the order "{row["order_id"]}". '
                    "Give each order one row, with its total."
                )
        owners = [order.owner for order in self._orders.values()]
        self._people = {owner[f] for owner in owners for f in ("customer", "email") if f in owner}

    def __iter__(self) -> Iterator[Order]:
        return iter(self._orders.values())

    def get(self, order_id: str) -> Order | None:
        return self._orders.get(_key(order_id))

    def people_in(self, text: str, allowed: Iterable[str]) -> list[str]:
        """The customers whom a text names, by name or email, other than within `allowed`."""
        text = _key(text)
        words = re.findall(r"[^\W\u3400-\u9fff]+(?:[-.@+][^\W\u3400-\u9fff]+)*", text)
        found = {" ".join(words[at : at + n]) for at in range(len(words)) for n in (1, 2, 3, 4)}
        for run in re.findall(r"[\u3400-\u9fff]+", text):
            found |= {run[at : at + n] for at in range(len(run)) for n in (2, 3, 4)}
        own = [_key(words) for words in allowed]
        return sorted(name for name in found & self._people if not any(name in o for o in own))


def _rows(path: Path) -> list[dict[str, Any]]:
    columns = dict(COLUMNS)
    first = next(read_rows(path, columns=columns), None)
    headers = list(first.values) if first else []
    for name in _LESSER.keys() - headers:
        for lesser in _LESSER[name].split(", "):
            if name in Columns({name: [lesser]}, (), {}).names(headers):
                columns[name] = (*COLUMNS[name], lesser)
                break
    rows = []
    for row in read_rows(path, columns=columns, required=["order_id"]):
        if row.problem:
            raise KingpostError(f"{path}: {row.problem}")
        cells = {k: v for k, v in row.values.items() if k in COLUMNS and v not in (None, "")}
        if "order_id" in cells:
            rows.append({k: v if isinstance(v, int | float) else str(v) for k, v in cells.items()})
    return rows


def _order(row: Mapping[str, Any], parsers: Mapping[str, Callable[[Any], Any]]) -> Order:
    facts: dict[str, Any] = {name: UNKNOWN for name in COLUMNS if name not in _IDENTITY}
    faults = []
    for name in facts.keys() & row.keys():
        try:
            facts[name] = parsers.get(name, str)(row[name])
        except KingpostError as error:
            faults.append(f"In the orders file, {name}: {error}")
    status = _key(facts["status"]).replace("_", " ").replace("-", " ")
    facts["status"] = _STATUS.get(status, status)
    if "currency" not in row and (sign := _CURRENCY.search(str(row.get("amount", "")))):
        facts["currency"] = sign[0]
    owner = {field: _key(str(row[field])) for field in _IDENTITY if field in row}
    return Order(facts, owner, tuple(sorted(faults)))
