"""A classifier that learns a desk's categories from examples, and knows when it is unsure.

It is kernel ridge regression over sentence embeddings and character n-grams. That method gives,
from one fit, the exact answer each example would get had it been held back, so the threshold is
calibrated on all the examples at no cost in training data.
"""

import logging
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from threadpoolctl import ThreadpoolController

from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import digest
from kingpost.files import replacing
from kingpost.models.embeddings import (
    ENGLISH,
    MULTILINGUAL,
    LocalEmbeddings,
    ModelUnavailable,
    cache_dir,
    early_vectors,
    load,
    normalised,
)
from kingpost.teams.desk.calibration import Array, curve, threshold
from kingpost.teams.desk.gist import gist
from kingpost.teams.desk.ngrams import Grams, Index, counted, rarity, weighted

log = logging.getLogger("kingpost")

# Chosen by leave-one-out accuracy on training examples.
EMBEDDING_SHARE = 0.8
FITS = ((2.0, 0.2), (1.0, 0.05))
"""Sharpness and ridge. The first suits many narrow categories, the second a few broad ones."""
TRY_ALL = 4_000
"""Up to this many examples a fit is cheap, so each is tried. Past it, the first is taken."""
FAMILIAR = 0.4
"""A text is strange if no example is this alike, and 99% of examples have a nearer neighbour."""
SHARD = 11_000
"""A fit is cubic in its examples, so larger sets are fitted in parts whose scores are averaged."""
LAYERS = 9
"""Of the multilingual model's 12. Its last ones keep the topic and lose what is asked."""
TEMPERATURE = 0.1
"""It turns scores into chances."""
_FORMAT = 5

_NOT_LATIN = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f]")


@dataclass(frozen=True, slots=True)
class Guess:
    category: str
    confidence: float
    """How often held-back examples that won by this margin were right."""
    sure: bool
    runner_up: str


class Classifier:
    """Made by `learn`. It is sure where held-back examples were right `accuracy` of the time."""

    def __init__(self, arrays: dict[str, Array], model: str | None, accuracy: float) -> None:
        self.categories: list[str] = arrays["categories"].tolist()
        self._arrays = arrays
        self._model = model
        self._grams = Index(*(arrays[name] for name in Index._fields))
        margins, right = arrays["margins"], arrays["right"]
        self.threshold = threshold(margins, right, accuracy)
        alike = FAMILIAR if model else FAMILIAR / 2  # N-grams alone find less in common.
        self._sharpness = float(arrays["sharpness"])
        loneliest = np.percentile(arrays["nearest"], 1)
        self._strange = min(math.exp(self._sharpness * (alike - 1)), loneliest)
        kept = margins >= self.threshold
        self.held_back = {
            "examples": len(right),
            "right": float(right.mean()),
            "sure": float(kept.mean()),
            "right_when_sure": float(right[kept].mean()) if kept.any() else None,
        }

    def classify(self, texts: Sequence[str]) -> list[Guess]:
        """A guess for each text. It blocks, so call it in a thread."""
        return [self._guess(*scored) for scored in self._scored(list(map(gist, texts)))]

    def chances(self, texts: Sequence[str]) -> list[dict[str, float]]:
        """For each text, the categories that have a chance of 1% or more. It blocks."""
        found = []
        for text, scores, _ in self._scored(texts):
            odds = np.exp((scores - scores.max()) / TEMPERATURE)
            chances = zip(self.categories, (odds / odds.sum()).tolist(), strict=True)
            legible = self._legible(text)
            found.append({name: round(p, 2) for name, p in chances if p >= 0.01 and legible})
        return found

    def _scored(self, texts: Sequence[str]) -> Iterator[tuple[str, Array, float]]:
        """Each text with its scores, and how near its nearest example is."""
        known = self._arrays
        for start in range(0, len(texts), 256):
            part = texts[start : start + 256]
            grams = [weighted(counted(text), known["idf"]) for text in part]
            with _one_thread():
                vectors = normalised(_embed(part, self._model) - known["centre"])
                near = _kernel(vectors, grams, known["vectors"], self._grams, self._sharpness)
                scores = near @ known["weights"]
            yield from zip(part, scores, near.max(axis=1), strict=True)

    def _legible(self, text: str) -> bool:
        return any(map(str.isalpha, text)) and not (self._model == ENGLISH and _foreign(text))

    def _guess(self, text: str, scores: Array, nearest: float) -> Guess:
        second, best = np.argsort(scores)[-2:]
        margin = float(scores[best] - scores[second])
        if not self._legible(text) or nearest < self._strange:
            margin = 0.0  # Held-back examples say nothing of a text that is like none of them.
        slope, offset = self._arrays["curve"]
        confidence = round(float(1 / (1 + np.exp(-slope * margin - offset))), 3)
        sure = margin >= self.threshold
        return Guess(self.categories[best], confidence, sure, self.categories[second])


