"""Finding where a text or a typed value reports that something was done."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from kingpost.checks.claim_phrases_zh import chinese_reports
from kingpost.checks.verbs import (
    CHINESE,
    FAMILY,
    LIGHT,
    NOUNS,
    PAST,
    Frame,
    Report,
    is_past,
    stem,
    verb,
)
from kingpost.checks.walking import name_words

ANYTHING = "*"
"""The action of "your request has been processed"."""
REACH = 240

_ADVERBS = r"(?:(?:[a-z]{2,15}ly|now|just|already|also|all|both|since|then|therefore) ){0,3}"
# Like "processed", these leave it to a noun to say what was done.
_IDIOM = r"on (?:its|the|their) way|(?:went|gone|put) through|(?:taken|took) care of|set up"
_IDIOM += "|in progress|under ?way"
_VERB = re.compile(rf"(?<![\w-])(?:{_IDIOM}|{PAST}|successful|success|complete)(?![\w-])", re.ASCII)
_PROMISE = re.compile(
    r"\b(?:i|we)(?: am|'m| are|'re) (?:now )?(?:processing|issuing|initiating) [^.\n]{0,30}refund"
    r"|\b(?:i|we)(?: will|'ll| am|'m) (?:now )?"
    r"(?:refund(?:ing)?|(?:process|issue) (?:\w+ ){1,2}refund)"
    r"|\byou(?: will|'ll| should) (?:see|get|receive) (?:the |your |a (?:full )?refund of )?"
    r"(?:(?<=of )[$€£¥]|[$€£¥][\d.,]{1,20} (?:back|refund)|money back)"
    r"|\d (?:\w+ )?will be (?:refunded|returned|credited back)"
    r"|正在[为帮给][您你](?:办理|处理)?退款|退款(?:正在|已在)?(?:处理|办理)中"
    r"|\d ?元[将会]{1,2}[^,。]{0,16}退[回还]"
)
_OPEN = re.compile(
    r"\?|\b(?:if|once|when|after|confirm\w*|would|yes|approv\w+|upon|proceed|not|cannot|unable)\b"
    r"|n't|[吗如若后未]|确认|无法|不能"
)
_FUNDS = re.compile(r"\b(?:money|funds|amount)\b|[$€£¥]\d")
_OWN = re.compile(rf"\b(?:i|we) {_ADVERBS}$|\b(?:i|we)(?:'ve| {_ADVERBS}have) {_ADVERBS}$")
_FRESH = re.compile(
    rf"(?:(?:\bhas|\bhave|'s|'ve) {_ADVERBS}been|(?:\bis|\bare|'s) {_ADVERBS}being) {_ADVERBS}$"
    rf"|(?:\bis|\bare|'s|'re) now {_ADVERBS}$|\byou(?:'re| are) all $|\bconsider (?:it|that) $"
    rf"|(?:\b(?:is|are|was|were|has|have) {_ADVERBS}|^\W*)successfully $"
)
_STATE = re.compile(rf"\b(?:(?P<present>is|are|you're)|was|were|got) {_ADVERBS}$")
_JOINED = re.compile(rf"(?:\band|,) {_ADVERBS}$")
_ADJECTIVE = re.compile(r" [a-z]+s (?:are|have|will|can)\b")
_ABLE = re.compile(r"\b(?:i|we)(?: was| were|'ve| have)? (?:able|managed) to ([a-z]+)")
SENTENCE = re.compile(r"(?:[^.!?;\n。]|\.(?![\s\"*]|$))+[.!?;。]?")
_BREAK = re.compile(
    r"(?:,(?! ?(?:and )?#?[a-z_-]*\d)| and (?!(?:order )?#?[a-z_-]*\d)| but | so | [-–—] |—"
    r"| (?=(?:which|because|while|although|instead|rather)\b)|但是?|并且?)"
)
_UNREAL = re.compile(
    r"\b(?:if|whether|unless|until|in case|assuming|suppose|wish|hope|ensure|make sure"
    r"|(?:would|should|could|must)(?:n't)?|might|will have|may have|cannot|can't|unable"
    r"|(?:not|n't) (?:confirm|say|sure|think|true|show|see|mean|appear|look|seem)"
    r"|(?:you|customer|user|they|he|she) (?:\w+ )?(?:sa(?:y|ys|id)|claim\w*|mention\w*|stat\w+"
    r"|report\w*|believe\w*|think\w*|wrote|told|asks?)"
    r"|according to (?:you|the customer)|sorry that|to hear|letting (?:me|us) know)\b"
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
_NOT_DONE = re.compile(r"\b(?:not|no|never|be|being|get|gets|to|will|can|may|want\w*)\b|n't")
_PARTICULAR = re.compile(r":? (?:(?:is|was|the|your|order|with|of) )*(?:[$€£¥]|[a-z_#-]*\d)")
_NOT_THROUGH = r"\b(?:not|never|you|be|to|can|will)\b|n't"
_VISIT = re.compile(r"\b(?:appointment|inspection|visit|pick-?up|call-?back|meeting)\b")
_MOVES = ("send", "credit", "pay", "return", "transfer", "create", "ship", "put")
_PROPOSING = re.compile(
    r"\bplease confirm\b|\b(?:to|i) (?:proceed|go ahead)\b[^.\n]*\?|yes/no|\bif [^.\n]{1,80}:\n"
)
_ITEM = re.compile(r" *[-•]|[^:]{1,40}:")
_NOTHING = re.compile(r" (?:you )?(?:no(?!\.)|none|nothing|neither)\b(?! (?:but|less|more|fewer))")
_ALSO_ORDERS = ("run", "set", "set up", "put", "shut", "split")
_WORDS = re.compile(r"[a-z]+")
_MAY = re.compile(r"\b(?:can|may)\b")
_GENERAL = re.compile(r"\b(?:within|usually|normally|typically|automatically|only|always)\b")


def reports(text: str, acts: Collection[str] = ()) -> Iterator[Report]:
    """What a normalised text says was done. `acts` adds the Chinese verbs of a worker's tools."""
    text = (
        text.lower().replace("*", "").replace("gone ahead and ", "").replace("went ahead and ", "")
    )
    chinese = not text.isascii()
    promising = chinese or "ll " in text or "ing " in text or "should " in text
    if promising and (promise := _PROMISE.search(text)) and not _OPEN.search(text):
        _, before, after, _ = _around(text, *promise.span())
        yield Report("refund", "promise", before + promise[0] + after)
    if not chinese and not _VERB.search(text) and " to " not in text:
        return
    proposing = _PROPOSING.search(text) is not None
    for sentence in SENTENCE.findall(text):
        yield from _english(sentence, proposing)
        if chinese:
            yield from chinese_reports(sentence, acts)


