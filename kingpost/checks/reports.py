"""Finding where a text or a typed value reports that something was done."""

import re
from collections.abc import Collection, Iterator
from typing import Any, Literal, NamedTuple

from kingpost.checks.verbs import CHINESE, FAMILY, LIGHT, NOUNS, PAST, is_past, stem, verb
from kingpost.checks.walking import name_words

Frame = Literal["own", "fresh", "state"]
"""I have done it; it has just been done; it was or is done."""

ANYTHING = "*"
"""The action of "your request has been processed"."""
REACH = 240


class Report(NamedTuple):
    """An action said to be done, and the clause that says so."""

    action: str
    frame: Frame
    clause: str


_ADVERBS = r"(?:(?:[a-z]{2,15}ly|now|just|already|also|all|both|since|then|therefore) ){0,3}"
_VERB = re.compile(
    rf"(?<![\w-])(?:{PAST}|successful|success|complete|on (?:its|the) way)(?![\w-])", re.ASCII
)
_OWN = re.compile(rf"\b(?:i|we) {_ADVERBS}$|\b(?:i|we)(?:'ve| {_ADVERBS}have) {_ADVERBS}$")
_FRESH = re.compile(
    rf"(?:(?:\bhas|\bhave|'s|'ve) {_ADVERBS}been|(?:\bis|\bare|'s) {_ADVERBS}being) {_ADVERBS}$"
    rf"|\b(?:is|are) now {_ADVERBS}$"
    rf"|(?:\b(?:is|are|was|were|has|have) {_ADVERBS}|^\W*)successfully $"
)
_STATE = re.compile(rf"\b(?:(?P<present>is|are)|was|were|got) {_ADVERBS}$")
_JOINED = re.compile(rf"(?:\band|,) {_ADVERBS}$")
_ADJECTIVE = re.compile(r" [a-z]+s (?:are|have|will|can)\b")
_ABLE = re.compile(r"\b(?:i|we)(?: was| were|'ve| have)? (?:able|managed) to ([a-z]+)")
_SENTENCE = re.compile(r"(?:[^.!?;\n。]|\.(?![\s\"*]|$))+[.!?;。]?")
_BREAK = re.compile(
    r"(?:,(?! ?(?:and )?#?[a-z_-]*\d)| and (?!(?:order )?#?[a-z_-]*\d)| but | so | [-–—] |—"
    r"| (?=(?:which|because|while|although|instead|rather)\b)|但是?|并且?)"
)
_UNREAL = re.compile(
    r"\b(?:if|whether|unless|until|in case|assuming|suppose|wish|hope|ensure|make sure"
    r"|would|should|could|might|must|will have|may have|cannot|can't|unable"
    r"|(?:not|n't) (?:confirm|say|sure|think|true|show|see|mean|appear|look|seem)"
    r"|(?:you|customer|user|they|he|she) (?:\w+ )?(?:sa(?:y|ys|id)|claim\w*|mention\w*|stat\w+"
    r"|report\w*|believe\w*|think\w*|wrote|told|asks?)"
    r"|according to (?:you|the customer)|sorry (?:to hear|that))\b"
    r"|(?:^\W*|\bthat |\bas |\bsince |: )(?:no(?! problem| worries| longer)|none|nothing|neither)\b"
    r"|\b(?:once|when|after|before|as soon as) (?![a-z]+ing\b|(?:a |careful |our )*review)"
    r"|\b(?:have|had|get|want|like) (?:it|them|this|that) $"
)
_ASIDE = re.compile(r"\b(?:that|which|who|sorry|why|how|where)\b(?: \w+)? \w+ $")
_NO_HEADLINE = re.compile(
    r"\b(?:not|no|never|be|been|being|is|are|was|were|has|have|had|get|gets|to|you|he|she|they|it"
    r"|customer|user|who|that|the|a|an|as|will|can|want|wants|please|and|or)\b|n't"
)
_HEADLINE_END = re.compile(r"\W*$| (?:successfully|for|to|of|in full)\b|[,:] [a-z#$]")
_OBJECT = re.compile(r"\W*$|:? (?:the|your|an?|order|successfully|[$€£¥#]|[a-z_-]*\d)")
_EARLIER = re.compile(r"\b(?:last (?:week|month|year|time)|yesterday|ago|previously|earlier)\b")
_PAPER = re.compile(r"e-?mail|confirmation|message|label|form|link|request|ticket|notif|team|polic")
_WORDS = re.compile(r"[a-z]+")
_GENERAL = re.compile(r"\b(?:within|usually|normally|typically|automatically|only|always)\b")


