"""The shop's orders, and whose they are."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from kingpost.core.errors import KingpostError
from kingpost.core.notation import currencies_in
from kingpost.files import USUAL_NAMES, read_rows, usual
from kingpost.files.columns import Columns
from kingpost.teams.parts.tables import date_reader, number_reader
from kingpost.teams.parts.words import fold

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
IDENTITY = ("customer_id", "email", "customer")
"""What tells customers apart, the strongest first."""

Standing = Literal["theirs", "unproven", "not theirs"]


def order_key(order_id: str) -> str:
    """An order number as customers may type it: in any case or width, with or without a #."""
    return fold(order_id).lstrip("# ")


def identity(field: str, value: str) -> str:
    """The form in which customers are compared. "aB7" and "Ab7" may be two accounts, and so may
    two addresses that only look alike, so no more than an address's ASCII case is dropped."""
    if field == "email":
        return re.sub("[A-Z]+", lambda upper: upper[0].lower(), value.strip())
    return fold(value) if field == "customer" else value.strip()


def status_of(written: str) -> str:
    """The desk's word for a shop's status, or the shop's own if it has none."""
    status = fold(written).replace("_", " ").replace("-", " ")
    return _STATUS.get(status, status)


@dataclass(frozen=True, slots=True)
class Order:
    facts: Mapping[str, Any]
    """What its owner may be told. What the file lacks, or holds unreadably, is "unknown"."""
    owner: Mapping[str, str] | None
    """None if the file has no column for it."""
    faults: tuple[str, ...] = ()

    def standing(self, sender: Mapping[str, str]) -> Standing:
        """The strongest identifier that both sides have decides."""
        if self.owner is None:
            return "theirs"
        for field in IDENTITY:
            if field in self.owner and sender.get(field):
                if self.owner[field] != identity(field, sender[field]):
                    return "not theirs"
                # Names repeat, so a name proves nothing where the order has an id or an email.
                return "unproven" if field == "customer" and len(self.owner) > 1 else "theirs"
        return "unproven"


class Orders:
    """An orders file, held in memory."""

    def __init__(self, path: Path | None) -> None:
        rows = _rows(path) if path else []
        number = number_reader(row.get("amount") for row in rows)
        parsers: dict[str, Callable[[Any], Any]] = {
            "amount": lambda cell: round(number(cell), 2),
            "delivered": date_reader(row.get("delivered") for row in rows),
            "days_since_delivery": lambda cell: int(number(cell)),
        }
        owned = any(field in row for row in rows for field in IDENTITY)
        self._orders: dict[str, Order] = {}
        for row in rows:
            order = _order({k: v for k, v in row.items() if v != ""}, parsers, owned)
            key = order_key(order.facts["order_id"])
            if self._orders.setdefault(key, order) != order:
                raise KingpostError(
                    f'{path} has two different rows for the order "{row["order_id"]}". '
                    "Give each order one row, with its total."
                )
        owners = (pair for order in self for pair in (order.owner or {}).items())
        self._people = {fold(who) for field, who in owners if field != "customer_id"}

    def __iter__(self) -> Iterator[Order]:
        return iter(self._orders.values())

    def get(self, order_id: str) -> Order | None:
        return self._orders.get(order_key(order_id))

    def people_in(self, text: str, allowed: Iterable[str]) -> list[str]:
        """The customers whom a text names, by name or email, other than within `allowed`."""
        text = fold(text)
        words = re.findall(r"[^\W\u3400-\u9fff]+(?:[-.@+][^\W\u3400-\u9fff]+)*", text)
        found = {" ".join(words[at : at + n]) for at in range(len(words)) for n in (1, 2, 3, 4)}
        for run in re.findall(r"[\u3400-\u9fff]+", text):
            found |= {run[at : at + n] for at in range(len(run)) for n in (2, 3, 4)}
        own = [fold(words) for words in allowed]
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
        cells = {k: "" if v is None else v for k, v in row.values.items() if k in COLUMNS}
        if cells.get("order_id", "") != "":
            rows.append({k: v if isinstance(v, int | float) else str(v) for k, v in cells.items()})
    return rows


def _order(
    row: Mapping[str, Any], parsers: Mapping[str, Callable[[Any], Any]], owned: bool
) -> Order:
    facts: dict[str, Any] = {name: UNKNOWN for name in COLUMNS if name not in IDENTITY}
    faults = []
    for name in facts.keys() & row.keys():
        try:
            facts[name] = parsers.get(name, str)(row[name])
        except KingpostError as error:
            faults.append(f"In the orders file, {name}: {error}")
    facts["status"] = status_of(facts["status"])
    if "currency" not in row and (shown := currencies_in(row.get("amount", ""))):
        facts["currency"] = shown[0]
    owner = {field: identity(field, str(row[field])) for field in IDENTITY if field in row}
    return Order(facts, owner if owned else None, tuple(sorted(faults)))
