"""Text as the numbers of a SentencePiece unigram vocabulary.

SentencePiece spends half a second of every start on indexing 250,000 pieces, which is more than a
batch of tickets spends in the model. So it only normalises here, and the index is kept in a file.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import mmh3
import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceNormalizer, SentencePieceProcessor

from kingpost.core.errors import KingpostError
from kingpost.files import replacing

UNKNOWN = 0
_LONGEST = 16
_UNKNOWN_PENALTY = 10.0


class Vocabulary:
    def __init__(self, file: Path, cache: Path) -> None:
        model = file.read_bytes()
        listed = _listed(model, cache / f"index-{sha256(model).hexdigest()[:32]}.npz")
        self._normaliser = SentencePieceNormalizer(normalizer_spec=listed["normaliser"].tobytes())
        self._keys, self._numbers, self._scores = (listed[k] for k in ("keys", "numbers", "scores"))
        self._unknown_score = float(self._scores.min()) - _UNKNOWN_PENALTY

    def numbers(self, text: str) -> list[int]:
        """Those of the likeliest way to cut the text. A run of unknown characters has one."""
        text = self._normaliser.Normalize(text)
        # For each place: the best score of the text before it, its last piece's start and number.
        best = [(0.0, 0, UNKNOWN)] + [(-math.inf, 0, UNKNOWN)] * len(text)
        for start, end, number in self._pieces(text):
            own = self._scores.item(number) if number else self._unknown_score
            if (score := best[start][0] + own) > best[end][0]:
                best[end] = (score, start, number)
        numbers: list[int] = []
        place = len(text)
        while place:
            _, place, number = best[place]
            if number != UNKNOWN or numbers[-1:] != [UNKNOWN]:
                numbers.append(number)
        return numbers[::-1]

    def _pieces(self, text: str) -> Iterator[tuple[int, int, int]]:
        """The start, end and number of each piece in the text, and of each unknown character."""
        spans = [
            (start, end)
            for start in range(len(text))
            for end in range(start + 1, min(start + _LONGEST, len(text)) + 1)
        ]
        keys = _keys(text[start:end] for start, end in spans)
        places = np.searchsorted(self._keys[:-1], keys)
        numbers = np.where(self._keys[places] == keys, self._numbers[places], UNKNOWN).tolist()
        for (start, end), number in zip(spans, numbers, strict=True):
            if number or end == start + 1:
                yield start, end, number


def _keys(pieces: Iterable[str]) -> NDArray[np.int64]:
    return np.array([mmh3.hash64(piece)[0] for piece in pieces], np.int64)


def _listed(model: bytes, file: Path) -> dict[str, Any]:
    """The pieces' hashes in order, their numbers and scores. No text gives one such as "<s>"."""
    with suppress(OSError, ValueError, EOFError, BadZipFile), file.open("rb") as stream:
        return dict(np.load(stream, allow_pickle=False))
    whole = SentencePieceProcessor(model_proto=model)
    every = range(whole.GetPieceSize())
    keys = _keys("" if whole.IsControl(n) or n == UNKNOWN else whole.IdToPiece(n) for n in every)
    normaliser = SentencePieceNormalizer(
        model_proto=model,
        add_dummy_prefix=True,
        escape_whitespaces=True,
        remove_extra_whitespaces=True,
    )
    listed: dict[str, Any] = {
        "normaliser": np.frombuffer(normaliser.serialized_normalizer_spec(), np.uint8),
        "keys": np.sort(keys),
        "numbers": np.argsort(keys).astype(np.int32),
        "scores": np.array([whole.GetScore(n) for n in every], np.float32),
    }
    with suppress(KingpostError), replacing(file) as out:
        np.savez(out, **listed)
    return listed