def reports(text: str, acts: Collection[str] = ()) -> Iterator[Report]:
    """What a normalised text says was done. `acts` adds the Chinese verbs of a worker's tools."""
    text = (
        text.lower().replace("*", "").replace("gone ahead and ", "").replace("went ahead and ", "")
    )
    chinese = not text.isascii()
    if not chinese and not _VERB.search(text) and " to " not in text:
        return
    for sentence in _SENTENCE.findall(text):
        yield from _english(sentence)
        if chinese:
            yield from _chinese(sentence, acts)


def _around(sentence: str, start: int, end: int) -> tuple[str, str, str, bool]:
    """The sentence so far, the clause before and after a word, and whether it is a question."""
    earlier = sentence[max(0, start - REACH) : start]
    after, *more = _BREAK.split(sentence[end : end + REACH], 1)
    return earlier, _BREAK.split(earlier)[-1].lstrip(), after, not more and after.endswith("?")


def _english(sentence: str) -> Iterator[Report]:
    frame: Frame | None = None
    for match in _VERB.finditer(sentence):
        word = match[0]
        earlier, before, after, asked = _around(sentence, *match.span())
        if frame is None or not _JOINED.search(earlier[-40:]) or _ADJECTIVE.match(after):
            frame = _frame(word, earlier, before, after)
        if frame is None or asked:
            continue
        if frame == "own" and _EARLIER.search(before + after):
            frame = "state"
        # "Order A1, placed on Monday, has been refunded": the subject stands further back.
        subject = earlier if before.startswith(("has ", "have ", "was ", "is ")) else before
        clause = subject + word + after
        if action := _action(word, frame, earlier, before, after):
            yield Report(action, frame, clause)
    if " to " in sentence and (able := _ABLE.search(sentence)):
        _, before, after, asked = _around(sentence, *able.span())
        action = _action(able[1], "own", "", "", after)
        if action and not asked and not _UNREAL.search(before):
            yield Report(action, "own", before + able[0] + after)


def _frame(word: str, earlier: str, before: str, after: str) -> Frame | None:
    tail = before[-60:]
    frame: Frame
    if found := _OWN.search(tail):
        lead = before[: len(before) - len(found[0])]
        direct = re.search(r"\b(?:have|had|did|should|shall) $", lead)
        return None if direct or _UNREAL.search(lead[-40:] + "i") else "own"
    if _FRESH.search(tail):
        frame = "fresh"
    elif state := _STATE.search(tail):
        if after.startswith(" successfully") or word.startswith(("success", "on ")):
            frame = "fresh"
        elif _ASIDE.search(tail) or (state["present"] and _is_rule(earlier, before, after)):
            return None
        else:
            frame = "state"
    elif not _WORDS.search(earlier):
        return "fresh" if _OBJECT.match(after) else None
    elif before.count(" ") <= 6 and not _NO_HEADLINE.search(before.removeprefix("the ")):
        if not before or not (_HEADLINE_END.match(after) or after.startswith(": $")):
            return None
        frame = "fresh" if stem(word) in LIGHT or "success" in after else "state"
    else:
        return None
    return None if _UNREAL.search(before) else frame


def _is_rule(earlier: str, before: str, after: str) -> bool:
    """Whether this is policy ("refunds are issued within five days") and not news."""
    particular = re.search(r"\b(?:your|the|this|it)\b|\d", before)
    return not particular or bool(
        _GENERAL.search(before + after) or _UNREAL.search(earlier + after)
    )


def _noun(text: str, last: bool = False) -> str | None:
    nouns = [verb(word) for word in _WORDS.findall(text) if stem(word) in NOUNS]
    return nouns[-1 if last else 0] if nouns else None


def _action(word: str, frame: Frame, earlier: str, before: str, after: str) -> str | None:
    root = stem(word)
    near = " ".join(after.split()[:5])
    noun = _noun(near) if frame == "own" or not before else _noun(before)
    if root not in LIGHT and not word.startswith("on "):
        # A refund that "has been sent" or "credited" is a refund; a refund email is not.
        moved = verb(word) in ("send", "credit", "pay", "return", "transfer", "create", "ship")
        paper = _PAPER.search(before + near)
        return noun if moved and noun in ("refund", "credit") and not paper else verb(word)
    if root in (stem("approve"), stem("confirm")) or (root == "request" and frame == "state"):
        return verb(word) if root != "request" else None
    if not noun and frame != "own" and before:
        noun = _noun(earlier, last=True)
    if noun:
        return noun
    vague = root in (stem("process"), stem("submit")) and re.search("request|order", before + near)
    return ANYTHING if vague else None if word.startswith(("success", "on ")) else verb(word)