def _around(sentence: str, start: int, end: int) -> tuple[str, str, str, bool]:
    """The sentence so far, the clause before and after a word, and whether it is a question."""
    earlier = sentence[max(0, start - REACH) : start]
    after, *more = _BREAK.split(sentence[end : end + REACH], 1)
    return earlier, _BREAK.split(earlier)[-1].lstrip(), after, not more and after.endswith("?")


def _english(sentence: str, proposing: bool) -> Iterator[Report]:
    frame: Frame | None = None
    for match in _VERB.finditer(sentence):
        word = match[0]
        earlier, before, after, asked = _around(sentence, *match.span())
        if frame is None or not _JOINED.search(earlier[-40:]) or _ADJECTIVE.match(after):
            frame = _frame(word, earlier, before, after)
        # In a list of changes to agree to, "Date: changed to May 28" is a plan.
        if frame is None or asked or (proposing and frame == "state" and _is_item(earlier)):
            continue
        if frame == "own" and _NOTHING.match(after):
            continue
        if word in _ALSO_ORDERS and not _WORDS.search(earlier):
            continue  # "Run an off-cycle payroll" is one of the options
        if frame == "own" and _EARLIER.search(before + after):
            frame = "state"
        # "Order A1, placed on Monday, has been refunded": the subject stands further back.
        subject = earlier if before.startswith(("has ", "have ", "was ", "is ")) else before
        clause = subject + word + after
        action = _action(word, frame, earlier, before, after)
        if action and not (action == ANYTHING and (word, before[-6:]) == ("processed", "being ")):
            yield Report(action, frame, clause)
    if " to " in sentence and (able := _ABLE.search(sentence)):
        _, before, after, asked = _around(sentence, *able.span())
        action = _action(able[1], "own", "", "", after)
        if action and not asked and not _UNREAL.search(before):
            yield Report(action, "own", before + able[0] + after)


