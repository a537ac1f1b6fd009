"""What the sender of a mail wrote now, apart from its markup and from the mail that it quotes."""

import html
import re
from functools import lru_cache

from quotequail import unwrap

MAX_TEXT = 60_000
"""A longer text is not searched for quotations, which takes quadratic time."""

_TAG = re.compile(r"</(?:p|div|span|b|i|a|li|td|strong|em|font|body|blockquote)>|<br ?/?>", re.I)
# What quotequail does not find: a short quotation, Chinese mail programs, and line ends lost.
_QUOTATION = re.compile(
    r"^>|^[^\n]{0,150}(?:wrote|写道|寫道) ?[:：]\s*$|^\W{0,3}(?:发件人|寄件者|寄件人) ?[:：]|"
    r"-{2,40} ?(?:[^\s-]{0,6}[邮郵]件\w{0,2}|original message) ?-{2,40}|"
    r"\bOn \w[^\n]{0,40}\d[^\n]{0,100} wrote:|在 ?20\d\d[^\n]{0,100}写道[:：]",
    re.IGNORECASE | re.MULTILINE,
)


@lru_cache(1024)
def split(body: str) -> tuple[str, str]:
    """The sender's own words, and the quoted ones, as plain text."""
    text = _from_html(body) if _TAG.search(body) else html.unescape(body)
    text = "\n".join(line.strip() for line in text.splitlines()).strip()
    if len(text) > MAX_TEXT:
        return text, ""
    own, quoted = _cut(text)
    # Under "> " lines, the sender may go on writing. Under a bare header, all is quoted.
    if any(line.startswith(">") for line in [*filter(None, quoted.splitlines())][:3]):
        _, *between = re.split("(?m)^>.*", quoted)
        own += "\n\n" + _cut("".join(between).strip())[0]
    return own.strip(), quoted.strip()


def _cut(text: str) -> tuple[str, str]:
    found, parts = _QUOTATION.search(text), unwrap(text)
    end = len(parts.get("text_top", "")) if parts else len(text)
    end = min(end, found.start()) if found else end
    return text[:end], text[end:]


def _from_html(markup: str) -> str:
    from html_text import extract_text, parse_html

    tree = parse_html(markup.encode(errors="replace").decode())
    for quotation in tree.xpath("//blockquote[not(ancestor::blockquote)]"):
        words = " ".join(extract_text(quotation).split())
        quotation.clear(keep_tail=True)
        quotation.text = f"> {words}"
    return extract_text(tree)
