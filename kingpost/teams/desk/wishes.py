"""Whether a text plainly asks for a refund. Money moves on nothing less.

A request has to fit one of a few short phrases. Any other talk of refunds is a denial, a question
or unclear, so a wording that nobody foresaw goes to a person.
"""

import re
from typing import Literal

Wish = Literal["refund", "unclear", "none"]

REFUND = re.compile(
    r"refund|reimburs|money back|(?:return|give back) my money|"
    r"退款|退钱|退费|退还|钱退|退我钱|退给我|还我钱"
)

_IT = (
    r"(?:(?:a|an|my|our|the) )?(?:(?:full|complete|immediate) )?(?:refund|money back|reimbursement)"
)
_DO_IT = r"(?:refund|reimburse|(?:return|give back) my money)"
_PLEASE = r"(?:please|pls|plz|kindly|(?:can|could|will|would) you|(?:want|need|like) you to)"
_PHRASES = (
    rf"(?:want|need|(?:'d|would) like|demand|expect|request(?:ing)?|asking for|appreciate) {_IT}",
    rf"(?:(?:can|could|may) (?:i|we)(?: please)?|(?:want|need|like) to) "
    rf"(?:get|have|request|receive|ask for) {_IT}",
    rf"(?:^|and |{_PLEASE} )(?:just )?(?:issue|process|arrange|(?:give|send)(?: me| us)?) {_IT}",
    rf"(?:return|send|take|give) (?:[\w-]+ ){{0,5}}(?:for|and get) {_IT}",
    r"(?:want|need|like) to be (?:fully )?(?:refunded|reimbursed)",
    rf"{_PLEASE} (?:just |fully )?{_DO_IT}",
    rf"(?:^|and )(?:just )?{_DO_IT}(?= (?:me|us|it|them|my|the|this|order)\b|$)",
    rf"^{_IT}$|(?:refund|money back)(?: me| it)? (?:please|pls|plz)",
)
_REQUEST = re.compile(
    rf"(?:(?<![a-z])|(?='d))(?:{'|'.join(_PHRASES)})"
    r"(?![a-z]| (?:policy|status|form|update|process|request|cancel|stop|revers))|"
    r"(?:^(?=.{2,4}吧?$)|^把|请|麻烦|要求?|想|申请|办理|[给帮]我|必须|赶紧|马上|立即|尽快|直接|能|可以|希望)"
    r"(?:你们|[给帮为]我|办理|申请|处理|寄回去?|一下|全额|退货|尽快|直接|把){0,5}(?:退款|退钱|钱退|退我钱|还我钱)"
    r"(?!的|流程|政策|规则|进度|说明|条件|记录|凭证)"
)
_DENIAL = re.compile(
    r"\b(?:no|not|never|nor|dont|without|instead of|rather than|forget|refuse|avoid|stop|"
    r"hold off|cancel (?:the|my|that) refund)\b|n't|"
    r"(?<![能可])不(?![好了行对符合])|别|无需|无须|没|勿|甭|拒绝|(?:取消|撤销|撤回)我?的?退"
)
_DANGLING_DENIAL = re.compile(r"(?:\bnot|n't|\bnever|不要|别) ?[,-]")
_SECOND_THOUGHTS = re.compile(
    r"refund (?:is ?n[o']t|not )|退[款钱]就?(?:不[用要必]|免了)|never ?mind|scratch that|"
    r"(?:i'll|i will|decided to) keep|(?:replace|exchange|change|repair|fix)\w*(?: it)? instead|"
    r"(?:just|only) (?:want|need)(?! (?:a|my|the) (?:full )?(?:refund|money))|"
    r"rather|prefer|算了|不退了|不用了|留着|只[想要](?!退)|宁愿"
)
_QUESTION = re.compile(
    r"\b(?:policy|policies|how|when (?:will|do|can)|where|status|whether|do you|refundable|"
    r"eligible|thanks? (?:you )?for|last time)\b|"
    r"政策|规则|流程|怎么|如何|多久|几天|什么时候|进度|到账|是否|支持|上次"
)
_HEDGE = re.compile(
    r"\b(?:if(?! possible| you (?:can|could))|unless|otherwise|either|might|maybe|in case|said|"
    r"told|partial\w*|half|part of|one of|difference|(?:shipping|delivery) (?:fee|cost|charge)s?|"
    r"postage|(?:refund|reimburse) (?:me |for |of |the |my |return ){0,4}"
    r"(?:shipping|delivery|tax|vat|fee|extra|rest)|(?:refund|back)(?: me| it)?,? or|"
    r"or (?:\S+ ){0,4}(?:refund|money))\b|\d%|"
    r"如果|要是|假如|万一|否则|不然|再不|的话|或|还是|考虑|部分|一半|其中|差价|运费|邮费"
)
# A new clause begins where a denial before it cannot reach: "it won't start I want a refund".
_TURN = re.compile(
    r"[,:;]| - |\b(?:but|so|because|since)\b|\band (?=i\b|would|want|need|please)|"
    r"(?<!say)(?<!that)(?<!think)(?<!sure)(?<!mean) (?=i (?:want|need|would)|i'd like|please )|"
    r"但是?|所以|因为|(?<![申说是])(?=请|我要|麻烦)"
)


def wish_in(text: str) -> Wish:
    """`text` is in lower case, with plain punctuation."""
    asks = denies = vague = False
    for sentence in filter(REFUND.search, re.split(r"[!?。\n]|\.(?!\d)", text)):
        hedged = _HEDGE.search(sentence) or _DANGLING_DENIAL.search(sentence)
        for clause in map(str.strip, _TURN.split(sentence)):
            if not (mention := REFUND.search(clause)):
                continue
            request = _REQUEST.search(clause)
            # "I want a refund for the mug that does not hold water" denies nothing.
            before = clause[: request.end() if request else mention.end()]
            if _DENIAL.search(before):
                denies = True
            elif request and not hedged and not _QUESTION.search(before):
                asks = True
            elif not _QUESTION.search(clause):
                vague = True
    if asks and not denies and not _SECOND_THOUGHTS.search(text):
        return "refund"
    return "unclear" if asks or vague else "none"
