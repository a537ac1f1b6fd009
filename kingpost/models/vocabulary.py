"""Text as the numbers of a SentencePiece unigram vocabulary.

SentencePiece spends half a second of every start on indexing 250,000 pieces, which is more than a
batch of tickets spends in the model. So it only normalises here, and lists the pieces once.
"""

import math
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from sentencepiece import SentencePieceNormalizer, SentencePieceProcessor

from kingpost.core.errors import KingpostError
from kingpost.files import replacing

UNKNOWN = 0
_LONGEST = 16
_UNKNOWN_PENALTY = 10.0


class Vocabulary:
    def __init__(self, file: Path, cache: Path) -> None:
        model = file.read_bytes()
        self._normaliser = SentencePieceNormalizer(
            model_proto=model,
            add_dummy_prefix=True,
            escape_whitespaces=True,
            remove_extra_whitespaces=True,
        )
        listed = _listed(model, cache / f"{sha256(model).hexdigest()[:32]}.npz")
        pieces = listed["pieces"].tobytes().decode().split(" ")
        self._numbers = dict(zip(pieces, range(len(pieces)), strict=True))
        self._scores = listed["scores"]
        self._unknown_score = float(self._scores.min()) - _UNKNOWN_PENALTY

    def numbers(self, text: str) -> list[int]:
        """Those of the likeliest way to cut the text. A run of unknown characters has one."""
        text = self._normaliser.Normalize(text)
        # For each place: the best score of the text before it, its last piece's start and number.
        best = [(0.0, 0, UNKNOWN)] + [(-math.inf, 0, UNKNOWN)] * len(text)
        for start in range(len(text)):
            for end in range(start + 1, min(start + _LONGEST, len(text)) + 1):
                if number := self._numbers.get(text[start:end], UNKNOWN):
                    score = best[start][0] + self._scores.item(number)
                elif end == start + 1:
                    score = best[start][0] + self._unknown_score
                else:
                    continue
                if score > best[end][0]:
                    best[end] = (score, start, number)
        numbers: list[int] = []
        place = len(text)
        while place:
            _, place, number = best[place]
            if number != UNKNOWN or numbers[-1:] != [UNKNOWN]:
                numbers.append(number)
        return numbers[::-1]


def _listed(model: bytes, file: Path) -> dict[str, Any]:
    """The pieces, which hold no space, and their scores. No text gives one such as "<s>"."""
    with suppress(OSError, ValueError, EOFError, BadZipFile), file.open("rb") as stream:
        return dict(np.load(stream, allow_pickle=False))
    whole = SentencePieceProcessor(model_proto=model)
    every = range(whole.GetPieceSize())
    pieces = ("" if whole.IsControl(n) or n == UNKNOWN else whole.IdToPiece(n) for n in every)
    listed: dict[str, Any] = {
        "pieces": np.frombuffer(" ".join(pieces).encode(), np.uint8),
        "scores": np.array([whole.GetScore(n) for n in every], np.float32),
    }
    with suppress(KingpostError), replacing(file) as out:
        np.savez(out, **listed)
    return listed
