"""BERT in NumPy, which runs the published weights of a model with XLM-RoBERTa's vocabulary."""

import json
import mmap
import threading
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from kingpost.models.vocabulary import Vocabulary

Floats = NDArray[np.float32]

MAX_TOKENS = 256
BATCH_TOKENS = 512
_START, _END, _UNKNOWN = 0, 2, 3
_WORDS = "embeddings.word_embeddings.weight"


class Bert:
    """A model from a folder that holds its config, SentencePiece vocabulary and safetensors."""

    def __init__(self, folder: Path, threads: int, cache: Path) -> None:
        self._threads, self._pools, self._turn = threads, ThreadpoolController(), threading.Lock()
        self._config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self._pieces = Vocabulary(folder / "sentencepiece.bpe.model", cache)
        self._weights = _mapped(folder / "model.safetensors")
        self._first_position = 2 if self._config["model_type"] == "xlm-roberta" else 0

    def encode(self, texts: list[str], layers: int | None = None) -> Floats:
        """For each text, the mean of its tokens' vectors after so many layers, or after all."""
        vectors = np.empty((len(texts), self._config["hidden_size"]), np.float32)
        for place, states in self._states([self._ids(text) for text in texts], layers):
            vectors[place] = states.mean(0)
        return vectors

    def relevance(self, question: str, passages: Sequence[str]) -> list[float]:
        """A cross-encoder's logit for each passage as an answer to the question."""
        asked = [*self._ids(question)[: MAX_TOKENS // 4][:-1], _END, _END]
        scores = [0.0] * len(passages)
        for place, states in self._states([asked + self._ids(text)[1:] for text in passages]):
            pooled = np.tanh(self._dense(states[:1], "classifier.dense"))
            scores[place] = self._dense(pooled, "classifier.out_proj").item()
        return scores

    def _ids(self, text: str) -> list[int]:
        # The model numbers its words one higher than SentencePiece, whose 0 is the unknown word.
        pieces = self._pieces.numbers(text)[: MAX_TOKENS - 2]
        return [_START, *(piece + 1 if piece else _UNKNOWN for piece in pieces), _END]

    def _states(
        self, texts: list[list[int]], layers: int | None = None
    ) -> Iterator[tuple[int, Floats]]:
        """Each text's place, and the last layer's vector for each of its tokens."""
        waiting = sorted(range(len(texts)), key=lambda place: -len(texts[place]))
        while waiting:
            batch, size = [], 0
            while waiting and size < BATCH_TOKENS:
                batch.append(waiting.pop())
                size += len(texts[batch[-1]])
            # The limit is the whole process's, so two at once would restore each other's.
            with self._turn, self._pools.limit(limits=self._threads, user_api="blas"):
                states = self._forward([texts[place] for place in batch], layers)
            ends = np.cumsum([len(texts[place]) for place in batch])
            yield from zip(batch, np.split(states, ends[:-1]), strict=True)

    def _forward(self, texts: list[list[int]], layers: int | None) -> Floats:
        """The texts' tokens lie end to end, so no work is spent on padding."""
        x = self._weights[_WORDS][[i for ids in texts for i in ids]]
        positions = [self._first_position + n for ids in texts for n in range(len(ids))]
        x += self._weights["embeddings.position_embeddings.weight"][positions]
        x += self._weights["embeddings.token_type_embeddings.weight"][0]
        x = self._norm(x, "embeddings")
        shapes = [(len(list(alike)), length) for length, alike in groupby(map(len, texts))]
        for number in range(layers or self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            seen = self._attend(x, shapes, f"{layer}.attention.self")
            x += self._dense(seen, f"{layer}.attention.output.dense")
            x = self._norm(x, f"{layer}.attention.output")
            wide = _gelu(self._dense(x, f"{layer}.intermediate.dense"))
            x += self._dense(wide, f"{layer}.output.dense")
            x = self._norm(x, f"{layer}.output")
        return x

    def _attend(self, x: Floats, shapes: list[tuple[int, int]], name: str) -> Floats:
        """`shapes` says how many texts of what length follow each other in `x`."""
        parts = [self._dense(x, f"{name}.{part}") for part in ("query", "key", "value")]
        seen, start = np.empty_like(x), 0
        for count, length in shapes:
            rows = slice(start, start := start + count * length)
            heads = (count, length, self._config["num_attention_heads"], -1)
            query, key, value = (part[rows].reshape(heads).swapaxes(1, 2) for part in parts)
            scores = query @ key.swapaxes(2, 3) * query.shape[-1] ** -0.5
            scores = np.exp(scores - scores.max(-1, keepdims=True))
            scores /= scores.sum(-1, keepdims=True)
            seen[rows] = (scores @ value).swapaxes(1, 2).reshape(count * length, -1)
        return seen

    def _dense(self, x: Floats, name: str) -> Floats:
        y: Floats = x @ self._weights[f"{name}.weight"].T
        y += self._weights[f"{name}.bias"]
        return y

    def _norm(self, x: Floats, name: str) -> Floats:
        x -= x.mean(-1, keepdims=True)
        x /= np.sqrt((x * x).mean(-1, keepdims=True) + self._config["layer_norm_eps"])
        x *= self._weights[f"{name}.LayerNorm.weight"]
        x += self._weights[f"{name}.LayerNorm.bias"]
        return x


def _mapped(file: Path) -> dict[str, Floats]:
    """The weights as views of the file. What is not used is not read, and processes share them."""
    with file.open("rb") as stream:
        data = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
    start, weights = 8 + int.from_bytes(data[:8], "little"), {}
    for name, tensor in json.loads(data[8:start]).items():
        if tensor.get("dtype") == "F32":
            first, last = tensor["data_offsets"]
            view = np.frombuffer(data, "<f4", (last - first) // 4, start + first)
            # BLAS needs aligned numbers. The table of words, four fifths of the file, is only read.
            own = view if name.endswith(_WORDS) else np.require(view, requirements="A")
            weights[name.removeprefix("roberta.")] = own.reshape(tensor["shape"])
    return weights


def _gelu(x: Floats) -> Floats:
    """In place, and a few rows at a time, so that they stay in the processor's cache."""
    for start in range(0, len(x), 16):
        rows = x[start : start + 16]
        rows *= 0.5 + 0.5 * np.tanh(rows * (0.7978846 + 0.0356774 * rows * rows))
    return x
