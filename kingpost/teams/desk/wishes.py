"""Whether a text plainly asks for a refund. Money moves on nothing less.

A request has to fit a known phrase. Any other talk of refunds or of money owed is unclear, unless
it plainly declines one or asks about the policy, so a wording that nobody foresaw goes to a person.
"""

import re
from typing import Literal

Wish = Literal["refund", "unclear", "none"]

_SUM = r"(?:my|our|the) (?:full )?(?:money|payment|amount|purchase price)"
_PAY_BACK = (
    rf"(?:return|give (?:me |us )?back|send back|repay) {_SUM}|(?:pay|credit) (?:me|us) back|"
    rf"(?:send|put|credit|give|transfer) {_SUM} back|reverse (?:the|my) (?:charge|payment)"
)
_REFUND_ZH = (
    r"退款|退钱|退全款|退我钱|还我钱|(?<![这那新旧])[钱款](?:原路|全额)?退(?![货换])|钱还给?我|"
    r"(?:退还|退回|返还)(?:全部)?(?:货款|款项|全款)"
)
REFUND = re.compile(
    rf"refund|reimburs|money back|{_PAY_BACK}|(?:money|payment) (?:returned|refunded)|"
    rf"{_REFUND_ZH}|退费|退还|退给我"
)
# Talk of money that may be a request in words that the phrases below do not know.
_MONEY = re.compile(
    r"\b(?:(?:my|our|the) (?:money|cash|funds)|what i paid|(?:paid|pay|credit|charge)\w* ?back|"
    r"repay|compensat|charged (?:me )?twice|double.charged|overcharg|owe me|"
    r"ref[ou]{0,2}n?d\b|refnud|refun\b|re-fund|rufund)|"
    r"赔|返还|返款|还钱|我的钱|[把这]钱|货款|退了吧|[帮给]我退(?!货)|原路|重复扣|多扣"
)

