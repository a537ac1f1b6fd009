"""A message cut into clauses, so that a second request cannot hide behind the first."""

import re
from collections.abc import Iterable, Iterator

from kingpost.checks.walking import normal
from kingpost.teams.parts.words import CHINESE

_CONTACT = re.compile(
    r"(?:[!-~à-ɏ]{1,64}|(?<=\w))@(?:\w{1,63}\.)?[!-~]+|(?:https?://|www\.)[!-~]+|\+?\d[\d -]{8,}\d"
)
_LED = (
    r"(?:\border\b ?(?:(?:number|no\b\.?|id\b|ref\w*\.?)(?: is)?)?|"
    r"(?:[订訂]?[单單][编編]?[号號]|订单|訂單)[是为]?)?[ :#]{0,3}"
)
_WRAPPED = re.compile(r"(?m)^(.{50,}[^\n.!?。:])\n(?=[^\n])")
_STOP = re.compile(
    r"(?<=\?)|[\n!;。|()…~]|\.(?!\d)|[,:](?!\d)|(?<!\d)[,:]| [-–—]+ |—|"
    r"(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])"
)
_JOINT = re.compile(
    r" (?:and|but|so|also|because|though|although|btw|then|as(?= i | it | the | my )) |"
    r" (?=(?:plus|otherwise|unless|except|(?:can|could) (?:you|u)) )|"
    r"(?=顺便|另外|但是|不过|而且|还有(?![多几没])|然后|否则|不然)"
)
_MARK = re.compile(r"[^\w'$£€¥%. -]|_")


def clauses(text: str, references: Iterable[str] = ()) -> list[str]:
    """In lower case, with "order" for each of the order numbers, and no address of a mailbox."""
    text = _WRAPPED.sub(r"\1 ", normal(text)).lower()
    word = "订单" if len(CHINESE.findall(text)) > 3 else " order "
    for number in sorted(references, key=len, reverse=True):
        exact = rf"(?<![a-z0-9]){re.escape(number.lower())}(?![a-z0-9])"
        text = re.sub(rf"{_LED}{exact}", word, text)
    # A space between Chinese words would end the clause.
    text = re.sub(r" ?\( *订单 *\) ?", "", _CONTACT.sub(" ", text))
    text = re.sub(r"\( *order *\)", " ", text)
    found = (tidied(part) for piece in _STOP.split(text) for part in _joined(piece))
    return list(dict.fromkeys(filter(None, found)))


def tidied(clause: str) -> str:
    """As an example is learnt: words alone, or nothing if it has none."""
    clause = " ".join(_MARK.sub(" ", normal(clause).lower()).split())
    return clause.strip(" -.'") if any(map(str.isalpha, clause)) else ""


def _joined(piece: str) -> Iterator[str]:
    """Cut at each conjunction that has more than a word or two on both sides."""
    start = 0
    for joint in _JOINT.finditer(piece):
        if min(_size(piece[start : joint.start()]), _size(piece[joint.end() :][:50])) >= 2:
            yield piece[start : joint.start()]
            start = joint.end()
    yield piece[start:]


def _size(text: str) -> int:
    return len(text.split()) + len(CHINESE.findall(text)) // 2
