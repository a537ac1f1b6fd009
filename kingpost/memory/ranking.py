"""Ordering memories for a query, by keywords, by meaning and by the turns around each one."""

import math
import re
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from kingpost.memory.keyword_index import Shelf, Slots
from kingpost.memory.terms import is_id, terms

Scores = NDArray[np.float32]
Match = tuple[NDArray[np.intp], Scores]
"""The slots that hold a term, and its weight in each."""

CANDIDATES = 100
"""How many memories the keywords and the vectors each put forward, before their neighbours."""
MAX_TERMS = 64
MAX_POSTINGS = 25_000

# Fitted once, as a linear model, to questions about three long conversations.
WEIGHTS = {
    "words": 1.9,
    "words nearby": 2.1,
    "words in the question before": 1.3,
    "words in the session": 1.3,
    "meaning": 1.7,
    "meaning two turns before": 0.7,
    "meaning in the next turn": 0.6,
    "meaning in the question before": 1.0,
    "meaning in the session": 1.6,
    "said by the person named": 1.2,
    "length": 0.6,
    "opens its session": 1.1,
    "only asks": -0.9,
}
_EXACT_ID = 20.0
_SATURATION, _LENGTH_DAMPING = 1.2, 0.4  # BM25's k1 and b


@dataclass(frozen=True, slots=True)
class Query:
    """`text` is what to look for, and `speaker` the one person whom the query names, if any."""

    text: str
    speaker: int


def parse(shelf: Shelf, query: str) -> Query:
    """A name that opens many of the memories ("Ana: …") says who spoke, not what about."""
    folded, text, named = query.casefold(), query, []
    for name, lines in shelf.lines_by.items():
        if lines >= 5 and name in folded:
            pattern = re.compile(rf"(?<![a-z0-9]){re.escape(name)}(?:['’]s)?(?![a-z0-9])", re.I)
            if pattern.search(query):
                named.append(shelf.speakers[name])
                if lines * 10 >= shelf.size:
                    text = " ".join(pattern.sub("", text).split())
    return Query(text if terms(text) else query, named[0] if len(named) == 1 else 0)


def rank(
    shelf: Shelf, query: Query, nearest: Slots, similarity: Scores, k: int
) -> list[tuple[int, float]]:
    """The best `k` slots with their scores, given the slots that are nearest in meaning."""
    words, meaning, exact = np.zeros((3, len(shelf.entries)), np.float32)
    if len(nearest):
        lift = similarity - (similarity.min() if len(nearest) >= 20 else min(0, similarity.min()))
        meaning[nearest] = lift / max(lift.max(), 1e-6)
    matches: list[Match] = []

    def match(term: str, among: Slots | None) -> None:
        slots, weights = _bm25(shelf, term, among)
        matches.append((slots, weights))
        words[slots] += weights
        if among is None and is_id(term):
            exact[slots] += 1 / math.log2(2 + len(slots))

    rare, common = _split(shelf, query.text)
    for term in rare:
        match(term, None)
    seeds = np.concatenate([nearest, _largest(words + _EXACT_ID * exact, max(CANDIDATES, k))])
    slots = np.unique(_around(shelf, seeds))
    slots = slots[shelf.column("alive")[slots] > 0]
    if not len(slots):
        return []
    if common:
        in_reach = np.unique(_around(shelf, slots)).astype(np.int32)
        for term in common:
            match(term, in_reach)

    signals = _signals(shelf, query, slots, matches, words, meaning)
    scores = sum((WEIGHTS[name] * s for name, s in signals.items()), _EXACT_ID * exact[slots])
    # Neighbours add to the best direct match; they never displace it.
    direct = signals["words"] + signals["meaning"] + _EXACT_ID * exact[slots]
    scores[np.lexsort((slots, direct))[-1]] = scores.max() + 0.01
    best = np.lexsort((-slots, -scores))[:k]
    return list(zip(slots[best].tolist(), scores[best].tolist(), strict=True))


def _split(shelf: Shelf, text: str) -> tuple[list[str], list[str]]:
    """The query's rarest terms, which find candidates, and the rest, which only score them."""
    held = sorted(filter(shelf.holders, dict.fromkeys(terms(text))), key=shelf.holders)[:MAX_TERMS]
    rare = max(1, sum(total <= MAX_POSTINGS for total in accumulate(map(shelf.holders, held))))
    return held[:rare], held[rare:]


def _bm25(shelf: Shelf, term: str, among: Slots | None) -> Match:
    narrow, counts = shelf.postings(term, among)
    slots, times = narrow.astype(np.intp), counts.astype(np.float32)
    holders = len(slots) if among is None else min(shelf.holders(term), shelf.size)
    rarity = math.log(1 + (shelf.size - holders + 0.5) / (holders + 0.5))
    usual = max(1, shelf.total_length / shelf.size)
    long = shelf.column("length")[slots].astype(np.float32) * (_LENGTH_DAMPING / usual)
    return slots, rarity * times / (times + _SATURATION * (1 - _LENGTH_DAMPING + long))


def _largest(scores: Scores, count: int) -> NDArray[np.intp]:
    slots = np.flatnonzero(scores > 0)
    return slots if len(slots) <= count else slots[np.argpartition(scores[slots], -count)[-count:]]


def _around(shelf: Shelf, slots: NDArray[np.intp]) -> NDArray[np.intp]:
    """Five rows: the turns two before, one before, the slots themselves, one and two after."""
    before, after = shelf.column("before"), shelf.column("after")
    return np.stack(
        [before[before[slots]], before[slots], slots, after[slots], after[after[slots]]]
    )


def _signals(
    shelf: Shelf,
    query: Query,
    slots: NDArray[np.intp],
    matches: list[Match],
    words: Scores,
    meaning: Scores,
) -> dict[str, NDArray[np.floating]]:
    around = _around(shelf, slots)
    alone = (around[1] == 0) & (around[3] == 0)
    # A memory outside any conversation is its own surroundings, or turns would always outrank it.
    around[:, alone] = slots[alone]
    asked = shelf.column("asks")[around[1]] * ~alone

    nearby, scratch = np.zeros(len(slots)), np.zeros(len(words), np.float32)
    for holders, weights in matches:
        scratch[holders] = weights
        nearby += scratch[around].max(0)
        scratch[holders] = 0

    _, session = np.unique(
        np.where(alone, -slots, shelf.column("talk")[slots]), return_inverse=True
    )

    def best_in_session(scores: Scores) -> Scores:
        best = np.zeros(len(slots), np.float32)
        np.maximum.at(best, session, scores[slots])
        return best[session]

    top = max(float(words[slots].max()), 1e-6)
    usual = 1 + shelf.total_length / shelf.size
    length = np.log((1 + shelf.column("length")[slots]) / usual)
    return {
        "words": words[slots] / top,
        "words nearby": nearby / top,
        "words in the question before": words[around[1]] * asked / top,
        "words in the session": best_in_session(words) / top,
        "meaning": meaning[slots],
        "meaning two turns before": meaning[around[0]],
        "meaning in the next turn": meaning[around[3]],
        "meaning in the question before": meaning[around[1]] * asked,
        "meaning in the session": best_in_session(meaning),
        "said by the person named": (shelf.column("speaker")[slots] == (query.speaker or -1)) * 1.0,
        "length": np.minimum(length, 1.5) * ~alone,
        "opens its session": (around[1] == 0) * 1.0,
        "only asks": shelf.column("ends_asking")[slots] * ~alone * 1.0,
    }
