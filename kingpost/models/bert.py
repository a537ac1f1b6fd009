"""A BERT sentence encoder in NumPy, which runs a model's published weights without torch."""

import json
import threading
from pathlib import Path
from typing import Any, cast

import numpy as np
from fastembed.common.preprocessor_utils import load_tokenizer
from numpy.typing import NDArray
from safetensors import safe_open
from threadpoolctl import ThreadpoolController

Floats = NDArray[np.float32]

MAX_TOKENS = 256
BATCH = 16
_WORDS = "embeddings.word_embeddings.weight"


class Bert:
    """Mean-pooled vectors from a folder that holds config, tokeniser and safetensors."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._threads, self._pools, self._turn = threads, ThreadpoolController(), threading.Lock()
        self._config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self._tokenizer, _ = load_tokenizer(folder)
        self._tokenizer.enable_truncation(max_length=MAX_TOKENS)
        file = cast(Any, safe_open(folder / "model.safetensors", framework="numpy"))
        self._file = file
        # The table of words is four fifths of the file. It stays on disk and is read by the row.
        self._words = file.get_slice(_WORDS)
        names = set(file.keys()) - {_WORDS}
        self._weights: dict[str, Floats] = {name: file.get_tensor(name) for name in names}

    def encode(self, texts: list[str]) -> Floats:
        vectors = np.empty((len(texts), self._config["hidden_size"]), np.float32)
        order = sorted(range(len(texts)), key=lambda i: len(texts[i]))
        for start in range(0, len(order), BATCH):
            batch = order[start : start + BATCH]
            # The limit is the whole process's, so two at once would restore each other's.
            with self._turn, self._pools.limit(limits=self._threads, user_api="blas"):
                vectors[batch] = self._batch([texts[i] for i in batch])
        return vectors

    def _batch(self, texts: list[str]) -> Floats:
        encoded = self._tokenizer.encode_batch(texts)
        mask = np.array([e.attention_mask for e in encoded], np.float32)
        x = np.array([[self._words[i : i + 1][0] for i in e.ids] for e in encoded], np.float32)
        x += self._weights["embeddings.position_embeddings.weight"][: x.shape[1]]
        x += self._weights["embeddings.token_type_embeddings.weight"][0]
        x = self._norm(x, "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            seen = self._attend(x, mask, f"{layer}.attention.self")
            x += self._dense(seen, f"{layer}.attention.output.dense")
            x = self._norm(x, f"{layer}.attention.output")
            wide = self._dense(x, f"{layer}.intermediate.dense")
            wide *= 0.5 + 0.5 * np.tanh(wide * (0.7978846 + 0.0356774 * wide * wide))  # GELU
            x = self._norm(x + self._dense(wide, f"{layer}.output.dense"), f"{layer}.output")
        return np.asarray((x * mask[..., None]).sum(1) / mask.sum(1, keepdims=True))

    def _attend(self, x: Floats, mask: Floats, name: str) -> Floats:
        heads = (*x.shape[:2], self._config["num_attention_heads"], -1)
        query, key, value = (
            self._dense(x, f"{name}.{part}").reshape(heads).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) * query.shape[-1] ** -0.5
        scores += (mask[:, None, None, :] - 1) * 1e4
        scores = np.exp(scores - scores.max(-1, keepdims=True))
        scores /= scores.sum(-1, keepdims=True)
        return np.asarray((scores @ value).swapaxes(1, 2).reshape(x.shape))

    def _dense(self, x: Floats, name: str) -> Floats:
        flat = x.reshape(-1, x.shape[-1]) @ self._weights[f"{name}.weight"].T
        return (flat + self._weights[f"{name}.bias"]).reshape(*x.shape[:2], -1)

    def _norm(self, x: Floats, name: str) -> Floats:
        x = x - x.mean(-1, keepdims=True)
        x /= np.sqrt((x * x).mean(-1, keepdims=True) + self._config["layer_norm_eps"])
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return np.asarray(x * scale + shift)