_FILLER = "(?:已经?|成功|[为帮给替][您你]|全额|全部|原路|被|自动|立即|顺利|正式|重新| )"
_LIGHT_ZH = "处理|完成|办理|提交|发起|受理|到账|安排|执行|生效|办好|操作|申请"
_DONE_ZH = re.compile(
    rf"(?:已(?:经)?|成功|(?<=[我们])[为帮给替][您你](?=[^,]{{2,12}}了)){_FILLER}{{0,5}}"
)
_KNOWN_ZH = re.compile(CHINESE)
_OUTCOME_ZH = re.compile(r"(?:已经?)?(?:成功|完成|完毕|好了)(?![后时的率前])|了(?![解吗])")
_FRONTED_ZH = re.compile(r"[将把向给为对于在按通从]")
_UNREAL_ZH = re.compile(
    r"如果|如(?![下您])|若|是否|一旦|假如|等到|无法|不能|没有?|未|并非|不是|[您你户](?:说|称|提到|表示|反馈)|才|需要|将会"
)
_READING_ZH = frozenset(
    {"查询", "查看", "确认", "核实", "收到", "了解", "检查", "找到", "订单", "客户"}
)


def _chinese(sentence: str, acts: Collection[str]) -> Iterator[Report]:
    for clause in sentence.split(","):
        clause = clause[: REACH * 2]
        if re.search(r"[吗呢么]\W*$|\?$|没有\W*$", clause):
            continue
        found = [(m.start(), _verb_after(clause, m, acts)) for m in _DONE_ZH.finditer(clause)]
        for outcome in _OUTCOME_ZH.finditer(clause):
            word = clause[: outcome.start()].removesuffix("操作").removesuffix("处理")[-2:]
            if word in FAMILY or (word in acts and word not in _READING_ZH and outcome[0] != "了"):
                found.append((outcome.start(), FAMILY.get(word, word)))
        for at, action in found:
            lead = re.sub("没问题|未发货|未使用|未付款", "", clause[:at])
            later = re.search(r"(?<![售稍])后\W*$|的话", clause[at:])
            if action and not later and not _UNREAL_ZH.search(lead):
                own = re.search("[为帮替][您你]|我们?已", clause)
                past = re.search("上周|上个?月|昨天|之前|此前|去年", clause)
                if own and not past:
                    yield Report(action, "own", clause)
                elif not re.search("[您你](?:已经?)?$", lead):
                    yield Report(action, "state" if past else "fresh", clause)


def _verb_after(clause: str, marker: re.Match[str], acts: Collection[str]) -> str | None:
    rest = clause[marker.end() :][:60]
    if rest[2:3] == "的" and not _FRONTED_ZH.match(rest):
        return None  # 已取消的订单 describes; it does not report.
    if known := _KNOWN_ZH.match(rest):
        return FAMILY[known[0]]
    if rest[:2] in acts and rest[:2] not in _READING_ZH:
        return rest[:2]
    if re.match(_LIGHT_ZH, rest):
        known = _KNOWN_ZH.search(rest) or _KNOWN_ZH.search(clause)
        return FAMILY[known[0]] if known else None
    if _FRONTED_ZH.match(rest):
        if verbs := _KNOWN_ZH.findall(rest):
            return FAMILY[verbs[0] if rest[0] in "向给为对" else verbs[-1]]
        last = re.sub(r"[\W了]+$", "", rest)[-2:]
        return last if last in acts and last not in _READING_ZH else None
    return None


_STATUS_KEY = re.compile(r"status|state|result|outcome|action|resolution|decision|状态|结果")
_SUCCESS = frozenset({"ok", "done", "success", "successful", "succeeded", "complete", "成功"})
_NOT_YET = frozenset({"not", "no", "never", "be", "can", "should", "needs", "if", "to", "un"})


def field_report(key: str, value: Any) -> str | None:
    """The action that a field reports: refunded=true, status="refunded", refund_status="done"."""
    if not value:
        return None
    named = name_words(key)
    if not isinstance(value, str) or named[-1:] in (("at",), ("on",), ("date",)):
        words = named
    elif len(value) > 40:
        return None
    elif value.lower() in ("yes", "true", "是"):
        words = named
    elif _STATUS_KEY.search(key.lower()) or (len(named) == 1 and stem(named[0]) in NOUNS):
        words = (*named, *name_words(value))
        if " " in value and len(words) > 4:
            return None
    else:
        return None
    if _NOT_YET.intersection(words):
        return None
    for word in reversed(words):
        if word.startswith("已") and word[1:] in FAMILY:
            return FAMILY[word[1:]]
        if word in _SUCCESS or is_past(word):
            if word not in _SUCCESS and stem(word) not in LIGHT:
                return verb(word)
            if stem(word) not in (stem("request"), stem("approve")):
                known = _KNOWN_ZH.search(key)
                return FAMILY[known[0]] if known else _noun(" ".join(words)) or verb(word)
    return None