_IT = (
    r"(?:(?:an?|(?:all )?(?:my|our|the)) )?(?:(?:full|complete|immediate|prompt|total) )?"
    r"(?:refund|money back|reimbursement|(?:money|payment) (?:returned|refunded))"
)
_DO_IT = rf"(?:refund|reimburse|{_PAY_BACK})"
_PLEASE = (
    r"(?:please|pls|plz|kindly|(?:can|could|will|would) you|go ahead and|"
    r"(?:want|need|like|expect|asking) you to|(?:ask|request|insist|demand)(?:ing)? that you|"
    r"(?:grateful|appreciate it) if you (?:could|would)|you (?:need to|have to|must|should))"
)
_PHRASES = (
    rf"(?:want|need|(?:'d|would) (?:like|love)|(?:demand|expect|request|seek)(?:ing)?|appreciate|"
    rf"(?:asking|looking|hoping|writing) for|insist on|require|'ll (?:take|have)|owe me) {_IT}",
    rf"{_IT} (?:would be (?:great|good|fine|best|appreciated)|is (?:in order|what i want))",
    r"(?:want|need|like) (?:it|this|them|(?:the|my|this) order|order \S+) (?:fully )?refunded",
    rf"(?:(?:can|could|may) (?:i|we)(?: please)?|(?:want|need|like|wish|writing) to) "
    rf"(?:get|have|request|receive|claim|(?:ask|apply) for) {_IT}",
    rf"(?:^|and |{_PLEASE} )(?:just )?"
    rf"(?:process|arrange|make|start|(?:issue|give|send|get)(?: me| us)?) {_IT}",
    rf"(?:return|send|take|give) (?:[\w-]+ ){{0,5}}(?:for|and get) {_IT}",
    r"(?:(?:want|need|like|expect|wish|ask) to|(?:can|could|may) i(?: please)?) (?:be|get) "
    r"(?:fully )?(?:refunded|reimbursed)",
    rf"{_PLEASE} (?:just |fully )?{_DO_IT}",
    rf"(?:^|and )(?:just )?{_DO_IT}"
    r"(?= (?:me|us|it|them|my|the|this|order|in full|now|asap|to (?:my|the))\b| [a-z]?\d{6}|$)",
    rf"^{_IT} for (?:(?:my|this|the) )?order(?: \S+)? please$",
    rf"^{_IT}(?: requested)?$|(?:refund|money back)(?: me| it)? (?:please|pls|plz)",
)
_REQUEST = re.compile(
    rf"(?:(?<![a-z])|(?='d|'ll))(?:{'|'.join(_PHRASES)})"
    r"(?![a-z]| (?:policy|status|form|update|process|request|cancel|stop|revers))|"
    r"(?:^(?=.{2,4}(?:吧|好了|就行)?$)|^把|^那就|^(?=[钱款](?:原路)?退[回到给].{0,6}$)|请|麻烦|要求?|想|"
    r"申请|办理|[给帮]我|帮忙|必须|"
    r"赶紧|赶快|快点|马上|立即|立刻|尽快|直接|能否?|可以|可否|希望)"
    r"(?:你们?|您|[给帮为]我们?|帮忙|办理?|申请|处理|安排|操作|寄回去?|一?下|全额|原路|退货并?|退[掉了]并?|"
    rf"尽快|直接|[把将](?:这笔|我的)?货?){{0,6}}(?:{_REFUND_ZH})"
    r"(?!的|流程|政策|规则|进度|说明|条件|记录|凭证|[过了])"
)
_DENIAL = re.compile(
    r"\b(?:no|not|never|nor|dont|without|instead of|rather than|forget|refuse|avoid|stop|"
    r"hold off|cancel (?:the|my|that) refund)\b|n't|"
    r"(?<![能可])不(?![好了行对符合])|别|无需|无须|没|勿|甭|拒绝|(?:取消|撤销|撤回)我?的?退"
)
# Other negatives are often a grievance: "you have not refunded me".
_DECLINED = re.compile(
    r"(?:(?:not|n't|dont|never) (?:\w+ )?(?:want|need|ask|look|after|interested|issue)\w*|"
    r"\bno(?: need)?|\bnot|do not|don't|instead of|rather than|without) "
    r"(?:(?:for|in|to|a|an|any|my|the|full) ){0,3}(?:refund|money back|reimburse(?:ment)?)\b|"
    r"(?:不[用要想需必是]|无[需须]|别)[要想求给我来申请]{0,4}退[款钱]|(?:^|我)不退[款钱]"
)
_DANGLING_DENIAL = re.compile(r"(?:\bnot|n't|\bnever|不要|别) ?[,-]")
_SECOND_THOUGHTS = re.compile(
    r"refund (?:is ?n[o']t|not )|退[款钱]就?(?:不[用要必]|免了)|never ?mind|scratch that|"
    r"(?:i'll|i will|decided to) keep|(?:replace|exchange|change|repair|fix)\w*(?: it)? instead|"
    r"(?:just|only) (?:want|need)(?! (?:a|my|the) (?:full )?(?:refund|money))|"
    r"(?:just|only) (?:for )?the (?:shipping|delivery|postage|difference)|只退|"
    r"charged (?:me )?twice|double.charged|overcharg|重复扣|多扣|扣了两次|"
    r"rather|prefer|算了|不退了|不用了|留着|只[想要](?!退)|宁愿"
)
_QUESTION = re.compile(
    r"\b(?:policy|policies|how|when (?:will|do|can)|where|status|whether|do you|refundable|"
    r"eligible|thanks? (?:you )?for|last time)\b|"
    r"政策|规则|流程|怎么|如何|多久|几天|什么时候|进度|到账|是否|支持|上次"
)
_NO_CLAIM = re.compile(r"polic|do you|refundable|thank|last time|政策|规则|支持|上次|谢")
_HEDGE = re.compile(
    r"\b(?:if(?! possible| you (?:can|could|would))|unless|otherwise|either|might|maybe|"
    r"in case|said|told|partial\w*|half|part of|one of|difference|"
    r"(?:shipping|delivery) (?:fee|cost|charge)s?|"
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
_SIMPLIFIED = str.maketrans(
    "請錢給還貨幫辦額費無別沒絕銷麼幾時進賬運郵價煩規則說",
    "请钱给还货帮办额费无别没绝销么几时进账运邮价烦规则说",
)


def wish_in(text: str) -> Wish:
    """`text` is in lower case, with plain punctuation."""
    asks = denies = vague = False
    text = text.translate(_SIMPLIFIED)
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
                vague = vague or not _DECLINED.search(clause)
            elif request and not hedged and not _QUESTION.search(before):
                asks = True
            elif not (_QUESTION.search(clause) and _NO_CLAIM.search(clause)):
                vague = True
    if asks and not denies and not _SECOND_THOUGHTS.search(text):
        return "refund"
    return "unclear" if asks or vague or _MONEY.search(REFUND.sub("", text)) else "none"
