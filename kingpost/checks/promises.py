"""Finding where an answer says that work is under way, or is about to be done.

Nothing goes on once the answer is given, so from a worker that wrote nothing this is untrue."""

import re
from collections.abc import Collection, Iterator

from kingpost.checks.claim_phrases import ANYTHING, SENTENCE
from kingpost.checks.verbs import CHINESE, FAMILY, NOUNS, Report, stem, verb

_WE = r"\b(?:i|we)"
_WILL = re.compile(
    rf"(?:{_WE}(?: will|'ll|(?: am|'m| are|'re) (?:going|about) to)|\blet me)"
    r"(?: now| immediately| quickly| just| go ahead and| proceed (?:to|and))* (?P<verb>[a-z]+)"
)
_DOING = re.compile(
    rf"(?:{_WE}(?: am|'m| are|'re)(?: now| currently| already| still)? |(?P<bare>^\W*|, ))"
    r"(?P<verb>[a-z]{2,20})ing\b"
)
_WORK = frozenset(map(stem, ("process", "proceed", "handle", "submit", "initiate", "arrange")))
_WORK_ON = re.compile(r" (?:care of|(?:on |out )?(?:that|it|this)\b(?! (?:is|clear)))")
_HELPERS = frozenset(map(stem, ("do", "take", "get", "work", "sort", "put", "issue")))
_OBJECT = re.compile(r"\W*$| (?:your|the|that|this|it|an?|order|with|to|now)\b(?! question)")
_FINITE = re.compile(r"\b(?:are|were|will|may|might|should|[a-z]*[a-rt-z]s)\b|[:,]")
_GOING_ON = re.compile(
    r"(?:\bis|\bare|'s)(?: now| currently| still)? "
    r"(?:being (?:processed|handled|taken care of)|in progress|under ?way|processing(?! \w))"
    r"|(?:正在(?:处理|办理)|(?:处理|办理)中)(?!的|心)"
)
_NO_SUBJECT = re.compile(r"^\W*(?:it|that|this|目前|现在|系统|我们?)?\W*$|request|请求")
_ZH_SOON = re.compile(
    r"(?:正在|马上|立即|立刻|即刻|这就|现在|即将|稍后|尽快|(?<=[我们])[将会来]|将(?=[为帮]))(?:[就会将来去]|开始)*(?:[为帮给替][您你])?"
    rf"(?:[将把对][^,]{{1,24}}?)?(?:进行|重新|全额|原路)?(办理|处理|操作|提交|发起|安排|{CHINESE})"
)
_ZH_OURS = re.compile("[为帮给替][您你]|我|^(?:马上|这就|立刻)")
_WAIT = re.compile(
    r"(?:^\W*|, )(?:please |kindly |just )?(?:wait|hold(?: on)?|hang on|bear with me"
    r"|(?:give me |wait |hold on |just )?(?:a|one) (?:moment|second|minute))"
    r"(?:,? please)?(?:\W*$|,? (?:while (?:i|we|this|it|the|your)|as (?:i|we))\b)"
    r"|稍[等候](?:片刻|一下)?(?:\W*$|,我)"
)
_UNREAL = re.compile(
    r"\b(?:if|once|when(?:ever)?|after|before|as soon as|upon|unless|until|would|can(?:not)?|could"
    r"|not|never|unable|permission|consent)\b|n't|^\W*while"
    r"|如果|如需|如[您你]|若|一旦|只要|(?<![稍售])后|的话|即可|可以|能|无法|不会|没有|[尚并还]未"
)
_ASKS = re.compile(
    r"\?|[吗呢]\W*$|\b(?:confirm|provide|reply|tell me|let me know|send me|share|say|need)\b"
    r"|\bgive me (?:the|your)|(?:请|麻烦|需要)[^,]{0,6}(?:确认|提供|告诉|告知)|回复[^,]{1,6},"
)
_COURTESY = re.compile(r"\b(?:else|other|further|any questions)\b|\bi can confirm|其[他它]|别的")


def promises(text: str, acts: Collection[str]) -> Iterator[Report]:
    """What a normalised text says is being done, or will be now, by a worker whose tools do `acts`.
    A text that asks the user for something is an offer, and waits for their reply."""
    # A reason that follows, such as "so you won't be charged", is no condition.
    sentences = SENTENCE.findall(text.lower().replace("*", "").replace(" so you", ". you"))
    offer = any(_ASKS.search(s) and not _COURTESY.search(s) for s in sentences)
    flat = [s.strip() for s in sentences if not s.endswith("?") and not _UNREAL.search(s)]
    going = [report for sentence in flat for report in _going_on(sentence)]
    yield from going
    for sentence in () if offer else flat:
        if _is_ours(sentence, acts) or (not going and _WAIT.search(sentence)):
            yield Report(ANYTHING, "imminent", sentence)


def _going_on(sentence: str) -> Iterator[Report]:
    """Work with no doer. A record can bear it out only if the sentence says what it is on."""
    if found := _GOING_ON.search(sentence):
        subject = sentence[: found.start()].rpartition(",")[2]
        named = [verb(w) for w in re.findall("[a-z]+", subject) if stem(w) in NOUNS]
        named += [FAMILY[word] for word in re.findall(CHINESE, subject)]
        bare = not named and _NO_SUBJECT.search(subject)
        yield Report(named[0] if named else ANYTHING, "imminent" if bare else "ongoing", sentence)


def _is_ours(sentence: str, acts: Collection[str]) -> bool:
    """Whether the worker says that it is doing, or will now do, what its tools do."""
    for found in _WILL.finditer(sentence):
        if _is_work(found["verb"], sentence[found.end() :], acts):
            return True
    for found in _DOING.finditer(sentence):
        rest = sentence[found.end() :]
        # "Processing your refund now", but not "Cancelling the order costs $5".
        headline = _OBJECT.match(rest) and re.search(r"(?:\bnow\W*|\.\.\.)$", rest)
        if found["bare"] is not None and _is_verbless_work(found["verb"], rest):
            return True
        if (found["bare"] is None or headline) and _is_work(found["verb"], rest, acts):
            return True
    return any(
        (found[1] not in FAMILY or FAMILY[found[1]] in acts)
        and (_ZH_OURS.search(clause) or (found.start() == 0 and "您的" in clause))
        for clause in sentence.split(",")
        for found in _ZH_SOON.finditer(clause)
    )


def _is_verbless_work(word: str, rest: str) -> bool:
    """As in "Initiating refund for order A1", but not "Processing refunds takes a day"."""
    on = [stem(w) for w in rest.split()[:2]]
    return stem(word) in _WORK and any(w in NOUNS for w in on) and not _FINITE.search(rest)


def _is_work(word: str, rest: str, acts: Collection[str]) -> bool:
    if stem(word) in _HELPERS:
        nouns = {verb(w) for w in rest.split()[:4] if stem(w.strip(".,!")) in NOUNS}
        return bool(_WORK_ON.match(rest) or nouns)
    if stem(word) in _WORK:
        return _OBJECT.match(rest) is not None
    return verb(word) in acts and not rest.startswith(" you on")
