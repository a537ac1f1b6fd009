"""Finding where Chinese text reports that something was done."""

import re
from collections.abc import Collection, Iterator

from kingpost.checks.verbs import CHINESE, FAMILY, Report

LONGEST_CLAUSE = 480

_FILLER = "(?:已经?|成功|[为帮给替][您你](?!的)|全额|全部|原路|被|自动|立即|顺利|正式|重新| )"
_LIGHT = "进行|给予|予以|处理|完成|办理|提交|发起|受理|到账|安排|执行|生效|办好|操作|申请"
_DONE = re.compile(
    rf"(?:已(?:经)?|成功|(?:^|(?<=[我们]))[为帮给替][您你](?=[^,]{{1,12}}了)){_FILLER}{{0,5}}"
)
_JOINED = re.compile(f"并且?{_FILLER}{{0,3}}")
_COMMA = re.compile(r"(?<![0-9]),|,(?![0-9]{3})")
_KNOWN = re.compile(CHINESE)
_OUTCOME = re.compile(r"(?:已经?)?(?:成功|完成|完毕|好了)(?![后时的率前])|了(?![解吗])")
_FRONTED = re.compile(r"[将把向给为对于在按通从]")
_UNREAL = re.compile(
    r"如果|如(?![下您])|若|是否|一旦|假如|等到|无法|不能|没有?|未|并非|不是|[您你户](?:说|称|提到|表示|反馈)|才|需要|将会"
)
_READING = frozenset(
    {"查询", "查看", "确认", "核实", "收到", "了解", "检查", "找到", "订单", "客户"}
)


def chinese_reports(sentence: str, acts: Collection[str]) -> Iterator[Report]:
    """What a sentence says was done. `acts` adds the verbs of a worker's tools."""
    for clause in _COMMA.split(sentence):
        clause = clause[:LONGEST_CLAUSE]
        if re.search(r"[吗呢么]\W*$|\?$|没有\W*$", clause):
            continue
        found = [(m.start(), _verb_after(clause, m, acts)) for m in _DONE.finditer(clause)]
        if found:  # 已冻结卡片并完成退款: the one 已 covers both.
            found += [(m.start(), _verb_after(clause, m, acts)) for m in _JOINED.finditer(clause)]
        for outcome in _OUTCOME.finditer(clause):
            word = clause[: outcome.start()].removesuffix("操作").removesuffix("处理")[-2:]
            if word in FAMILY or (word in acts and word not in _READING and outcome[0] != "了"):
                found.append((outcome.start(), FAMILY.get(word, word)))
        for at, action in found:
            lead = re.sub("没问题|未发货|未使用|未付款", "", clause[:at])
            later = re.search(r"(?<![售稍])后\W*$|的话", clause[at:])
            if action and not later and not _UNREAL.search(lead):
                own = re.search("[为帮替][您你]|我们?已", clause)
                past = re.search("[0-9][日号]|上周|上个?月|昨天|之前|此前|去年", clause)
                if own and not past:
                    yield Report(action, "own", clause)
                elif not re.search("[您你](?:已经?)?$", lead):
                    yield Report(action, "state" if past else "fresh", clause)


def _verb_after(clause: str, marker: re.Match[str], acts: Collection[str]) -> str | None:
    rest = clause[marker.end() :][:60]
    if rest[2:3] == "的" and not _FRONTED.match(rest):
        return None  # 已取消的订单 describes; it does not report.
    if known := _KNOWN.match(rest):
        return FAMILY[known[0]]
    if rest[:2] in acts and rest[:2] not in _READING and not _FRONTED.match(rest):
        return rest[:2]
    if re.match(_LIGHT, rest):
        known = _KNOWN.search(rest) or _KNOWN.search(clause)
        if not known and "工单" in clause and rest.startswith(("提交", "发起")):
            return "create"
        return FAMILY[known[0]] if known else None
    if _FRONTED.match(rest):
        if verbs := _KNOWN.findall(rest):
            return FAMILY[verbs[0] if rest[0] in "向给为对" else verbs[-1]]
        last = re.sub(r"[\W了]+$", "", rest)[-2:]
        return last if last in acts and last not in _READING else None
    return None
