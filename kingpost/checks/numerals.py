"""Amounts and dates that are written in words, turned into digits."""

import re

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
VALUES = {word: n for n, word in enumerate(_ONES.split())}
VALUES |= {word: 20 + 10 * n for n, word in enumerate(_TENS.split())}
_SMALL = "|".join(sorted(VALUES, key=len, reverse=True))
_ENGLISH = re.compile(
    rf"(?<![\w-])(?<!hundred )(?<!thousand )(?<!million )(?<!and )(?:{_SMALL})"
    rf"(?:(?: and |[ -])(?:{_SMALL}|hundred|thousand)){{0,10}}(?= (?:dollar|euro|buck|yuan))",
    re.IGNORECASE,
)
VALUES |= {"hundred": 100, "thousand": 1000, "两": 2, "万": 10**4, "亿": 10**8}
VALUES |= {word: n % 10 for n, word in enumerate("零一二三四五六七八九零壹贰叁肆伍陆柒捌玖")}
VALUES |= {word: 10 ** (n % 3 + 1) for n, word in enumerate("十百千拾佰仟")}
_DIGIT = "[一二两三四五六七八九]"
_DAY = "[一二三四五六七八九十]{1,3}"
# 两三百 and 几十 are guesses, and 一块钱 is as often a figure of speech.
_CHINESE = re.compile(
    rf"(?<![0-9几数点零一二两三四五六七八九十百千万亿])(?:(?P<month>{_DAY})月(?P<day>{_DAY})(?=[日号])"
    rf"|(?!一[元块])(?=[^零百千万])(?:{_DIGIT}(?!{_DIGIT})|[零十百千万]){{1,16}}(?=元|块钱))"
)
_COUNT = re.compile(
    rf"(?i:\b(?:{_SMALL}|twice|double|both|half|daily|(?:per|a) (?:day|year)|annual|yearly)\b)"
    r"|[两二三四五六七八九十半]|日均|[每全一]年"
)
_JOINED = re.compile(r"(?<![\w.,-])(\d{1,3})-[a-z]{3}")
_COUNTS: dict[str, tuple[int, ...]] = {"twice": (2,), "double": (2,)}
_COUNTS |= {"both": (2,), "half": (2,), "半": (2,)}
_COUNTS |= dict.fromkeys(("daily", "per day", "a day", "日均"), (7, 30, 31))
_MONTHS = (12,)


def _english(match: re.Match[str]) -> str:
    total = part = 0
    for word in re.split(r" and |[ -]", match[0].lower()):
        if word == "thousand":
            total, part = part * 1000, 0
        else:
            part = part * 100 if word == "hundred" else part + VALUES[word]
    return str(total + part)


def chinese_number(text: str) -> int:
    """A whole number in everyday or capital numerals: 一千零六十, 壹仟零陆拾."""
    total = part = digit = 0
    for value in map(VALUES.__getitem__, text):
        if value >= 10_000:
            total, part, digit = total + (part + digit) * value, 0, 0
        elif value >= 10:
            part, digit = part + (digit or 1) * value, 0
        else:
            digit = value
    # 一千五 is 1500.
    return total + part + digit * (max(1, VALUES[text[-2]] // 10) if len(text) > 2 else 1)


def _chinese(match: re.Match[str]) -> str:
    if match["month"]:
        return f"{chinese_number(match['month'])}月{chinese_number(match['day'])}"
    return str(chinese_number(match[0]))


def in_digits(text: str) -> str:
    """The text with "forty dollars", 八百元 and 六月二十日 in digits."""
    if " dollar" in text or " euro" in text or " buck" in text or " yuan" in text:
        text = _ENGLISH.sub(_english, text)
    return text if text.isascii() else _CHINESE.sub(_chinese, text)


def counts_in_words(text: str) -> set[int]:
    """What a text multiplies or divides by in a word: "three bags", 两件, "per day", "10-day"."""
    words = {word.lower() for word in _COUNT.findall(text)}
    found = {n for w in words for n in ((VALUES[w],) if w in VALUES else _COUNTS.get(w, _MONTHS))}
    return found.union(map(int, _JOINED.findall(text))) - {0, 1}