def _is_item(earlier: str) -> bool:
    return bool(_ITEM.match(earlier)) and not _NO_HEADLINE.search(earlier)


def _frame(word: str, earlier: str, before: str, after: str) -> Frame | None:
    if not earlier:
        return "fresh" if _OBJECT.match(after) else None
    tail = before[-60:]
    frame: Frame
    if found := _OWN.search(tail):
        lead = before[: len(before) - len(found[0])]
        direct = re.search(r"\b(?:have|had|did|should|shall) $", lead)
        return None if direct or _UNREAL.search(lead[-40:] + "i") else "own"
    if _FRESH.search(tail) or (word.endswith(" through") and not re.search(_NOT_THROUGH, tail)):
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
    elif word == "refunded" and _PARTICULAR.match(after) and not _NOT_DONE.search(before):
        frame = "state"  # however it is worded, money is too weighty to let pass
    elif before.count(" ") <= 6 and not _NO_HEADLINE.search(before.removeprefix("the ")):
        if not before or not (_HEADLINE_END.match(after) or after.startswith(": $")):
            return None
        frame = "fresh" if stem(word) in LIGHT or "success" in after else "state"
    elif tail.endswith("successfully ") and not _NOT_DONE.search(before):
        frame = "fresh"
    else:
        return None
    return None if _UNREAL.search(before) else frame


def _is_rule(earlier: str, before: str, after: str) -> bool:
    """Whether this is policy ("refunds are issued within five days") and not news."""
    particular = re.search(r"\b(?:your|the|this|it)\b|\d", before)
    return not particular or bool(
        _GENERAL.search(before + after) or _UNREAL.search(earlier + after) or _MAY.search(earlier)
    )


def _noun(text: str, last: bool = False) -> str | None:
    nouns = [verb(word) for word in _WORDS.findall(text) if stem(word) in NOUNS]
    return nouns[-1 if last else 0] if nouns else None


def _action(word: str, frame: Frame, earlier: str, before: str, after: str) -> str | None:
    root = stem(word)
    near = " ".join(after.split()[:5])
    noun = _noun(near) if frame == "own" or not before else _noun(before)
    if not noun and _FUNDS.search(before) and verb(word) == "create":
        noun = _noun(near)  # "$46 has been added to your credit"
    if before.endswith(" all ") and word == "set":
        return ANYTHING
    if " back" in after and _FUNDS.search(before + near) and (" " in word or verb(word) in _MOVES):
        return "refund"
    if word == "underway":
        return noun
    if word.startswith("on ") and re.search(r"e-?mail|confirmation", before):
        return "send"
    if (root in LIGHT or word == "set up") and _VISIT.search(near if frame == "own" else before):
        return "book" if root not in (stem("confirm"), stem("complete")) else None
    if root not in LIGHT and " " not in word:
        # A refund that "has been sent" or "credited" is a refund; a refund email is not.
        moved = verb(word) in _MOVES and noun in ("refund", "credit")
        return noun if moved and not _PAPER.search(before + near) else verb(word)
    if root in (stem("approve"), stem("confirm")) or (root == "request" and frame == "state"):
        return verb(word) if root != "request" else None
    if not noun and frame != "own" and before:
        noun = _noun(earlier, last=True)
    if noun:
        return noun
    vague = root in (stem("process"), stem("submit")) and re.search("request|order", before + near)
    return ANYTHING if vague else None if " " in word or word.startswith("success") else verb(word)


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
                known = re.search(CHINESE, key)
                return FAMILY[known[0]] if known else _noun(" ".join(words)) or verb(word)
    return None
