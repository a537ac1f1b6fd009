"""Which column of a file is the one that a program asks for."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from unicodedata import normalize

from kingpost.core.errors import KingpostError, did_you_mean

_USUAL = {
    "id": "ticket id, ticket no, ticket number, ticket #, case id, case number, row id, "
    "request id, task id, message id, 编号, 工单号, 工单编号, 工单id",
    "text": "message, body, content, description, ticket, ticket text, ticket description, "
    "ticket body, message text, message body, customer message, question, query, request, "
    "utterance, comment, issue, details, complaint, feedback, 内容, 文本, 正文, 描述, 消息, 留言, "
    "问题, 问题描述, 工单内容, 客户留言, 反馈内容, 投诉内容, 咨询内容, 消息内容, 详情, "
    "用户描述, 买家描述, 客户描述, 用户留言, 用户反馈, 內容, 問題描述, 用戶描述",
    "subject": "title, ticket subject, summary, 主题, 标题, 工单标题",
    "category": "label, intent, class, type, topic, ticket type, 类别, 分类, 类型, 标签, 意图, "
    "问题类型, 工单类型",
    "order_id": "order, order no, order number, order #, order ref, order reference, 订单, 订单号, "
    "订单编号, 订单id, 訂單號, 訂單編號",
    "customer": "customer name, client, client name, buyer, buyer name, requester, full name, "
    "客户, 客户名, 客户名称, 客户姓名, 顾客, 买家, 姓名, 用户名",
    "customer_id": "customer no, customer number, client id, user id, buyer id, 客户编号, 客户id, "
    "用户id, 会员号",
    "email": "customer email, email address, requester email, 邮箱, 电子邮件, 客户邮箱",
    "amount": "total, order total, total amount, order amount, amount paid, paid, 金额, 总额, "
    "总价, 订单金额, 实付, 实付金额",
    "currency": "currency code, 币种, 货币",
    "status": "state, order status, 状态, 订单状态",
    "item": "product, product name, item name, items, 商品, 商品名称, 产品, 产品名称",
    "date": "日期",
}
USUAL_NAMES: Mapping[str, Sequence[str]] = {k: tuple(v.split(", ")) for k, v in _USUAL.items()}


def usual(*names: str) -> dict[str, Sequence[str]]:
    """The `columns` argument for these names, such as `usual("id", "text")`."""
    return {name: USUAL_NAMES.get(name, ()) for name in names}


def _key(name: str) -> str:
    return re.sub(r"[\s_\-.:*]+", "", normalize("NFKC", name).casefold())


def _without_unit(key: str) -> str:
    return re.split(r"[(\[]", key, maxsplit=1)[0] if key.endswith((")", "]")) else key


class Columns:
    """The columns that a reader wants, and how to find them among a file's headers."""

    def __init__(
        self,
        columns: Mapping[str, Sequence[str]],
        required: Iterable[str],
        rename: Mapping[str, str],
    ) -> None:
        self.required = tuple(required)
        self.rename = rename
        # For each spelling: the column that it means, and its rank. The lowest rank wins.
        self._means = {_key(a): (name, 2) for name, names in columns.items() for a in names}
        self._means |= {_key(name): (name, 1) for name in (*columns, *self.required)}
        self._means = {k: v for k, v in self._means.items() if v[0] not in rename}
        self._means |= {_key(header): (name, 0) for name, header in rename.items()}

    def _claims(self, headers: Sequence[str]) -> dict[str, list[int]]:
        ranked: dict[str, dict[int, list[int]]] = {}
        for place, header in enumerate(headers):
            key = _key(header[:200])
            if found := self._means.get(key) or self._means.get(_without_unit(key)):
                name, rank = found
                rank = -1 if self.rename.get(name) == header else rank
                ranked.setdefault(name, {}).setdefault(rank, []).append(place)
        return {name: ranks[min(ranks)] for name, ranks in ranked.items()}

    def fit(self, headers: Sequence[str]) -> tuple[bool, int]:
        """Whether these headers hold all that is needed, and how many wanted columns they hold."""
        claims = self._claims(headers)
        return all(name in claims for name in (*self.required, *self.rename)), len(claims)

    def names(self, headers: Sequence[str]) -> list[str]:
        """A distinct name for each column: the wanted one, or else its own header."""
        chosen = {}
        for name, places in self._claims(headers).items():
            if len(places) > 1:
                both = " and ".join(f'"{headers[place]}"' for place in places[:4])
                raise KingpostError(
                    f'the columns {both} could each be "{name}". Name the one to use '
                    f"({name}={headers[places[0]]}), or rename the other."
                )
            chosen[places[0]] = name
        taken = {*chosen.values(), *self.rename}
        for place, header in enumerate(headers):
            if place not in chosen:
                name = header or f"column {place + 1}"
                while name in taken:
                    name = f"{name} ({place + 1})"
                chosen[place] = name
                taken.add(name)
        return [chosen[place] for place in range(len(headers))]

    def insist(self, headers: Sequence[str]) -> None:
        """Raise unless every needed column is among the headers."""
        claims = self._claims(headers)
        has = ", ".join(f'"{header[:40]}"' for header in headers[:20] if header) or "none"
        for name, header in self.rename.items():
            if name not in claims:
                raise KingpostError(
                    f'no column is called "{header}". Its columns are {has}.'
                    + did_you_mean(header, headers)
                )
        for name in self.required:
            if name not in claims:
                raise KingpostError(
                    f'there is no "{name}" column. Its columns are {has}. Put "{name}" at the '
                    f"head of the right one, or name it ({name}=HEADER)."
                )


_ID_LIKE = re.compile(r"(?:(?:[\s_.-]|[^\x00-\x7f])(?i:id)|[a-z]I[dD]|编号)$")
_OF_OTHERS = Columns(usual("order_id", "customer_id"), (), {})


@lru_cache(256)
def only_id_like(names: tuple[str, ...]) -> str | None:
    """The one name such as alert_id or 告警编号 that is not an order's or a customer's id."""
    found = [name for name in names if _ID_LIKE.search(name) and not _OF_OTHERS.fit([name])[1]]
    return found[0] if len(found) == 1 else None