def learn(
    examples: Sequence[tuple[str, str]],
    *,
    embeddings: str = "auto",
    accuracy: float = 0.98,
    clauses: bool = False,
) -> Classifier:
    """Train on (text, category) pairs, or load what the same pairs gave before. `clauses` are a
    few words each, and are learnt as they stand."""
    # A repeated example would vouch for its twin when that is held back.
    pairs = sorted({(text if clauses else gist(text), category) for text, category in examples})
    if len({category for _, category in pairs}) < 2:
        raise KingpostError("The examples need at least two categories, with a text for each.")
    model = _model(embeddings, [text for text, _ in pairs])
    fits = FITS[1:] if clauses else FITS if len(pairs) <= TRY_ALL else FITS[:1]
    key = digest(_FORMAT, EMBEDDING_SHARE, fits, SHARD, LAYERS, model, pairs)
    file = cache_dir() / "classifiers" / f"{key}.npz"
    if (arrays := _load(file)) is None:
        arrays = _train(pairs, model, fits)
        # A cache that cannot be written costs time on the next start, and nothing else.
        with suppress(KingpostError), replacing(file) as out:
            np.savez(out, allow_pickle=False, **arrays)
    if model:
        load(model)  # so that no ticket's time limit has to cover it
    return Classifier(arrays, model, accuracy)


def _load(file: Path) -> dict[str, Array] | None:
    try:
        with file.open("rb") as stream, np.load(stream, allow_pickle=False) as saved:
            return dict(saved)
    except (OSError, ValueError, EOFError, BadZipFile):
        return None


def _model(choice: str, texts: Sequence[str]) -> str | None:
    """Only "auto" makes do without a model. The model is in the cache's key, so that is not kept
    in place of the full classifier."""
    if choice != "auto":
        return {"english": ENGLISH, "multilingual": MULTILINGUAL, "none": None}[choice]
    model = MULTILINGUAL if sum(map(_foreign, texts)) > len(texts) / 100 else ENGLISH
    try:
        load(model)
    except ModelUnavailable:
        log.warning(
            "The embedding model is unavailable, so the desk is classifying by spelling alone: it "
            "is right less often and sends more tickets to a person. It will try again at its next "
            "start. `kingpost memory download` shows the cause.",
        )
        return None
    return model


def _foreign(text: str) -> bool:
    return not text.isascii() and len(_NOT_LATIN.findall(text)) > sum(map(str.isalpha, text)) / 5


_threads = cache(ThreadpoolController)


def _one_thread() -> AbstractContextManager[object]:
    """On small products BLAS threads mostly wait for each other, and on a busy machine that makes
    the work several times slower."""
    limit: AbstractContextManager[object] = _threads().limit(limits=1, user_api="blas")
    return limit


def _embed(texts: Sequence[str], model: str | None) -> Array:
    if model == MULTILINGUAL:
        return early_vectors(texts, LAYERS)
    return LocalEmbeddings(model).encode(texts) if model else np.empty((len(texts), 0), np.float32)


