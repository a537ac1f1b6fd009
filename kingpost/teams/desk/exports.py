"""A shop's export of orders, as one record for each order."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kingpost.checks.walking import fold
from kingpost.core.errors import KingpostError
from kingpost.core.validation import is_number
from kingpost.files import read_rows, usual
from kingpost.files.columns import Columns

COLUMNS = {
    **usual("order_id", "customer_id", "email", "item", "amount", "currency", "status", "customer"),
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
IDENTITY = ("customer_id", "email", "customer")
"""What tells customers apart, the strongest first."""

# Columns that say more of an order than its status does.
_FURTHER = {
    "parcel": ("delivery status", "shipping status", "shipment status", "物流状态", "配送状态"),
    "payment": ("financial status", "payment status", "支付状态", "付款状态"),
    "return": ("return status", "退货状态"),
    "cancelled at": ("canceled at",),
}
# Names that mean a column only in a file that has no better one, likeliest first.
_LESSER = {
    "order_id": "order name, id, 编号, 单号, 主订单编号, reference, ref, number",
    "amount": "grand total, total paid, total price, order value, 买家实际支付金额, 实付款, "
    "支付金额, 付款金额, 总金额, 合计",
    "status": "fulfillment status, fulfilment status, 交易状态, 发货状态",
    "delivered": "date delivered, delivered date, received on, 送达时间, 确认收货时间, 收货时间, "
    "收货日期, 妥投时间",
    "customer": "billing name, shipping name, name, 买家会员名, 买家昵称, recipient, 收货人, "
    "收货人姓名, 收件人",
    "email": "buyer email, billing email, 买家邮箱",
    "item": "lineitem name, product title, description, 商品标题, 宝贝标题, 品名",
    "carrier": "tracking company, shipping carrier",
}
_STATUSES = {
    "processing": "paid, pending, unshipped, not shipped, unfulfilled, confirmed, packed, "
    "awaiting shipment, 待发货, 未发货, 已付款, 已支付, 处理中, 备货中, 等待卖家发货, "
    "买家已付款",
    "shipped": "in transit, dispatched, despatched, sent, fulfilled, out for delivery, on the way, "
    "已发货, 运输中, 派送中, 配送中, 待收货, 已揽收, 在途, 卖家已发货, 等待买家确认收货, "
    "等待买家确认",
    "delivered": "completed, complete, received, signed for, 已签收, 签收, 已送达, 已完成, 已收货, "
    "已妥投, 妥投, 交易成功, 交易完成",
    "lost": "lost in transit, parcel lost, 丢件, 已丢件, 已丢失, 丢失, 包裹丢失, 遗失",
    "returned": "return received, received back, 已退货, 已退回, 退货完成, 退货已入库",
    "refunded": "fully refunded, refund issued, 已退款, 退款成功, 退款完成, 已全额退款",
    "cancelled": "canceled, voided, 已取消, 已关闭, 交易关闭",
}
_STATUS = {word: status for status, words in _STATUSES.items() for word in words.split(", ")}
_PAID = ("paid", "captured", "settled", "completed", "succeeded", "已付款", "已支付", "支付成功")
_MONEY_BACK = re.compile(r"refund|reimburs|charge.?back|disput|退款|退费|已退金额|赔付|拒付")
_NONE = re.compile(
    r"\D{0,3}0+(?:[.,]0+)?\D{0,3}|-*|n|no|none|false|n/a|not refunded|no refunds?|"
    r"否|无|无退款|未退款|没有申请退款"
)
_FREE = ("item", "order_id", *IDENTITY)


@dataclass
class Record:
    """An order's cells, from however many rows it has."""

    cells: dict[str, Any] = field(default_factory=dict)
    items: list[str] = field(default_factory=list)
    money_back: dict[str, Any] = field(default_factory=dict)
    """The cells that speak of a refund or a dispute, by their column."""
    faults: list[str] = field(default_factory=list)

    def status(self) -> str | None:
        """The furthest that any column says the order has come."""
        said = {k: status_of(str(v)) for k, v in self.cells.items() if k in ("status", *_FURTHER)}
        if "refunded" in said.values():
            return "refunded"
        if "cancelled at" in said:
            return "cancelled"
        if said.get("return") in ("returned", "delivered"):  # Such as "received".
            return "returned"
        if said.get("status") in (None, "processing", "shipped"):
            return said.get("parcel") or said.get("status")
        return said["status"]


def status_of(written: str) -> str:
    """The desk's word for a shop's status, or the shop's own if it has none."""
    status = fold(written).replace("_", " ").replace("-", " ")
    # 卖家已发货，等待买家确认收货 says the same twice.
    parts = {_STATUS.get(part.strip(), part) for part in status.split(",")}
    return parts.pop() if len(parts) == 1 and parts <= _STATUSES.keys() else status


def order_key(order_id: str) -> str:
    """An order number as it may be typed: in any case or width, with or without a #."""
    return fold(order_id).strip("# '=\"")


def read_records(path: Path, encoding: str | None) -> list[Record]:
    records: dict[str, Record] = {}
    for row in _rows(path, encoding):
        if "order_id" in row:
            _add(records.setdefault(order_key(str(row["order_id"])), Record()), row, path)
    return list(records.values())


def _add(record: Record, row: Mapping[str, Any], path: Path) -> None:
    if "amount" in row and "amount" in record.cells:
        record.faults.append("The order has an amount on several rows, so its total is unsure.")
    if "item" in row and row["item"] not in record.items:
        record.items.append(row["item"])
    for name, cell in row.items():
        text = fold(str(cell))
        if _MONEY_BACK.search(fold(name) if name in _FREE else f"{fold(name)} {text}"):
            if not _NONE.fullmatch(text):
                record.money_back[name] = cell
        elif name == "payment" and text not in _PAID:
            record.faults.append(f'The order\'s payment is recorded as "{cell}".')
        if name in ("item", "order_id") or (name not in COLUMNS and name not in _FURTHER):
            continue
        if record.cells.setdefault(name, cell) != cell:
            if name in IDENTITY:
                raise KingpostError(
                    f'{path} gives the order "{row["order_id"]}" two owners. Give each order a '
                    "number of its own."
                )
            if name in ("amount", "status", "currency", *_FURTHER):
                record.cells[name] = "unknown"
    record.cells.setdefault("order_id", row["order_id"])


def _rows(path: Path, encoding: str | None) -> Iterator[dict[str, Any]]:
    columns = {**COLUMNS, **_FURTHER}
    first = next(read_rows(path, columns=columns, encoding=encoding), None)
    headers = list(first.values) if first else []

    def has(header: str) -> bool:
        return Columns({"wanted": [header]}, (), {}).fit(headers)[1] > 0

    lesser = {name: names.split(", ") for name, names in _LESSER.items() if name not in headers}
    # Shopify's "Name" is the number that customers see. Its "Id" is one that they never do.
    if "order_id" in lesser and ("payment" in headers or has("lineitem name")):
        lesser["order_id"].insert(0, "name")
    taken: set[str] = set()
    for name, names in lesser.items():
        if header := next((h for h in names if h not in taken and has(h)), None):
            columns[name] = (*COLUMNS[name], header)
            taken.add(header)
    for row in read_rows(path, columns=columns, required=["order_id"], encoding=encoding):
        if row.problem:
            raise KingpostError(f"{path}: {row.problem}")
        yield {
            name: cell if is_number(cell) else str(cell)
            for name, cell in row.values.items()
            if cell not in (None, "", [])
        }
