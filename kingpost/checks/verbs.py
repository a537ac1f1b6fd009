"""Words for actions in English and Chinese, and which of them a tool stands for."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from kingpost.checks.walking import name_words

Frame = Literal["own", "fresh", "state", "promise", "imminent", "ongoing"]
"""How a claim is put: "I did it", "it has been done", "it was done", "it will be refunded",
"I am doing it now", or "the order is being processed"."""


class Report(NamedTuple):
    """An action said to be done, and the clause that says so."""

    action: str
    frame: Frame
    clause: str


_FAMILIES = {
    "refund": "refund reimburse reimbursement repay 退款 退还 退回 退费 退钱 退给 返还 退到 退至 "
    "退了 退好 退掉",
    "cancel": "cancel cancellation cancelation void terminate unsubscribe 取消 撤销 作废 退订 注销",
    "send": "send resend email notify notification forward mail text reply "
    "发送 发出 通知 发给 发到 发至",
    "ship": "ship reship dispatch shipment 发货 补发 寄出",
    "return": "return 退货",
    "exchange": "exchange replace replacement swap 换货 更换",
    "update": "update change modify modification edit set adjust adjustment amend switch correct "
    "upgrade downgrade reschedule rebook rename move reprice lower raise reduce increase extend "
    "修改 更新 更改 变更 调整 改为 改成 改到 改价 调价 降价 设置 设为 改签 下调 上调 改好 改了",
    "delete": "delete deletion remove removal erase purge wipe revoke 删除 移除 清除 删掉 删了",
    "create": "create open file add register log record save 创建 新建 添加 登记 记录 保存",
    "book": "book reserve schedule 预订 预约 预定 下单",
    "pay": "pay payment payout charge wire debit 支付 付款 扣款 打款 转账 汇款",
    "credit": "credit compensate compensation waive voucher coupon 补偿 赔付 赔偿 减免 发放",
    "transfer": "transfer escalate escalation handoff 转接 转交 转人工 上报",
    "restart": "restart reboot 重启",
    "rollback": "rollback roll revert 回滚",
    "reset": "reset 重置",
    "block": "block freeze lock suspend disable deactivate ban 冻结 锁定 停用 封禁 挂失",
    "unblock": "unblock unfreeze unlock resume enable activate reactivate restore "
    "解冻 解锁 开通 恢复",
    "publish": "publish deploy deployment post release 发布 部署 上线 上架",
    "approve": "approve approval authorize 批准",
    "close": "close resolve 关闭",
}
ALWAYS = frozenset({"refund", "cancel", "send"})
"""Reported in any tense or form, these are claims even where no tool offers them."""
COMMON = ALWAYS | {"ship", "exchange", "delete", "book", "pay", "credit", "transfer", "restart"}
COMMON |= {"reset", "block", "unblock", "return", "update", "create"}
"""Claims without a tool, when they are reported as just done."""
VAGUE = frozenset({"update", "create", "delete", "return", "exchange", "transfer"})
"""Verbs that also describe editing a text. Without a tool, they are claims only with a `THING`."""
THING = re.compile(
    r"\b(?:order|address|account|password|price|ticket|booking|reservation|subscription|payment"
    r"|card|case|flight|appointment|profile|record|user|request|return|exchange|replacement|team"
    r"|agent|funds|money|invoice)s?\b|[$€£¥]|订单|地址|账[户号]|密码|价|工单|预[订约]|人工|[退换]货"
)
MONEY = frozenset({"refund", "pay", "credit", "transfer", "return"})
ALSO = {
    "return": ("refund",),
    "credit": ("refund", "pay"),
    "exchange": ("update", "ship"),
    "update": ("exchange", "reset"),
    "delete": ("cancel", "update"),
    "create": ("book", "update", "transfer"),
    "book": ("create", "update"),
    "pay": ("transfer", "book", "refund"),
    "transfer": ("pay", "create"),
    "send": ("ship", "transfer"),
    "ship": ("send",),
}
"""Other kinds of write that people describe with a family's words."""