def _kernel(
    vectors: Array, grams: Sequence[Grams], known_vectors: Array, known: Index, sharpness: float
) -> Array:
    """How near each text is to each known one."""
    share = EMBEDDING_SHARE if vectors.shape[1] else 0.0
    near: Array = (share * vectors) @ known_vectors.T
    for row, own in zip(near, grams, strict=True):
        row += (1 - share) * known.cosines(own, len(row))
        np.exp(sharpness * (row - 1), out=row)
    return near


def _train(
    pairs: Sequence[tuple[str, str]], model: str | None, tried: Sequence[tuple[float, float]]
) -> dict[str, Array]:
    texts = [text for text, _ in pairs]
    categories, labels = np.unique([category for _, category in pairs], return_inverse=True)
    counts = list(map(counted, texts))
    idf = rarity(counts)
    with _one_thread():
        vectors, grams = _embed(texts, model), [weighted(own, idf) for own in counts]
    # An early layer's vectors all lean one way, which says nothing.
    centre = vectors.mean(axis=0) * (model == MULTILINGUAL)
    vectors = normalised(vectors - centre)

    with _one_thread() if len(texts) <= TRY_ALL else nullcontext():
        fits = [_fit(vectors, grams, labels, *fit) for fit in tried]
    best = max(fits, key=lambda fit: int(fit["right"].sum()))
    return {
        **best,
        "categories": categories,
        "idf": idf,
        "centre": centre,
        "vectors": vectors,
        **Index.of(grams)._asdict(),
        "curve": curve(best["margins"], best["right"]),
    }


def _fit(
    vectors: Array, grams: Sequence[Grams], labels: Array, sharpness: float, ridge: float
) -> dict[str, Array]:
    shards = -(-len(labels) // SHARD)
    weights = np.zeros((len(labels), labels.max() + 1), np.float32)
    held_back = np.zeros_like(weights)
    nearest = np.zeros(len(labels), np.float32)
    by_category = np.argsort(labels, kind="stable")
    for shard in range(shards):
        own = np.sort(by_category[shard::shards])
        known = vectors[own], Index.of([grams[n] for n in own]), sharpness
        targets = (labels[own, None] == np.arange(weights.shape[1])).astype(np.float32)
        kernel = _kernel(vectors[own], [grams[n] for n in own], *known)
        np.fill_diagonal(kernel, 0)
        nearest[own] = kernel.max(axis=1)
        np.fill_diagonal(kernel, 1)
        fitted, scores = _ridge(kernel, targets, ridge)
        del kernel  # Up to half a gigabyte, which the next part needs.
        weights[own] = fitted / shards
        held_back[own] += scores / shards
        others = np.setdiff1d(by_category, own)
        for start in range(0, len(others), 2048):
            rows = others[start : start + 2048]
            near = _kernel(vectors[rows], [grams[n] for n in rows], *known)
            held_back[rows] += near @ weights[own]

    top = np.sort(held_back, axis=1)
    margins, right = top[:, -1] - top[:, -2], held_back.argmax(axis=1) == labels
    return {
        "sharpness": np.array(sharpness),
        "weights": weights,
        "margins": margins,
        "right": right,
        "nearest": nearest,
    }


def _ridge(kernel: Array, targets: Array, ridge: float) -> tuple[Array, Array]:
    """The weights, and each example's scores from a fit without it. Overwrites `kernel`."""
    from scipy import linalg

    kernel[np.diag_indices_from(kernel)] += ridge
    # The transpose is the same matrix in the order in which LAPACK can work in place.
    factor = linalg.cholesky(kernel.T, lower=True, overwrite_a=True, check_finite=False)
    weights = linalg.cho_solve((factor, True), targets, check_finite=False)
    inverse, _ = linalg.lapack.strtri(factor, lower=True, overwrite_c=True)
    return weights, targets - weights / np.einsum("ij,ij->j", inverse, inverse)[:, None]
