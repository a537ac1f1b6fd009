"""What the form of a line shows, whatever its topic: that it asks, supposes or signs."""

import re

_QUESTION = re.compile(
    r"^(?:(?:and|but|so|also|or|then|just) )*(?:(?:wh(?:at|en|ere|ich|o|y)|how)(?:'?s)?|"
    r"(?:do|does|is|are|am|can|could|may|will|would|should|must)(?= \S+ \S)|any chance|"
    r"(?:i was |i'm |i am )?wondering|i(?:'d like| would like| want| wanted) to (?:know|ask))\b|"
    r"[吗嗎么麼呢嘛]$|多[少久长長]|[几幾哪啥]|什[么麼]|怎[么麼]|如何|是否|能否|可否|(\w)[不没沒]\1"
)
_REQUEST = re.compile(
    r"\b(?:please|pls|plz|kindly|(?:can|could|would|will) (?:you|u|some(?:one|body))|"
    r"i(?:'d| would) like|i (?:want|need|expect)|make sure)\b|"
    r"[请請](?![问問])|麻[烦煩]|[帮幫给給]我|我要"
)
_SUPPOSITION = re.compile(
    r"^(?:(?:and|but|so) )?(?:if|once|when(?= you| i )|suppose|in case)\b|"
    r"\bwhat(?: happens| do i do| should i do)? (?:if|when)\b|如果|要是|假如|[万萬]一|的[话話]$"
)
_SMALL_WORDS = {"and", "of", "the", "for", "at"}
_CHINESE_TITLE = re.compile(
    r"(?:[^\s我你您请請]{0,20}(?:公司|[院部科局所室]|[经經]理|主任|主管) ?)+"
)


def is_question(clause: str) -> bool:
    return bool(_QUESTION.search(clause))


def is_request(clause: str) -> bool:
    return bool(_REQUEST.search(clause))


def supposes(clause: str) -> bool:
    return bool(_SUPPOSITION.search(clause))


def unsigned(text: str, name: str) -> str:
    """A text less the posts and firms that stand under "--" or under its sender's name."""
    kept: list[str] = []
    signing = False
    for line in text.splitlines():
        signing = signing and _is_title(line)
        if not signing:
            named = name and re.fullmatch(rf"(?:\S+ )?{re.escape(name)}", line)
            signing = bool(line == "--" or named) and any(kept)
            kept.append(line)
    return "\n".join(kept)


def _is_title(line: str) -> bool:
    if _CHINESE_TITLE.fullmatch(line):
        return True
    words = [word for word in re.findall(r"[^\W\d_][\w']*", line) if word not in _SMALL_WORDS]
    if not words or line.isupper() or re.search(r"[?!:\d]", line) or is_request(line.lower()):
        return False
    return all(word[0].isupper() for word in words)
