"""Ordering memories for a query, by keywords, by meaning and by the turns around each one."""

import math
import re
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from kingpost.memory.keyword_index import Scores, Slots
from kingpost.memory.memory_index import MemoryIndex
from kingpost.memory.terms import is_id, terms

CANDIDATES = 100
"""How many memories the keywords and the vectors each put forward, before their neighbours."""
MAX_TERMS = 64
MAX_POSTINGS = 25_000

# Fitted once, as a linear model, to questions about three long conversations.
WEIGHTS = {
    "words": 1.9,
    "words nearby": 2.1,
    "words in the question before": 1.3,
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


def parse(index: MemoryIndex, query: str) -> tuple[str, int]:
    """The text to look for, and the one speaker ("Ana: …") whom the query names, or 0."""
    folded, text, named = query.casefold(), query, []
    for name, lines in index.lines_by.items():
        if lines >= 5 and name in folded:
            pattern = re.compile(rf"(?<![a-z0-9]){re.escape(name)}(?:['’]s)?(?![a-z0-9])", re.I)
            if pattern.search(query):
                named.append(index.speakers[name])
                if lines * 10 >= index.size:
                    text = " ".join(pattern.sub("", text).split())
    return text if terms(text) else query, named[0] if len(named) == 1 else 0


def rank(
    index: MemoryIndex, text: str, speaker: int, nearest: Slots, similarity: Scores, k: int
) -> list[tuple[int, float]]:
    """The best `k` slots with their scores, given the slots that are nearest in meaning."""
    words, meaning, exact = np.zeros((3, len(index.entries)), np.float32)
    if len(nearest):
        lift = similarity - (similarity.min() if len(nearest) >= 20 else min(0, similarity.min()))
        meaning[nearest] = lift / max(lift.max(), 1e-6)
    matches: list[tuple[Slots, Scores]] = []

    def match(term: str, among: Slots | None) -> None:
        slots, weights = index.bm25(term, among)
        matches.append((slots, weights))
        words[slots] += weights
        if among is None and is_id(term):
            exact[slots] += 1 / math.log2(2 + len(slots))

    rare, common = _split(index, text)
    for term in rare:
        match(term, None)
    seeds = np.concatenate([nearest, _largest(words + _EXACT_ID * exact, max(CANDIDATES, k))])
    slots = np.unique(_around(index, seeds))
    slots = slots[index.column("alive")[slots] > 0]
    if not len(slots):
        return []
    if common:
        in_reach = np.unique(_around(index, slots))
        for term in common:
            match(term, in_reach)

    signals = _signals(index, speaker, slots, matches, words, meaning)
    scores = sum((WEIGHTS[name] * s for name, s in signals.items()), _EXACT_ID * exact[slots])
    # Neighbours add to the best direct match; they never displace it.
    direct = signals["words"] + signals["meaning"] + _EXACT_ID * exact[slots]
    scores[np.lexsort((slots, direct))[-1]] = scores.max() + 0.01
    best = np.lexsort((-slots, -scores))[:k]
    return list(zip(slots[best].tolist(), scores[best].tolist(), strict=True))


def _split(index: MemoryIndex, text: str) -> tuple[list[str], list[str]]:
    """The query's rarest terms, which find candidates, and the rest, which only score them."""
    count = index.frequency
    held = sorted(filter(count, dict.fromkeys(terms(text))), key=count)[:MAX_TERMS]
    rare = max(1, sum(total <= MAX_POSTINGS for total in accumulate(map(count, held))))
    return held[:rare], held[rare:]


def _largest(scores: Scores, count: int) -> Slots:
    slots = np.flatnonzero(scores > 0)
    return slots if len(slots) <= count else slots[np.argpartition(scores[slots], -count)[-count:]]


def _around(index: MemoryIndex, slots: Slots) -> Slots:
    """Five rows: the turns two before, one before, the slots themselves, one and two after."""
    before, after = index.column("before"), index.column("after")
    return np.stack(
        [before[before[slots]], before[slots], slots, after[slots], after[after[slots]]]
    )


def _signals(
    index: MemoryIndex,
    speaker: int,
    slots: Slots,
    matches: list[tuple[Slots, Scores]],
    words: Scores,
    meaning: Scores,
) -> dict[str, NDArray[np.floating]]:
    around = _around(index, slots)
    alone = (around[1] == 0) & (around[3] == 0)
    # A memory outside any conversation is its own surroundings, or turns would always outrank it.
    around[:, alone] = slots[alone]
    asked = index.column("asks")[around[1]] * ~alone

    nearby, scratch = np.zeros(len(slots)), np.zeros(len(words), np.float32)
    for holders, weights in matches:
        scratch[holders] = weights
        nearby += scratch[around].max(0)
        scratch[holders] = 0

    sessions = np.where(alone, -slots, index.column("session")[slots])
    session, best = np.unique(sessions, return_inverse=True)[1], np.zeros(len(slots), np.float32)
    np.maximum.at(best, session, meaning[slots])
    top = max(float(words[slots].max()), 1e-6)
    length = np.log((1 + index.column("length")[slots]) / (1 + index.total_length / index.size))
    return {
        "words": words[slots] / top,
        "words nearby": nearby / top,
        "words in the question before": words[around[1]] * asked / top,
        "meaning": meaning[slots],
        "meaning two turns before": meaning[around[0]],
        "meaning in the next turn": meaning[around[3]],
        "meaning in the question before": meaning[around[1]] * asked,
        "meaning in the session": best[session],
        "said by the person named": (index.column("speaker")[slots] == (speaker or -1)) * 1.0,
        "length": np.minimum(length, 1.5) * ~alone,
        "opens its session": (around[1] == 0) * 1.0,
        "only asks": index.column("ends_asking")[slots] * ~alone * 1.0,
    }
