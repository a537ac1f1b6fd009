"""Which listings are the same product under a new title, and which do not belong in a range."""

import re
from collections import Counter, defaultdict
from statistics import median_low

from kingpost.checks.walking import fold
from kingpost.core.jsonish import Json

JUMP, DOUBTFUL_JUMP = 8, 1.5
"""How many times its neighbour's price a listing may cost, and still extend a range."""

_BETWEEN_PARTS = re.compile(
    r"\s[-–—/]\s|[|:;,!*~()\[\]【】（）！，｜]|(?<!\S)(?:[A-Z]{3,} )*(?:SALE|DEAL|OFFER)\b|"
    r"(?i:\bsale\b|\d+ ?% off)|限时|特价|促销|包邮|热卖"
)
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+(?:\.\d\w*)?")


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(fold(text)))


def _parts(title: str) -> list[frozenset[str]]:
    """The stretches of a title between its dashes and brackets, the longest first."""
    return sorted(filter(None, map(_words, _BETWEEN_PARTS.split(title))), key=len, reverse=True)


def retitled(gone: list[Json], new: list[Json]) -> list[tuple[Json, Json]]:
    """The pairs of an old and a new listing that fit each other and no third."""
    by_part = defaultdict(list)
    for old in gone:
        for mark in _marks(old):
            by_part[mark].append(old)
    pairs = []
    for row in new:
        near = {id(old): old for mark in _marks(row) for old in by_part[mark][:100]}
        pairs += [(old, row) for old in near.values() if _same_product(old, row)]
    uses = Counter(id(row) for pair in pairs for row in pair)
    return [pair for pair in pairs if uses[id(pair[0])] == uses[id(pair[1])] == 1]


def _marks(row: Json) -> set[object]:
    """What two listings must have one of in common to be compared at all."""
    marks = {row.get("url"), row["list_price"], _words(row["title"]), *_parts(row["title"])}
    return {(row["competitor"], mark) for mark in marks if mark}


def _same_product(old: Json, new: Json) -> bool:
    if old["id"] and new["id"]:
        return False
    if _words(old["title"]) == _words(new["title"]) or old.get("url") == (new.get("url") or ""):
        return True
    listed = {old["list_price"], new["list_price"]}
    one, other = _parts(old["title"]), _parts(new["title"])
    if not (one and other) or len(listed - {None}) > 1:
        return False
    # With nothing else to go by, a title may only gain or lose whole parts.
    if None in listed:
        return set(one) <= set(other) or set(other) <= set(one)
    shorter, longer = sorted((_words(old["title"]), _words(new["title"])), key=len)
    return shorter <= longer or one[0] == other[0]


def outliers(rows: list[Json]) -> list[Json]:
    """The listings of one currency whose prices lie far from all the rest.

    A range grows outwards from the middle price, by jumps that are shorter for a listing whose
    title leaves a doubt that it is the product itself.
    """
    if len(rows) < 3:
        return []
    sure = [row["price"] for row in rows if not row.get("doubtful")]
    low = high = median_low(sure or [row["price"] for row in rows])
    jumps = sorted(
        (row["price"], DOUBTFUL_JUMP if row.get("doubtful") and len(sure) > 2 else JUMP)
        for row in rows
    )
    for price, jump in jumps:
        high = price if high < price <= high * jump else high
    for price, jump in reversed(jumps):
        low = price if low / jump <= price < low else low
    far = [row for row in rows if not low <= row["price"] <= high]
    # When so many that are plainly the product lie apart, the market has two ends.
    two_ends = sum(not row.get("doubtful") for row in far) * 3 > len(rows)
    return [row for row in far if row.get("doubtful") or not two_ends]
