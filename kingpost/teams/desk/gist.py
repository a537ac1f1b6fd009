"""A ticket less what says nothing of its category, but would make two texts look alike."""

import re
from unicodedata import normalize

MAX_CHARACTERS = 2_000

_REFERENCE = re.compile(
    r"(?:订单(?:编?号)?[是为]?[ :#]{0,3}|\border (?:number|no\.?|id)(?: is)?[ :#]{0,3})?"
    r"(?<![a-z0-9])#?[a-z]{0,4}-?\d{6,}"
)
_LEFT_OVER = re.compile(r"\((?:order)? ?\)|(?:^|(?<=[.!?] ))(?:re: )?order ?(?:[.,:-]|$)")
_GREETING = re.compile(
    r"^\W*(?:(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening))\b"
    r"(?: (?:there|team|all|support|customer (?:service|support)|sir or madam|sir|madam)\b){0,2}|"
    r"(?:客服|亲)?(?:你们?好|您好|在吗)(?=\W))\W*"
)
_SIGN_OFF = re.compile(
    r"(?<=[.!?,。]) ?(?:(?:many )?thanks|thank you|cheers|(?:kind |best )?regards|谢谢你?们?|多谢)"
    r"(?: in advance| very much)?[.!。]{0,3}$"
)


def gist(text: str) -> str:
    """The text in lower case, with no order number, greeting or closing thanks."""
    text = " ".join(normalize("NFKC", text[:MAX_CHARACTERS]).lower().split())
    bare, numbers = _REFERENCE.subn("", text)
    if numbers:
        bare = " ".join(_LEFT_OVER.sub("", bare).split()).strip(" ,:").lstrip(".。 ")
    # Where greetings are a category of their own, they are all that there is to go by.
    return _SIGN_OFF.sub("", _GREETING.sub("", bare)) or bare