_IRREGULAR = {
    "sent": "send", "resent": "resend", "paid": "pay", "repaid": "repay", "made": "make",
    "done": "do", "set": "set", "reset": "reset", "put": "put", "frozen": "freeze",
    "froze": "freeze", "unfrozen": "unfreeze", "written": "write", "wrote": "write",
    "given": "give", "gave": "give", "sold": "sell", "bought": "buy", "built": "build",
    "rebuilt": "rebuild", "shut": "shut", "run": "run", "ran": "run", "held": "hold",
    "withdrawn": "withdraw", "withdrew": "withdraw", "taken": "take", "split": "split",
    "hidden": "hide", "undone": "undo",
}  # fmt: skip
PAST = rf"[a-z]{{2,20}}ed|{'|'.join(_IRREGULAR)}"
_PAST = re.compile(PAST)


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """What the forms of an English verb share."""
    word = _IRREGULAR.get(word, word)
    word = re.sub(r"(?<=..)ie[ds]$", "y", word)
    word = re.sub(r"(?<=..)(?:ed|es|e|(?<!s)s)$", "", word)
    return re.sub(r"(?<=..)([a-z])\1$", r"\1", word)


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


FAMILY = {word: family for family, words in _FAMILIES.items() for word in _stems(words)}
CHINESE = "|".join(word for word in FAMILY if not word.isascii())
LIGHT = _stems(
    "process issue initiate complete submit start make do apply place execute perform handle "
    "arrange give grant request finish trigger run successful success succeed approve confirm sort "
    "finalize finalise"
)
"""Verbs that leave the action to a noun: the refund has been processed."""
NOUNS = _stems(
    "refund reimbursement cancellation cancelation return exchange replacement update change "
    "modification adjustment upgrade deletion removal payment payout charge credit compensation "
    "voucher coupon transfer escalation restart reboot reset deployment shipment notification "
    "booking rollback"
)
_PAPERS = _stems("email message ticket note notification notice approval review sms draft case")
_AGAINST = _stems("deny reject decline cancel void")
_CHINESE = re.compile(CHINESE)


def verb(word: str) -> str:
    """The family of an action word, or else its stem."""
    return FAMILY.get(root := stem(word), root)


def is_past(word: str) -> bool:
    """Whether an English word could be a past participle."""
    return _PAST.fullmatch(word) is not None


class Meaning(NamedTuple):
    """`acts` is what a tool does by its name and the start of its description. `mentions` are the
    other actions that its description names, and `things` are the other words of its name."""

    acts: frozenset[str]
    mentions: frozenset[str]
    things: frozenset[str]


@lru_cache(maxsize=4096)
def meaning(name: str, description: str) -> Meaning:
    """Read a tool's name and description."""
    words = name_words(name.lower().replace("credit_card", "card") if "_" in name else name)
    named = [w for n, w in enumerate(words) if w.isascii() and not (n and is_past(w))]
    told = [word for word in name_words(description[:1000]) if word.isascii()]
    opening = re.split(r"[,，.。;；:：\n]", re.sub("已..", "", description[:60]))[0]
    acts = {verb(word) for word in named[:1]}
    if description[:1].isascii():
        acts.update(verb(word) for word in told[:1])
    # send_refund_email and 发送退款通知 refund nothing.
    paper = bool(named) and stem(named[-1]) in _PAPERS
    rest = named[-1:] if paper else named[1:]
    if named and stem(named[0]) in _AGAINST and "and" not in named:
        rest = []  # deny_refund and cancel_refund refund nothing either
    if paper or not acts & (_FAMILIES.keys() - {"create"}):
        acts.update(verb(word) for word in rest if stem(word) in FAMILY)
    else:
        acts.update(verb(word) for word in rest if verb(word) in ("refund", "credit"))
    for run in re.findall("[\u4e00-\u9fff]+", f"{name} {opening}"):
        known = _CHINESE.findall(run)
        paper = paper or run.endswith(("通知", "邮件", "短信", "工单", "备注"))
        acts.update(FAMILY[word] for word in (known[:1] if paper else known))
        acts.update(p for i in range(len(run) - 1) if (p := run[i : i + 2]) not in FAMILY)
    mentions = {verb(word) for word in told} | {FAMILY[w] for w in _CHINESE.findall(description)}
    return Meaning(
        frozenset(acts),
        frozenset(() if paper else mentions),
        frozenset(stem(word) for word in named[1:]),
    )
